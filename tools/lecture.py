"""Read a MyST page into cells, each with its role. docs/writing.md names the roles."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from myst_nb.core.read import MystMetadataParsingError, read_myst_markdown_notebook
from nbformat import NotebookNode

from tools.project import LECTURES, BookError

ROLE_TAGS = ("check", "starter", "feedback", "mistake")
EXERCISE = re.compile(r"^### (Exercise \d+\b.*)")
_BOUNDARY = re.compile(r"^(?=#{1,3} )|^(```\{solution-(?:start|end)\}\n```)$", re.M)


@dataclass(frozen=True)
class Cell:
    role: str  # "prose", "code" or one of ROLE_TAGS
    source: str
    line: int
    section: str  # the last heading before it, with its # signs
    in_solution: bool = False
    options: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Lecture:
    name: str
    cells: list[Cell]

    def where(self, cell: Cell) -> str:
        return f"lectures/{self.name}.md:{cell.line}"

    @property
    def code(self) -> list[Cell]:
        """The cells that run, in order.

        Mistake cells follow a solution. The exercise's feedback runs before them,
        on the worked answer, and after each, on its wrong one.
        """
        cells: list[Cell] = []
        for cell in self.cells:
            if cell.role == "mistake":
                feedback = [c for c in cells if c.role == "feedback"][-1:]
                follows_mistake = [c.role for c in cells[-2:-1]] == ["mistake"]
                before = [] if follows_mistake else feedback
                cells += [*before, cell, *feedback]
            elif cell.role != "prose":
                cells.append(cell)
        return cells

    def with_code(self, old: str, new: str) -> "Lecture":
        """A copy with some code replaced, for trying other seeds or planted faults."""
        if not any(old in cell.source for cell in self.code):
            raise BookError(f"No cell of {self.name} holds {old!r}.")
        cells = [replace(c, source=c.source.replace(old, new)) for c in self.cells]
        return replace(self, cells=cells)


def read_myst(text: str) -> NotebookNode:
    notebook: NotebookNode = read_myst_markdown_notebook(text, add_source_map=True)
    return notebook


def parse(name: str, text: str) -> Lecture:
    try:
        notebook = read_myst(text)
    except MystMetadataParsingError as error:
        raise BookError(f"lectures/{name}.md: {error}") from None
    cells, section, in_solution = [], "", False
    for cell, line in zip(notebook.cells, notebook.metadata.source_map, strict=True):
        if cell.cell_type == "code":
            tags = cell.metadata.get("tags", [])
            role = next((tag for tag in tags if tag in ROLE_TAGS), "code")
            options = dict(cell.metadata)
            cells.append(Cell(role, cell.source, line, section, in_solution, options))
            continue
        for part in _split_prose(cell.source):
            if part.startswith("```{solution-"):
                if in_solution == ("start" in part):
                    raise BookError(
                        f"lectures/{name}.md: under {section!r}, "
                        "solution-start and solution-end do not pair up."
                    )
                in_solution = not in_solution
                continue
            if part.startswith("#"):
                section = part.splitlines()[0]
            cells.append(Cell("prose", part, line + 1, section, in_solution))
    if in_solution:
        raise BookError(f"lectures/{name}.md: the last solution has no solution-end.")
    return Lecture(name, cells)


def _split_prose(markdown: str) -> list[str]:
    """Cut at headings and solution markers, but not at a comment in a code block."""
    parts: list[str] = []
    for part in filter(None, _BOUNDARY.split(markdown)):
        if parts and len(re.findall(r"^```", parts[-1], re.M)) % 2:
            parts[-1] += part
        else:
            parts.append(part)
    return [part.strip() for part in parts if part.strip()]


def load(name: str) -> Lecture:
    return parse(name, (LECTURES / f"{name}.md").read_text(encoding="utf-8-sig"))


def load_all() -> list[Lecture]:
    """Every page that has code."""
    pages = [load(path.stem) for path in sorted(LECTURES.glob("*.md"))]
    return [page for page in pages if page.code]


def stable_ids(sources: Iterable[str]) -> list[str]:
    """Cell ids that survive edits to other cells."""
    seen: Counter[str] = Counter()
    ids = []
    for source in sources:
        seen[source] += 1
        ids.append(hashlib.sha256(f"{seen[source]}{source}".encode()).hexdigest()[:8])
    return ids
