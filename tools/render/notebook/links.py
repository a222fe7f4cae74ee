"""Links, roles and pictures as a notebook shows them: each with a full address."""

import mimetypes
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from html import escape
from pathlib import Path
from urllib.parse import unquote

from docutils.nodes import make_id
from pybtex.database import Entry
from pybtex.exceptions import PybtexError
from sphinxcontrib.bibtex.citation_target import parse_citation_targets

from tools.files import ROOT
from tools.render.addresses import Unshowable, is_external, local_file
from tools.source import citations
from tools.source.contents import Book
from tools.source.markup import Element, title_and_target
from tools.source.targets import KINDS, Target

LARGEST_EMBEDDED_PICTURE = 500_000  # bytes
_STYLES = {
    **dict.fromkeys(("sub", "subscript"), "<sub>{}</sub>"),
    **dict.fromkeys(("sup", "superscript"), "<sup>{}</sup>"),
    **dict.fromkeys(("code", "literal", "file", "command", "kbd"), "`{}`"),
    **dict.fromkeys(("strong", "guilabel", "menuselection"), "**{}**"),
    **dict.fromkeys(("abbr", "fact"), "{}"),
    "emphasis": "*{}*",
    "math": "${}$",
}
_INSTEAD = {
    "glue|eval$": "Write {eval}`expression` in a sentence, or show it in a code cell.",
    "raw|eval-rst|only": "Write its content as Markdown or as HTML, without the box.",
    "include": "Paste the text in. For a file of code, write {literalinclude}.",
    "mermaid|graphviz|plot$|tikz": "Draw it in a cell tagged diagram, or use {figure}.",
    "exercise|solution": "Write '### Exercise 1: title', and {solution-start}.",
    "prf:": "Write an {admonition} with that title.",
    "footcite": "Write {cite}`key`.",
    "youtube|video": "Write a link to it.",
}
_PYTHON = re.compile("(py:)?(func|class|mod|meth|attr|obj)")
_CITATIONS = ("cite", "cite:p", "cite:ps", "cite:t", "cite:ts")


def refusal(kind: str, name: str, valid: Sequence[str]) -> Unshowable:
    advice = [text for pattern, text in _INSTEAD.items() if re.match(pattern, name)]
    advice += [f"Did you mean {n!r}?" for n in get_close_matches(name, valid, 1, 0.8)]
    advice += [f"Write plain Markdown, or use: {', '.join(sorted(valid))}."]
    return Unshowable(f"a notebook cannot show the {kind} {name!r}. {advice[0]}")


class Links:
    def __init__(self, book: Book, page: str) -> None:
        self.book, self.page, self.sources = book, page, book.sources
        self.cited: dict[str, str] = {}  # for each key, its entry in full

    def to(self, target: Target, words: str) -> str:
        words = self.book.address.fill_in(words)  # the landing page's title
        if not target.published:
            return words
        anchor = f"#{target.anchor}" if target.anchor else ""
        return f"[{words}]({self.book.address.page(target.page)}{anchor})"

    def link(self, address: str, words: str) -> str:
        if is_external(address):
            return f"[{words}](<{address}>)"
        if target := self.book.targets.of_link(unquote(address), self.page):
            return self.to(target, words or target.words("link"))
        if "#" in address or not Path(address).suffix.removeprefix(".md"):
            raise Unshowable(
                f"the link to {address!r} leads to no page, heading or label."
            )
        return self._download(address, words)

    def _download(self, address: str, words: str) -> str:
        file = local_file(address)
        return f"[{words or file.name}]({self._public_address(file)})"

    def _public_address(self, file: Path) -> str:
        return self.book.address.raw(file.relative_to(ROOT).as_posix())

    def picture_address(self, address: str) -> str:
        """Colab sees no file beside a notebook, so a picture travels inside it."""
        if is_external(address):
            return address
        file = local_file(address)
        kind = mimetypes.guess_type(file)[0] or f"image/{file.suffix[1:]}"
        if not re.fullmatch(r"\.(png|jpe?g|gif|svg|webp)", file.suffix.lower()):
            raise Unshowable(f"browsers cannot show {address!r}. Use PNG, JPEG or SVG.")
        if file.stat().st_size > LARGEST_EMBEDDED_PICTURE:
            return self._public_address(file)
        return f"data:{kind};base64,{b64encode(file.read_bytes()).decode()}"

    def picture(self, address: str, options: Mapping[str, object]) -> str:
        wanted = [name for name in ("alt", "width", "height") if name in options]
        values = [escape(str(options[name])).removesuffix("px") for name in wanted]
        attributes = "".join(map('{}="{}" '.format, wanted, values))
        return f'<img {attributes}src="{self.picture_address(address)}">'

    def role(self, role: Element) -> str:
        name, (title, key) = role.name, title_and_target(role)
        if name in _STYLES:
            return _STYLES[name].format(role.text)
        if name == "value":
            return re.sub(r"[\\`*_\[\]<>|$&~#]", r"\\\g<0>", unquote(role.text.strip()))
        if name in _CITATIONS:
            return self._citation(role.text, textual=":t" in name)
        if name == "download":
            return self._download(key, title)
        if _PYTHON.fullmatch(name):
            return f"`{title or (key.rpartition('.')[2] if key[0] == '~' else key)}`"
        if name not in KINDS:
            valid = (*KINDS, *_STYLES, *_CITATIONS, "download", "eval")
            raise refusal("role", name, valid)
        kind = KINDS[name]
        target = self.book.targets.get(kind, Path(key).name if name == "doc" else key)
        if name == "numref":
            target = target or self.book.targets.get("equation", key)
        if not target:
            raise Unshowable(f"the book has no {kind} {key!r}.")
        words = target.words(name, title or (key if name == "term" else ""))
        if not words:
            what = "number" if name == "numref" else "title"
            raise Unshowable(
                f"{key!r} has no {what}. Write {{ref}}`your words <{key}>`."
            )
        return self.to(target, words)

    def _citation(self, text: str, textual: bool) -> str:
        listing = self.book.targets.get("bibliography") or Target("", published=False)
        try:
            wanted = list(parse_citation_targets(text))
        except ValueError as error:
            raise Unshowable(f"{error}.") from None
        parts = []
        for key, before, after in wanted:
            authors, year = citations.authors_and_year(self._source(key))
            entry = replace(listing, anchor=make_id(f"cite-{key}"))
            inner = ", ".join(filter(None, [year, after]))
            before = f"{before} " if before else ""
            forms = f"{before}{authors}, {inner}", f"{authors} ({before}{inner})"
            parts.append(self.to(entry, forms[textual]))
        return "; ".join(parts) if textual else f"({'; '.join(parts)})"

    def _source(self, key: str) -> Entry:
        if key not in self.sources:
            near = get_close_matches(key, self.sources, 1)
            similar = "".join(f" Did you mean {other!r}?" for other in near)
            raise Unshowable(f"the BibTeX file has no entry {key!r}.{similar}")
        try:
            self.cited[key] = citations.in_full(self.sources[key])
        except PybtexError as error:
            advice = "Export it as BibTeX, not BibLaTeX, or add that field."
            raise Unshowable(f"in the BibTeX file, {error}. {advice}") from None
        return self.sources[key]
