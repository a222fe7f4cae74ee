"""Run lectures side by side, and show how far that has got."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, nullcontext

from tools.run import cache, results
from tools.run.forks import Template
from tools.run.kernel import Outputs, interrupted, run_kernel, whole_environment
from tools.source.lecture import Lecture

FORK_FROM = 5  # pages. With fewer, sharing the imports gains little.


def side_by_side(
    work: Callable[[Lecture], Outputs], jobs: Sequence[tuple[str, Lecture]]
) -> Iterator[tuple[Lecture, Outputs]]:
    """Run one lecture on each core, and say when each job starts and ends."""

    def timed(label: str, lecture: Lecture) -> tuple[str, Lecture, Outputs]:
        print(f"Running {label}\n", end="", flush=True)
        start, outputs = time.perf_counter(), work(lecture)
        return f"{label} took {time.perf_counter() - start:.0f} s", lecture, outputs

    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        try:
            futures = [pool.submit(timed, *job) for job in jobs]
            for done, future in enumerate(as_completed(futures), 1):
                message, lecture, outputs = future.result()
                print(f"[{done}/{len(jobs)}] {message}\n", end="", flush=True)
                yield lecture, outputs
        except KeyboardInterrupt:
            interrupted.set()
            pool.shutdown(cancel_futures=True)
            raise


def run_and_store(lecture: Lecture, template: Template | None = None) -> Outputs:
    before, result = cache.snapshot(lecture), run_kernel(lecture, template)
    if not results.errors(lecture, result.outputs):
        cache.store(lecture, result, before)
    return result.outputs


def run_all(lectures: list[Lecture]) -> dict[str, Outputs]:
    """The outputs of new runs, of which some may have failed."""
    # Long pages tend to run long, and starting with them keeps every core busy.
    ordered = sorted(lectures, key=lambda lecture: len(lecture.code), reverse=True)
    jobs = [(f"lectures/{lecture.name}.md", lecture) for lecture in ordered]
    # Windows cannot fork, and macOS's libraries may not survive it.
    forks = sys.platform == "linux" and len(jobs) >= FORK_FROM
    with closing(Template(whole_environment())) if forks else nullcontext() as template:
        runs = side_by_side(lambda page: run_and_store(page, template), jobs)
        return {page.name: outputs for page, outputs in runs}
