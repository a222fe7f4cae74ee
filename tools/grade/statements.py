"""Cut a notebook's cells into statements, so that a fault costs only its own."""

import ast
import re
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from IPython.core.inputtransformer2 import TransformerManager

from tools.source.assignment import Assignment
from tools.source.lecture import bound_names

Read = TypeVar("Read")
_WRAPPER = re.compile(r"\A\s*%%(time|capture)\b.*")  # its cell is plain code
_STARTS_BLOCK = re.compile(r"(?!(else|elif|except|finally)\b)[^\s)\]}#]")
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_SLOW = (ast.Call, ast.For, ast.While, ast.comprehension)
_MOST_SYNTAX_ERRORS = 20  # in one cell
warnings.filterwarnings("ignore", "invalid escape sequence")  # in students' code


@dataclass(frozen=True, eq=False)
class Statement:
    cell: int
    code: str
    sets: frozenset[str] = frozenset()
    only_defines: bool = False
    is_quick: bool = False  # it has no call and no loop, or only defines


def statements(cells: Iterable[str]) -> list[Statement]:
    found = []
    for number, source in enumerate(cells):
        try:
            found += _cut(number, _WRAPPER.sub("", source))
        except Exception:  # IPython raises many kinds on odd text
            found.append(Statement(number, source))  # its run tells what is wrong
    return found


def _cut(cell: int, source: str) -> list[Statement]:
    """A block that is no valid Python becomes a statement of its own."""
    python, unindented = _salvage(TransformerManager().transform_cell, source)
    tree, invalid = _salvage(ast.parse, python)
    broken = [Statement(cell, block) for block in unindented + invalid]
    return broken + [_statement(cell, node) for node in tree.body]


def _statement(cell: int, node: ast.stmt) -> Statement:
    code, only_defines = ast.unparse(node), isinstance(node, _DEFINITIONS)
    sets = {"*"} if code.endswith("import *") else bound_names(code)
    is_slow = any(isinstance(part, _SLOW) for part in ast.walk(node))
    return Statement(
        cell, code, frozenset(sets), only_defines, only_defines or not is_slow
    )


def _salvage(read: Callable[[str], Read], source: str) -> tuple[Read, list[str]]:
    """What `read` makes of the source, and the blocks that it had to go without."""
    lines = source.lstrip("\n").split("\n")
    broken: list[str] = []
    while True:
        try:
            return read("\n".join(lines)), broken
        except SyntaxError as error:
            if len(broken) == _MOST_SYNTAX_ERRORS:
                raise
            row = (error.lineno or 1) - 1
            if header := re.search(r"expected an indented block .* (\d+)$", error.msg):
                row = int(header[1]) - 1  # and not the innocent line below it
            starts = [i for i, line in enumerate(lines) if _STARTS_BLOCK.match(line)]
            start = max((i for i in starts if i <= row), default=0)
            end = min((i for i in starts if i > row), default=len(lines))
            broken.append("\n".join(lines[start:end]))
            del lines[start:end]


def worth_running(assignment: Assignment, cells: Iterable[str]) -> list[Statement]:
    """Without the install, the examples, and stubs that could overwrite an answer."""
    starters, examples = (
        statements(cell.source for cell in assignment.page.cells if cell.role == role)
        for role in ("starter", "feedback")
    )
    stubs = {stub.code for stub in starters if stub.sets & assignment.asks_for}
    idle = {example.code for example in examples if not example.sets}
    kept: list[Statement] = []
    answered: set[str] = set()
    for statement in statements(cells):
        # An answer may build on a stub such as `values = []`.
        is_spare = statement.only_defines or statement.sets <= answered
        if statement.code in idle or (statement.code in stubs and is_spare):
            continue
        if not statement.code.startswith("install_course("):
            kept.append(statement)
            answered |= statement.sets
    return kept
