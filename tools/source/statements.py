"""Hold the checks to the prose, and the numbers in the prose to the checks."""

import ast
import re
from collections.abc import Generator, Iterator
from itertools import groupby

from tools.problems import Problem
from tools.source.lecture import Cell, Lecture, syntax_tree
from tools.source.numbers import Number, numbers
from tools.source.prose import FACT_END, FACT_START, Prose

Check = ast.Assert | ast.Call
# A fact, and the time that a page's opening states.
_EXEMPT = re.compile(rf"{FACT_START}.*?{FACT_END}|\bTime: [^.]*")
_BACK_IT = (
    "Compute it with {eval}, quote it in a claim, or mark it as a fact from outside: "
    "{fact}`%s`"
)


def checks_in(tree: ast.AST) -> list[Check]:
    return [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.Assert)
        or (isinstance(node, ast.Call) and ast.unparse(node.func) == "claim")
    ]


def checks_of(cell: Cell) -> list[tuple[int, Check]]:
    """Each with its line in the page."""
    return [(cell.line + c.lineno - 1, c) for c in checks_in(syntax_tree(cell.source))]


def quote_of(check: Check) -> str:
    words = check.msg if isinstance(check, ast.Assert) else next(iter(check.args), None)
    quote = words.value if isinstance(words, ast.Constant) else None
    return quote.strip() if isinstance(quote, str) else ""


def problems(lecture: Lecture) -> Iterator[Problem]:
    backed: set[tuple[float, bool]] = set()
    unbacked: list[tuple[Prose, Number]] = []
    for heading, group in groupby(lecture.cells, key=lambda cell: cell.section):
        cells = list(group)
        prose, spans = Prose(cells, lecture.text), []
        for cell in cells:
            if cell.role == "check":
                spans += yield from _quotes(lecture, cell, prose)
        if heading.lstrip("# ") in ("Sources", "References"):
            continue
        exempt = [match.span() for match in _EXEMPT.finditer(prose.words)]
        for number in numbers(re.sub(f"[{FACT_START}{FACT_END}]", " ", prose.words)):
            if _lies_in(number, spans + exempt) and not number.casual:
                if "Time:" not in prose.words[max(0, number.start - 15) : number.start]:
                    backed |= _keys(number)
            elif not number.casual:
                unbacked.append((prose, number))

    settings = _settings(lecture)
    for prose, number in unbacked:
        is_setting = not number.rough and all(
            {round(abs(value), 12), round(100 * value * number.percent, 9) or None}
            & settings
            for value in number.values
        )
        if not is_setting and not _keys(number) <= backed:
            words = prose.words[number.start : number.end].strip("$ ")
            advice = "Write it in digits." if number.unsure else _BACK_IT % words
            cause = f"the number {words!r} is not checked, and no setting in the code."
            yield lecture.problem(prose.lines[number.start], f"{cause} {advice}", words)


def _lies_in(number: Number, spans: list[tuple[int, int]]) -> bool:
    return any(start <= number.start and number.end <= end for start, end in spans)


def _keys(number: Number) -> set[tuple[float, bool]]:
    return {(round(value, 12), number.percent) for value in number.values}


def _settings(lecture: Lecture) -> set[float]:
    """The numbers in code that a reader sees, that draws a diagram or that grades."""
    roles = ("code", "starter", "diagram", "test")
    shown = [cell for cell in lecture.cells if cell.role in roles]
    nodes = [node for cell in shown for node in ast.walk(syntax_tree(cell.source))]
    written = [node.value for node in nodes if isinstance(node, ast.Constant)]
    return {0, 1, *(round(v, 12) for v in written if isinstance(v, int | float))}


def _quotes(
    lecture: Lecture, cell: Cell, prose: Prose
) -> Generator[Problem, None, list[tuple[int, int]]]:
    """Yield a check cell's problems, and return the places that it quotes."""
    try:
        ast.parse(cell.source)
    except SyntaxError:
        yield lecture.problem(cell.line_of(), "this check is not plain, valid Python.")
        return []
    later = [
        c.section for c in lecture.code if c.role == "value" and c.line > cell.line
    ]
    if not checks_of(cell) and cell.section not in later:
        yield lecture.problem(cell.line_of(), "this check asserts nothing.")
    spans = []
    for line, check in checks_of(cell):
        tested = [check.test] if isinstance(check, ast.Assert) else check.args[1:]
        if not (quote := quote_of(check)):
            yield lecture.problem(
                line, "a check's words must be a quote from the prose."
            )
            continue
        about = f"the check of {quote!r}"
        if not tested or not all(map(_uses_a_result, tested)):
            yield lecture.problem(line, f"{about} uses no result, so it cannot fail.")
        elif any(map(_always_holds, tested)):
            yield lecture.problem(line, f"{about} cannot fail.", quote)
        elif isinstance(check, ast.Call) and (slack := _slack(tested)):
            yield lecture.problem(
                line,
                f"{about} compares with {slack[0]}, which its words do not say. "
                "Put the number in the words, and pass the measured value.",
            )
        spans += prose.find(quote)
        if not prose.find(quote):
            cause = f"the check quotes {quote!r}, which is not in this section's prose."
            yield lecture.problem(line, cause, quote)
    return spans


def _uses_a_result(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Name) for part in ast.walk(node))


def _always_holds(node: ast.expr) -> bool:
    if isinstance(node, ast.BoolOp):
        holds = [not _uses_a_result(v) or _always_holds(v) for v in node.values]
        return any(holds) if isinstance(node.op, ast.Or) else all(holds)
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        same = ast.dump(node.left) == ast.dump(node.comparators[0])
        return same and not any(isinstance(n, ast.Call) for n in ast.walk(node))
    return False


def _slack(tested: list[ast.expr]) -> list[float]:
    """Numbers other than 0 and 1 that a claim's comparison hides from the reader."""
    sides = [side for node in tested for side in _compared(node)]
    for side in sides:  # which grows by the terms of each sum and product
        if isinstance(side, ast.BinOp) and not isinstance(side.op, ast.Pow):
            sides += [side.left, side.right]
        elif isinstance(side, ast.UnaryOp):
            sides.append(side.operand)
    written = [side.value for side in sides if isinstance(side, ast.Constant)]
    return [v for v in written if isinstance(v, int | float) and v not in (0, 1)]


def _compared(node: ast.expr) -> Iterator[ast.expr]:
    """The sides of a condition, but not of a mask that selects what to measure."""
    if isinstance(node, ast.Compare):
        yield from (node.left, *node.comparators)
    parts: list[ast.expr] = []
    if isinstance(node, ast.BoolOp):
        parts = node.values
    elif isinstance(node, ast.UnaryOp):
        parts = [node.operand]
    elif isinstance(node, ast.ListComp | ast.GeneratorExp):
        parts = [node.elt]
    elif isinstance(node, ast.Call) and re.search(
        r"\b(all|any)$", ast.unparse(node.func)
    ):
        parts = node.args or [getattr(node.func, "value", node.func)]
    for part in parts:
        yield from _compared(part)
