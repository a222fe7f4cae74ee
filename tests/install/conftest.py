import os
import shutil
import subprocess
import sys
from importlib.metadata import distribution

import pytest

from tools.files import ROOT

# Installing these takes minutes, so each environment links to the book's.
LINKED = ("torch", "sympy", "networkx")


class Environment:
    """A new virtual environment, used from an empty folder."""

    def __init__(self, root):
        subprocess.run([sys.executable, "-m", "venv", root / "venv"], check=True)
        (packages,) = root.glob("venv/**/site-packages")
        for package in map(distribution, LINKED):
            for top in {file.parts[0] for file in package.files} - {
                "..",
                "__pycache__",
            }:
                (packages / top).symlink_to(package.locate_file(top))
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

    def install(self, *packages):
        options = ["--only-binary", "numpy", "--no-compile"]
        self.python("-m", "pip", "install", *options, "torch", *packages)

    def versions(self):
        listed = self.python("-m", "pip", "list", "--format", "freeze")
        return dict(line.split("==") for line in listed.lower().splitlines())


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    root = tmp_path_factory.mktemp("environment")
    return Environment(root)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The working tree, uncommitted edits included, without what git ignores."""
    copy = tmp_path_factory.mktemp("source") / "course"
    private = ("submissions", "marks", "private")
    made = (".*", "_build", "build", "venv", "*.egg-info")
    ignored = shutil.ignore_patterns(*made, *private)
    return shutil.copytree(ROOT, copy, ignore=ignored)
