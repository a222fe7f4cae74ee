"""sync migrates version 1 of the formats once, and loses nothing."""

import json
from pathlib import Path

SOURCE = "lectures/week04.md"
PAGE = Path(__file__).with_name("version1.md").read_text("utf-8")
CODE = [
    part.split("\n", 2)[2].split("\n```")[0] for part in PAGE.split("{code-cell}")[1:]
]
ANGLE = {"output_type": "stream", "name": "stdout", "text": "angle: 90.0\n"}
REFERENCE = {
    "nbformat": 4,
    "nbformat_minor": 5,
    "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    "cells": [
        {"cell_type": "code", "execution_count": 1, "id": name, "source": code}
        | {"metadata": rules, "outputs": outputs}
        for name, code, rules, outputs in zip(
            "ab", CODE, [{"tolerance": 0.01}, {}], [[ANGLE], []], strict=True
        )
    ],
}


def test_a_page_its_reference_and_the_configuration(book):
    (book.root / SOURCE).write_bytes(PAGE.replace("\n", "\r\n").encode())
    book.write("tests/reference/week04.ipynb", json.dumps(REFERENCE))
    book.edit("_config.yml", "bibtex_bibfiles: [lectures/references.bib]\n", "")
    book.add_page("bibliography", "# Bibliography\n\n```{all-sources}\n```\n")
    assert "Run: python book.py sync" in book.command("build", succeeds=False)

    said = book.command("sync")
    for words in ("_config.yml: it now names", "became the list", "question: How many"):
        assert words in said
    assert "unchecked:\n- 97%\n- \\cite{euclid}\n- '2.5'\n- A square\n" in said
    assert "reference of" not in said and "Running" not in said
    assert book.read(SOURCE).endswith(PAGE.split("---\n")[2])
    assert "# slides: https://example.org/mine" in book.read(SOURCE)
    assert b"\r\nunchecked:\r\n" in (book.root / SOURCE).read_bytes()
    assert book.command("sync") == ""

    book.python("-m", "pytest", "tests")
    book.command("build")
    assert "Old Paper" in book.read("_build/html/lectures/bibliography.html")
    assert "How many sides has one?" in book.read("_build/html/slides/week04.html")
    book.edit(SOURCE, "all homes", "all 70 homes")
    assert "the number '70' is not checked" in book.command("sync", succeeds=False)


def test_a_page_that_has_been_synced_is_not_taken_for_an_old_one(book):
    assert "Migrated" not in book.command("sync")
    book.edit(SOURCE, "A square", "In 97% of homes, a square")
    assert "the number '97%' is not checked" in book.command("sync", succeeds=False)
