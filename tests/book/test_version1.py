"""A book in version 1 of the formats builds and passes unchanged.

version1.tar.gz holds the lectures, notebooks, configuration and manual of 4f2500a.
"""

import re
import shutil
from pathlib import Path

import pytest

SNIPPET = """
from tools import execute, lecture

page = lecture.load("week04_example").with_code("600", "0")
print(execute.failures(page, execute.run(page, execute.kernel_environment())))
"""


@pytest.fixture
def old(book):
    shutil.rmtree(book.root / "lectures")
    shutil.unpack_archive(Path(__file__).with_name("version1.tar.gz"), book.root)
    book.use_real_package()
    return book


def test_its_notebooks_pass_as_they_are_and_its_template_builds(old):
    old.python("-m", "pytest", "tests/book/test_lectures.py")
    assert "reference" not in old.command("sync")

    template = re.search(r"(?s)````markdown\n(.*?)````", old.read("docs/writing.md"))[1]
    old.write("lectures/week04_example.md", template)
    old.edit(
        "_toc.yml",
        "  - caption: Deep",
        "      - file: lectures/week04_example\n  - caption: Deep",
    )
    old.command("sync", "--accept", "week04_example")
    old.command("build", "week04_example")
    old.python("-m", "pytest", "-k", "week04_example")
    assert "An Example" in old.read("_build/html/lectures/bibliography.html")
    assert "stays below 200 MPa" in old.python("-c", SNIPPET)


@pytest.mark.thorough
def test_its_lectures_pass_and_build(old):
    old.python("-m", "pytest", "tests/reference")
    old.command("build")
    assert "<figure" in old.read("_build/html/lectures/index.html")
