"""{eval} and diagrams, from the run to the page, the notebook and the reference."""

import nbformat
import numpy as np
import pytest
import torch
from bs4 import BeautifulSoup
from sample import CELL, LECTURE

from tools.run.compare import agrees
from tools.run.values import in_prose
from tools.source import rules
from tools.source.lecture import parse

SOURCE, STUDENT = "lectures/week04.md", "lectures/week04.ipynb"
FIRST = """\
:tolerance: 0.02
import os

error = float(os.environ.get("DRIFT", 0)) + 0.9412
label = "*a* <b> | $c$"
"""
DIAGRAM = """\
:tags: [diagram]
:caption: A line to {eval}`f"{error:.1f}"` GPa.
:alt: It rises.
:name: rise
import matplotlib.pyplot as plt

plt.plot([0, error])
plt.show()"""
PROSE = """
- The error falls from {eval}`f"{error:.2f}"` GPa,
  to {eval}`max(0,
  28400)` for {eval}`label`.

| Model | Error |
|---|---|
| line | {eval}`f"{100 * error:.0f}"` MPa |

Write `` {eval}`error` `` for it, as in {ref}`rise`.
"""
LATER = '\n- Then it is {eval}`f"{error:.2f}"` GPa.\n'
PAGE = f"{LECTURE}\n## More\n{CELL(FIRST)}{PROSE}{CELL(DIAGRAM)}"
PAGE += CELL("error = 0.37") + LATER
SAID = [
    "from 0.94 GPa",
    "28400 for *a* <b> | $c$.",
    "94 MPa",
    "A line to 0.9 GPa",
    "it is 0.37",
]


@pytest.fixture(scope="module")
def book(shared_book):
    shared_book.write(SOURCE, PAGE)
    shared_book.write(
        "lectures/index.md", "# Start\n\n```{lecture-figure} week04\nA line\n```\n"
    )
    shared_book.command("sync", "--accept")
    shared_book.command("build")
    return shared_book


def test_values_show_everywhere_and_the_diagram_is_a_picture(book):
    def text(name, without="none"):
        page = BeautifulSoup(book.read(f"_build/html/{name}.html"), "html.parser")
        for part in page.select(without):
            part.extract()
        return page.text

    for shown in (
        text("lectures/week04"),
        text("slides/week04", "aside"),
        book.read("_build/html/passages.js"),
    ):
        assert [words for words in SAID if words not in shown] == []
    assert "A line to 0.9 GPa" in text("lectures/index")
    assert "plt.plot" not in text("lectures/week04") + book.read(STUDENT)

    cells = nbformat.reads(book.read(STUDENT), 4).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert all(words in prose.replace("\\", "") for words in SAID)
    assert r"\*a\* \<b\> \| \$c\$" in prose and prose.count("{eval}") == 1
    assert "as in [Fig. 1](" in prose
    assert '<img alt="It rises." src="data:image/png;base64,iVBOR' in prose
    assert "image/png" not in book.read("tests/reference/week04.ipynb")


def test_another_computer_compares_the_values_and_changes_no_notebook(book):
    nbval, before = ("-m", "pytest", "tests/reference"), book.read(STUDENT)
    assert "+ 0.98" in book.python(*nbval, succeeds=False, DRIFT="0.04")
    book.python(*nbval, DRIFT="0.012")  # which fills the cache
    assert "Wrote" not in book.command("sync")
    book.command("build")
    assert "from 0.95 GPa" in book.read("_build/html/lectures/week04.html")
    assert book.read(f"_build/html/_sources/{STUDENT}") == before


def test_only_a_changed_expression_runs_the_page_and_no_notebook_has_a_gap(book):
    book.write(SOURCE, PAGE.replace("- The error falls", "Now:\n\n- It drops"))
    assert "reference" not in book.command("sync") and "drops from 0.94" in book.read(
        STUDENT
    )
    assert "Running lectures" not in book.command("sync", "--accept")
    book.edit(SOURCE, "28400", "28500")
    book.edit(SOURCE, "[0, error]", "[1, error]")
    assert "sync --accept" in book.command("sync") and "28400" in book.read(STUDENT)
    assert "Running lectures" in book.command("sync", "--accept")
    assert "28500" in book.read(STUDENT)
    assert len(list(book.root.glob("tests/reference/diagrams/*"))) == 1


def test_each_failed_value_and_loose_bound_is_reported_at_its_line(book):
    checks = (
        ':tags: [check]\nclaim("more than twice", 10.5 * SIDES)\nclaim("over 3", SIDES)'
    )
    prose = "{eval}`nope`,\n{eval}`None`: more than twice, and over 3.\n"
    book.write(SOURCE, f"{LECTURE}\n## More\n\n{prose}{CELL(checks)}")
    first, second, third = book.command(
        "sync", "--accept", succeeds=False
    ).splitlines()[-3:]
    assert "md:43: NameError" in first and "md:44: ValueError: {eval} needs" in second
    assert third.endswith(
        "48: note: 'more than twice' is more than twice off the measured 42."
    )
    book.edit(SOURCE, "{eval}`nope`,\n{eval}`None`", "It is")
    assert "note:" in book.command("sync", "--accept")
    assert "measured" not in book.read("tests/reference/week04.ipynb")
    book.python("-m", "pytest", "tests/reference")


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (torch.tensor(1 / 3), "0.3333"),
        (np.int64(7), "7"),
        (28412.7, "28,413"),
        ("a", "a"),
    ],
)
def test_a_value_without_a_format(capsys, value, text):
    in_prose(value)
    assert capsys.readouterr().out == f"{text}\n"


@pytest.mark.parametrize("value", [None, "", "a\nb", np.nan, "inf%", torch.ones(2)])
def test_a_value_that_no_sentence_can_hold(value):
    with pytest.raises(ValueError, match="one line of text or a number"):
        in_prose(value)


@pytest.mark.parametrize(
    ("stored", "now", "tolerance", "same"),
    [
        ("0.94", "0.95", 0, True),
        ("0.94", "0.96", 0, False),
        ("26 MPa", "27 MPa", 0, True),
        ("26 MPa", "28 MPa", 0.01, False),
        ("28,400", "28,600", 0.01, True),
        ("28,400", "29,400", 0.01, False),
        ("91%", "94%", 0.06, True),
        ("91%", "95%", 0.06, False),
    ],
)
def test_comparison_of_a_rounded_value(stored, now, tolerance, same):
    assert agrees(stored, now, tolerance, rounded=True) == same


def test_a_values_tolerance():
    values = "\n{eval}`a`\n" + CELL(":tolerance: 0.1\nb") + CELL("c")
    page = parse("a", LECTURE + values + "\n{eval}`b` {eval}`c  # tolerance: 0.02`\n")
    found = [float(c.options["tolerance"]) for c in page.code if c.role == "value"]
    assert found == [0, 0.1, 0.02]


@pytest.mark.parametrize(
    ("prose", "message"),
    [
        ("$x = {eval}`x`$", "not in a formula"),
        ("$$\nx = {eval}`x`\n$$", "not in a formula"),
        ("## Up to {eval}`x`", "a heading"),
        (CELL(":caption: A\n:alt: To {eval}`x`\nx").strip(), "an alt text"),
        ("{eval}`x +`", "SyntaxError"),
        ("{eval}`x  # tolerance: 3`", "between 0 and 0.5"),
    ],
)
def test_a_misplaced_value_is_named(prose, message):
    (problem,) = rules.problems(parse("a", f"{LECTURE}\n{prose}\n"))
    assert problem.line == 41 and message in problem.message
