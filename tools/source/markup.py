"""Find MyST's constructs with its own parser, each with its place in the text.

Places let a caller replace one construct and leave every other character alone.
"""

import re
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from myst_parser.config.main import MdParserConfig
from myst_parser.parsers.mdit import create_md_parser

from tools.files import read_yaml
from tools.source.options import Content, split_options

# Directives whose body is not Markdown.
CODE = ("code", "code-block", "literalinclude", "sourcecode")
LITERAL = (*CODE, "code-cell", "math", "raw", "raw-cell")
_DIRECTIVE = re.compile(r"\{([\w:-]+)\}\s*(.*)")
# For each block token: its kind, and what it begins with inside a list or a quote.
_BLOCKS = {
    "amsmath": ("amsmath", r"\\"),
    "code_block": ("code", ""),
    "colon_fence": ("code", ":::"),
    "dd_open": ("definition", "[:~]"),
    "dt_open": ("defined", r"[^\s>]"),
    "fence": ("code", "```|~~~"),
    "footnote_reference_open": ("footnote", r"\[\^"),
    "front_matter": ("header", ""),
    "heading_open": ("heading", r"[^\s>]"),
    "html_block": ("html", "<"),
    "list_item_open": ("item", r"[^\s>]"),
    "math_block": ("equation", r"\$"),
    "math_block_label": ("equation", r"\$"),
    "myst_block_break": ("break", r"\+"),
    "myst_line_comment": ("comment", "%"),
    "myst_target": ("label", r"\("),
}
_INLINE = {
    "footnote_ref": "footnote mark",
    "html_inline": "html",
    "image": "image",
    "link_open": "link",
    "math_inline": "glued equation",  # $$ inside a paragraph. Others are left out.
    "myst_role": "role",
}
InlineRule = Callable[[StateInline, bool], bool]
Replacement = Callable[["Element"], str | None]


@dataclass(frozen=True)
class Element:
    kind: str  # "directive", or a kind of _BLOCKS or _INLINE
    start: int
    end: int
    line: int
    source: str
    name: str = ""  # of a directive, role or label. The address of a link or image.
    text: str = ""  # a directive's argument, or what the construct holds
    content: Content = field(default_factory=lambda: Content("", 0))
    nested: bool = False  # in a list or a quote

    @property
    def body_line(self) -> int:
        return self.line + 1 + self.content.offset


def _with_span(rule: InlineRule) -> InlineRule:
    def located(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        matched = rule(state, silent)
        made = [token for token in state.tokens[count:] if token.type != "text"]
        if matched and made:
            made[0].meta["span"] = start, state.pos
            if made[0].type == "link_open" and state.src[start] == "[":
                end = state.md.helpers.parseLinkLabel(state, start)
                made[0].meta["words"] = state.src[start + 1 : end]
        return matched

    return located


@cache
def parser() -> MarkdownIt:
    listed = read_yaml("_config.yml")["parse"]["myst_enable_extensions"]
    config = MdParserConfig(enable_extensions=set(listed) - {"linkify", "tasklist"})
    md = create_md_parser(config, RendererHTML)
    rules = md.inline.ruler
    for name, rule in zip(rules.get_active_rules(), rules.getRules(""), strict=True):
        rules.at(name, _with_span(rule))
    return md


@lru_cache(maxsize=64)
def _definitions(page: str) -> dict[str, Any]:
    """The page's footnotes and link addresses, which any part of it may use."""
    found: dict[str, Any] = {}
    parser().block.parse(page, parser(), found, [])
    return found


def elements(text: str, line: int = 1, page: str = "") -> list[Element]:
    """The constructs of a part of a page, which starts at that line, outermost first.

    Those inside a directive are left to the caller.
    """
    return [replace(e, line=e.line + line) for e in _elements(text, page or text)]


@lru_cache(maxsize=4096)
def _elements(text: str, page: str) -> list[Element]:
    starts = [0, *accumulate(len(row) + 1 for row in text.split("\n"))]
    tokens = parser().parse(text + "\n", deepcopy(_definitions(page)))
    found, cursor = [], 0
    for token, following in zip(tokens, [*tokens[1:], *tokens[:1]], strict=True):
        if token.map and token.type in _BLOCKS:
            first, last = token.map
            last = min(max(last, first + 1), len(starts) - 1)
            found.append(_block(token, following, text, starts[first], starts[last]))
        elif token.type == "inline":
            cursor = max(cursor, starts[token.map[0]] if token.map else 0)
            places = _places(token.content, text, cursor)
            cursor = places[-1] if places else cursor
            found += _inline(token, text, places)
    return sorted(found, key=lambda element: (element.start, -element.end))


def _block(token: Token, following: Token, text: str, start: int, end: int) -> Element:
    kind, opening = _BLOCKS[token.type]
    if mark := re.compile(opening).search(text, start, end):
        start = mark.start()
    source = text[start:end].rstrip()
    name, words = str(token.meta.get("label", token.info)), token.content
    content = Content("", 0)
    if kind == "code" and (directive := _DIRECTIVE.match(token.info.strip())):
        kind, name, words = "directive", directive[1], directive[2]
        content = split_options(token.content)
    elif kind == "label":
        name = token.content
    elif kind == "heading":
        parts = following.children or []
        name = token.tag
        words = "".join(part.content for part in parts if part.type != "html_inline")
    place = start, start + len(source), text.count("\n", 0, start)
    return Element(kind, *place, source, name, words, content, token.level > 0)


def _find(words: str, text: str, start: int) -> int:
    """As str.find, though a table's cell has lost the backslash before each bar."""
    if "|" not in words:  # a pattern for every line would slow the build by seconds
        return text.find(words, start)
    match = re.compile(re.escape(words).replace(r"\|", r"\\?\|")).search(text, start)
    return match.start() if match else -1


def _places(content: str, text: str, cursor: int) -> list[int]:
    """Where each character of an inline token stands. It lacks indents and markers."""
    places = []
    for row in content.split("\n"):
        words = row.strip()
        cursor = max(cursor, _find(words, text, cursor))
        places += [cursor] * row.index(words)
        for character in words:
            cursor = max(cursor, text.find(character, cursor))
            places.append(cursor)
            cursor += 1
        places += [cursor] * (len(row) - row.index(words) - len(words) + 1)
    return places


def _inline(parent: Token, text: str, places: list[int]) -> Iterator[Element]:
    for token in parent.children or []:
        if token.type in _INLINE:
            first, last = token.meta["span"]
            around = parent.content[max(0, first - 1) : last + 1]
            if token.type == "math_inline" and around[:2] + around[-2:] != "$$$$":
                continue
            start, end = places[first], places[last - 1] + 1
            address = token.attrs.get("href", token.attrs.get("src", ""))
            name = str(token.meta.get("name") or token.meta.get("label") or address)
            words = token.meta.get("words", token.content)
            place = start, end, text.count("\n", 0, start)
            yield Element(_INLINE[token.type], *place, text[start:end], name, words)


def walk(text: str, line: int = 1, page: str = "") -> Iterator[Element]:
    """Every construct, with those in directives and in the captions of code cells."""
    page = page or text
    for element in elements(text, line, page):
        yield element
        if element.kind != "directive":
            continue
        content = element.content
        if element.name not in LITERAL:
            yield from walk(element.text, element.line, page)
            yield from walk(content.body, element.body_line, page)
        elif caption := content.options.get("caption"):
            below = 1 + content.offsets.get("caption", 0)
            yield from walk(str(caption), element.line + below, page)


def rewrite(text: str, new: Replacement, line: int = 1, page: str = "") -> str:
    """Replace each construct, with all that it holds, unless `new` gives None."""
    parts, done = [], 0
    for element in elements(text, line, page):
        if element.start < done or (replacement := new(element)) is None:
            continue
        margin = text[text.rfind("\n", 0, element.start) + 1 : element.start]
        margin = re.sub(r"[^>\s]", " ", margin) if element.nested else ""
        parts += [text[done : element.start], replacement.replace("\n", f"\n{margin}")]
        done = element.end
    return "".join([*parts, text[done:]])


def title_and_target(role: Element) -> tuple[str, str]:
    """The parts of {role}`title <target>`. The title may be empty."""
    match = re.fullmatch(r"(.+?)\s*<([^<>]+)>", role.text, re.DOTALL)
    title, target = match.groups() if match else ("", role.text)
    return " ".join(title.split()), " ".join(target.split())


def is_plain_text(html: str, page: str) -> bool:
    """Whether a "tag" is notation, such as <hkl> or <a>, that a browser would hide."""
    tag = re.fullmatch(r"<([a-zA-Z][\w-]*)[\w ]*>", html.strip())
    if not tag or tag[1] in ("br", "hr", "wbr", "p", "li"):  # which need no end tag
        return False
    return tag[1] == "a" or f"</{tag[1]}>" not in page


def pictures_in(html: str) -> list[re.Match[str]]:
    """The address in each <img>, as the group "address"."""
    pattern = r"""<img\b[^>]*?\bsrc\s*=\s*(["']?)(?P<address>[^>]*?)\1(?=[\s>]|/>)"""
    return list(re.finditer(pattern, html, re.IGNORECASE))
