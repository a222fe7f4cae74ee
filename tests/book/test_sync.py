"""Generated notebooks, their references, and forks."""

from pathlib import Path

import pytest

from tools.files import write_whole
from tools.source.address import Address

SOURCE, STUDENT = "lectures/week04.md", "lectures/week04.ipynb"
REFERENCE = "tests/reference/week04.ipynb"


def test_results_are_accepted_only_when_asked_and_are_shown(book):
    assert "Running" not in book.command("sync")
    assert (book.root / STUDENT).exists() and not (book.root / REFERENCE).exists()

    book.command("sync", "--accept")
    book.edit(SOURCE, '"sides:"', '"edges:"')
    assert "sync --accept" in book.command("sync")
    assert "edges" in book.read(STUDENT) and "edges" not in book.read(REFERENCE)
    assert "-sides: 4\n+edges: 4" in book.command("sync", "--accept")


def test_a_failed_run_leaves_the_old_notebooks(book):
    book.command("sync", "--accept")
    before = book.read(STUDENT), book.read(REFERENCE)
    book.edit(SOURCE, "double = None", "double = 1 / 0")
    assert "ZeroDivisionError" in book.command("sync", "--accept", succeeds=False)
    assert (book.read(STUDENT), book.read(REFERENCE)) == before


def test_an_interrupted_write_leaves_the_old_file(tmp_path, monkeypatch):
    def write_half(path, data):
        path.write_text(data[:1].decode())
        raise KeyboardInterrupt

    file = tmp_path / "notebook"
    write_whole(file, "old")
    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(KeyboardInterrupt):
        write_whole(file, "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_nbval_fails_on_a_changed_output_and_an_unexecuted_reference(book):
    nbval = ("-m", "pytest", "tests/reference")
    book.command("sync", "--accept")
    assert "4 passed" in book.python(*nbval)
    book.edit("ai4mat/__init__.py", "4", "4.0")
    assert "+ sides: 4.0" in book.python(*nbval, succeeds=False)
    book.edit(REFERENCE, '"execution_count": 1', '"execution_count": null')
    assert "never executed" in book.python(*nbval, succeeds=False)


def test_a_fork_changes_one_address_and_everything_follows(book):
    old = Address.from_config()
    book.edit("_config.yml", old.url, "https://github.com/Some-Lab/course")
    book.edit("_config.yml", f"branch: {old.branch}", "branch: spring")
    book.command("sync")
    book.command("build")
    page, notebook = book.read("_build/html/lectures/week04.html"), book.read(STUDENT)
    start = book.read("_build/html/lectures/index.html")

    colab = "/github/Some-Lab/course/blob/spring/lectures/week04.ipynb"
    assert page.count(colab) == 2  # the badge and the theme's button
    assert colab in notebook and r"branch=\"spring" in notebook
    assert "https://some-lab.github.io/course/lectures/index.html" in notebook
    assert 'href="https://github.com/Some-Lab/course">Code' in start
    assert f"/{old.repository}".lower() not in (page + notebook + start).lower()
    assert book.read(f"_build/html/_sources/{STUDENT}") == notebook


def test_deployment_stops_in_another_repository_or_branch(book):
    def deploy(repository, branch, succeeds):
        variables = {"GITHUB_REPOSITORY": repository, "GITHUB_REF_NAME": branch}
        return book.python("-m", "tools.check_address", succeeds=succeeds, **variables)

    own = Address.from_config()
    deploy(f"{own.owner}/{own.repository}".lower(), own.branch, True)
    deploy(f"{own.owner}/{own.repository}", "other", False)
    assert "python book.py sync" in deploy("Some-Lab/course", own.branch, False)


def test_a_notebook_of_the_authors_own_is_never_overwritten_or_removed(book):
    book.command("sync")
    book.write("lectures/my_copy.ipynb", book.read(STUDENT))
    book.edit(STUDENT, "This notebook is also", "Mine, and not")
    assert "Move it out of lectures/" in book.command("sync", succeeds=False)
    (book.root / STUDENT).unlink()
    book.command("sync")
    assert (book.root / "lectures/my_copy.ipynb").exists()
