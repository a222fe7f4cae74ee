"""Where a submission runs: under bubblewrap, or else in Otter's Docker image."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from tools.files import ROOT
from tools.grade import otter
from tools.problems import BookError
from tools.run.kernel import ONE_THREAD

WORKER = Path(__file__).with_name("worker.py").read_text("utf-8")
MOST_PROCESSES = 64
SETTINGS = ONE_THREAD | {
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "PYTHONUTF8"), "1"),
    **dict.fromkeys(("AI4MAT_PROGRESS", "PYTHONHASHSEED"), "0"),
    "MPLBACKEND": "agg",
}
_INSIDE = SETTINGS | {"HOME": "/tmp", "USER": "student"}
_SCRATCH_BYTES = 200_000_000
_NEEDED_TO_RUN = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")  # on some computers
_ISOLATION = (
    "--unshare-all --unshare-user --disable-userns --cap-drop ALL --new-session "
    "--die-with-parent --proc /proc --remount-ro /proc --dev /dev "
    f"--size {_SCRATCH_BYTES} --tmpfs /tmp --size {_SCRATCH_BYTES} --tmpfs /dev/shm "
    "--dir /tmp/work --chdir /tmp/work"
)
_CONTAINER = (
    "run --rm --interactive --init --network none --read-only --cap-drop ALL "
    f"--security-opt no-new-privileges --pids-limit {4 * MOST_PROCESSES} --cpus 1 "
    f"--tmpfs /tmp:size={_SCRATCH_BYTES} --workdir /tmp"
)
_IMAGE = "ai4mat-otter"
_IMAGES_PYTHON = "/root/miniforge3/envs/otter-env/bin/python"
_REFUSAL = """\
Nothing was graded. A submission is a stranger's code, so it needs a sandbox.
On Linux, install bubblewrap 0.8 or later, as with: sudo apt install bubblewrap
Elsewhere, install Docker and start it. docs/homework.md has more.
"""


@dataclass(frozen=True)
class Launch:
    """The command that starts one worker."""

    command: list[str]
    environment: dict[str, str]
    to_stop: list[str] = field(default_factory=list)  # if killing it is not enough


@dataclass(frozen=True)
class Bubblewrap:
    data: Path

    def __call__(self) -> Launch:
        inherited = {n: os.environ[n] for n in _NEEDED_TO_RUN if n in os.environ}
        variables = _INSIDE | inherited | {"PYTHONPATH": f"{otter.installed()}:/course"}
        files = {self.data: "/data", ROOT / "ai4mat": "/course/ai4mat"}
        worker = [sys.executable, "-c", WORKER, "/data"]
        return Launch([*_bubblewrap(files), *worker], variables)


def _bubblewrap(files: dict[Path, str]) -> list[str]:
    """Beside these files, it shows only programs and libraries."""
    prefixes = dict.fromkeys(["/", "/usr", sys.base_prefix, sys.prefix])
    shown = [Path(p, part) for p in prefixes for part in ("bin", "lib", "lib64")]
    shown += [Path("/etc/ld.so.cache"), Path(sys.prefix, "pyvenv.cfg")]
    # uv and Homebrew reach their Python through a link to its folder.
    links = (file for file in Path(sys.prefix).glob("bin/python*") if file.is_symlink())
    shown += [to.parent for to in map(Path.readlink, links) if to.is_absolute()]
    command = [str(shutil.which("bwrap")), *_ISOLATION.split()]
    for source, place in ({path: str(path) for path in shown} | files).items():
        command += ["--ro-bind-try", str(source), place]
    return [*command, "--remount-ro", "/dev", "--remount-ro", "/"]


@dataclass(frozen=True)
class Container:
    """Not `otter grade` itself, which unpickles what the submission hands back."""

    gigabytes: float

    def __call__(self) -> Launch:
        name, memory = f"{_IMAGE}-{uuid4().hex}", f"{round(1000 * self.gigabytes)}m"
        options = [*_CONTAINER.split(), "--name", name]
        options += ["--memory", memory, "--memory-swap", memory]
        options += [f"--env={key}={value}" for key, value in _INSIDE.items()]
        worker = [_IMAGES_PYTHON, "-c", WORKER, "/autograder/source/files"]
        command = ["docker", *options, _IMAGE, *worker]
        return Launch(command, dict(os.environ), ["docker", "rm", "--force", name])


def _build_image(data: Path) -> None:
    """From Otter's Dockerfile and Otter's zip, but with no test in it."""
    print("Building Otter's Docker image. The first time takes long.", flush=True)
    with TemporaryDirectory() as scratch:
        archive, folder = Path(scratch, "otter.zip"), Path(scratch, "image")
        otter.write_zip({"none": ""}, data, archive)
        shutil.unpack_archive(archive, folder)
        shutil.copy(otter.installed() / "otter/grade/Dockerfile", folder)
        if subprocess.call(["docker", "build", "--tag", _IMAGE, folder]):
            raise BookError("Docker could not build the image, as shown above.")


def _obstacle(program: str, command: list[str]) -> str:
    if not shutil.which(program):
        return f"{program} is not installed."
    done = subprocess.run(command, capture_output=True, errors="replace")
    return f"{program} said: {done.stderr.strip()}" if done.returncode else ""


def bubblewraps_obstacle() -> str:
    if sys.platform != "linux":
        return "bwrap runs only on Linux."
    return _obstacle("bwrap", [*_bubblewrap({}), sys.executable, "-c", ""])


def choose(data: Path, gigabytes: float) -> Bubblewrap | Container:
    """`data` is a folder with the files that the assignment reads."""
    if not (no_bubblewrap := bubblewraps_obstacle()):
        return Bubblewrap(data)
    if not (no_docker := _obstacle("docker", ["docker", "info"])):
        _build_image(data)
        return Container(gigabytes)
    raise BookError(f"{_REFUSAL}\n{no_bubblewrap}\n{no_docker}")
