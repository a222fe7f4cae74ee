"""Write the generated notebooks, and remove those that no page needs."""

from base64 import b64decode
from collections.abc import Callable
from difflib import unified_diff
from pathlib import Path
from shlex import quote

from nbformat import NotebookNode

from tools.files import HOMEWORK, LECTURES, REFERENCES, ROOT, write_whole
from tools.migrate import migrate
from tools.problems import BookError
from tools.render.notebook.files import notebook_text, read_notebook
from tools.render.notebook.homework import homework_notebook, is_handout
from tools.render.notebook.reference import (
    DIAGRAMS,
    diagram_files,
    outdated,
    reference_file,
    reference_notebook,
    stored_results,
)
from tools.render.notebook.student import is_generated, student_file, student_notebook
from tools.render.results import results_of
from tools.review import review, review_assignments
from tools.run.compare import printed
from tools.run.kernel import Outputs
from tools.source.contents import Book
from tools.source.lecture import Lecture


def sync(pages: list[str], accept: bool) -> None:
    book = Book.read()
    for change in migrate(book, book.select(pages, others=True)):
        print(change, flush=True)
    book = Book.read()
    chosen = book.select(pages, others=True)
    assignments = book.select_assignments(pages)
    review_assignments(book, assignments)
    outputs = review(book, chosen, run=accept)
    files: dict[Path, bytes] = {}  # nothing is written until everything has worked
    for lecture in (page for page in chosen if page.code):
        files |= _generated(
            lecture, book, outputs.get(lecture.name) if accept else None
        )
    for assignment in assignments:
        _require_ours(assignment.notebook_file, is_handout)
        notebook, _ = homework_notebook(assignment, book)
        files[assignment.notebook_file] = notebook_text(notebook).encode()
    for path, content in files.items():
        if not path.exists() or path.read_bytes() != content:
            write_whole(path, content)
            print(f"Wrote {_short(path)}")
    for path in leftovers(book):
        path.unlink()
        print(f"Removed {_short(path)}")
    if book.withheld and not pages:
        print("Not in _toc.yml, so left out:", ", ".join(p.name for p in book.withheld))


def _require_ours(file: Path, is_ours: Callable[[Path], bool]) -> None:
    if read_notebook(file) and not is_ours(file):
        raise BookError(
            f"{_short(file)} was not made by sync, which would overwrite it. "
            f"Move it out of {_short(file.parent)}/."
        )


def _generated(
    lecture: Lecture, book: Book, accepted: Outputs | None
) -> dict[Path, bytes]:
    student, path = student_file(lecture.name), reference_file(lecture.name)
    _require_ours(student, is_generated)
    files = {}
    results = results_of(lecture, accepted) if accepted else stored_results(lecture)
    if accepted:
        reference = reference_notebook(lecture, accepted)
        _show_changes(lecture.name, read_notebook(path), reference)
        files[path] = notebook_text(reference).encode()
    elif reason := outdated(lecture, read_notebook(path)):
        print(
            f"The reference of {lecture.name} {reason}. "
            f"To renew it, run: python book.py sync --accept {quote(lecture.name)}"
        )
    if any(
        c.key not in results for c in lecture.code if c.role in ("value", "diagram")
    ):
        return {}  # the old notebook is better than one with a gap
    files |= {f: b64decode(results[key]) for key, f in diagram_files(lecture).items()}
    notebook, _ = student_notebook(lecture, book, results)
    return files | {student: notebook_text(notebook).encode()}


def leftovers(book: Book) -> list[Path]:
    """A withheld page keeps its reference, for the day of its release."""
    published = {lecture.name for lecture in book.lectures}
    existing = published | {page.name for page in book.withheld}
    students = [f for f in LECTURES.glob("*.ipynb") if f.stem not in published]
    references = [f for f in REFERENCES.glob("*.ipynb") if f.stem not in existing]
    drawn = {
        f for p in (*book.pages, *book.withheld) for f in diagram_files(p).values()
    }
    diagrams = set(DIAGRAMS.glob("*.png")) - drawn
    handouts = [
        f for f in HOMEWORK.glob("*.ipynb") if not f.with_suffix(".md").exists()
    ]
    notebooks = [*filter(is_generated, students), *filter(is_handout, handouts)]
    return sorted([*notebooks, *references, *diagrams])


def _short(path: Path) -> str:
    return path.relative_to(ROOT).as_posix()


def _show_changes(name: str, old: NotebookNode | None, new: NotebookNode) -> None:
    before, after = (
        [line for cell in cells for line in printed(cell.outputs).splitlines()]
        for cells in (old.cells if old else [], new.cells)
    )
    titles = f"{name}, stored", f"{name}, now"
    for line in unified_diff(before, after, *titles, n=1, lineterm=""):
        print(line)
