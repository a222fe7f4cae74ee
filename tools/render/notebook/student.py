"""The student notebook: the page without its solutions, checks and outputs."""

import ast
from pathlib import Path
from textwrap import indent

from docutils.nodes import make_id
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from tools.files import LECTURES
from tools.problems import Problem
from tools.render.notebook.files import notebook_of, read_notebook
from tools.render.notebook.links import Links
from tools.render.notebook.plain_markdown import PlainMarkdown
from tools.render.notebook.setup_cells import download_cell, install_cell
from tools.render.results import Results, with_values
from tools.source.address import Address
from tools.source.contents import Book
from tools.source.inputs import inputs
from tools.source.lecture import EXERCISE, STUDENTS_ROLES, Cell, Lecture, syntax_tree

FORMAT = {"ai4mat": {"format": 3}}  # by which sync knows a page that it has migrated
_BADGE = "https://colab.research.google.com/assets/colab-badge.svg"
# Colab and JupyterLab each have their own way to fold a cell's code.
_FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}}
_HELP = "If a cell fails, look up the last line of its message in"
_SOLUTION = "Once you have tried, read the [worked solution]"
_CAUGHT = """\
try:  # this fails on purpose. We catch the error, so that Run all can go on.
{}
except Exception as error:
    print(f"{{type(error).__name__}}: {{error}}")"""


def student_file(name: str) -> Path:
    return LECTURES / f"{name}.ipynb"


def is_generated(file: Path) -> bool:
    """A copy under another name, or a notebook of the author's own, is not."""
    notebook = read_notebook(file)
    opening = "".join(cell.source for cell in notebook.cells[:3]) if notebook else ""
    return f"/lectures/{file.name}) This notebook is also" in opening


def student_notebook(
    lecture: Lecture, book: Book, results: Results
) -> tuple[NotebookNode, list[Problem]]:
    """The notebook, and whatever it could not show."""
    address, page = book.address, book.address.page(lecture.name)
    links, public = Links(book, lecture.name), with_values(lecture, results)
    markdown = PlainMarkdown(public, links)
    cells = []
    for previous, cell in zip([None, *public.cells], public.cells, strict=False):
        shown = student_cells(cell, markdown, results)  # a solution's links count too
        exercise = EXERCISE.match(cell.section)
        if not cell.in_solution and cell.role not in ("check", "mistake"):
            cells += shown
        elif cell.in_solution and exercise and previous and not previous.in_solution:
            link = f"{page}#{make_id(exercise[1])}-solution"
            cells.append(new_markdown_cell(f"{_SOLUTION}({link})."))

    if not cells or cells[0].cell_type == "code":
        cells.insert(0, new_markdown_cell(""))
    title, _, opening = cells[0].source.partition("\n")
    pointer = f"This notebook is also [a page with all its results]({page})."
    cells[0].source = f"{title}\n\n{badge(address, lecture.name)} {pointer}\n{opening}"
    # A student who copies a worked solution needs its files as well.
    runnable = [cell for cell in public.code if cell.role in STUDENTS_ROLES]
    cells[1:1] = opening_cells(runnable, links)
    notebook = notebook_of([*cells, *cited(links)])
    notebook.metadata.update(FORMAT)
    return notebook, markdown.problems


def badge(address: Address, name: str) -> str:
    return f"[![Open in Colab]({_BADGE})]({address.colab(name)})"


def opening_cells(runnable: list[Cell], links: Links) -> list[NotebookNode]:
    """They install the package, and download the files that this code reads."""
    address, code = links.book.address, "\n".join(cell.source for cell in runnable)
    cells = [new_code_cell(install_cell(address, code))]
    if (setup := links.book.targets.get("page", "setup")) and setup.published:
        cells.append(new_markdown_cell(f"{_HELP} {links.to(setup, setup.title)}."))
    if files := inputs(runnable):
        cells.append(new_code_cell(download_cell(address, files)))
    return cells


def cited(links: Links) -> list[NotebookNode]:
    entries = "\n".join(f"- {entry}" for entry in sorted(links.cited.values()))
    listing = f"**The works cited, in full**\n\n{entries}"
    return [new_markdown_cell(listing)] if entries else []


def student_cells(
    cell: Cell, markdown: PlainMarkdown, results: Results
) -> list[NotebookNode]:
    if cell.role == "prose":
        text = markdown.cell(cell.source, cell.line)
        return [new_markdown_cell(text)] if text else []
    if "skip-execution" in cell.tags:
        return [new_markdown_cell(f"```python\n{cell.source}\n```")]
    cells = [_code_cell(cell)]
    if cell.role == "diagram":
        picture = f"data:image/png;base64,{results.get(cell.key)}"
        cells = [new_markdown_cell(markdown.links.picture(picture, cell.options))]
    if caption := cell.options.get("caption"):
        word = "Figure" if "alt" in cell.options else "Table"
        text = markdown.caption(word, caption, cell.line_of())
        cells.append(new_markdown_cell(markdown.cell(text, cell.line_of("caption"))))
    return cells


def _code_cell(cell: Cell) -> NotebookNode:
    source, metadata = cell.source, {}
    if cell.role == "feedback":
        source = f"# @title Run this cell to check your answer\n{source}"
        metadata = _FOLDED
    elif {"hide-cell", "remove-cell", "remove-input"} & set(cell.tags):
        # Later cells may need it. A cell magic must keep the first line.
        title = "" if source.startswith("%%") else "# @title Run this cell\n"
        source, metadata = title + source, _FOLDED
    elif "raises-exception" in cell.tags:
        source, metadata = _caught(source), {"tags": ["raises-exception"]}
    notebook_cell: NotebookNode = new_code_cell(source, metadata=metadata)
    return notebook_cell


def _caught(source: str) -> str:
    """Colab ignores the tag. A try cannot catch bad syntax, and indents strings."""
    caught = _CAUGHT.format(indent(source, "    "))
    inner = [s for node in syntax_tree(caught).body for s in getattr(node, "body", [])]
    same = list(map(ast.dump, inner)) == list(map(ast.dump, syntax_tree(source).body))
    return caught if inner and same else source
