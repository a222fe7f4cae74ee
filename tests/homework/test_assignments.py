"""Every page of homework/: its notebook, its examples, and the marks that it gives."""

import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace

import nbformat
import pytest

from tools.files import ROOT
from tools.grade import otter
from tools.grade.marking import PASSED, Run
from tools.grade.sandbox import SETTINGS, WORKER, Launch
from tools.render.notebook.files import read_notebook
from tools.render.notebook.homework import homework_notebook
from tools.review import review_assignments
from tools.run import results
from tools.run.compare import printed
from tools.run.kernel import run_kernel, working_folder
from tools.source.contents import Book

BOOK = Book.read()
ASSIGNMENTS = {assignment.name: assignment for assignment in BOOK.assignments}
pytestmark = pytest.mark.parametrize("name", ASSIGNMENTS)


@pytest.fixture
def assignment(name):
    return ASSIGNMENTS[name]


@contextmanager
def grading(assignment, cells, folder):
    """The grader's own worker. An author's code needs no sandbox."""
    variables = os.environ | SETTINGS | {"PYTHONPATH": str(otter.installed())}
    start = f"import os\nos.chdir({str(folder)!r})\n{WORKER}"
    with working_folder(assignment.page) as data:
        launch = Launch([sys.executable, "-c", start, data], variables)
        run = Run(assignment, cells, lambda: launch)
        try:
            yield run
        finally:
            run.session.close()


def lost(run, task):
    """The hint and the outcome of each test that fails."""
    outcomes = ((test.options["hint"], run.test(task, test)) for test in task.tests)
    return {hint: outcome for hint, outcome in outcomes if outcome != PASSED}


def test_its_notebook_is_current_and_gives_nothing_away(assignment):
    review_assignments(BOOK, [assignment])
    stored = read_notebook(assignment.notebook_file)
    assert stored == homework_notebook(assignment, BOOK)[0], "Run: python book.py sync"
    nbformat.validate(stored)
    text = "\n".join(cell.source for cell in stored.cells)
    for cell in assignment.page.cells:
        if cell.in_solution or cell.role in ("test", "alternative", "mistake"):
            assert cell.source not in text
            assert cell.options.get("hint", "\0") not in text or cell.role == "mistake"


def test_the_hidden_cells_pass_ruff(assignment):
    cells = [cell for cell in assignment.page.code if cell.role != "value"]
    notebook = nbformat.v4.new_notebook()
    notebook.cells = [nbformat.v4.new_code_cell(cell.source) for cell in cells]
    # Each answer redefines its starter, and a test setup repeats the imports.
    options = ["--stdin-filename", assignment.notebook_file, "--ignore", "F811"]
    done = subprocess.run(
        [sys.executable, "-m", "ruff", "check", *options],
        input=nbformat.writes(notebook),
        capture_output=True,
        encoding="utf-8",
        cwd=ROOT,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_solution_earns_all_and_each_mistake_less(assignment, tmp_path):
    with grading(assignment, assignment.solved, tmp_path) as run:
        assert not run.errors and not run.fatal
        assert not any(lost(run, task) for task in assignment.tasks), run.result()
        for task in assignment.tasks:
            for mistake in task.of_role("mistake"):
                where = f"The mistake in line {mistake.line}"
                assert run.session.ask(code=mistake.source) == {}, where
                words = mistake.options.get("hint", "")
                named = [t for t in task.tests if words in t.options["hint"]]
                assert any(run.test(task, t) != PASSED for t in named), where
            if task is not assignment.tasks[-1]:
                for cell in task.solution:
                    run.session.ask(code=cell.source)


def test_a_second_right_answer_earns_all(assignment, tmp_path):
    cells = [
        cell.source
        for cell in assignment.page.cells
        if cell.role == "alternative" or cell in assignment.page.given
    ]
    with grading(assignment, cells, tmp_path) as run:
        assert not run.errors and not run.fatal
        assert [lost(run, task) for task in assignment.tasks] == [{}] * len(
            assignment.tasks
        )


def test_the_starter_earns_nothing(assignment, tmp_path):
    """The grader skips an untouched stub, so the stubs are put back here."""
    cells = [cell.source for cell in assignment.page.given]
    with grading(assignment, cells, tmp_path) as run:
        for task in assignment.tasks:
            for starter in task.of_role("starter"):
                assert run.session.ask(code=starter.source) == {}
            assert len(lost(run, task)) == len(task.tests), task.name


def test_the_examples_and_the_model_answer_hold(assignment):
    """In a kernel: each example before and after its solution, and then the claims."""
    cells = []
    for cell in assignment.page.cells:
        if cell.role not in ("test", "alternative", "mistake"):
            cells.append(cell)
        for task in assignment.tasks:
            if cell is task.solution[-1]:
                cells += [
                    replace(c, in_solution=True) for c in task.of_role("feedback")
                ]
    page = replace(assignment.page, cells=cells)
    outputs = run_kernel(page).outputs
    assert not list(map(str, results.errors(page, outputs)))
    for cell, shown in zip(page.code, outputs, strict=True):
        if cell.role == "feedback":
            wanted = "The example agrees" if cell.in_solution else "Not attempted yet"
            assert printed(shown).startswith(wanted), (cell.line, printed(shown))
