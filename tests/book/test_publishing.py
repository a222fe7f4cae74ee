"""_toc.yml decides what is published, and nothing else stays behind."""

import re

import pytest
from sample import LECTURE

from tools.files import ROOT

LINE = "  - file: lectures/later\n"
LATER = LECTURE.replace(
    "kernelspec", "question: Why does zirconium sag?\nkernelspec"
).replace(
    "# Week 4\n",
    """(soon)=
# Creep

See {cite}`guo2017calibration`. **Time:** about 45 minutes.

$$
a = b
$$ (rate)

![A sample](images/zirconium.svg)
""",
)
LINKS = (
    "[the next](later.md#count), [](later.md), {ref}`soon`, {doc}`later`, {eq}`rate`."
)
SHOWN = "the next, Creep, Creep, Creep, (1)."


@pytest.fixture
def released(book):
    book.add_page("later", LATER)
    book.add_page(
        "bibliography", (ROOT / "lectures/bibliography.md").read_text("utf-8")
    )
    book.write("lectures/images/zirconium.svg", "<svg></svg>")
    book.write("lectures/index.md", "# Start\n\n```{reading-order}\n```\n")
    book.command("sync", "--accept")
    book.command("build")
    return book


def test_a_page_left_out_is_not_run_or_published_and_its_links_are_words(released):
    book = released
    start = book.read("_build/html/lectures/index.html")
    assert "Why does zirconium sag?" in start and "45\xa0min" in start
    assert "Pleiss" in book.read("_build/html/lectures/bibliography.html")

    book.edit("_toc.yml", LINE, "")
    book.edit("lectures/later.md", "2 * SIDES", "1 / 0")
    book.edit("lectures/week04.md", "See [the", f"{LINKS} See [the")
    book.edit("lectures/index.md", "# Start\n", f"# Start\n\n{LINKS}\n")
    assert "Running lectures" not in book.command("sync", "--accept") + book.command(
        "build"
    )
    assert "4 passed" in book.python("-m", "pytest", "tests/reference")

    assert SHOWN in book.read("lectures/week04.ipynb")
    for name in ("index", "week04"):
        html = book.read(f"_build/html/lectures/{name}.html")
        assert SHOWN in re.sub("</?span[^>]*>", "", html)
    assert not (book.root / "lectures/later.ipynb").exists()
    for word in ("zirconium", "Pleiss", "later.html"):
        assert book.files_that_mention(word) == []


def test_a_renamed_page_leaves_nothing_behind(released):
    book = released
    (book.root / "lectures/later.md").rename(book.root / "lectures/week-9.md")
    assert "there is no lectures/later.md" in book.command("build", succeeds=False)
    book.edit("_toc.yml", "later", "week-9")
    book.command("sync", "--accept")
    book.command("build")
    assert not list(book.root.rglob("later*"))
    assert book.files_that_mention("lectures/later") == []
    assert "Creep" in book.read("_build/html/lectures/week-9.html")


def test_the_reading_order_marks_a_page_under_another(released):
    assert "↳" not in released.read("_build/html/lectures/index.html")
    released.edit("_toc.yml", LINE, f"    sections:\n    {LINE}")
    released.command("build")
    start = released.read("_build/html/lectures/index.html")
    assert re.search(r'↳ <a [^>]*href="later.html"', start)


def test_the_site_holds_exactly_what_the_contents_list(book):
    exam = "# Exam\n\nWhy does zirconium sag?\n"
    book.write("exams/final.md", exam)
    book.write("exams/resit.rst", "Exam\n====\n\nOn zirconium.\n")
    book.write("lectures/draft.md", f"---\norphan: true\n---\n\n{exam}")
    book.write("_build/html/old/exam.html", "An earlier build's zirconium")
    book.command("build")
    assert book.files_that_mention("zirconium") == []

    contents = book.read("_toc.yml")
    book.write("_toc.yml", contents + "  - glob: exams/f*\n")
    book.command("build")
    assert "_build/html/exams/final.html" in book.files_that_mention("zirconium")
    book.write("exams/final.md", LECTURE)
    assert "has solutions. Move it" in book.command("build", succeeds=False)

    (book.root / "exams/final.md").unlink()
    book.write("_toc.yml", contents)
    book.command("build")
    assert book.files_that_mention("zirconium") == []


def test_a_typo_in_any_pages_header_stops_every_build(book):
    book.edit("lectures/week04.md", "kernelspec", "soultions: hidden\nkernelspec")
    assert "unknown header key" in book.command("build", "index", succeeds=False)
    assert not (book.root / "_build/html/lectures/week04.html").exists()
