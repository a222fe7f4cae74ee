"""The public names, and what the API page says of them."""

import ast
import inspect
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

import ai4mat

MODULES = [getattr(ai4mat, name) for name in ai4mat.__all__]
PUBLIC = [(name, getattr(m, name)) for m in MODULES for name in m.__all__]
# A notebook upgrades ai4mat only if the version is higher than the installed one.
NAMES_OF_VERSION = {
    "1.0.0": """
    CahnHilliardDataset ChemicalElementsDataset ConcreteDataset DigitsDataset
    IrisDataset IsingDataset NanoindentationDataset TensileTestDataset check_answer mlp
    TRAIN VALIDATION draw_network plot_losses show_spins slider use_style column labels
    Measurement measure History fit fit_many
    """,
    "1.1.0": """
    read summary unit has_column samples files_in write curve Micrograph catalogue
    load_alloys load_band_gaps load_barrels fractions features element_properties
    families judge Verdict limits predict propose progress
    SuperalloyDataset folds common_view View pretrained describe acquisition shuffled
    save collect Collection common_scale Scale patches UNet count_network
    count_threshold scores measure_all overlay DiffractionDataset load_silicon
    check_example require_close
    """,
}


def test_a_new_name_comes_with_a_new_version():
    assert version("ai4mat") in NAMES_OF_VERSION, "List this version's new names here."
    listed = " ".join(NAMES_OF_VERSION.values()).split()
    assert set(dict(PUBLIC)) == set(listed), "Raise the version in pyproject.toml."


@pytest.mark.parametrize("function", [f for _, f in PUBLIC if inspect.isfunction(f)])
def test_a_function_says_what_it_returns(function):
    returns = function.__annotations__["return"] is not None
    assert ("Returns:" in function.__doc__) == returns


def test_a_students_own_files_need_no_trainer_and_no_data_set():
    script = """
import sys
import numpy as np
from ai4mat import images, tables, tensile

strain = np.linspace(0, 0.03, 600)
tensile.measure(strain, np.minimum(200_000 * strain, 350 + 1000 * strain))
assert "periodictable" not in sys.modules  # a saved notebook does not install it
from ai4mat import formulas, screening

assert not {"torch", "ai4mat.training", "ai4mat.datasets"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_no_private_name_of_a_library_is_used():
    for file in Path(ai4mat.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Attribute | ast.Import | ast.ImportFrom):
                code = ast.unparse(node)
                is_ours = code.startswith(("self.", "from ai4mat"))
                assert is_ours or not re.search(r"[. ]_[a-z]", code), (file, code)
            elif isinstance(node, ast.Call):
                assert not re.match(r"\w+attr\(\w+, '_[a-z]", ast.unparse(node)), file
