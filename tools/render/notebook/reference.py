"""The reference notebook for nbval: every code cell, with its text output."""

from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_output

from tools.files import REFERENCES
from tools.render.notebook.files import notebook_of, read_notebook
from tools.render.results import Results, results_of
from tools.run.compare import rules_in, shown, without_removed
from tools.run.kernel import Outputs
from tools.source.lecture import Lecture

DIAGRAMS = REFERENCES / "diagrams"
_TAGS_FOR_NBVAL = ("raises-exception", "remove-stderr")


def reference_file(name: str) -> Path:
    return REFERENCES / f"{name}.ipynb"


def diagram_files(page: Lecture) -> dict[tuple[int, str], Path]:
    cells = (cell for cell in page.cells if cell.role == "diagram")
    marks = {c.key: sha256(c.source.encode()).hexdigest()[:8] for c in cells}
    return {key: DIAGRAMS / f"{page.name}.{mark}.png" for key, mark in marks.items()}


def stored_results(lecture: Lecture) -> Results:
    """The accepted ones, which are the same on every computer. Some may be missing."""
    stored = read_notebook(reference_file(lecture.name))
    by_id = {cell.get("id"): cell.outputs for cell in (stored.cells if stored else [])}
    cells = notebook_of([new_code_cell(cell.source) for cell in lecture.code]).cells
    found = results_of(lecture, [by_id.get(cell.id, []) for cell in cells])
    for key, file in diagram_files(lecture).items():
        if file.exists():
            found[key] = b64encode(file.read_bytes()).decode()
    return {key: text for key, text in found.items() if text}


def reference_notebook(lecture: Lecture, outputs: Outputs) -> NotebookNode:
    cells = []
    for cell, results in zip(lecture.code, outputs, strict=True):
        rules = rules_in(cell.options)
        if tags := [tag for tag in cell.tags if tag in _TAGS_FOR_NBVAL]:
            rules["tags"] = tags
        texts = list(map(_text_only, without_removed(results, cell.tags)))
        # nbval compares nothing without a count. A constant keeps diffs small.
        cells += [new_code_cell(cell.source, metadata=rules, outputs=texts)]
        cells[-1].execution_count = 1
    return notebook_of(cells)


def _text_only(output: NotebookNode) -> NotebookNode:
    kept: NotebookNode = output
    if output.output_type == "error":
        kept = new_output(
            "error", ename=output.ename, evalue=output.evalue, traceback=[]
        )
    elif output.output_type != "stream":
        kept = new_output("display_data", {"text/plain": shown(output)[:-1]})
    return kept


def outdated(lecture: Lecture, stored: NotebookNode | None) -> str | None:
    """Why a stored reference cannot vouch for this lecture, if it cannot."""
    if stored is None:
        return "is missing or damaged"
    wanted = reference_notebook(lecture, [[] for _ in lecture.code])
    if _without_outputs(stored) != _without_outputs(wanted):
        return "holds other code or tolerances than the lecture"
    if any(cell.execution_count is None for cell in stored.cells):
        return "has cells that were never executed"
    if not all(map(Path.exists, diagram_files(lecture).values())):
        return "lacks the picture of a diagram"
    return None


def _without_outputs(notebook: NotebookNode) -> list[Any]:
    return [(cell.source, cell.metadata) for cell in notebook.cells]
