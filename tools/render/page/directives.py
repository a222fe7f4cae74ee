"""The book's own MyST directives and roles."""

import re
from base64 import b64decode
from collections.abc import Sequence
from itertools import groupby
from typing import ClassVar
from urllib.parse import unquote

from docutils import nodes
from myst_parser.mdit_to_docutils.base import default_slugify
from sphinx.util.docutils import SphinxDirective, SphinxRole

from tools.files import BUILD, ROOT, write_whole
from tools.render.page.doctree import raw_html, slides_address
from tools.render.page.state import current
from tools.render.results import results_of, with_values
from tools.source.lecture import Lecture
from tools.source.prose import opening

FIGURES = BUILD / "figures"


class Solution(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        start = '<details class="solution"><summary>Worked solution</summary>'
        return [raw_html(start if self.name == "solution-start" else "</details>")]


class SlideStart(SphinxDirective):
    """A slide's headline and sentences. Only the deck keeps them."""

    required_arguments = 1
    final_argument_whitespace = has_content = True

    def run(self) -> list[nodes.Node]:
        words, faults = self.parse_inline(self.arguments[0], lineno=self.lineno)
        parts = [nodes.paragraph("", "", *words), *self.parse_content_to_nodes()]
        return [nodes.container("", *parts, classes=["slide-start"]), *faults]


class LectureFigure(SphinxDirective):
    """Repeat the figure of a lecture whose caption starts with the given words."""

    required_arguments = 1
    has_content = True
    option_spec: ClassVar = {
        "caption": str
    }  # for readers who have not seen the lecture

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        name, words = self.arguments[0], " ".join(self.content)
        if not current.book.targets.get("page", name):
            raise self.error(f"There is no lecture {name!r}.")
        if name not in current.outputs:  # it is withheld, or has not been run
            return []
        (lecture,) = current.book.select([name])
        outputs = current.outputs[name]
        shown = with_values(lecture, results_of(lecture, outputs)).cells
        captions = {cell.line: cell.words for cell in shown if cell.block}
        for cell, results in zip(lecture.code, outputs, strict=True):
            if cell.words.startswith(words):
                if cell.line not in captions:  # it is in a hidden solution
                    return []
                file = FIGURES / f"{name}-{cell.line}.png"
                write_whole(file, b64decode(results[-1].data["image/png"]))
                uri = f"/{file.relative_to(ROOT).as_posix()}"
                image = nodes.image(uri=uri, alt=cell.options["alt"])
                text = self.options.get("caption", captions[cell.line])
                stop = "" if lecture.title.endswith("?") else "."
                caption, _ = self.parse_inline(f"{text} From []({name}.md){stop}")
                return [nodes.figure("", image, nodes.caption("", "", *caption))]
        raise self.error(f"No caption in {name} starts with {words!r}.")


class ReadingOrder(SphinxDirective):
    """For each part of _toc.yml, a table of the lectures that ask a question."""

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        book, tables = current.book, []
        for part, pages in groupby(book.lectures, lambda page: book.parts[page.name]):
            rows = [(part or "Page", "Its question", "Time")]
            for page in (page for page in pages if page.question or _time(page)):
                link = "↳ " * (page.name in book.nested) + f"[]({page.name}.md)"
                rows.append((link, page.question, _time(page)))
            if rows[1:]:
                tables.append(_table(rows, "43 43 14"))
        return self.parse_text_to_nodes("\n\n".join(tables))


def _time(page: Lecture) -> str:
    time = re.search(r"Time: (?:about )?([\d.]+( to \d+)? (min|h))", opening(page))
    return time[1].replace(" ", "\xa0") if time else ""


class Semester(SphinxDirective):
    """A row for each lecture that a heading of this page links to."""

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        (here,) = current.book.select([self.env.docname])
        rows = [("Lecture", "What it needs from earlier ones", "To teach it")]
        for heading in (e for e in here.markup if e.kind == "heading"):
            for page in current.book.lectures:
                if f"]({page.name}.md)" in heading.source:
                    slides = f' · <a href="{slides_address(page)}">slides</a>'
                    links = f"[plan](#{default_slugify(heading.text)})"
                    links += slides * page.has_slides
                    rows.append((f"[]({page.name}.md)", prerequisites(page), links))
        return self.parse_text_to_nodes(_table(rows, "33 50 17"))


def prerequisites(page: Lecture) -> str:
    """The opening's sentence that starts with a bold "You need", as it is written."""
    need = re.search(r"\*\*You need\*\*(.+?)\.(\s|$)", page.text, re.DOTALL)
    words = " ".join(need[1].split()) if need else ""
    return words[:1].upper() + words[1:]


class Assignments(SphinxDirective):
    """A row for each page of homework/ that is not private, with its notebook."""

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        rows = [("Notebook, in Colab", "Its question", "Points")]
        for assignment in (a for a in current.book.assignments if not a.is_private):
            page, points = assignment.page, assignment.code_points
            link = f"[{page.title}]({current.book.address.colab(page.name)})"
            rows.append((link, page.question, str(points + len(assignment.rubric))))
        return self.parse_text_to_nodes(_table(rows, "46 42 12")) if rows[1:] else []


def _table(rows: Sequence[tuple[str, ...]], widths: str) -> str:
    items = "".join("* - " + "\n  - ".join(row) + "\n" for row in rows)
    options = f":header-rows: 1\n:widths: {widths}\n:width: 100%"
    return f"```{{list-table}}\n{options}\n\n{items}```"


class Fact(SphinxRole):
    """Marks a number as not the page's own result. The reader sees no mark."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        parts = enumerate(re.split(r"\$([^$]+)\$", self.text))
        return [nodes.math(p, p) if i % 2 else nodes.Text(p) for i, p in parts], []


class Value(SphinxRole):
    """What an {eval} has become."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        return [nodes.Text(unquote(self.text.strip()))], []


DIRECTIVES = {
    "solution-start": Solution,
    "solution-end": Solution,
    "slide": SlideStart,
    "lecture-figure": LectureFigure,
    "reading-order": ReadingOrder,
    "semester": Semester,
    "assignments": Assignments,
}
