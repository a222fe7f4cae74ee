"""Student notebooks, unchanged, beside Colab's versions of the libraries."""

import os
import re
import shlex
import subprocess
from importlib.metadata import version

import nbformat
import pytest
from every_data_set import LOAD_ALL
from student_numbers import CORE, NAMES, from_folder, require_the_pages_numbers

from tools.files import LECTURES
from tools.render.notebook.setup_cells import install_cell
from tools.render.notebook.student import student_file
from tools.run.sockets import own_sockets
from tools.source.address import Address
from tools.source.contents import Book

pytestmark = pytest.mark.install
ADDRESS = Address.from_config()
ASSIGNMENTS = {assignment.name: assignment for assignment in Book.read().assignments}
COLAB = """
numpy==2.1.3 pandas==2.2.3 matplotlib==3.10.0 ipython==7.34.0 tqdm==4.67.3
pillow==11.3.0 scipy==1.16.3 scikit-learn==1.6.1
charset-normalizer==3.4.9 openpyxl==3.1.5 xlrd==2.0.2 pyparsing tifffile
scikit-image==0.25.2 transformers
"""
# Colab's tifffile needs a newer Python than 3.11, so pip chooses that version.
IMAGE = os.environ.get("COLAB_IMAGE")
ADDED = ("mdsdata", "periodictable", "ase")
WITH_ASE = install_cell(ADDRESS, "from ase import Atoms")
INSTALLED = f"Installed ai4mat {version('ai4mat')}.\n"
OLDER_PACKAGE = {
    "pyproject.toml": '[project]\nname = "ai4mat"\nversion = "0.1.0"\n',
    "ai4mat/__init__.py": "",
    "ai4mat/datasets.py": "",
}
RUN_ALL = """\
import nbclient, nbformat, traitlets.config
notebook = nbformat.read({file!r}, 4)
config = traitlets.config.Config(KernelManager={sockets!r})
nbclient.NotebookClient(notebook, config=config).execute(cwd={folder!r})
nbformat.write(notebook, {file!r})
"""


def redirect_course(environment, folder):
    environment.variables |= {
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{folder.as_uri()}.insteadOf",
        "GIT_CONFIG_VALUE_0": ADDRESS.url,
    }


def publish(folder):
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init", "-b", ADDRESS.branch], ["add", "."], ["commit", "-m", "."]):
        subprocess.run(["git", *author, *step], cwd=folder, check=True)


@pytest.fixture(scope="module")
def published(source):
    publish(source)
    return source


@pytest.fixture(scope="module")
def preinstalled(environment, published):
    environment.install(*COLAB.split(), "ipykernel==6.17.1", "nbclient")
    return environment.versions()


@pytest.fixture
def older_course(tmp_path):
    (tmp_path / "ai4mat").mkdir()
    for name, text in OLDER_PACKAGE.items():
        (tmp_path / name).write_text(text)
    publish(tmp_path)
    return tmp_path


@pytest.fixture
def colab(environment, source, preinstalled):
    redirect_course(environment, source)
    return environment


@pytest.fixture
def new_colab(colab):
    colab.python("-m", "pip", "uninstall", "-y", "ai4mat", *ADDED)
    return colab


def test_the_first_cell_installs_once_and_changes_no_version(new_colab, preinstalled):
    cell = install_cell(ADDRESS)
    added = "".join(f"Installed {name}.\n" for name in ADDED if name != "ase")
    assert new_colab.python("-c", cell) == added + INSTALLED
    assert new_colab.python("-c", cell) == ""
    assert new_colab.python("-c", WITH_ASE) == "Installed ase.\n"
    assert new_colab.python("-c", WITH_ASE + LOAD_ALL) == ""
    after = new_colab.versions()
    assert all(map(after.pop, ["ai4mat", *ADDED])) and after == preinstalled


def code_cells_after_run(text, python, folder, source):
    file = folder / "notebook.ipynb"
    # The copy stands in for GitHub, from which a notebook downloads its data.
    file.write_text(from_folder(text, source), "utf-8")
    code = RUN_ALL.format(file=str(file), folder=str(folder), sockets=own_sockets())
    python("-c", code)
    return [c for c in nbformat.read(file, 4).cells if c.cell_type == "code"]


def run_all(name, python, folder, source, exactly):
    text = student_file(name).read_text("utf-8")
    cells = code_cells_after_run(text, python, folder, source)
    needs_ase = name in ("case_potential", "data")
    assert cells[0].source == (WITH_ASE if needs_ase else install_cell(ADDRESS))
    unfolded = [cell for cell in cells if "cellView" not in cell.metadata]
    assert not [o for c in unfolded for o in c.outputs if o.get("name") == "stderr"]
    require_the_pages_numbers(name, [cell.outputs for cell in cells], exactly)


@pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=[] if n in CORE else pytest.mark.thorough) for n in NAMES],
)
def test_run_all_passes(colab, source, name):
    """The first notebook installs the course for all. The core needs no SciPy."""
    run_all(name, colab.python, colab.folder, source, exactly=name in CORE)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=pytest.mark.thorough if number else [])
        for number, name in enumerate(ASSIGNMENTS)
    ],
)
def test_an_assignment_runs_untouched_and_solved_without_otter(colab, source, name):
    assignment = ASSIGNMENTS[name]
    notebook = nbformat.read(assignment.notebook_file, 4)
    examples = [c for task in assignment.tasks for c in task.of_role("feedback")]
    solved = [*assignment.solved, *(cell.source for cell in examples)]
    notebook.cells += map(nbformat.v4.new_code_cell, solved)
    text = nbformat.writes(notebook)
    said = str(code_cells_after_run(text, colab.python, colab.folder, source))
    assert said.count("Not attempted yet") == len(examples)
    assert said.count("The example agrees") == len(examples)
    assert "otter-grader" not in colab.versions()


@pytest.mark.thorough
@pytest.mark.skipif(not IMAGE, reason="COLAB_IMAGE names no Docker image.")
@pytest.mark.parametrize("name", NAMES)
def test_run_all_passes_in_colabs_image(published, tmp_path, name):
    """Each notebook gets a new container, as each student gets a new runtime."""
    settings = tmp_path / "gitconfig"
    redirect = f'[url "{published.as_uri()}"]\ninsteadOf = {ADDRESS.url}\n'
    settings.write_text(f"[safe]\ndirectory = *\n{redirect}")
    docker = ["docker", "run", "--rm", "--entrypoint=python3", f"--workdir={tmp_path}"]
    docker += [f"--volume={folder}:{folder}" for folder in (tmp_path, published)]
    docker += [f"--env=GIT_CONFIG_GLOBAL={settings}", "--env=OMP_NUM_THREADS=1", IMAGE]

    def python(*arguments):
        subprocess.run([*docker, *arguments], check=True)

    run_all(name, python, tmp_path, published, exactly=False)


def test_a_failed_install_says_why(new_colab, tmp_path):
    redirect_course(new_colab, tmp_path / "not-pushed")
    error = new_colab.python("-c", install_cell(ADDRESS), succeeds=False)
    assert "Could not install ai4mat" in error and "not-pushed" in error


def test_an_older_package_at_the_address_is_not_installed(new_colab, older_course):
    redirect_course(new_colab, older_course)
    error = new_colab.python("-c", install_cell(ADDRESS), succeeds=False)
    assert f"not published at {ADDRESS.url}. That address holds ai4mat 0.1.0" in error
    assert "ai4mat" not in new_colab.versions()


def test_an_older_copy_is_upgraded_even_after_its_import(new_colab, older_course):
    new_colab.python("-m", "pip", "install", older_course)
    steps = ["import ai4mat.datasets", install_cell(ADDRESS)]
    steps += ["import ai4mat.exercises", "from ai4mat.datasets import ConcreteDataset"]
    assert new_colab.python("-c", "\n".join(steps)).endswith(INSTALLED)


def test_the_setup_pages_own_route_changes_no_version(new_colab, source, preinstalled):
    page = (LECTURES / "setup.md").read_text("utf-8")
    commands = re.findall(r"^python (-m pip install .*)", page, re.M)
    assert commands
    for command in commands:
        new_colab.python(*[source if a == "." else a for a in shlex.split(command)])
    assert new_colab.versions().items() >= preinstalled.items()
    new_colab.python("-c", "import ai4mat; ai4mat.datasets.IrisDataset()")
    new_colab.python("-c", "import ai4mat; ai4mat.screening")
