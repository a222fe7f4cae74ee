import os
import shutil
import subprocess
import sys
from importlib.metadata import version

import pytest

from tools.files import ROOT

BOOKS_TORCH = version("torch").partition("+")[0]


class Environment:
    """A new virtual environment, used from an empty folder."""

    def __init__(self, root):
        subprocess.run([sys.executable, "-m", "venv", root / "venv"], check=True)
        scripts = "Scripts" if os.name == "nt" else "bin"
        self.interpreter = root / "venv" / scripts / "python"
        self.folder = root / "empty"
        self.folder.mkdir()
        self.variables = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}
        del self.variables["AI4MAT_PROGRESS"]

    def python(self, *arguments, succeeds=True):
        done = subprocess.run(
            [self.interpreter, "-X", "utf8", *arguments],
            cwd=self.folder,
            env=self.variables,
            capture_output=True,
            encoding="utf-8",
        )
        assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
        return done.stdout if succeeds else done.stderr

    def install(self, *packages, torch=f"torch=={BOOKS_TORCH}"):
        """By default with the book's torch, which is the one that pip has at hand."""
        if "UV_TORCH_BACKEND" in os.environ:  # see .github/actions/setup
            uv = ["uv", "pip", "install", "--python", self.interpreter, torch]
            subprocess.run(uv, check=True)
        self.python("-m", "pip", "install", "--only-binary", "numpy", torch, *packages)

    def versions(self):
        listed = self.python("-m", "pip", "list", "--format", "freeze")
        return dict(line.split("==") for line in listed.lower().splitlines())


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    root = tmp_path_factory.mktemp("environment")
    yield Environment(root)
    shutil.rmtree(root, ignore_errors=True)  # torch takes gigabytes


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The working tree, uncommitted edits included, without what git ignores."""
    copy = tmp_path_factory.mktemp("source") / "course"
    ignored = shutil.ignore_patterns(".*", "_build", "build", "venv", "*.egg-info")
    return shutil.copytree(ROOT, copy, ignore=ignored)
