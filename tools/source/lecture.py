"""Read a MyST page into cells, each with its role. docs/writing.md names the roles."""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from symtable import symtable
from typing import Any

import yaml

from tools.files import LECTURES
from tools.problems import BookError, Problem
from tools.source.markup import Element, elements, walk

ROLE_TAGS = ("check", "starter", "feedback", "mistake", "diagram")
GRADERS_ROLES = ("test", "alternative")  # in an assignment
STUDENTS_ROLES = ("code", "starter", "feedback")
EXERCISE = re.compile(r"^### (Exercise \d+\b.*)")
_IMPORTS = {
    "claim(": "from tools.run.claims import claim",
    "in_prose(": "from tools.run.values import in_prose",
}


@dataclass(frozen=True)
class Cell:
    role: str  # "prose", "code", "value" (an {eval}) or the tag of another role
    source: str
    line: int  # of the source's first line
    section: str  # the last heading before it, with its # signs
    in_solution: bool = False
    options: dict[str, Any] = field(default_factory=dict)
    block: Element | None = None  # the directive that holds a code cell

    @property
    def tags(self) -> list[str]:
        tags = self.options.get("tags")
        return tags if isinstance(tags, list) else []

    @property
    def words(self) -> str:
        """Its prose or its caption, which starts at line_of("caption")."""
        is_prose = self.role == "prose"
        return self.source if is_prose else str(self.options.get("caption", ""))

    @property
    def key(self) -> tuple[int, str]:
        return self.line, self.source

    @property
    def only_looks(self) -> bool:
        """Whether it just reads results, so that a run can go on after its error."""
        return self.role in ("check", "value")

    def line_of(self, option: str = "") -> int:
        """The line of an option, or else the one that opens the cell."""
        if not self.block:
            return self.line
        return self.block.line + 1 + self.block.content.offsets.get(option, -1)


@dataclass(frozen=True)
class Lecture:
    name: str
    cells: list[Cell]
    text: str = ""
    header: dict[str, Any] = field(default_factory=dict)
    unreadable: list[Problem] = field(default_factory=list)

    def problem(self, line: int, message: str, words: str = "") -> Problem:
        return Problem(self.name, line, message, words=words)

    @cached_property
    def markup(self) -> list[Element]:
        return list(walk(self.text))

    @property
    def title(self) -> str:
        return next((e.text for e in self.markup if e.kind == "heading"), "")

    @property
    def question(self) -> str:
        return " ".join(str(self.header.get("question") or "").split())

    @property
    def hides_solutions(self) -> bool:
        return self.header.get("solutions") == "hidden"

    @property
    def has_slides(self) -> bool:
        return bool(self.code) and self.header.get("slides") is not False

    @cached_property
    def public(self) -> "Lecture":
        """The page without hidden solutions. Every other line keeps its number."""
        if not self.hides_solutions:
            return self
        lines = self.text.split("\n")
        starts, ends = (
            [e for e in self.markup if e.name == name and e.kind == "directive"]
            for name in ("solution-start", "solution-end")
        )
        spans = [
            range(start.line - 1, end.line + end.source.count("\n"))
            for start, end in zip(starts, ends, strict=False)
        ]
        # A footnote goes with them, wherever it is written, if only they mention it.
        marks = [e for e in self.markup if e.kind == "footnote mark"]
        for note in (e for e in self.markup if e.kind == "footnote"):
            rows = [mark.line - 1 for mark in marks if mark.name == note.name]
            if rows and all(any(row in span for span in spans) for row in rows):
                spans.append(range(note.line - 1, note.line + note.source.count("\n")))
        for span in spans:
            lines[span.start : span.stop] = [""] * len(span)
        return parse(self.name, "\n".join(lines))

    @cached_property
    def code(self) -> list[Cell]:
        """The cells that run, in order, with one for each {eval}.

        Mistake cells follow a solution. The exercise's feedback runs before them,
        on the worked answer, and after each, on its wrong one.
        """
        if not any(cell.block for cell in self.cells):
            return []
        cells: list[Cell] = []
        tolerance = 0
        for cell in self.cells:
            if cell.role == "mistake":
                written = [c for c in cells if c.block]
                last = [c for c in written if c.role == "feedback"][-1:]
                feedback = [replace(c, in_solution=True) for c in last]
                follows_mistake = [c.role for c in written[-2:-1]] == ["mistake"]
                cells += [*([] if follows_mistake else feedback), cell, *feedback]
            elif cell.block and "skip-execution" not in cell.tags:
                cells.append(cell)
            tolerance = cell.options.get("tolerance", tolerance)
            if "{eval}" in cell.words:
                marks = walk(cell.words, cell.line_of("caption"), self.text)
                roles = [e for e in marks if (e.kind, e.name) == ("role", "eval")]
                cells += [_value(role, cell, tolerance) for role in roles]
        calls = "\n".join(cell.source for cell in cells if cell.only_looks)
        imports = [line for call, line in _IMPORTS.items() if call in calls]
        return [Cell("check", line, 0, "") for line in imports] + cells

    @cached_property
    def given(self) -> list[Cell]:
        """The cells that the student notebook runs."""
        shown = (cell for cell in self.cells if cell.role in STUDENTS_ROLES)
        return [c for c in shown if not (c.in_solution or "skip-execution" in c.tags)]

    def with_code(self, old: str, new: str) -> "Lecture":
        """A copy with some code replaced, for trying other seeds or planted faults."""
        if not any(old in cell.source for cell in self.code):
            raise BookError(f"No cell of {self.name} holds {old!r}.")
        cells = [replace(c, source=c.source.replace(old, new)) for c in self.cells]
        return replace(self, cells=cells)


def _value(role: Element, holder: Cell, tolerance: float) -> Cell:
    """It has the tolerance of the last cell that gives one, or that of its comment."""
    expression = " ".join(role.text.split())
    code, _, own = (part.strip() for part in expression.partition("# tolerance:"))
    options = {"expression": expression, "tolerance": own or tolerance}
    if re.search(r"\d[fe%]\}|round\(", code):
        options["rounded"] = True
    source = f"in_prose({code})"
    return Cell("value", source, role.line, holder.section, holder.in_solution, options)


@lru_cache(maxsize=4096)
def syntax_tree(source: str) -> ast.Module:
    """A cell's Python, without its magics. Empty if it is no valid Python."""
    bare = re.sub(r"(?m)^([ \t]*)(%+\w+ ?|!.*)", r"\1", source)
    for attempt in (source, bare, re.sub(r"(?m)^([ \t]*)[%!].*", r"\1pass", source)):
        with suppress(SyntaxError):
            return ast.parse(attempt)
    return ast.parse("")


def definitions(source: str) -> dict[str, slice]:
    """The lines of each function and class at a cell's top level."""
    return {
        node.name: slice(
            min(part.lineno for part in [node, *node.decorator_list]) - 1,
            node.end_lineno,
        )
        for node in syntax_tree(source).body
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
    }


def bound_names(source: str) -> set[str]:
    """The global variables that some code sets, defines or imports."""
    with suppress(SyntaxError):  # such as a return outside of a function
        symbols = symtable(ast.unparse(syntax_tree(source)), "", "exec").get_symbols()
        return {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}
    return set()


def _ends_prose(element: Element) -> bool:
    if element.kind == "heading":
        return bool(re.match("#{1,3} ", element.source))
    if element.kind == "directive":
        return element.name in ("code-cell", "solution-start", "solution-end")
    return element.kind in ("header", "break")


@lru_cache(maxsize=64)
def parse(name: str, text: str) -> Lecture:
    cells, faults, header = [], [], {}
    section, done, removed = "", 0, False
    solution_line = 0  # of the open solution-start
    dividers = [e for e in elements(text) if _ends_prose(e) and not e.nested]
    for element in [*dividers, Element("end", len(text), len(text), 0, "")]:
        if (prose := text[done : element.start].strip()) and not removed:
            line = 1 + text.count("\n", 0, text.index(prose, done))
            cells.append(Cell("prose", prose, line, section, bool(solution_line)))
        done = element.end
        if element.kind == "heading":  # which belongs to the prose below it
            section, done = element.source, element.start
        elif element.kind == "break":
            removed = "remove-cell" in element.text
        elif element.kind == "header":
            try:
                header = dict(yaml.safe_load(element.text) or {})
            except (yaml.YAMLError, ValueError, TypeError) as bad:
                mark = getattr(bad, "problem_mark", None)
                cause = getattr(bad, "problem", "it must have lines like 'name: value'")
                faults.append((2 + mark.line if mark else 1, f"bad header: {cause}."))
        elif element.name == "code-cell":
            removed = False
            cells.append(_code_cell(element, section, bool(solution_line)))
            if element.content.error:
                row, cause = element.content.error
                faults.append((element.line + 1 + row, f"unreadable options: {cause}."))
        elif element.name == "solution-end":
            if not solution_line:
                cause = "this solution-end has no solution-start."
                faults.append((element.line, cause))
            solution_line = 0
        else:  # a solution-start, or the page's end
            if solution_line:
                faults.append((solution_line, "this solution has no solution-end."))
            solution_line = element.line
    return Lecture(name, cells, text, header, [Problem(name, *f) for f in faults])


def _code_cell(block: Element, section: str, in_solution: bool) -> Cell:
    source, options = block.content.body, _with_myst_nb_figure(block.content.options)
    cell = Cell("code", source, block.body_line, section, in_solution, options, block)
    role = next((t for t in cell.tags if t in (*ROLE_TAGS, *GRADERS_ROLES)), "code")
    return replace(cell, role=role)


def _with_myst_nb_figure(options: dict[str, Any]) -> dict[str, Any]:
    """Jupyter Book's own way to caption a cell means the same as the short one."""
    given = options.get("mystnb")
    parts = [given.get("figure"), given.get("image")] if isinstance(given, dict) else []
    found = {k: v for part in parts if isinstance(part, dict) for k, v in part.items()}
    return {k: found[k] for k in ("caption", "alt", "name") if k in found} | options


def load(name: str) -> Lecture:
    try:
        return parse(name, (LECTURES / f"{name}.md").read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        line = 1 + error.object.count(b"\n", 0, error.start)
        problem = Problem(name, line, "this is not UTF-8. Save the file as UTF-8.")
        return Lecture(name, [], unreadable=[problem])
