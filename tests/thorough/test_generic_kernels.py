"""The checks do not fail by chance: other rounding stands in for another CPU."""

import os
import subprocess
import sys

import pytest

from tools.files import ROOT
from tools.render.notebook.reference import reference_file
from tools.source.contents import Book

pytestmark = pytest.mark.thorough
GENERIC = {"ATEN_CPU_CAPABILITY": "default", "MKL_CBWR": "COMPATIBLE"}
SUITES = {p.name: reference_file(p.name) for p in reversed(Book.read().lectures)}
SUITES["the package"] = ROOT / "tests" / "package"


@pytest.mark.parametrize("name", SUITES)
def test_passes_on_generic_kernels(name):
    command = [sys.executable, "-m", "pytest", "-q", SUITES[name]]
    exit_code = subprocess.call(command, cwd=ROOT, env=os.environ | GENERIC)
    assert exit_code == 0
