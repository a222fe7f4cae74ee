"""Write the table of marks, each student's feedback, and the page of answers."""

import re
import shutil
from hashlib import sha256
from itertools import count
from pathlib import Path
from textwrap import fill, shorten

import pandas as pd
from jinja2 import Environment
from markdown_it import MarkdownIt

from ai4mat import tables
from tools.files import write_whole
from tools.grade.marking import PASSED, UNANSWERED
from tools.grade.rows import Row
from tools.problems import BookError
from tools.render.notebook.links import Links
from tools.render.notebook.plain_markdown import PlainMarkdown
from tools.source.assignment import Assignment
from tools.source.contents import Book

_MOST_FAULTS = 20  # in one feedback file


def one_line(text: str) -> str:
    """A student's text, without what would steer a terminal or split a cell."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text)
    return shown.replace(";", ",").strip()


def write_reports(
    assignment: Assignment, book: Book, rows: list[Row], folder: Path
) -> None:
    names = _feedback_names(rows)
    files = {"answers.html": _answers(assignment, book, rows).encode()}
    for name, row in zip(names, rows, strict=True):
        text = _feedback(assignment, row)
        files[f"feedback/{name}"] = text.encode("utf-8-sig", "replace")
    tables.write(_marks(assignment, rows, names), draft := folder / ".marks.draft")
    files["marks.csv"] = draft.read_bytes()
    draft.unlink()
    try:
        _keep_earlier(folder, files)
        shutil.rmtree(folder / "feedback", ignore_errors=True)
        for name, content in files.items():
            write_whole(folder / name, content)
    except PermissionError:
        raise BookError(f"Close the files in {folder}, and run this again.") from None


def _keep_earlier(folder: Path, files: dict[str, bytes]) -> None:
    """Move aside what the instructor has edited, or all if a student would drop out."""
    record = folder / ".written"
    record.touch()
    known = record.read_text().split()
    found = (
        f for p in ("marks.csv", "*.html", "feedback/**/*") for f in folder.glob(p)
    )
    old = {f.relative_to(folder).as_posix(): f for f in found if f.is_file()}
    drops = any(name.endswith(".txt") for name in old.keys() - files.keys())
    backup = next(f for n in count(1) if not (f := folder / f"earlier-{n}").exists())
    for name, file in old.items():
        if drops or sha256(file.read_bytes()).hexdigest() not in known:
            (backup / name).parent.mkdir(parents=True, exist_ok=True)
            file.rename(backup / name)
    if backup.exists():
        what = "Results with other students" if drops else "The files that you edited"
        print(f"{what} have moved to {backup}")
    digests = (sha256(content).hexdigest() for content in files.values())
    write_whole(record, "\n".join({*known, *digests}))


def _feedback_names(rows: list[Row]) -> list[str]:
    names: dict[str, str] = {}  # by lower case, which some disks cannot tell apart
    for submission in (row.submission for row in rows):
        words = re.findall(r"\w+", submission.student[:50]) + [submission.number[:20]]
        stem = "_".join(filter(None, words)) or "student"
        choices = (f"{stem}{f'-{n}' * (n > 1)}.txt" for n in count(1))
        name = next(name for name in choices if name.casefold() not in names)
        names[name.casefold()] = name
    return list(names.values())


def _marks(assignment: Assignment, rows: list[Row], names: list[str]) -> pd.DataFrame:
    """A file that was not graded has empty cells, and not zeros."""
    records = []
    for row, name in zip(rows, names, strict=True):
        # A spreadsheet would make a number or a date of such a name.
        student = re.sub(r"^(?=\d)", "'", one_line(row.submission.student))
        record: dict[str, object] = {"Student": student, "ID": row.submission.number}
        for task in assignment.tasks:
            record[f"{task.name} (of {task.points})"] = row.result.points(task)
        total = row.result.points(*assignment.tasks)
        record[f"Total (of {assignment.code_points})"] = total
        if assignment.written:
            record[f"Written, by hand (of {len(assignment.rubric)})"] = None
        record |= {"Status": one_line(row.status), "Feedback": name}
        records.append(record | {"File": one_line(row.submission.file)})
    return pd.DataFrame(records)


def _feedback(assignment: Assignment, row: Row) -> str:
    """Of a test, it holds only the hint."""
    who, result = row.submission, row.result
    lines = [assignment.page.title, f"Student: {one_line(who.student)}"]
    lines += [f"File: {one_line(who.file)}", f"Status: {one_line(row.status)}"]
    if not row.is_graded:
        return "\n".join([*lines, ""])
    total = result.points(*assignment.tasks)
    lines.append(f"Points for the code: {total} of {assignment.code_points}")
    if assignment.written:
        lines.append("Your instructor marks the written question.")
    for task in assignment.tasks:
        lines += [
            "",
            f"{task.name}, {task.title}: {result.points(task)} of {task.points}",
        ]
        for test, outcome in zip(task.tests, result.outcomes[task.name], strict=True):
            if outcome == UNANSWERED:
                lines.append(
                    f"  Found no value for {', '.join(sorted(task.asks_for))}."
                )
                break
            if outcome != PASSED:
                points, hint = test.options["points"], test.options["hint"]
                words = f"-{points}: In a test, your code {outcome}. Hint: {hint}"
                lines.append(
                    fill(words, 88, initial_indent="  ", subsequent_indent=" " * 6)
                )
    if result.faults:
        lines += ["", "These statements failed. The grader went on without them:"]
    for code, cause, message in result.faults[:_MOST_FAULTS]:
        lines += [
            f"  {shorten(one_line(code), 84)}",
            f"    {one_line(message) or cause}",
        ]
    return "\n".join([*lines, ""])


def _answers(assignment: Assignment, book: Book, rows: list[Row]) -> str:
    page = assignment.page
    plain = PlainMarkdown(page, Links(book, page.name))
    parts: dict[bool, list[str]] = {False: [], True: []}
    for cell in (cell for cell in assignment.written if cell.role == "prose"):
        parts[cell.in_solution].append(plain.cell(cell.source, cell.line))
    markdown = MarkdownIt().enable("table")
    question, model = (markdown.render("\n\n".join(p)) for p in parts.values())
    template = Path(__file__).with_name("answers.html").read_text("utf-8")
    environment = Environment(autoescape=True)
    environment.filters["one_line"] = one_line
    return environment.from_string(template).render(
        title=page.title,
        question=question,
        model=model,
        rows=[row for row in rows if not row.submission.obstacle],
    )
