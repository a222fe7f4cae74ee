"""Find all of the pages' mistakes in one pass, for sync and for the build."""

from tools.migrate import is_version_1
from tools.problems import Problem, report
from tools.render.notebook.files import read_notebook
from tools.render.notebook.homework import homework_notebook
from tools.render.notebook.reference import outdated, reference_file
from tools.render.notebook.student import student_notebook
from tools.run import cache, execute, results
from tools.run.kernel import Outputs
from tools.source import assignment_rules, rules
from tools.source.assignment import Assignment
from tools.source.contents import Book
from tools.source.lecture import Lecture


def review(book: Book, pages: list[Lecture], run: bool) -> dict[str, Outputs]:
    """Stop if anything is wrong, or return the outputs.

    Without a run, they are the last known ones, for the pages that have any. A page
    that cannot reach its download has none.
    """
    lectures = [page for page in pages if page.code]
    found: list[Problem] = [problem for p in pages for problem in rules.problems(p)]
    # A build of some pages publishes the others too.
    found += [problem for p in book.pages for problem in rules.header_problems(p)]
    for page in lectures:
        found += student_notebook(page, book, {})[1]
        if any(p.words and p.page == page.name for p in found) and is_version_1(page):
            found += [page.problem(1, "it predates claim. Run: python book.py sync")]
    cache.prune()
    known = {p.name: last_outputs(p, run) for p in lectures}
    outputs = {name: last for name, last in known.items() if last is not None}
    if run and (stale := [page for page in lectures if page.name not in outputs]):
        if count := sum(problem.fatal for problem in found):
            print(
                f"Mistakes so far: {count}. The pages run now, to find the rest. "
                "To see these at once, stop with Ctrl+C and run: python book.py sync",
                flush=True,
            )
        outputs |= execute.run_all(stale)
    for lecture in lectures:
        if offline := results.without_network(lecture, outputs.get(lecture.name)):
            found += offline
            del outputs[lecture.name]
        elif lecture.name in outputs:
            found += results.problems(lecture, outputs[lecture.name])
    report(found)
    return outputs


def review_assignments(book: Book, assignments: list[Assignment]) -> None:
    """Stop if anything is wrong. Only the tests run an assignment."""
    report(p for a in assignments for p in assignment_rules.problems(a))
    report(p for a in assignments for p in homework_notebook(a, book)[1])


def last_outputs(lecture: Lecture, whole: bool) -> Outputs | None:
    """From the cache. If their text is enough, a current reference serves too."""
    outputs = cache.stored_outputs(lecture)
    if outputs is not None or whole:
        return outputs
    stored = read_notebook(reference_file(lecture.name))
    if stored is None or outdated(lecture, stored):
        return None
    return [cell.outputs for cell in stored.cells]
