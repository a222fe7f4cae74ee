"""An assignment's rules, its notebook, and how it stays off the site."""

import re

import pytest
from sample import ASSIGNMENT, CELL, LECTURE

from tools.files import HOMEWORK, ROOT
from tools.source import assignment_rules, rules
from tools.source.assignment import Assignment
from tools.source.lecture import parse

SLIPS = [
    (":points: 3\n", "", "a test needs whole points"),
    (":points: 3", ":points: 1.5", "a test needs whole points"),
    (":hint: Mind the power.\n", "", "a test needs a hint"),
    ("[test]", "[tests]", "unknown tag 'tests'"),
    (":tags: [test]\n", "", "only a cell tagged test takes points"),
    (":tags: [alternative]\n", "", "students would see this"),
    ("[mistake]", "[alternative]", "Task 1 needs a mistake cell"),
    (
        "def area(side):\n    raise",
        "def aera(side):\n    raise",
        "a name of its starter",
    ),
    ("## Task 1: ", "### Task 1: ", "must have the form '## Task 1: title'"),
    ("## Task 2", "## Task 1", "this must be Task 2"),
    ("## Written question:", "## Written task:", "'## Written question: title'"),
    ("**Rubric**", "Marks", "needs a line '**Rubric**'"),
    ("seconds: 5", "seconds: long", "'seconds' must be a number above 0"),
    ("Write `area", "<!-- a square -->\nWrite `area", "could read this comment"),
    ("POWERS = ", ":tags: [remove-cell]\nPOWERS = ", "Put it in a solution"),
    ("**Rubric**", "## Written question: How?\n\n**Rubric**", "just one written"),
    ("seconds: 5", "second: 5", "unknown header key 'second'"),
    ("Write `area", "It is {eval}`POWERS`. Write `area", "shows no results"),
    ("Write `area", "Reach 93%. Write `area", "the number '93%' is not checked"),
]


def problems(text):
    assignment = Assignment(HOMEWORK / "cube.md", parse("../homework/cube", text))
    return list(map(str, assignment_rules.problems(assignment)))


@pytest.mark.parametrize(("old", "new", "words"), SLIPS)
def test_a_slip_is_named_with_its_line(old, new, words):
    assert problems(ASSIGNMENT) == []
    found = problems(ASSIGNMENT.replace(old, new, 1))
    assert any(re.match(r"homework/cube\.md:\d+: ", p) and words in p for p in found)


def test_only_the_first_list_is_the_rubric():
    text = ASSIGNMENT + "  in words.\n- It is short.\n\nTips:\n\n- Think.\n"
    assert len(Assignment(HOMEWORK / "cube.md", parse("cube", text)).rubric) == 2


def test_a_lecture_takes_no_hidden_test():
    page = parse("a", LECTURE + CELL(":tags: [test]\nassert double"))
    assert "unknown tag 'test'" in str(list(rules.problems(page)))


def test_a_private_assignment_leaves_no_public_trace(book):
    book.write("homework/cube.md", ASSIGNMENT)
    book.write("lectures/index.md", "# Start\n\n```{assignments}\n```\n")
    book.write("submissions/Zirconia/notes.md", "# Zirconia")
    book.write("marks/cube/Zirconia.md", "# Zirconia")
    book.command("sync", "--accept")
    assert "Task 1: The area (3 points)" in book.read("homework/cube.ipynb")
    book.command("build")
    assert "/homework/cube.ipynb" in book.read("_build/html/lectures/index.html")
    assert (
        book.files_that_mention("7.25**") == book.files_that_mention("Zirconia") == []
    )

    book.write("homework/private/README.md", "# My own")
    book.write("homework/private/cube.md", ASSIGNMENT)
    assert "both hold cube.md" in book.command("sync", succeeds=False)
    (book.root / "homework/cube.md").unlink()
    book.command("sync")
    book.command("build")
    assert book.files_that_mention("A Cube") == ["homework/private/cube.ipynb"]
    assert "Open in Colab" not in book.read("homework/private/cube.ipynb")

    book.write("_toc.yml", book.read("_toc.yml") + "  - file: homework/private/cube\n")
    assert "Take it out of _toc.yml" in book.command("build", succeeds=False)


def test_the_manuals_template_passes(book):
    manual = (ROOT / "docs/homework.md").read_text("utf-8")
    tests = "tests/homework/test_assignments.py"
    book.use_real_package()
    book.write(tests, (ROOT / tests).read_text("utf-8"))
    page = "homework/private/cells.md"
    book.write(page, re.search(r"(?s)````markdown\n(.*?)````", manual)[1])
    book.command("sync", "cells")
    assert "6 passed" in book.python("-m", "pytest", tests)

    book.edit(page, "return 4 / a**3", "return 1 / a**3")  # the mistake is now right
    said = book.python("-m", "pytest", tests, "-k", "mistake", succeeds=False)
    assert "The mistake in line" in said
