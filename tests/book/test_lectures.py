"""The real lectures and their generated notebooks, without running them."""

import re

import nbformat
import pytest

from tools.commands.sync import leftovers
from tools.render.notebook.files import read_notebook
from tools.render.notebook.reference import outdated, reference_file, stored_results
from tools.render.notebook.student import student_file, student_notebook
from tools.review import review
from tools.source.contents import Book
from tools.source.lecture import EXERCISE, load

BOOK = Book.read()
each_lecture = pytest.mark.parametrize("name", [page.name for page in BOOK.lectures])


@each_lecture
def test_keeps_the_rules(name):
    assert name in review(BOOK, BOOK.select([name]), run=False), "It has no outputs."


@each_lecture
def test_student_notebook_is_current(name):
    stored = read_notebook(student_file(name))
    wanted, _ = student_notebook(load(name), BOOK, stored_results(load(name)))
    nbformat.validate(stored)
    assert stored == wanted, "Run: python book.py sync"


@each_lecture
def test_reference_is_current(name):
    stored = read_notebook(reference_file(name))
    assert outdated(load(name), stored) is None, "Run: python book.py sync --accept"


def test_no_notebook_outlives_its_lecture():
    assert leftovers(BOOK) == [], "Run: python book.py sync"


@each_lecture
def test_student_notebook_shows_no_markup_check_or_solution(name):
    cells, student = load(name).cells, read_notebook(student_file(name))
    prose = "\n".join(c.source for c in student.cells if c.cell_type == "markdown")
    outside_code = re.sub(r"(?<![}`])(`+)(?![`{])(?s:.*?)\1", "", prose)
    assert not re.search(r"```\{|^:::|\{[\w:]+\}`\w", outside_code, re.M)
    hidden = {
        c.source for c in cells if c.in_solution or c.role in ("check", "diagram")
    }
    shown = {c.source for c in load(name).given}
    assert not (hidden - shown) & {
        c.source for c in student.cells if c.cell_type == "code"
    }
    assert not any(
        c.source in prose for c in cells if c.in_solution and len(c.source) > 40
    )
    exercises = {c.section for c in cells if EXERCISE.match(c.section)}
    assert prose.count("[worked solution](") == (
        0 if load(name).hides_solutions else len(exercises)
    )
