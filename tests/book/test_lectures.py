"""The real lectures and their generated notebooks, without running them."""

import re
from itertools import groupby

import nbformat
import pytest

from tools import lint
from tools.lecture import EXERCISE, load_all
from tools.project import LECTURES, REFERENCES, Address
from tools.reference import outdated, printed
from tools.student import student_notebook
from tools.sync import read_notebook


@pytest.fixture(params=load_all(), ids=lambda lecture: lecture.name)
def lecture(request):
    return request.param


@pytest.fixture
def student(lecture):
    return read_notebook(LECTURES / f"{lecture.name}.ipynb")


@pytest.fixture
def reference(lecture):
    return read_notebook(REFERENCES / f"{lecture.name}.ipynb")


@pytest.fixture
def results(lecture, reference):
    """Each code cell, with what it showed."""
    texts = [printed(cell.outputs) for cell in reference.cells]
    return list(zip(lecture.code, texts, strict=True))


def test_checks_quote_the_prose_and_exercises_are_whole(lecture):
    assert list(lint.problems(lecture)) == []


def test_student_notebook_is_current(lecture, student):
    wanted = student_notebook(lecture, Address.from_config())
    assert student == wanted, "Run: python book.py sync"
    nbformat.validate(student)


def test_reference_is_current(lecture, reference):
    assert outdated(lecture, reference) is None, "Run: python book.py sync --accept"


def test_no_reference_outlives_its_lecture():
    stored = {path.stem for path in REFERENCES.glob("*.ipynb")}
    assert stored <= {lecture.name for lecture in load_all()}


def test_student_notebook_shows_no_markup_check_or_solution(lecture, student):
    prose = "\n".join(c.source for c in student.cells if c.cell_type == "markdown")
    assert not re.search(r"```\{|:::|\{\w+\}`|\.md[)#]|^:\w+:", prose, re.M)
    hidden = [c for c in lecture.cells if c.in_solution or c.role == "check"]
    assert not {c.source for c in hidden} & {c.source for c in student.cells}
    exercises = {c.section for c in lecture.cells if EXERCISE.match(c.section)}
    assert prose.count("[worked solution](") == len(exercises)


def test_feedback_waits_accepts_the_solution_and_rejects_the_mistake(results):
    for _, section in groupby(results, key=lambda result: result[0].section):
        replies = [t.split(".")[0] for cell, t in section if cell.role == "feedback"]
        wrong = ["Not quite"] * max(1, len(replies) - 2)
        assert replies in ([], ["Not attempted yet", "Right", *wrong])


def test_every_figure_has_a_caption_and_outputs_are_tidy(results):
    for cell, text in results:
        figures = len(re.findall("^<[Ff]igure", text, re.M))
        assert figures == ("caption" in cell.options), cell.source
        assert not re.search(r"tensor\(| at 0x|it/s|epoch/s|site-packages", text)


def test_no_mask_hides_a_whole_line(results):
    for cell, text in results:
        if mask := cell.options.get("mask"):
            assert re.search(mask, text), f"{mask!r} masks nothing"
            assert all(re.sub(mask, "", line).strip() for line in text.splitlines())


def test_install_cell_does_nothing_in_the_projects_environment(student, capsys):
    exec(student.cells[1].source, {})
    assert capsys.readouterr().out == ""
