"""What an assignment must keep beyond a lecture's rules, checked without a run."""

import re
from collections.abc import Iterator

from tools.problems import Problem
from tools.source import rules
from tools.source.assignment import LIMITS, TASK, WRITTEN, Assignment, Task
from tools.source.lecture import GRADERS_ROLES, Cell

_NEEDED = {
    "starter": "a starter cell",
    "test": "a test cell",
    "alternative": "an alternative cell, with a second right answer",
    "mistake": "a mistake cell",
}
_NO_RESULTS = "an assignment shows no results, so it has neither {eval} nor diagrams."


def problems(assignment: Assignment) -> Iterator[Problem]:
    page = assignment.page
    yield from rules.header_problems(page, _FORM)
    yield from rules.problems(page, _FORM)
    for key, value in assignment.limits.items():
        if type(value) not in (int, float) or value <= 0:
            yield page.problem(1, f"{key!r} must be a number above 0, not {value!r}.")
    if not assignment.tasks:
        yield page.problem(1, "there is no heading like '## Task 1: title'.")
    for number, task in enumerate(assignment.tasks, 1):
        if task.name != f"Task {number}":
            yield page.problem(task.cells[0].line, f"this must be Task {number}.")
        yield from (page.problem(*found) for found in _task_problems(task))
    if assignment.written and not assignment.rubric:
        cause = "the question needs a line '**Rubric**', and a bulleted list."
        yield page.problem(assignment.written[0].line, cause)
    if len({cell.section for cell in assignment.written}) > 1:
        yield page.problem(
            assignment.written[-1].line, "ask just one written question."
        )
    yield from (page.problem(*found) for found in _leaks(assignment))
    for cell in (cell for cell in page.code if cell.role in ("value", "diagram")):
        yield page.problem(cell.line, _NO_RESULTS)


def _section_problems(heading: str, cells: list[Cell]) -> Iterator[str]:
    if TASK.fullmatch(heading):
        return
    roles = {cell.role for cell in cells}
    if roles & {"starter", "mistake", "alternative"} or any(
        "points" in cell.options for cell in cells
    ):
        yield "must have the form '## Task 1: title' to be a task, with no subheading."
    if re.match(r"#+ written", heading, re.I) and not WRITTEN.fullmatch(heading):
        yield "must have the form '## Written question: title'."


def _task_problems(task: Task) -> Iterator[tuple[int, str]]:
    start = task.cells[0].line
    for role, words in _NEEDED.items():
        if not task.of_role(role):
            yield start, f"{task.name} needs {words}."
    if not task.asks_for:
        yield start, f"{task.name} needs a solution that sets a name of its starter."
    for cell in task.cells:
        points = cell.options.get("points")
        if cell.role == "test" and not (type(points) is int and points > 0):
            yield (
                cell.line_of("points"),
                "a test needs whole points, as in 'points: 2'.",
            )
        if cell.role == "test" and not cell.options.get("hint"):
            yield cell.line_of(), "a test needs a hint, for the student who fails it."
        if cell.role != "test" and points is not None:
            yield cell.line_of("points"), "only a cell tagged test takes points."


def _leaks(assignment: Assignment) -> Iterator[tuple[int, str]]:
    """What an author may take for hidden, though the notebook would hold it."""
    solved = [cell for cell in assignment.page.cells if cell.in_solution]
    for cell in assignment.handed_out:
        is_late = any(s.section == cell.section and s.line < cell.line for s in solved)
        if is_late and cell.role == "code":
            yield cell.line_of(), "students would see this. Tag it, or move it up."
        if any(tag.startswith("remove-") for tag in cell.tags):
            yield cell.line_of(), "students would see this. Put it in a solution."
        if cell.role == "prose" and "<!--" in cell.source:
            yield (
                cell.line,
                "students could read this comment. Start it with % instead.",
            )


_FORM = rules.Form(
    header_keys=("question", "file_format", "kernelspec", *LIMITS),
    tags=(*rules.LECTURE.tags, *GRADERS_ROLES),
    options=(*rules.LECTURE.options, "points"),
    section_problems=_section_problems,
)
