"""Cut a page into slides, each with one thing to look at. The prose becomes notes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from html import escape

from bs4 import BeautifulSoup, Tag

from tools.source.lecture import definitions

# What fits on a slide in the type of slides.css
SHORT_CELL = 14  # lines of code that get a slide without being asked for
LINES = 17  # of code and output together
LIST_CHARACTERS = 620
SENTENCE_CHARACTERS = 240
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[A-Z]|$)")
# A blank line, but none within a method
_BREAK_IN_CODE = re.compile(r'(?<=\n)\n+(?!\n|(?:<span class="w">)? {5})')
_UNSEEN = ".headerlink, .colab-badge, .toctree-wrapper, details.hide"
_STEPS = "section:has(> :is(h1, h2, h3, h4, h5, h6)):not(details *)"
_Size = Callable[[str], int]


@dataclass
class Slide:
    kind: str
    content: str
    heading: str = ""
    notes: list[str] = field(default_factory=list)
    unshown_code: str = ""  # it follows the notes


def slides_of(article: BeautifulSoup) -> list[Slide]:
    for part in article.select(_UNSEEN):
        part.extract()
    slides = []
    for section in article.select(_STEPS):
        heading, *blocks = (
            child
            for child in section.find_all(True, recursive=False)
            if child.name not in ("section", "span")
        )
        if heading.get_text().startswith("Exercise "):
            found = [_exercise(blocks)]
        else:
            found = _section(blocks, opening=heading.name == "h1")
        for slide in found:
            slide.heading = heading.decode_contents()
        slides += found
    return slides


def _exercise(blocks: list[Tag]) -> Slide:
    solutions = [block for block in blocks if block.css.match("details.solution")]
    task = "".join(str(block) for block in blocks if block not in solutions)
    return Slide("exercise", task, notes=list(map(str, solutions)))


def _section(blocks: list[Tag], opening: bool) -> list[Slide]:
    slides = [Slide("title", "")] if opening else []
    prose: list[str] = []
    for block in blocks:
        if block.css.match(".question + details"):  # it is on the question's slide
            continue
        new = list(_slides(block))
        if not new:
            prose.append(str(block))
            continue
        # A paragraph explains what came before it, and the last of several leads on.
        leads_on = len(prose) > 1 or new[0].kind in ("formula", "list")
        past = max(0, len(prose) - leads_on) if slides else 0
        if slides:
            slides[-1].notes += prose[:past]
        new[0].notes[:0], prose = prose[past:], []
        slides += new
    if prose:
        slides = slides or [Slide("heading", "")]
        slides[-1].notes += prose
    return slides


def _slides(block: Tag) -> Iterator[Slide]:
    matches = block.css.match
    if matches(".cell"):
        yield from _cell(block) if not matches(".tag_slide-False") else []
    elif matches(".question"):
        answer = block.find_next_sibling()
        is_answer = answer and answer.css.match("details")
        words = answer.select_one("summary + *") if answer and is_answer else None
        shown = f'<div class="fragment answer">{words}</div>' if words else ""
        yield Slide("question", f"{block}{shown}")
    elif matches(".math"):
        yield Slide("formula", f"{_lead_in(block, 2)}{block}{_run_on(block)}")
    elif matches("ul, ol"):
        yield from _list(block)
    elif matches("figure, img, p:has(> img:only-child)"):
        yield Slide("figure", str(block))
    elif matches(".admonition, [class^=highlight], table, :has(> table)"):
        yield Slide("box", str(block))


def _cell(cell: Tag) -> Iterator[Slide]:
    outputs = cell.select(".cell_output > *")
    figures = [output for output in outputs if output.select("img")]
    results = [output for output in outputs if output not in figures]
    pre = cell.select_one(".cell_input pre")
    imports = pre is not None and pre.get_text().startswith(("import ", "from "))
    sets_up = imports and not cell.find_previous(class_="cell")
    code = _code_to_show(cell, pre, sets_up or bool(figures)) if pre else ""
    is_whole = pre is not None and code == pre.decode_contents()

    slides = []
    paragraphs = _BREAK_IN_CODE.split(code) if code else []
    for part in _in_parts(paragraphs, lambda text: text.count("\n") + 1, LINES + 1):
        lines = "\n".join(part)
        html = f'<div class="highlight cell_input"><pre>{lines}</pre></div>'
        slides.append(Slide("code", html))
    if results and (code or not sets_up):
        printed = "".join(map(str, results))
        rows = sum(map(_rows, results))
        if is_whole and slides[-1].content.count("\n") + rows < LINES:
            slides[-1].content += printed
        else:
            slides.append(Slide("output", printed))
    slides += [Slide("figure", str(figure)) for figure in figures]
    if pre and slides and not is_whole:
        slides[-1].unshown_code = str(pre)
    yield from slides


def _code_to_show(cell: Tag, pre: Tag, is_routine: bool) -> str:
    """What the option "slide" asks for, or else a short cell that is not routine."""
    source, html = pre.get_text(), pre.decode_contents()
    lines = html.splitlines(keepends=True)  # Pygments closes its tags in each line
    named = [
        "".join(lines[rows])
        for name, rows in definitions(source).items()
        if f"tag_slide-{name}" in cell["class"]
    ]
    if named:
        return "\n".join(named)
    is_short = len(lines) <= SHORT_CELL and not is_routine
    return html if is_short or "tag_slide-True" in cell["class"] else ""


def _rows(output: Tag) -> int:
    return 2 * len(output.select("tr")) or output.get_text().strip().count("\n") + 1


def _list(block: Tag) -> Iterator[Slide]:
    items, first = list(map(str, block.find_all("li", recursive=False))), 1
    for part in _in_parts(items, lambda item: _length(item) + 30, LIST_CHARACTERS):
        html = f'<{block.name} start="{first}">{"".join(part)}</{block.name}>'
        yield Slide("list", _lead_in(block, 1) + html)
        first += len(part)


def _in_parts(items: list[str], size: _Size, room: int) -> list[list[str]]:
    """As few parts as have room, and as even ones as possible."""
    fewest = len(_filled(items, size, room))
    splits = (_filled(items, size, less) for less in range(room // 2, room + 1))
    return next(parts for parts in splits if len(parts) == fewest)


def _filled(items: list[str], size: _Size, room: int) -> list[list[str]]:
    parts: list[list[str]] = []
    for item in items:
        if not parts or sum(map(size, [*parts[-1], item])) > room:
            parts.append([])
        parts[-1].append(item)
    return parts


def _sentences(paragraph: Tag | None) -> list[str]:
    """As HTML. A full stop inside a link or a formula ends none."""
    if not paragraph or paragraph.name != "p":
        return []
    sentences = [""]
    for child in paragraph.children:
        if isinstance(child, Tag):
            sentences[-1] += str(child)
        else:
            first, *others = _SENTENCE_END.split(escape(str(child), quote=False))
            sentences[-1:] = [sentences[-1] + first, *others]
    return [sentence for sentence in sentences if sentence.strip()]


def _length(html: str) -> int:
    return len(re.sub("<[^>]*>", "", html))


def _lead_in(block: Tag, count: int) -> str:
    """The last sentences before a formula or a list, which say what it is."""
    sentences = _sentences(block.find_previous_sibling())[-count:]
    while sentences[1:] and _length(" ".join(sentences)) > SENTENCE_CHARACTERS:
        del sentences[0]
    return f"<p>{' '.join(sentences)}</p>" if sentences else ""


def _run_on(formula: Tag) -> str:
    """The rest of a formula's sentence, such as "where n is the count"."""
    rest = "".join(_sentences(formula.find_next_sibling())[:1])
    fits = rest[:1].islower() and _length(rest) <= SENTENCE_CHARACTERS
    return f"<p>{rest}</p>" if fits else ""
