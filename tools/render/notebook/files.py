"""Read and write the generated notebooks."""

import hashlib
from collections import Counter
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_notebook


def notebook_of(cells: list[NotebookNode]) -> NotebookNode:
    """A cell's id follows from its source, so it survives edits to other cells."""
    seen: Counter[str] = Counter()
    for cell in cells:
        seen[cell.source] += 1
        text = f"{seen[cell.source]}{cell.source}"
        cell.id = hashlib.sha256(text.encode()).hexdigest()[:8]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    notebook: NotebookNode = new_notebook(cells=cells, metadata=metadata)
    return notebook


def notebook_text(notebook: NotebookNode) -> str:
    return f"{nbformat.writes(notebook)}\n"


def read_notebook(path: Path) -> NotebookNode | None:
    """None if it is missing or damaged, as after a merge conflict."""
    try:
        notebook: NotebookNode = nbformat.read(path, as_version=4)
    except (FileNotFoundError, ValueError):
        return None
    return notebook
