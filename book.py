"""Build, test and serve the book. Every command first sets up .venv, if need be."""

# Standard library only, and no new syntax: an old Python must get as far as the
# message that it is too old.
import argparse
import hashlib
import os
import platform
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

SUPPORTED = ("3.11", "3.12", "3.13")
SPEED_UPS = ("fit", "seeds", "frames", "rows", "cold_build", "prose_edit", "grade")
# Windows allows 259 characters, of which .venv's longest file takes the rest.
LONGEST_WINDOWS_FOLDER = 113
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
INSTALLED = VENV / "installed.sha256"
UNFINISHED = VENV / "install-unfinished"


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="python book.py", description=__doc__)
    commands = top.add_subparsers(dest="command", required=True)
    build = commands.add_parser("build", help="run the lectures and write _build/html")
    test = commands.add_parser("test", help="run ruff, mypy and the tests")
    kind = test.add_mutually_exclusive_group()
    kind.add_argument(
        "--seeds",
        action="store_true",
        help="only try the pages' checks with three other seeds",
    )
    kind.add_argument(
        "--thorough",
        action="store_true",
        help="also run the slow tests, such as planted faults",
    )
    serve = commands.add_parser("serve", help="show the site and rebuild on save")
    serve.add_argument(
        "--port", type=int, default=8000, help="0 for any free one; default: 8000"
    )
    sync = commands.add_parser("sync", help="regenerate the student notebooks")
    sync.add_argument(
        "--accept",
        action="store_true",
        help="also run the lectures and store their results as the references",
    )
    commands.add_parser("pdf", help="write the course to _build/course.pdf")
    grade = commands.add_parser("grade", help="mark a class's homework into marks/")
    grade.add_argument("name", metavar="NAME", help="such as hw03_creep")
    grade.add_argument(
        "folder",
        nargs="?",
        metavar="FOLDER",
        help="a folder or zip of notebooks; without it, write only Gradescope's zip",
    )
    bench = commands.add_parser("bench", help="write speed-ups to _build/bench.json")
    bench.add_argument(
        "--rounds", type=int, default=3, choices=range(1, 10), help="default: 3"
    )
    bench.add_argument(
        "--only", nargs="+", default=SPEED_UPS, choices=SPEED_UPS, help="default: all"
    )
    for command in (build, test, sync):
        command.add_argument(
            "pages", nargs="*", metavar="PAGE", help="such as week03_regression"
        )
    return top


def run(*command: object) -> int:
    # UTF-8 whatever the locale, and our number, so that the tools end when we do.
    environment = dict(os.environ, PYTHONUTF8="1", BOOK_LAUNCHER=str(os.getpid()))
    return subprocess.call(list(map(str, command)), cwd=ROOT, env=environment)


def long_paths_allowed() -> bool:
    if sys.platform != "win32":
        return True
    import ctypes

    ask = getattr(ctypes.windll.ntdll, "RtlAreLongPathsEnabled", None)
    if ask:
        ask.restype = ctypes.c_ubyte
    return bool(ask and ask())


def obstacle() -> str:
    """Why PyTorch cannot be installed here, if it cannot."""
    if platform.system() == "Darwin" and platform.machine() != "arm64":
        return (
            "PyTorch no longer supports Intel Macs. If this Mac has Apple silicon, "
            "then this Python was made for Intel: install one for Apple silicon."
        )
    if platform.system() == "Darwin" and int(platform.mac_ver()[0].split(".")[0]) < 14:
        return "PyTorch needs macOS 14 or later."
    if platform.system() == "Windows" and sysconfig.get_platform() != "win-amd64":
        return "On Windows, PyTorch needs the 64-bit Python for x86 (AMD64)."
    if len(str(ROOT)) > LONGEST_WINDOWS_FOLDER and not long_paths_allowed():
        return (
            f"This folder's path has {len(str(ROOT))} characters, and PyTorch's files "
            f"fit into Windows' limit only up to {LONGEST_WINDOWS_FOLDER}. Move the "
            "folder to a shorter path, such as C:\\course, or turn on long paths."
        )
    return ""


def install() -> None:
    requirements = (ROOT / "requirements.txt").read_bytes()
    # The folder counts too, because the editable install of ai4mat points at it.
    inputs = requirements + (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    wanted = hashlib.sha256(inputs).hexdigest().encode()
    broken = UNFINISHED.exists() or not PYTHON.exists()
    if not broken and INSTALLED.exists() and INSTALLED.read_bytes() == wanted:
        return

    cause = obstacle()
    if cause:
        sys.exit(
            f"Nothing was installed. {cause}\nYou can also run the lectures in Colab: "
            "upload a notebook from lectures/, or use its badge on the course's site."
        )
    print("Installing the requirements into .venv. This takes minutes.", flush=True)
    if broken:
        if Path(sys.prefix).resolve() == VENV:
            sys.exit(".venv must be made anew. Run 'deactivate', then try again.")
        # pip takes a half-written package for a whole one, so start afresh.
        if run(sys.executable, "-m", "venv", "--clear", "--without-pip", VENV):
            sys.exit("Python could not make .venv, as shown above.")
    UNFINISHED.touch()
    mdsdata = re.findall(r"^mdsdata==[\d.]+", requirements.decode(), re.MULTILINE)
    for step in (
        ["ensurepip"],
        ["pip", "install", "-r", "requirements.txt"],
        ["pip", "install", "--no-deps", *mdsdata],
    ):
        if run(PYTHON, "-m", *step):
            sys.exit("The install failed, as shown above. The next run starts it anew.")
    INSTALLED.write_bytes(wanted)
    UNFINISHED.unlink()


def main() -> int:
    version = f"{sys.version_info[0]}.{sys.version_info[1]}"
    if version not in SUPPORTED:
        sys.exit(
            f"This is Python {version}, and the book needs one of "
            f"{', '.join(SUPPORTED)}. Install one, then run book.py with it."
        )
    options, arguments = parser().parse_args(), sys.argv[1:]
    if getattr(options, "folder", None):  # the tools run in the book's own folder
        arguments = ["grade", options.name, os.path.abspath(options.folder)]
    try:
        install()
        return run(PYTHON, "-m", "tools", *arguments)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
