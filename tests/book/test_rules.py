"""What the tools refuse in a lecture, and how they compare outputs."""

import re

import pytest
from nbformat.v4 import new_output
from sample import LECTURE

from tools.render.notebook.reference import outdated, reference_notebook
from tools.run import results
from tools.run.compare import agrees, shown
from tools.source import rules
from tools.source.lecture import parse


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("A square has 4", "A square has 5", "21: .*not in this section's prose"),
        ('"has 4 sides"', '"has 4 side"', "21: .*not in this section's prose"),
        (', "has 4 sides"', "", "21: .*must be a quote"),
        ("assert SIDES == 4", "assert 4 == 4", "21: .*cannot fail"),
        ("assert SIDES == 4,", "SIDES == 4,", "19: .*asserts nothing"),
        ("assert SIDES == 4", "assert SIDES = 4", "21: SyntaxError"),
        ("[check]", "[chek]", "20: unknown tag 'chek'. Valid ones: check"),
        ("[check]", "check", "20: tags must be a list"),
        ("[check]", "[check", "20: unreadable options"),
        (":tags: [starter]", ":tolerance: 9", "27: .*between 0 and 0.5"),
        (":tags: [starter]", ":tolerance: wide", "27: .*between 0 and 0.5"),
        (":tags: [starter]", ":mask: (", "27: .*no regular expression"),
        (":tags: [starter]", ":alt: A plot.", "27: .*needs a caption"),
        (":tags: [starter]\n", "", "24: .*has no starter"),
        ("```{code-cell} ipython3\ndouble = 2 * SIDES\n```", "", "24: .*no solution"),
        ("```{solution-end}\n```", "", "31: .*no solution-end"),
        ("double = None", "# NBVAL_IGNORE_OUTPUT", "28: .*switch the comparison off"),
        ("double = None", "print(1", "28: SyntaxError"),
        ("None\n```", "None", "26: .*closing ``` before line 30"),
        ("A square", r"\eqref{a} A square", "17: .*would show as typed"),
        ("A square", "[^lost] A square", "17: .*would show as typed"),
        ("double = None", "%%time", "28: %%time prints new times"),
        ("  name: python3", "  name: [python3", "\\d: bad header"),
        ("kernelspec", "soultions: hidden\nkernelspec", "3: unknown header key 'soul"),
        ("kernelspec", "solution: hidden\nkernelspec", "3: unknown header key 'solu"),
        ("kernelspec", "solutions: hide\nkernelspec", "3: write 'solutions: shown'"),
        ("  name:", "  soultions: hidden\n  name:", "3: 'solutions' must not be inde"),
        ("---\nfile", "\n---\nsolutions: hidden\nfile", "3: this has no effect"),
        (
            "file_",
            "solutions: hidden\nsolutions: shown\nfile_",
            "2: this has no effect",
        ),
    ],
)
def test_rules_name_the_problem_and_its_line(old, new, problem):
    assert list(rules.problems(parse("week04", LECTURE))) == []
    page = parse("week04", LECTURE.replace(old, new))
    found = [*rules.header_problems(page), *rules.problems(page)]
    assert re.search(f"week04.md:{problem}", "\n".join(map(str, found)))


@pytest.mark.parametrize(
    "options",
    [
        ":caption: Sample #3: on <hkl>",
        "---\ncaption: Sample #3:\n  on <hkl>\n---",
        '---\nmystnb:\n  figure:\n    caption: "Sample #3: on <hkl>"\n---',
    ],
)
def test_a_caption_is_read_whole(options):
    page = parse("week04", LECTURE.replace(":tags: [starter]", options))
    assert page.code[2].options["caption"] == "Sample #3: on <hkl>"
    assert page.code[2].source == "double = None"


@pytest.mark.parametrize(
    ("stored", "now", "options", "same"),
    [
        ("loss 0.30", "loss 0.31", {}, False),
        ("loss 0.30", "loss 0.34", {"tolerance": 0.05}, True),
        ("loss 0.30", "loss 0.36", {"tolerance": 0.05}, False),
        ("loss 0.30", "loss nan", {"tolerance": 0.05}, False),
        ("E 200.0", "E 209.0", {"tolerance": 0.05}, True),
        ("E 200.0", "E 211.0", {"tolerance": 0.05}, False),
        ("92.0%", "94.0%", {"tolerance": 0.05}, True),
        ("92.0%", "95.0%", {"tolerance": 0.05}, False),
        ("48% ±  9%", "47% ± 11%", {"tolerance": 0.05}, True),
        ("48%", "45%", {"tolerance": 0.05}, False),
        ("48%", "47%", {}, False),
        ("514 parameters", "515 parameters", {"tolerance": 0.05}, False),
        ("1.0 MPa", "1.0 ksi", {"tolerance": 0.05}, False),
        ("best: 1\nn 5", "best: 3\nn 5", {"mask": "(?<=: ).*"}, True),
        ("best: 1\nn 5", "best: 3\nn 6", {"mask": "(?s)(?<=: ).*"}, False),
    ],
)
def test_comparison(stored, now, options, same):
    assert agrees(stored, now, **options) == same


def test_reference_must_exist_be_executed_and_hold_the_lectures_code():
    lecture = parse("week04", LECTURE)
    stored = reference_notebook(lecture, [[] for _ in lecture.code])
    assert outdated(parse("week04", LECTURE + "More prose."), stored) is None
    assert outdated(lecture, None) == "is missing or damaged"
    assert "other code" in outdated(lecture.with_code("2 *", "3 *"), stored)
    stored.cells[0].execution_count = None
    assert "never executed" in outdated(lecture, stored)


def test_each_mistake_must_get_the_hint_that_it_names():
    cell = "```{{code-cell}} ipython3\n:tags: [{}]\n{}\n```\n".format
    lecture = parse(
        "week04",
        LECTURE.replace(
            "```{solution-s", cell("feedback", "reply()") + "```{solution-s"
        )
        + cell("mistake", ":hint: Too low\ndouble = 4")
        + cell("mistake", ":hint: Too high\ndouble = 16"),
    )

    def failures(*replies):
        texts = iter(["Not attempted yet.", *replies])
        outputs = [
            [new_output("stream", text=next(texts))] if c.role == "feedback" else []
            for c in lecture.code
        ]
        return "\n".join(map(str, results.problems(lecture, outputs)))

    low, high = "Not quite. Too low.", "Not quite. Too high."
    assert failures("Right.", low, high) == ""
    assert "got 'Not quite. Too low.', not 'Too high'" in failures("Right.", low, low)
    assert "got 'Right.', not 'Too low'" in failures("Right.", "Right.", high)
    assert "the solution got 'Not quite" in failures(low, low, high)


def rich(kind, content):
    return new_output("display_data", {"text/plain": "<a.B object>", kind: content})


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("text/markdown", "$E$ is 3"),
        ("text/latex", "$E$ is 3"),
        ("text/html", "<p>$E$ <b>is</b> 3"),
    ],
)
def test_an_object_is_compared_by_its_text(kind, content):
    assert shown(rich(kind, content)) == "$E$ is 3\n"


FIGURE = new_output(
    "display_data", {"text/plain": "<Figure size 4x3>", "image/png": ""}
)


@pytest.mark.parametrize(
    ("options", "outputs", "problem"),
    [
        ("", [FIGURE], "needs both a caption and an alt"),
        (":caption: A\n", [FIGURE], "needs both a caption and an alt"),
        (":caption: A\n:alt: B\n", [FIGURE, FIGURE], "shows 2 figures"),
        (":caption: A\n:alt: B\n", [], "shows no figure or table"),
        (":mask: x\n", [new_output("stream", text="1\n")], "matches nothing"),
        (":mask: .+\n", [new_output("stream", text="1\n")], "hides a whole line"),
        (":tags: [raises-exception]\n", [], "raised nothing"),
        ("", [new_output("stream", text="<Line2D at 0x7f>")], "an object's address"),
        (":tags: [diagram]\n", [], "must show one matplotlib figure"),
        ("", [rich("application/vnd.jupyter.widget-view+json", {})], "plots.slider"),
        ("", [rich("application/vnd.plotly.v1+json", {})], "with matplotlib"),
        ("", [rich("application/javascript", "draw()")], "cannot show this output"),
        (
            "",
            [rich("text/html", '<script src="https://a.org/b.js">')],
            "loads a script",
        ),
    ],
)
def test_rules_for_outputs(options, outputs, problem):
    page = parse("week04", LECTURE.replace("from ai4mat", f"{options}from ai4mat"))
    (found,) = results.problems(page, [outputs, [], [], []])
    assert problem in found.message
