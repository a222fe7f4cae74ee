"""Mark a class's notebooks for one assignment, and write the zip for Gradescope."""

from pathlib import Path

from tools.files import ROOT, write_whole
from tools.grade import otter, sandbox
from tools.grade.classes import Grader, cores
from tools.grade.marking import PASSED, Result
from tools.grade.reports import one_line, write_reports
from tools.grade.rows import rows_of
from tools.grade.submissions import Submission, read_submissions
from tools.problems import BookError
from tools.render.notebook.homework import homework_notebook
from tools.review import review_assignments
from tools.run.kernel import working_folder
from tools.source.assignment import Assignment
from tools.source.contents import Book

MARKS, SUBMISSIONS = ROOT / "marks", ROOT / "submissions"


def grade(name: str, folder: str | None) -> None:
    book = Book.read()
    if not (chosen := book.select_assignments([name])):
        valid = ", ".join(assignment.name for assignment in book.assignments)
        raise BookError(f"{name!r} is no assignment. In homework/ are: {valid}.")
    review_assignments(book, chosen)
    assignment, home = chosen[0], MARKS / chosen[0].name
    with working_folder(assignment.page) as data:
        if folder is None:
            return _write_gradescope(assignment, Path(data), home)
        place = Path(folder).resolve()
        submissions = _read(place)
        box = sandbox.choose(Path(data), assignment.limits["gigabytes"])
        _write_gradescope(assignment, Path(data), home)
        results = _mark(Grader(assignment, box, home / ".results"), submissions)

    handout, _ = homework_notebook(assignment, book)
    rows = rows_of(assignment, handout, list(zip(submissions, results, strict=True)))
    target = home / (place.name if place.is_dir() else place.stem)
    target.mkdir(exist_ok=True)
    write_reports(assignment, book, rows, target)
    graded, noted = sum(r.is_graded for r in rows), sum(bool(r.notes) for r in rows)
    print(f"Graded {graded} of {len(rows)} files. Rows with a note in Status: {noted}.")
    print(f"Wrote marks.csv, answers.html and feedback/ in {target}")


def _read(place: Path) -> list[Submission]:
    is_in_book = place.is_relative_to(ROOT) or ROOT.is_relative_to(place)
    if is_in_book and place.exists() and not place.is_relative_to(SUBMISSIONS):
        raise BookError(
            f"In {place}, the students' work could be committed or published. Move it "
            f"into {SUBMISSIONS}, which git ignores, or to a folder outside the book."
        )
    if not (submissions := read_submissions(place)):
        raise BookError(f"{place} holds no files.")
    return submissions


def _write_gradescope(assignment: Assignment, data: Path, home: Path) -> None:
    write_whole(MARKS / ".gitignore", "*\n")  # in case a fork has its own .gitignore
    home.mkdir(exist_ok=True)
    tests = {
        f"task{number:02}": otter.test_file(assignment, task, task.tests)
        for number, task in enumerate(assignment.tasks, 1)
    }
    otter.write_zip(tests, data, home / "gradescope.zip")
    print(f"Wrote {home / 'gradescope.zip'}", flush=True)


def _try_solution(grader: Grader) -> None:
    """A fault of the sandbox or of a test must not become a class's zeros."""
    cells = grader.assignment.solved
    result = grader.stored(cells) or grader.mark(cells)
    lost = [
        f"{task}: a test {outcome}"
        for task, outcomes in result.outcomes.items()
        for outcome in outcomes
        if outcome != PASSED
    ]
    if lost or not result.outcomes:
        lost += [message or f"a statement {why}" for _, why, message in result.faults]
        cause = "Nothing was graded, since your own solution does not earn full marks."
        raise BookError("\n".join([cause, *lost]))
    grader.keep(cells, result)


def _mark(grader: Grader, submissions: list[Submission]) -> list[Result]:
    print("Trying your own solution in the sandbox.", flush=True)
    _try_solution(grader)
    notebooks = {i: s.code for i, s in enumerate(submissions) if not s.obstacle}
    known = {i: r for i, cells in notebooks.items() if (r := grader.stored(cells))}
    left = {i: cells for i, cells in notebooks.items() if i not in known}
    print(
        f"Notebooks: {len(notebooks)}. Marked before: {len(known)}. Cores: {cores()}. "
        "After Ctrl+C, the same command goes on.",
        flush=True,
    )
    tasks, most = grader.assignment.tasks, grader.assignment.code_points
    for index, result in grader.mark_all(left, cores()):
        known[index] = result
        student = one_line(submissions[index].student)
        earned = result.points(*tasks) if result.outcomes else "none"
        print(
            f"[{len(known)}/{len(notebooks)}] {student}: {earned} of {most}", flush=True
        )
    return [known.get(index, Result()) for index in range(len(submissions))]
