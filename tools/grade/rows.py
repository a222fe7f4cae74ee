"""What is known about each file of a class, and the status that sums it up."""

from collections import Counter
from dataclasses import dataclass

from nbformat import NotebookNode

from tools.grade.marking import PASSED, UNANSWERED, WRONG, Result
from tools.grade.submissions import Submission
from tools.render.notebook.homework import VERSION
from tools.source.assignment import Assignment

LONGEST_ANSWER = 20_000  # characters
GRADED = "graded"


@dataclass(frozen=True)
class Row:
    submission: Submission
    result: Result
    answer: str
    notes: list[str]  # what the instructor should know

    @property
    def is_graded(self) -> bool:
        return bool(self.result.outcomes)

    @property
    def status(self) -> str:
        return ". ".join([GRADED if self.is_graded else "NOT GRADED", *self.notes])


def rows_of(
    assignment: Assignment,
    handout: NotebookNode,
    marked: list[tuple[Submission, Result]],
) -> list[Row]:
    notebooks = Counter((s.student, s.number) for s, _ in marked if not s.obstacle)
    seen: Counter[tuple[str, str]] = Counter()
    rows = []
    for submission, result in marked:
        who, answer = (submission.student, submission.number), ""
        notes = ["late"] * submission.late
        if submission.obstacle:
            notes.append(submission.obstacle)
        else:
            seen[who] += 1
            if notebooks[who] > 1:
                notes.append(
                    f"submission {seen[who]} of {notebooks[who]} under this name"
                )
            if set(VERSION.findall("\n".join(submission.text))) - {assignment.version}:
                notes.append("made from another version, or another assignment")
            notes += _troubles(result)
            answer = _own_words(submission, handout)
            if assignment.written and not answer:
                notes.append("no written answer")
        rows.append(Row(submission, result, answer, notes))
    return rows


def _troubles(result: Result) -> list[str]:
    """Every lost point has its reason here, unless it is a plain wrong result."""
    found = {outcome for each in result.outcomes.values() for outcome in each}
    if not found:
        return ["its code keeps crashing or does not end"]
    notes = [
        f"{task} {outcome}".replace(UNANSWERED, "has no answer")
        for task, outcomes in result.outcomes.items()
        for outcome in dict.fromkeys(outcomes)
        if outcome not in (PASSED, WRONG)
    ]
    if found == {UNANSWERED}:
        notes = ["no task has an answer, so it may be the wrong notebook"]
    elif PASSED not in found:
        notes.append("no test passed")
    causes = Counter(cause for _, cause, _ in result.faults)
    return notes + [f"{n} statement{'s' * (n > 1)} {c}" for c, n in causes.items()]


def _own_words(submission: Submission, handout: NotebookNode) -> str:
    """All text that the handout lacks, wherever the student has put it."""
    given = {line.strip() for cell in handout.cells for line in cell.source.split("\n")}
    given.discard("")
    parts = []
    for cell in submission.text:
        lines = (line for line in cell.splitlines() if line.strip() not in given)
        parts.append("\n".join(lines).strip())
    words = "\n\n".join(filter(None, parts))
    more = "\n[The notebook has more.]" * (len(words) > LONGEST_ANSWER)
    return words[:LONGEST_ANSWER] + more
