"""What goes onto a slide, and what into its notes."""

import pytest
from bs4 import BeautifulSoup
from sample import LECTURE

from tools.render.slides.cut import slides_of
from tools.source import rules
from tools.source.lecture import parse

LONG = "def first():\n    pass\n\n\ndef second():\n    pass\n" + "\nx = 1\n" * 8


def cell(code, output="", tag=""):
    shown = f'<div class="cell_output"><pre>{output}</pre></div>' * bool(output)
    source = f'<div class="cell_input"><pre>{code}</pre></div>'
    return f'<div class="cell tag_{tag}">{source}{shown}</div>'


def slides(*blocks):
    html = f"<section><h2>Step</h2>{''.join(blocks)}</section>"
    return slides_of(BeautifulSoup(html, "html.parser"))


def test_a_short_cell_shows_and_a_long_one_only_its_result():
    short, long = slides(cell("y = 2\n", "two"), cell(LONG, "one"))
    assert "y = 2" in short.content and "two" in short.content
    assert long.content == "<pre>one</pre>" and "def first" in long.unshown_code


def test_the_option_chooses_the_code():
    (named,) = slides(cell(LONG, tag="slide-second"))
    assert "second" in named.content and "first" not in named.content
    parts = slides(cell(LONG, tag="slide-True"))
    assert len(parts) == 2 and sum(p.content.count("x = 1") for p in parts) == 8
    assert slides(cell("y = 2\n", "two", "slide-False"))[0].content == ""


def test_prose_goes_to_the_slide_that_it_is_about():
    prose = [
        f"<p>{words}</p>" for words in ("Why.", "So.", "Far. Back. It is", "if so.")
    ]
    formula = '<div class="math">a = b</div>'
    code, law = slides(prose[0], cell("y = 2\n"), *prose[1:3], formula, prose[3])
    assert (code.notes, law.notes) == (prose[:2], prose[2:])
    assert law.content == f"<p>Back. It is</p>{formula}<p>if so.</p>"


def test_a_heading_in_a_solution_gets_no_slide():
    inner = f"<section><h4>Trick</h4>{cell('y = 2')}</section>"
    (slide,) = slides(f'<details class="solution">{inner}</details><section></section>')
    assert not slide.content and "Trick" in slide.notes[0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("kernelspec:", "solutions: hide\nkernelspec:", "'solutions: hidden', not"),
        ("kernelspec:", "solutions: no\nkernelspec:", "'solutions: hidden', not"),
        ("kernelspec:", "Solution: hidden\nkernelspec:", "unknown header key"),
        ("  name:", "  solutions: hidden\n  name:", "must not be indented"),
        ("kernelspec:", "slides: none\nkernelspec:", "'slides: false', not"),
        ("double = 2 * SIDES", ":slide: [f]\ndef g(): pass", "defines: [g]"),
    ],
)
def test_a_slip_in_a_mark_is_named(old, new, message):
    page = parse("a", LECTURE.replace(old, new))
    (problem,) = *rules.header_problems(page), *rules.problems(page)
    assert message in problem.message
