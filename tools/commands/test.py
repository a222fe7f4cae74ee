"""Run the checks, on the whole book or on some pages, or try other seeds."""

import ast
import re

from tools.commands.programs import python
from tools.problems import BookError, Problem, report
from tools.run import execute, results
from tools.run.kernel import run_kernel
from tools.source.contents import Book
from tools.source.lecture import Lecture
from tools.source.statements import checks_of

_SEED = re.compile(r"^SEED = (\d+)\b", re.MULTILINE)
_PYTEST = ["pytest", "-n", "2"]


def test(pages: list[str], thorough: bool, seeds: bool) -> None:
    if seeds:
        return try_seeds(pages)
    book = Book.read()
    names = [page.name for page in book.select(pages, others=True) if pages]
    names += [assignment.name for assignment in book.select_assignments(pages) if pages]
    steps = [
        ["ruff", "check"],
        ["ruff", "format", "--check"],
        ["mypy"],
        # First, because its runs fill the cache. A notebook needs one worker.
        [*_PYTEST, "--dist", "loadfile", "tests/reference"],
        [*_PYTEST, "--dist", "worksteal", "--ignore", "tests/reference"],
    ]
    if thorough:
        steps += [[*_PYTEST, "--maxschedchunk=1", "-vm", "thorough and not install"]]
    no_tests = (5,) if names else ()  # pytest's code for that, as for a page of prose
    failed = [s for s in steps if python("-m", *s, pages=names) not in (0, *no_tests)]
    if failed:
        raise BookError("Failed: " + "; ".join(map(" ".join, failed)))


def try_seeds(names: list[str]) -> None:
    """Run each page with the three seeds after its own, and keep nothing."""
    jobs, seeds = [], {}
    for page in Book.read().select(names):
        if line := _SEED.search("\n".join(cell.source for cell in page.code)):
            for seed in range(int(line[1]) + 1, int(line[1]) + 4):
                changed = page.with_code(line[0], f"SEED = {seed}")
                jobs.append((f"lectures/{page.name}.md with seed {seed}", changed))
                seeds[id(changed)] = seed
        elif names:
            raise BookError(f"{page.name} has no line 'SEED = 0' to change.")

    found = []
    for page, outputs in execute.side_by_side(lambda p: run_kernel(p).outputs, jobs):
        for problem in results.problems(page, outputs):
            if not problem.fatal:  # a bound may be loose for the other seeds' sake
                continue
            fatal = problem.line not in _lines_about_this_seed(page)
            message = f"with seed {seeds[id(page)]}, {problem.message}"
            found.append(Problem(page.name, problem.line, message, fatal))
    report(found)
    print(f"The statements hold in all {len(jobs)} runs.")


def _lines_about_this_seed(page: Lecture) -> set[int]:
    checks = (found for cell in page.code for found in checks_of(cell))
    return {line for line, check in checks if "this_seed=True" in ast.unparse(check)}
