"""Run lectures side by side, and keep their outputs until they could have changed."""

import hashlib
import json
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from tools.lecture import Lecture
from tools.project import BUILD, ROOT, BookError, write_whole

CACHE = BUILD / "executed"
CELL_TIMEOUT_SECONDS = 1200
# Kernels that share cores are many times slower with several threads each.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
Outputs = list[list[NotebookNode]]  # for each cell of Lecture.code

_interrupted = Event()


def kernel_environment(package_root: Path = ROOT) -> dict[str, str]:
    """Variables that every kernel of the build and of the tests needs."""
    return {"AI4MAT_PROGRESS": "0", "PYTHONPATH": str(package_root)}


@cache
def _installed_versions() -> list[str]:
    return sorted({f"{d.name}=={d.version}".lower() for d in distributions()})


def _cache_file(lecture: Lecture) -> Path:
    code = [cell.source for cell in lecture.code]
    hints = [cell.options.get("hint") for cell in lecture.code]
    inputs = [code, hints, sys.version, _installed_versions()]
    digest = hashlib.sha256(repr(inputs).encode())
    if any("ai4mat" in source for source in code):
        for path in sorted((ROOT / "ai4mat").rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                digest.update(path.name.encode() + path.read_bytes())
    return CACHE / f"{digest.hexdigest()[:20]}.json"


def cached_outputs(lecture: Lecture) -> Outputs:
    stored = json.loads(_cache_file(lecture).read_bytes())
    return [[nbformat.from_dict(output) for output in cell] for cell in stored]


def run(lecture: Lecture, environment: dict[str, str]) -> Outputs:
    """Run a lecture in a new kernel and an empty folder.

    A failed check does not stop the run, so that one run reports them all.
    """
    cells = [new_code_cell(cell.source) for cell in lecture.code]
    for cell, original in zip(cells, lecture.code, strict=True):
        if original.role == "check":
            cell.metadata.tags = ["raises-exception"]

    def stop_if_interrupted(**_: object) -> None:
        if _interrupted.is_set():
            raise BookError("Interrupted.")

    client = NotebookClient(
        new_notebook(cells=cells),
        kernel_name="python3",
        timeout=CELL_TIMEOUT_SECONDS,
        coalesce_streams=True,
        on_cell_start=stop_if_interrupted,
        # A student's IPython history is none of the book's business.
        extra_arguments=["--HistoryManager.enabled=False", "--log-level=ERROR"],
    )
    try:
        with (
            TemporaryDirectory(ignore_cleanup_errors=True) as folder,
            suppress(CellExecutionError),  # it is among the cell's outputs
        ):
            client.execute(cwd=folder, env=os.environ | environment)
    except (CellTimeoutError, DeadKernelError) as error:
        last = lecture.code[client.code_cells_executed - 1]
        raise BookError(f"{lecture.where(last)}: {error}") from None
    return [cell.outputs for cell in cells]


def failures(lecture: Lecture, outputs: Outputs) -> list[str]:
    """Errors and warnings among the outputs, each with its page and cell."""
    found = []
    for cell, results in zip(lecture.code, outputs, strict=True):
        place = f"{lecture.where(cell)}: the cell under {cell.section!r}"
        for output in results:
            if output.output_type == "error":
                trace = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(output.traceback))
                detail = "" if output.ename == "AssertionError" else f"\n{trace}"
                found.append(f"{place} raised {output.ename}: {output.evalue}{detail}")
            elif output.get("name") == "stderr":
                found.append(f"{place} warned: {output.text.strip()}")
    return found + _wrong_feedback(lecture, outputs)


def _wrong_feedback(lecture: Lecture, outputs: Outputs) -> list[str]:
    """Where a mistake names its hint: that reply, and "Right." for the solution."""
    cells, found = lecture.code, []
    replies = ["".join(o.get("text", "") for o in results) for results in outputs]
    for i, cell in enumerate(cells):
        if "hint" not in cell.options or not replies[i + 1]:  # the run stopped early
            continue
        hint, reply = str(cell.options["hint"]), replies[i + 1].strip()
        if not reply.startswith("Not quite") or hint not in reply:
            found.append(f"{lecture.where(cell)}: got {reply!r}, not {hint!r}.")
        if cells[i - 2].role != "mistake" and not replies[i - 1].startswith("Right."):
            reply = replies[i - 1].strip()
            found.append(f"{lecture.where(cell)}: the solution got {reply!r}.")
    return found


def _run_and_store(lecture: Lecture) -> list[str]:
    print(f"Running lectures/{lecture.name}.md", flush=True)
    target = _cache_file(lecture)
    outputs = run(lecture, kernel_environment() | ONE_THREAD)
    found = failures(lecture, outputs)
    if not found:
        write_whole(target, json.dumps(outputs))
    return found


def refresh(lectures: list[Lecture]) -> None:
    """Run the lectures whose outputs are missing or out of date."""
    stale = [lecture for lecture in lectures if not _cache_file(lecture).exists()]
    # Later weeks run longer, and starting with them keeps every core busy to the end.
    stale.sort(key=lambda lecture: lecture.name, reverse=True)
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        try:
            found = [
                line for lines in pool.map(_run_and_store, stale) for line in lines
            ]
        except KeyboardInterrupt:
            _interrupted.set()
            raise
    if found:
        raise BookError("\n".join(found))
