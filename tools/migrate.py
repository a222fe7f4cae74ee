"""Bring version 1 of the formats, from before `claim`, up to date. sync calls it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import yaml

from tools.files import LECTURES, ROOT, read_yaml, write_whole
from tools.render.notebook.files import read_notebook
from tools.render.notebook.student import FORMAT, student_file
from tools.source import rules
from tools.source.contents import Book
from tools.source.lecture import Lecture
from tools.source.markup import elements
from tools.source.prose import opening


def is_version_1(page: Lecture) -> bool:
    """It has no claim and no {eval}, and today's sync has not written its notebook."""
    is_checked = any(cell.only_looks and not cell.block for cell in page.code)
    if not page.code or is_checked or "unchecked" in page.header:
        return False
    notebook = read_notebook(student_file(page.name))
    return not (notebook and FORMAT.keys() <= notebook.metadata.keys())


def migrate(book: Book, pages: list[Lecture]) -> Iterator[str]:
    """Change the files, and say how."""
    bib, config = "lectures/references.bib", ROOT / "_config.yml"
    if (ROOT / bib).exists() and "bibtex_bibfiles" not in read_yaml(config.name):
        text = f"{config.read_text('utf-8-sig')}\nbibtex_bibfiles: [{bib}]\n"
        yield _save(config, text, f"it now names {bib}.")
    for page in book.pages:
        file = LECTURES / f"{page.name}.md"
        blocks = {e.name: e.source for e in page.markup if e.kind == "directive"}
        if "all-sources" in blocks:
            text = page.text.replace(blocks["all-sources"], _sources(book))
            yield _save(file, text, "{all-sources} became the list that it showed.")
        elif page in pages and is_version_1(page):
            yield from _migrate_header(page, file)


def _migrate_header(page: Lecture, file: Path) -> Iterator[str]:
    """Add the question that the opening asks, and the words that break the rules."""
    asked = re.search(r"(?:^|(?<=[.!:] ))(?:(?![.!] )[^?])+\?", opening(page))
    words = [*dict.fromkeys(p.words for p in sorted(rules.problems(page)) if p.words)]
    keys = {"question": not page.question and asked and asked[0], "unchecked": words}
    new = "".join(yaml.dump({k: v}, allow_unicode=True) for k, v in keys.items() if v)
    header = re.match(r"(?s)---+ *\n(.*?\n)---+ *\n", page.text)
    old, body = (header[1], page.text[header.end() :]) if header else ("", page.text)
    # Before there were slides, an author may have noted the address of their own.
    if not isinstance(page.header.get("slides", True), bool):
        new += f"# slides: {page.header['slides']}\n"
        old = re.sub(r"(?m)^slides:.*\n(?: .*\n)*", "", old)
    if new:
        advice = "Nothing checks the words under 'unchecked'. Mend and remove each."
        change = f"its header has gained\n{new}{advice * bool(words)}"
        yield _save(file, f"---\n{old}{new}---\n{body}", change.strip())


def _sources(book: Book) -> str:
    """The items under every page's 'Sources' that cite no BibTeX entry, as written."""
    cited_in = defaultdict(list)
    for page in book.lectures:
        for cell in (c for c in page.public.cells if c.section == "## Sources"):
            for item in elements(cell.source):
                if item.kind == "item" and "{cite" not in item.source:
                    source = " ".join(item.source.split()[1:])
                    cited_in[source].append(f"[]({page.name}.md)")
    return "\n".join(
        f"- {source} Cited in: {'; '.join(cited_in[source])}"
        for source in sorted(cited_in, key=str.lower)
    )


def _save(file: Path, text: str, change: str) -> str:
    newline = "\r\n" if b"\r\n" in file.read_bytes() else "\n"
    write_whole(file, text.replace("\n", newline))
    return f"Migrated {file.relative_to(ROOT).as_posix()}: {change}"
