"""A kernel that is forked from the shared imports acts like a new one."""

import sys
from contextlib import closing

import psutil
import pytest
from processes import assert_all_end, is_alive, slow_lecture, start_until_slow_cell
from sample import CELL

from tools.run.execute import FORK_FROM
from tools.run.forks import Template
from tools.run.kernel import run_kernel, whole_environment
from tools.source.lecture import parse

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks.")


@pytest.fixture(scope="module")
def template():
    with pytest.MonkeyPatch.context() as shell:
        shell.setenv("MPLBACKEND", "agg")
        shell.setenv("PYTHONOPTIMIZE", "1")
        environment = whole_environment()
    with closing(Template(environment)) as started:
        yield started


def run(template, *cells):
    return run_kernel(parse("a", "# Title\n" + "".join(map(CELL, cells))), template)


def test_outputs_and_used_packages_are_those_of_a_new_kernel(template):
    cells = [
        "import os, subprocess, torch\nprint(os.listdir(), torch.get_num_threads())",
        "open('near.py', 'w').write('N = 7')\nimport near\nnear.N",
        "subprocess.run('exit 3', shell=True).returncode",
        "import pandas as pd\npd.DataFrame(torch.eye(30).numpy())",
        "import matplotlib.pyplot as plt\nplt.plot([1, 2]);",
        "torch.manual_seed(0)\nprint(torch.rand(2), __debug__)",
    ]
    forked, new = run(template, *cells), run(None, *cells)
    assert forked.outputs == new.outputs
    assert "image/png" in forked.outputs[4][0].data
    assert {"torch", "matplotlib", "numpy"} <= forked.modules.keys()


def test_nothing_passes_between_pages_and_unseeded_draws_differ(template):
    code = (
        "import numpy, random, torch\n"
        "print(torch.get_default_dtype(), random.random(), numpy.random.rand(),"
        " torch.rand(1).item())\n"
        "torch.set_default_dtype(torch.float64)"
    )
    first, second = (run(template, code).outputs[0][0].text.split() for _ in range(2))
    assert set(first) & set(second) == {"torch.float32"}


def test_a_dead_kernel_is_its_pages_error_and_the_next_page_runs(template):
    (error,) = run(template, "import os\nos._exit(1)").outputs[0]
    assert error.ename == "DeadKernelError"
    assert run(template, "print(1)").outputs[0][0].text == "1\n"
    assert not any(map(is_alive, psutil.Process(template.process.pid).children()))


def test_a_killed_build_of_many_pages_leaves_nothing_running(book):
    for number in range(FORK_FROM):
        book.add_page(f"slow{number}", slow_lecture(book))
    build = start_until_slow_cell(book, ["-m", "tools", "sync", "--accept"])
    children = build.children(recursive=True)
    assert sum("tools.run.template" in child.cmdline() for child in children) > 1
    build.kill()
    assert_all_end(children)
