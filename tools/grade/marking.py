"""Run one notebook and its tests. After a fatal step, start again without it."""

import builtins
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from tools.grade import otter
from tools.grade.sandbox import Launch
from tools.grade.session import Session, Stopped
from tools.grade.statements import Statement, statements, worth_running
from tools.source.assignment import Assignment, Task
from tools.source.lecture import Cell

PASSED, WRONG, UNANSWERED = (
    "passed",
    "gave a result that falls short",
    "found no answer",
)
# In time limits of one statement. After that, nothing new that may be slow is run.
PATIENCE = 5


@dataclass
class Result:
    # For each task, what became of each test. Empty if none could run.
    outcomes: dict[str, list[str]] = field(default_factory=dict)
    faults: list[list[str]] = field(default_factory=list)  # statement, cause, message

    def points(self, *tasks: Task) -> int | None:
        """Those earned in these tasks together. None if it could not be graded."""
        earned = (
            test.options["points"]
            for task in tasks
            for test, outcome in zip(task.tests, self.outcomes[task.name], strict=True)
            if outcome == PASSED
        )
        return sum(earned) if self.outcomes else None


class Hopeless(Exception):
    """Even the notebook's definitions do not end."""


class Run:
    """One submission in a worker, which is replaced whenever it ends."""

    def __init__(
        self, assignment: Assignment, cells: list[str], sandbox: Callable[[], Launch]
    ) -> None:
        self.assignment, self.sandbox = assignment, sandbox
        self.statements = worth_running(assignment, cells)
        given = statements(cell.source for cell in assignment.page.given)
        self.ends = {statement.code for statement in given}  # and all that has ended
        self.fatal: dict[Statement, str] = {}
        self.errors: dict[Statement, tuple[str, str]] = {}
        self._start()

    def _start(self) -> None:
        limits, began = self.assignment.limits, time.monotonic()
        patience = PATIENCE * limits["seconds"]
        while time.monotonic() < began + 2 * patience:
            before = time.monotonic()
            self.session = Session(self.sandbox(), **limits)
            began += time.monotonic() - before  # which is not the student's time
            if self._run_statements(began + patience):
                return
        raise Hopeless

    def _run_statements(self, deadline: float) -> bool:
        waiting = [s for s in self.statements if s not in self.fatal]
        fetched: set[tuple[Statement, str]] = set()
        self.errors = {}
        while waiting:
            statement = waiting.pop(0)
            is_safe = statement.is_quick or statement.code in self.ends
            if time.monotonic() > deadline and not is_safe:
                self.fatal[statement] = "did not run, as the notebook took too long"
                continue
            try:
                reply = self.session.ask(code=statement.code)
            except Stopped as cause:
                self.fatal[statement] = str(cause)
                return False
            self.ends.add(statement.code)
            need = statement, str(reply.get("missing"))
            if reply.get("missing") and need not in fetched and _fetch(*need, waiting):
                fetched.add(need)
            elif reply:
                message = f"{reply.get('error')}: {reply.get('message')}"
                self.errors[statement] = _raised(reply.get("error")), message
        return True

    def test(self, task: Task, test: Cell) -> str:
        """Only fixed words, since the student's code has now seen a hidden test."""
        try:
            probes = (f"assert {name} is not None" for name in task.asks_for)
            if all(self.session.ask(code=probe) for probe in probes):
                return UNANSWERED
            text = otter.test_file(self.assignment, task, [test])
            reply = self.session.ask(test=text)
        except Stopped as cause:
            self._start()
            return str(cause)
        if reply.get("passed") is True:
            return PASSED
        is_wrong = reply.get("error") == "AssertionError"
        return WRONG if is_wrong else _raised(reply.get("error"))

    def result(self) -> Result:
        outcomes = {
            task.name: [self.test(task, test) for test in task.tests]
            for task in self.assignment.tasks
        }
        faults = self.errors | {s: (cause, "") for s, cause in self.fatal.items()}
        listed = [[s.code, *faults[s]] for s in self.statements if s in faults]
        return Result(outcomes, listed)


def _fetch(statement: Statement, missing: str, waiting: list[Statement]) -> bool:
    """Bring the next cell that sets the missing name forward, and then try again.

    Its definitions also stay in their place, so that no earlier attempt replaces them.
    """
    others = [s for s in waiting if s.cell != statement.cell]
    setters = [s for name in (missing, "*") for s in others if name in s.sets]
    if not setters:
        return False
    cell = [s for s in waiting if s.cell == setters[0].cell]
    rest = [s for s in waiting if s.only_defines or s.cell != setters[0].cell]
    waiting[:] = [*cell, statement, *rest]
    return True


def _raised(name: object) -> str:
    kind = vars(builtins).get(str(name))
    is_known = isinstance(kind, type) and issubclass(kind, BaseException)
    return f"raised {name}" if is_known else "raised an error"


def mark(
    assignment: Assignment, cells: list[str], sandbox: Callable[[], Launch]
) -> Result:
    try:
        run = Run(assignment, cells, sandbox)
        result = run.result()
    except Hopeless:
        return Result()
    run.session.close()
    return result
