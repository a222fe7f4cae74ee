"""A page's words as a reader sees them, line for line."""

import re
from functools import cache

from tools.source.lecture import Cell, Lecture
from tools.source.markup import (
    LITERAL,
    Element,
    is_plain_text,
    rewrite,
    title_and_target,
)

# Private characters that enclose the words of a {fact}.
FACT_START, FACT_END = "\ue000", "\ue001"
_WORDLESS = ("amsmath", "code", "comment", "equation", "footnote mark", "label")
_NAMING_ROLES = ("cite", "doc", "download", "eq", "footcite", "numref", "ref")


def plain(markdown: str) -> str:
    """Without emphasis, roles and line breaks, as a check quotes it."""
    without_roles = re.sub(r"\{(?!eval)\w+\}`([^`<]*?)(?: <[^`]*>)?`", r"\1", markdown)
    return " ".join(without_roles.replace("*", "").split())


class Prose:
    """The text and the captions of some cells."""

    def __init__(self, cells: list[Cell], page: str) -> None:
        self.words = ""
        self.lines: list[int] = []  # for each character, its line in the page
        for cell in cells:
            rows = _visible(cell.words, page).split("\n")
            for line, row in enumerate(map(_bare, rows), cell.line_of("caption")):
                if row:
                    self.words += f"{row} "
                    self.lines += [line] * (len(row) + 1)

    def find(self, quote: str) -> list[tuple[int, int]]:
        return [match.span() for match in _pattern(quote).finditer(self.words)]


def opening(page: Lecture) -> str:
    """The words under the title."""
    title = next((cell.section for cell in page.cells if cell.section), "")
    return Prose([c for c in page.cells if c.section == title], page.text).words


@cache  # a book has more quotes than re remembers, and serve looks for them often
def _pattern(quote: str) -> re.Pattern[str]:
    words = f"[{FACT_START}{FACT_END}]?".join(map(re.escape, plain(quote)))
    # The guards keep "about 20" from matching "about 200" or "about 20.5".
    return re.compile(rf"(?<!\w)(?<!\d[.,]){words}(?!\w|[.,]\d)")


def _bare(row: str) -> str:
    return plain(re.sub(r"^[\s>]*(\d+[.)] |\[\^\w+\]: )?", "", row))


def _visible(text: str, page: str) -> str:
    def words(element: Element) -> str | None:
        shown = _words(element, page)
        if shown is None:
            return None
        return shown + "\n" * (element.source.count("\n") - shown.count("\n"))

    return rewrite(text, words, page=page)


def _words(element: Element, page: str) -> str | None:
    if element.kind in _WORDLESS or element.kind in ("heading", "image"):
        return ""
    if element.kind == "html":
        notation = is_plain_text(element.source, page)
        return None if notation else re.sub("<[^>]*>", "", element.source)
    if element.kind == "link":
        return _visible(element.text, page)
    if element.kind == "role":
        title, target = title_and_target(element)
        if element.name == "fact":
            return FACT_START + element.text + FACT_END
        if element.name == "eval":
            return "…"  # by which a claim can quote across it
        if element.name == "math":
            return f"${element.text}$"
        names = element.name.partition(":")[0] in _NAMING_ROLES
        return title or ("" if names else target)
    if element.kind != "directive":
        return None
    if element.name in LITERAL:
        return ""
    title = "" if element.name in ("figure", "image") else _visible(element.text, page)
    gap = "\n" * (1 + element.content.offset)
    return title + gap + _visible(element.content.body, page)
