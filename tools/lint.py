"""The rules that a lecture must keep, checked without running it."""

import ast
import re
from collections.abc import Iterator
from itertools import groupby

from tools.lecture import EXERCISE, ROLE_TAGS, Cell, Lecture
from tools.project import BookError

TAGS = (*ROLE_TAGS, "hide-input")
OPTIONS = ("tags", "caption", "alt", "tolerance", "mask", "hint")


def require_clean(lectures: list[Lecture]) -> None:
    found = [problem for lecture in lectures for problem in problems(lecture)]
    if found:
        raise BookError("\n".join(found))


def problems(lecture: Lecture) -> Iterator[str]:
    for heading, group in groupby(lecture.cells, key=lambda cell: cell.section):
        cells = list(group)
        prose = _plain(
            " ".join(
                c.source if c.role == "prose" else c.options.get("caption", "")
                for c in cells
            )
        )
        for cell in cells:
            for problem in (*_option_problems(cell), *_check_problems(cell, prose)):
                yield f"{lecture.where(cell)}: {problem}"
        for problem in _exercise_problems(heading, cells):
            yield f"{lecture.where(cells[0])}: {heading!r} {problem}"


def _plain(markdown: str) -> str:
    without_roles = re.sub(r"\{\w+\}`([^`<]*?)(?: <[^`]*>)?`", r"\1", markdown)
    return " ".join(without_roles.replace("*", "").split())


def _option_problems(cell: Cell) -> Iterator[str]:
    for kind, used, valid in (
        ("option", cell.options, OPTIONS),
        ("tag", cell.options.get("tags", []), TAGS),
    ):
        for word in used:
            if word not in valid:
                yield f"unknown {kind} {word!r}. Valid ones: {', '.join(valid)}."
    if ("caption" in cell.options) != ("alt" in cell.options):
        yield "a figure needs both a caption and an alt text."
    if "hint" in cell.options and cell.role != "mistake":
        yield "only a mistake cell takes a hint."
    if not 0 <= float(cell.options.get("tolerance", 0)) <= 0.5:
        yield "a tolerance must lie between 0 and 0.5."
    if re.search(r"^\s*#\s*(NBVAL_|PYTEST_VALIDATE)", cell.source, re.M):
        yield "nbval's markers switch the comparison off. Give a tolerance instead."


def _check_problems(cell: Cell, prose: str) -> Iterator[str]:
    if cell.role != "check":
        return
    try:
        tree = ast.parse(cell.source)
    except SyntaxError as error:
        yield f"this check is not valid Python: {error.msg}."
        return
    asserts = [node for node in ast.walk(tree) if isinstance(node, ast.Assert)]
    if not asserts:
        yield "this check asserts nothing."
    for node in asserts:
        quote = node.msg.value if isinstance(node.msg, ast.Constant) else None
        if not isinstance(quote, str) or not quote.strip():
            yield "an assertion's message must be a quote from the prose."
        elif not any(isinstance(part, ast.Name) for part in ast.walk(node.test)):
            yield f"the check of {quote!r} uses no result, so it cannot fail."
        # The guards keep "about 20" from matching "about 200" or "about 20.5".
        elif not re.search(
            rf"(?<!\w)(?<!\d[.,]){re.escape(_plain(quote))}(?!\w|[.,]\d)", prose
        ):
            yield f"the check quotes {quote!r}, which is not in this section's prose."


def _exercise_problems(heading: str, cells: list[Cell]) -> Iterator[str]:
    roles = [cell.role for cell in cells]
    if not EXERCISE.match(heading):
        if "starter" in roles or heading.lstrip("# ").startswith("Exercise "):
            yield "must have the form '### Exercise 1: title' to be an exercise."
        return
    if not any(cell.in_solution and cell.role == "code" for cell in cells):
        yield "has no solution with a code cell."
    if "starter" not in roles:
        yield "has no starter cell."
    if ("feedback" in roles) != ("mistake" in roles):
        yield "needs both a feedback cell and a mistake cell that tests it."
