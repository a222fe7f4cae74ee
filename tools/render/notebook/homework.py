"""An assignment's notebook: its page without the solutions and the grader's cells."""

import re
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from tools.problems import Problem
from tools.render.notebook.files import notebook_of, read_notebook
from tools.render.notebook.links import Links
from tools.render.notebook.plain_markdown import PlainMarkdown
from tools.render.notebook.student import badge, cited, opening_cells, student_cells
from tools.source.assignment import ANSWER_PROMPT, WRITTEN, Assignment
from tools.source.contents import Book
from tools.source.lecture import STUDENTS_ROLES

_RULES = """\
**How this is marked.** A grader runs your notebook, and tests it on inputs that you \
have not seen. So keep the names that the tasks give. The examples here check only \
shapes and one case: test more cases yourself. You may add cells. The grader has no \
network, none of your files, and only the course's libraries. It stops a statement \
after {seconds:g} seconds on one core, or at {gigabytes:g} GB of memory.

**To hand it in,** restart and run all cells. Then submit the `.ipynb` file. In Colab, \
that is **File → Download → Download .ipynb**.

Assignment version: {version}"""
VERSION = re.compile(r"Assignment version: (\w+)")


def is_handout(file: Path) -> bool:
    """Whether sync wrote it. A copy under another name does not count."""
    notebook = read_notebook(file)
    return bool(notebook and notebook.metadata.get("ai4mat") == {"homework": file.stem})


def homework_notebook(
    assignment: Assignment, book: Book
) -> tuple[NotebookNode, list[Problem]]:
    """The notebook, and whatever it could not show."""
    page = assignment.page
    links = Links(book, page.name)
    markdown = PlainMarkdown(page, links)
    points = {task.cells[0].section: task.points for task in assignment.tasks}
    points |= {cell.section: len(assignment.rubric) for cell in assignment.written}
    cells: list[NotebookNode] = []
    for heading, group in groupby(assignment.handed_out, key=lambda cell: cell.section):
        for cell in group:
            if cell.role == "feedback":  # unfolded, since it shows the example
                cell = replace(cell, role="code")
            elif heading in points and cell.source.startswith(heading):
                worth = f" ({points[heading]} point{'s' * (points[heading] != 1)})"
                source = heading + worth + cell.source.removeprefix(heading)
                cell = replace(cell, source=source)
            cells += student_cells(cell, markdown, {})
        if WRITTEN.fullmatch(heading):
            cells.append(new_markdown_cell(ANSWER_PROMPT))

    if not assignment.is_private:
        title, _, opening = cells[0].source.partition("\n")
        cells[0].source = f"{title}\n\n{badge(book.address, page.name)}\n{opening}"
    runnable = [cell for cell in page.code if cell.role in STUDENTS_ROLES]
    setup = opening_cells(runnable, links)
    for download in (cell for cell in setup if cell.cell_type == "code"):
        download.metadata["tags"] = ["otter_ignore"]  # for Gradescope
    rules = new_markdown_cell(
        _RULES.format(version=assignment.version, **assignment.limits)
    )
    notebook = notebook_of([cells[0], rules, *setup, *cells[1:], *cited(links)])
    notebook.metadata["ai4mat"] = {"homework": assignment.name}
    return notebook, markdown.problems
