"""Mark many notebooks side by side, and keep each result for the next run."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path

from tools.files import LECTURES, ROOT, write_whole
from tools.grade.marking import Result, mark
from tools.grade.sandbox import Launch
from tools.run.kernel import interrupted
from tools.source.assignment import Assignment
from tools.source.inputs import inputs


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Grader:
    def __init__(
        self, assignment: Assignment, sandbox: Callable[[], Launch], store: Path
    ) -> None:
        self.assignment, self.sandbox, self.store = assignment, sandbox, store
        self.state = _state(assignment)

    def _file(self, cells: list[str]) -> Path:
        digest = sha256(json.dumps([self.state, cells]).encode())
        return self.store / f"{digest.hexdigest()[:32]}.json"

    def stored(self, cells: list[str]) -> Result | None:
        with suppress(OSError, ValueError, TypeError):
            return Result(**json.loads(self._file(cells).read_bytes()))
        return None

    def mark(self, cells: list[str]) -> Result:
        return mark(self.assignment, cells, self.sandbox)

    def keep(self, cells: list[str], result: Result) -> None:
        write_whole(self._file(cells), json.dumps(asdict(result)))

    def mark_all(
        self, notebooks: dict[int, list[str]], workers: int
    ) -> Iterator[tuple[int, Result]]:
        """Each with its key, as soon as it is done and kept."""
        with ThreadPoolExecutor(workers) as pool:
            try:
                keys = {pool.submit(self.mark, c): key for key, c in notebooks.items()}
                for done in as_completed(keys):
                    self.keep(notebooks[keys[done]], done.result())
                    yield keys[done], done.result()
            except BaseException:
                interrupted.set()
                pool.shutdown(cancel_futures=True)
                raise


def _state(assignment: Assignment) -> str:
    """A digest of all that a result depends on, beside the notebook."""
    page = assignment.page
    code = [(c.role, c.section[:10], c.source) for c in page.cells if c.block]
    digest = sha256(repr([code, assignment.limits, sys.version]).encode())
    files = [*ROOT.glob("requirements*.txt"), *Path(__file__).parent.glob("*.py")]
    files += [file for file in ROOT.glob("ai4mat/**/*.*") if file.suffix != ".pyc"]
    for file in sorted([*files, *(LECTURES / name for name in inputs(page.code))]):
        digest.update(file.read_bytes())
    return digest.hexdigest()
