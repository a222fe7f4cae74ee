"""The book's own MyST directives and its role."""

import re
from base64 import b64decode
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from docutils import nodes
from myst_parser.mdit_to_docutils.base import default_slugify
from sphinx.util.docutils import SphinxDirective, SphinxRole

from tools.files import BUILD, ROOT
from tools.render.build_state import current
from tools.render.doctree import raw_html, slides_address
from tools.source.lecture import Lecture
from tools.source.markup import elements
from tools.source.prose import Prose

FIGURES = BUILD / "figures"


class SolutionStart(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        return [
            raw_html('<details class="solution"><summary>Worked solution</summary>')
        ]


class SolutionEnd(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        return [raw_html("</details>")]


class LectureFigure(SphinxDirective):
    """Repeat the figure of a lecture whose caption starts with the given words."""

    required_arguments = 1
    has_content = True

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        name, words = self.arguments[0], " ".join(self.content)
        if not current.book.targets.get("page", name):
            raise self.error(f"There is no lecture {name!r}.")
        if name not in current.outputs:  # it is withheld, or has not been run
            return []
        (lecture,) = current.book.select([name])
        for cell, results in zip(lecture.code, current.outputs[name], strict=True):
            if cell.options.get("caption", "").startswith(words):
                if cell.in_solution and lecture.hides_solutions:
                    return []
                file = FIGURES / f"{name}-{cell.line}.png"
                file.parent.mkdir(exist_ok=True)
                file.write_bytes(b64decode(results[-1].data["image/png"]))
                uri = f"/{file.relative_to(ROOT).as_posix()}"
                image = nodes.image(uri=uri, alt=cell.options["alt"])
                caption, _ = self.parse_inline(cell.options["caption"])
                return [nodes.figure("", image, nodes.caption("", "", *caption))]
        raise self.error(f"No caption in {name} starts with {words!r}.")


class ReadingOrder(SphinxDirective):
    """For each part of _toc.yml, a table of the lectures that ask a question."""

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        book, tables = current.book, []
        listed = [page for page in book.lectures if page.name in book.parts]
        for part, pages in groupby(listed, key=lambda page: book.parts[page.name]):
            rows = [
                (
                    "↳ " * (p.name in book.nested) + f"[]({p.name}.md)",
                    *question_and_time(p),
                )
                for p in pages
            ]
            if rows := [row for row in rows if any(row[1:])]:
                rows.insert(0, (part or "Page", "Its question", "Time"))
                tables.append(_table(rows, "43 43 14"))
        return self.parse_text_to_nodes("\n\n".join(tables))


def question_and_time(page: Lecture) -> tuple[str, str]:
    """The header's question, or else the opening's first, and the opening's time."""
    title = next((cell.section for cell in page.cells if cell.section), "")
    opening = Prose.of([c for c in page.cells if c.section == title], page.text).words
    question = re.search(r"(?:^|(?<=[.!:] ))(?:(?![.!] )[^?])+\?", opening)
    time = re.search(r"Time: (?:about )?(\d[\d.]*(?: to \d+)? (?:min|h))", opening)
    asked = str(page.header.get("question") or (question[0] if question else ""))
    return " ".join(asked.split()), time[1].replace(" ", "\xa0") if time else ""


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


def _table(rows: Sequence[tuple[str, ...]], widths: str) -> str:
    items = "".join("* - " + "\n  - ".join(row) + "\n" for row in rows)
    options = f":header-rows: 1\n:widths: {widths}\n:width: 100%"
    return f"```{{list-table}}\n{options}\n\n{items}```"


class AllSources(SphinxDirective):
    """The items under every page's 'Sources' that cite no BibTeX entry, as written."""

    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        cited_in = defaultdict(list)
        for lecture in current.book.lectures:
            for cell in lecture.public.cells:
                for item in (
                    elements(cell.source) if cell.section == "## Sources" else []
                ):
                    if item.kind == "item" and "{cite" not in item.source:
                        words = " ".join(item.source.split()[1:])
                        cited_in[words].append(f"[]({lecture.name}.md)")
        entries = [
            f"- {source} Cited in: {'; '.join(pages)}"
            for source, pages in sorted(cited_in.items(), key=lambda e: e[0].lower())
        ]
        return self.parse_text_to_nodes("\n\n".join(entries))


class Fact(SphinxRole):
    """Marks a number as not the page's own result. The reader sees no mark."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        parts = re.split(r"\$([^$]+)\$", self.text)
        return [
            nodes.math(part, part) if i % 2 else nodes.Text(part)
            for i, part in enumerate(parts)
        ], []


DIRECTIVES = {
    "solution-start": SolutionStart,
    "solution-end": SolutionEnd,
    "lecture-figure": LectureFigure,
    "reading-order": ReadingOrder,
    "semester": Semester,
    "all-sources": AllSources,
}
