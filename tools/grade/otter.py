"""Otter-Grader: its install, its test files, and its zip for Gradescope."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from tools.files import ROOT
from tools.problems import BookError
from tools.source.assignment import Assignment, Task
from tools.source.lecture import Cell

_REQUIREMENTS = ROOT / "requirements-grader.txt"
_IMAGES_PYTHON = "3.12"  # the newest on which mdsdata installs
# A test sees only what the tasks ask for, whatever else a student has redefined.
_FILE = """\
from otter.test_files import test_case

OK_FORMAT = False
name = {name!a}


def run(source, env):
    scope = {{key: env[key] for key in {asked!a} if key in env}}
    exec({setup!a}, scope)
    exec(source, scope)
"""
_CASE = """

@test_case(points={points}, hidden=True, failure_message={hint!a})
def test_{number}(env):
    run({source!a}, env)
"""


def installed() -> Path:
    """The folder with Otter, which the first call fills."""
    mark = sha256(_REQUIREMENTS.read_bytes()).hexdigest()[:8]
    folder = Path(sysconfig.get_path("purelib")).with_name(f"otter-{mark}")
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            print("Installing Otter-Grader. This is needed once.", flush=True)
            with TemporaryDirectory(dir=folder.parent) as scratch:
                draft = Path(scratch, "draft")
                options = ["--no-deps", "--compile", "--target", str(draft)]
                _python("-m", "pip", "install", *options, "-r", _REQUIREMENTS)
                draft.rename(folder)
    return folder


def test_file(assignment: Assignment, task: Task, tests: list[Cell]) -> str:
    asked = sorted(assignment.asks_for)
    setup = "\n".join(cell.source for cell in assignment.test_setup)
    cases = (
        _CASE.format(number=number, source=test.source, **test.options)
        for number, test in enumerate(tests, 1)
    )
    return _FILE.format(name=task.name, asked=asked, setup=setup) + "".join(cases)


def write_zip(tests: dict[str, str], data: Path, target: Path) -> None:
    """With the test files by name, the package, and the files in the folder `data`."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copytree(data, folder, dirs_exist_ok=True)
        compiled = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / "ai4mat", folder / "ai4mat", ignore=compiled)
        files = sorted(file.name for file in folder.iterdir())
        (folder / "tests").mkdir()
        for name, text in tests.items():
            (folder / "tests" / f"{name}.py").write_text(text, "utf-8")
        (folder / "requirements.txt").write_text(_packages_pins(), "utf-8")
        options = ["--python-version", _IMAGES_PYTHON, "--output-path", str(target)]
        run("generate", *options, *files, folder=folder)


def _packages_pins() -> str:
    """The lines of requirements.txt for what ai4mat needs."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    names = {"scipy", *(re.split("[<>=]", line)[0] for line in project["dependencies"])}
    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    pins = (line.partition("#")[0].strip() for line in lines)
    return "\n".join(pin for pin in pins if pin.partition("==")[0] in names)


def run(*arguments: str | Path, folder: Path) -> None:
    """Otter's own command line."""
    _python("-m", "otter", *arguments, folder=folder, PYTHONPATH=str(installed()))


def _python(*arguments: str | Path, folder: Path = ROOT, **variables: str) -> None:
    done = subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        env=os.environ | variables,
        capture_output=True,
        errors="replace",
    )
    if done.returncode:
        raise BookError(f"{done.stderr}\n{arguments[1]} failed, as shown above.")
