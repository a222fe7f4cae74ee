"""What the tools refuse in a lecture, and how they compare outputs."""

import pytest
from nbformat.v4 import new_output
from sample import LECTURE

from tools import execute, lint
from tools.lecture import parse
from tools.plain_markdown import to_plain
from tools.project import BookError
from tools.reference import agrees, outdated, reference_notebook


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("A square has 4", "A square has 5", "not in this section's prose"),
        ('"has 4 sides"', '"has 4 side"', "not in this section's prose"),
        (', "has 4 sides"', "", "must be a quote"),
        ("assert SIDES == 4", "assert 4 == 4", "cannot fail"),
        ("assert SIDES == 4,", "SIDES == 4,", "asserts nothing"),
        ("[check]", "[chek]", "unknown tag 'chek'. Valid ones: check"),
        (":tags: [starter]", ":tolerance: 9", "between 0 and 0.5"),
        (":tags: [starter]", ":caption: A plot.", "both a caption and an alt"),
        (":tags: [starter]\n", "", "has no starter"),
        ("```{code-cell} ipython3\ndouble = 2 * SIDES\n```", "", "has no solution"),
        ("double = None", "# NBVAL_IGNORE_OUTPUT", "switch the comparison off"),
    ],
)
def test_lint_names_the_problem(old, new, problem):
    assert list(lint.problems(parse("week04", LECTURE))) == []
    with pytest.raises(BookError, match=f"week04.md:.*{problem}"):
        lint.require_clean([parse("week04", LECTURE.replace(old, new))])


def test_unclosed_solution():
    with pytest.raises(BookError, match="no solution-end"):
        parse("week04", LECTURE.replace("```{solution-end}\n```", ""))


@pytest.mark.parametrize(
    ("myst", "plain"),
    [
        (":::{note}\nMind $x$.\n:::", "> **Note**\n>\n> Mind $x$."),
        ("{term}`Nets <hidden layer>`", "[Nets](https://glossary#term-hidden-layer)"),
        ("[a](setup.md#b) `f[0](x)`", "[a](https://setup#b) `f[0](x)`"),
    ],
)
def test_plain_markdown(myst, plain):
    assert to_plain(myst, "https://{}".format) == plain


@pytest.mark.parametrize(
    "myst", ["```{figure} a.png\n```", "{eq}`loss`", "(label)=", "[a](#heading)"]
)
def test_markup_that_a_notebook_cannot_show_is_refused(myst):
    with pytest.raises(BookError, match="A notebook cannot"):
        to_plain(myst, str)


@pytest.mark.parametrize(
    ("stored", "now", "rules", "same"),
    [
        ("loss 0.30", "loss 0.31", {}, False),
        ("loss 0.30", "loss 0.34", {"tolerance": 0.05}, True),
        ("loss 0.30", "loss 0.36", {"tolerance": 0.05}, False),
        ("loss 0.30", "loss nan", {"tolerance": 0.05}, False),
        ("E 200.0", "E 209.0", {"tolerance": 0.05}, True),
        ("E 200.0", "E 211.0", {"tolerance": 0.05}, False),
        ("92.0%", "94.0%", {"tolerance": 0.05}, True),
        ("92.0%", "95.0%", {"tolerance": 0.05}, False),
        ("514 parameters", "515 parameters", {"tolerance": 0.05}, False),
        ("1.0 MPa", "1.0 ksi", {"tolerance": 0.05}, False),
        ("best: 1\nn 5", "best: 3\nn 5", {"mask": "(?<=: ).*"}, True),
        ("best: 1\nn 5", "best: 3\nn 6", {"mask": "(?s)(?<=: ).*"}, False),
    ],
)
def test_comparison(stored, now, rules, same):
    assert agrees(stored, now, **rules) == same


def test_reference_must_exist_be_executed_and_hold_the_lectures_code():
    lecture = parse("week04", LECTURE)
    stored = reference_notebook(lecture, [[] for _ in lecture.code])
    assert outdated(parse("week04", LECTURE + "More prose."), stored) is None
    assert outdated(lecture, None) == "is missing"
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
        return "\n".join(execute.failures(lecture, outputs))

    low, high = "Not quite. Too low.", "Not quite. Too high."
    assert failures("Right.", low, high) == ""
    assert "got 'Not quite. Too low.', not 'Too high'" in failures("Right.", low, low)
    assert "got 'Right.', not 'Too low'" in failures("Right.", "Right.", high)
    assert "the solution got 'Not quite" in failures(low, low, high)
