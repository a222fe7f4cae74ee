"""Run one lecture in a new kernel, whatever the shell and the home folder hold."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook, new_output

from tools.files import BUILD, LECTURES, ROOT, write_whole
from tools.problems import BookError
from tools.run.forks import ForkingProvisioner, Template
from tools.run.sockets import own_sockets
from tools.source.inputs import inputs
from tools.source.lecture import Cell, Lecture, syntax_tree
from tools.source.statements import checks_in

CELL_TIMEOUT_SECONDS = 1200
# With Python's default, the search for garbage slows large imports and Sphinx.
GARBAGE_THRESHOLD = 100_000
# Kernels that share cores are many times slower with several threads each.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# Not OPENBLAS_CORETYPE: on some CPUs, an older OpenBLAS is wrong or crashes without it.
ROUNDING = re.compile("ATEN_|MKL_CBWR|MKL_ENABLE|NPY_|ONEDNN_|DNNL_")
# These can switch off figures, warnings or assertions, or change what is printed.
SETTINGS = re.compile(
    "MPL|MATPLOTLIB|PYTHON(?!HOME|UTF8)|IPYTHON|TORCH_(?!HOME)|PYTORCH|TQDM_|PANDAS_"
    "|AI4MAT_|OMP_|OPENBLAS_NUM|MKL_(?!CBWR|ENABLE)|COLUMNS$|LINES$"
)
# The last thing that a kernel runs, to learn what the page imported.
LIST_MODULES = """\
__import__("builtins").print(__import__("json").dumps({
    name: str(module.__dict__.get("__file__"))
    for name, module in __import__("sys").modules.copy().items()
    if name not in get_ipython().first_modules and hasattr(module, "__dict__")
}, indent=0))  # nbclient takes quadratic time over one long line"""
Outputs = list[list[NotebookNode]]  # for each cell of Lecture.code

interrupted = Event()


@dataclass
class Run:
    outputs: Outputs
    modules: dict[str, str]  # each one's file


def first_cell(lecture: Lecture) -> str:
    """What a kernel runs before the page."""
    given = {cell.source.strip() for cell in lecture.given} - {""}
    cells = [(cell.source.strip(), cell in lecture.given) for cell in lecture.code]
    cells = [cell for cell in cells if cell[0] in given]
    return (
        f"__import__('gc').set_threshold({GARBAGE_THRESHOLD})\n"
        # A first import that takes over 5 s, as on a Mac, warns of that, harmlessly.
        "__import__('logging').getLogger('matplotlib.font_manager').addFilter("
        "lambda record: 'building the font cache' not in record.getMessage())\n"
        "get_ipython().first_modules = set(__import__('sys').modules)"
        " - getattr(get_ipython(), 'preloaded', set())\n"
        f"__import__('tools.run.guard').run.guard.Guard(get_ipython(), {cells!r});"
    )


def kernel_environment() -> dict[str, str]:
    """Variables that every kernel of the build and of the tests needs."""
    settings = BUILD / "kernel"
    if not (settings / "matplotlibrc").exists():
        write_whole(settings / "matplotlibrc", "")
    return {
        "AI4MAT_PROGRESS": "0",
        "PYTHONPATH": str(ROOT),
        # In place of the user's own start-up scripts and plot style
        **dict.fromkeys(("IPYTHONDIR", "MATPLOTLIBRC", "MPLCONFIGDIR"), str(settings)),
    }


def whole_environment() -> dict[str, str]:
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not SETTINGS.match(name) and not ROUNDING.match(name)
    }
    return inherited | kernel_environment() | ONE_THREAD


@contextmanager
def working_folder(lecture: Lecture) -> Iterator[str]:
    """A new folder with the files that the lecture reads, and nothing else."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name in inputs(lecture.code):
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(LECTURES / name, Path(folder, name))
        yield folder


def _pieces(cell: Cell) -> Iterator[tuple[int, str]]:
    """A check cell is cut after each check, so that one run reports them all."""
    lines, done = cell.source.split("\n"), 0
    if cell.role == "check":
        for statement in syntax_tree(cell.source).body[:-1]:
            end = statement.end_lineno or 0
            if checks_in(statement) and end > done:
                yield cell.line + done, "\n".join(lines[done:end])
                done = end
    yield cell.line + done, "\n".join(lines[done:])


def run_kernel(
    lecture: Lecture, template: Template | None = None, /, **variables: str
) -> Run:
    """An error stops the run, unless it is in a check or was meant to happen.

    Each error gets the key "lines": the page's lines in its traceback. `variables`
    are added to the kernel's environment, unless it is a fork of `template`.
    """
    pieces = []
    for index, cell in enumerate(lecture.code):
        goes_on = cell.only_looks or "raises-exception" in cell.tags
        for line, source in _pieces(cell):
            tags = ["raises-exception"] * goes_on
            metadata = {"tags": tags, "index": index, "line": line}
            pieces.append(new_code_cell(source, metadata=metadata))
    listing = new_code_cell(LIST_MODULES)
    cells = [new_code_cell(first_cell(lecture)), *pieces, listing]
    _execute(lecture, cells, _manager(template), whole_environment() | variables)

    first_lines = {str(p.execution_count): p.metadata.line for p in pieces}
    outputs: Outputs = [[] for _ in lecture.code]
    for piece in pieces:
        outputs[piece.metadata["index"]] += piece.outputs
        for error in (o for o in piece.outputs if o.output_type == "error"):
            trace = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(error.traceback))
            frames = re.findall(r"Cell In\[(\d+)\], line (\d+)", trace)
            lines = [first_lines[n] + int(k) - 1 for n, k in frames if n in first_lines]
            error["lines"] = lines or [piece.metadata.line]
    listed = [o.text for o in listing.outputs if o.get("name") == "stdout"]
    return Run(outputs, json.loads(listed[0]) if listed else {})


def _manager(template: Template | None) -> AsyncKernelManager:
    # With no folders to search, the kernel is this Python's own.
    own_kernel = KernelSpecManager(kernel_dirs=[])
    manager = AsyncKernelManager(
        kernel_name="python3", kernel_spec_manager=own_kernel, **own_sockets()
    )
    if template:
        forks = ForkingProvisioner(kernel_spec=manager.kernel_spec, parent=manager)
        forks.template, manager.provisioner = template, forks
    return manager


def _execute(
    lecture: Lecture,
    cells: list[NotebookNode],
    manager: AsyncKernelManager,
    environment: dict[str, str],
) -> None:
    started = []

    def on_cell_start(cell: NotebookNode, **_: object) -> None:
        if interrupted.is_set():
            raise BookError("Interrupted.")
        started.append(cell)

    client = NotebookClient(
        new_notebook(cells=cells),
        manager,
        timeout=CELL_TIMEOUT_SECONDS,
        coalesce_streams=True,
        # As nbval does. An orderly exit races in ZeroMQ, and may print a traceback.
        shutdown_kernel="immediate",
        on_cell_start=on_cell_start,
        extra_arguments=["--HistoryManager.enabled=False", "--log-level=ERROR"],
    )
    try:
        # A cell's error is among its outputs.
        with working_folder(lecture) as folder, suppress(CellExecutionError):
            client.execute(cwd=folder, env=environment, cleanup_kc=True)
    except (CellTimeoutError, DeadKernelError) as error:
        name, cause = type(error).__name__, str(error).splitlines()[0]
        stopped = new_output("error", ename=name, evalue=cause, traceback=[])
        started[-1].outputs.append(stopped)
