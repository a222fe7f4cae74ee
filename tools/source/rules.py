"""The rules that a lecture must keep, checked without running it."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import chain, groupby
from textwrap import dedent

from tools.problems import Problem
from tools.source import statements
from tools.source.lecture import EXERCISE, ROLE_TAGS, Cell, Lecture, definitions
from tools.source.prose import Prose

TAGS = (
    *ROLE_TAGS,
    *(f"{verb}-{part}" for verb in ("hide", "remove") for part in ("input", "output")),
    *("hide-cell", "remove-cell", "remove-stderr", "remove-stdout"),
    *("raises-exception", "skip-execution"),
    *("full-width", "margin", "output_scroll", "scroll-input", "scroll-output"),
)
OPTIONS = (
    *("tags", "caption", "alt", "name", "slide"),
    *("tolerance", "mask", "hint", "mystnb"),
)
HEADER = {"solutions": ("shown", "hidden"), "slides": (True, False)}
HEADER_KEYS = (*HEADER, "question", "unchecked", "file_format", "kernelspec")
# MyST and Sphinx read these, and editors add them when they save a notebook.
_OTHERS_KEYS = (
    *("title", "author", "authors", "date", "myst", "mystnb", "execution", "html_meta"),
    *("substitutions", "orphan", "nosearch", "tocdepth", "jupytext", "language_info"),
    *("colab", "accelerator", "widgets", "vscode"),
)
# Editors add these when they save a notebook.
_EDITORS = ("id", "colab", "outputId", "executionInfo", "cellView", "jupyter")
_EDITORS_TOO = ("editable", "deletable", "slideshow", "collapsed", "scrolled", "vscode")
_FOREIGN = re.compile(
    r"""(?P<value>\$[^$`]*\{eval\}`[^$]*\$)
    | \\\$ | `[^`]*` | \$[^$]+\$  # skipped
    | (?P<footnote>\[\^[\w-]+\]) | (?P<citation>\[@[^\]]+\]|\\cite\w*\{[^}]*\})
    | (?P<reference>\\(?:eq)?ref\{[^}]*\}) | (?P<formula>\\\(.*?\\\))""",
    re.VERBOSE,
)
_ONLY_IN_PROSE = (
    "{eval} works in prose, a caption or a table, but not in a formula, a heading or "
    "an alt text. Write the value beside it."
)
_ADVICE = {
    "value": _ONLY_IN_PROSE,
    "footnote": "Add its text, on a line that starts with the mark and a colon.",
    "citation": "Write {cite}`key`.",
    "reference": "Write {eq}`label`, and $$ … $$ (label) for the equation.",
    "formula": "Write $…$.",
}


@dataclass(frozen=True)
class Form:
    """What differs between a lecture and an assignment."""

    header_keys: tuple[str, ...]
    tags: tuple[str, ...]
    options: tuple[str, ...]
    section_problems: Callable[[str, list[Cell]], Iterator[str]]


def _exercise_problems(heading: str, cells: list[Cell]) -> Iterator[str]:
    roles = [cell.role for cell in cells]
    if not EXERCISE.match(heading):
        if "starter" in roles or heading.lstrip("# ").startswith("Exercise "):
            yield "must have the form '### Exercise 1: title' to be an exercise."
        return
    if not any(cell.in_solution and cell.role == "code" for cell in cells):
        yield "has no solution with a code cell."
    if "starter" not in roles:
        yield "has no starter cell."
    if ("feedback" in roles) != ("mistake" in roles):
        yield "needs both a feedback cell and a mistake cell that tests it."


LECTURE = Form(HEADER_KEYS, TAGS, OPTIONS, _exercise_problems)


def problems(lecture: Lecture, form: Form = LECTURE) -> Iterator[Problem]:
    """Those below the header, unless it lists their words as "unchecked"."""
    listed = lecture.header.get("unchecked")
    passed = list(map(str, listed)) if isinstance(listed, list) else []
    found = [*_misplaced_values(lecture)]
    found += _problems(lecture, form) if lecture.code else ()
    return (p for p in found if not (p.words and p.words in passed))


def _problems(lecture: Lecture, form: Form) -> Iterator[Problem]:
    if not lecture.title:
        yield lecture.problem(1, "the page needs a title, such as '# Week 4'.")
    for cell in (*lecture.cells, *(c for c in lecture.code if c.role == "value")):
        if cell.role != "prose":
            for line, message in (*_option_problems(cell, form), *_code_problems(cell)):
                yield lecture.problem(line, message)
    for heading, group in groupby(lecture.cells, key=lambda cell: cell.section):
        cells = list(group)
        for message in form.section_problems(heading, cells):
            yield lecture.problem(cells[0].line, f"{heading!r} {message}")
    yield from chain(_unclosed_fences(lecture), _backticks_in_titles(lecture))
    yield from _foreign_markup(lecture)
    yield from statements.problems(lecture)


def header_problems(lecture: Lecture, form: Form = LECTURE) -> Iterator[Problem]:
    """A slip here would publish the solutions without a word."""
    yield from lecture.unreadable
    for name, value in lecture.header.items():
        line = 1 + lecture.text.count("\n", 0, lecture.text.find(f"\n{name}") + 1)
        inner = list(map(str, value)) if isinstance(value, dict) else []
        if name in HEADER and value not in HEADER[name]:
            valid = " or ".join(f"'{name}: {str(v).lower()}'" for v in HEADER[name])
            yield lecture.problem(line, f"write {valid}, not {value!r}.")
        elif name not in (*form.header_keys, *_OTHERS_KEYS):
            valid = ", ".join(form.header_keys)
            yield lecture.problem(
                line,
                f"unknown header key {name!r}. Valid ones: {valid}. "
                "Start a note of your own with #.",
            )
        elif get_close_matches("solutions", inner, cutoff=0.8):
            yield lecture.problem(
                line, f"'solutions' must not be indented in {name!r}."
            )
    # Below an empty first line, or before a second 'solutions', YAML never sees it.
    asked = re.search(r"(?m)^solutions: *hidden *$", lecture.text)
    if asked and "{solution-start}" in lecture.text and not lecture.hides_solutions:
        yield lecture.problem(
            1 + lecture.text.count("\n", 0, asked.start()),
            "this has no effect. Write it once, in a header that starts in line 1.",
        )


def _misplaced_values(lecture: Lecture) -> Iterator[Problem]:
    for part in lecture.markup:
        is_fixed = part.kind in ("amsmath", "equation", "heading", "image")
        fixed = part.source if is_fixed else str(part.content.options.get("alt"))
        if "{eval}`" in fixed:
            yield lecture.problem(part.line, _ONLY_IN_PROSE)
        elif (part.kind, part.name) == ("role", "eval") and not lecture.code:
            yield lecture.problem(part.line, "{eval} needs a page with a code cell.")


def _unclosed_fences(lecture: Lecture) -> Iterator[Problem]:
    for block in (element for element in lecture.markup if element.kind == "directive"):
        first, *rows = block.source.split("\n")
        fence = first.partition("{")[0].strip()
        for line, row in enumerate(rows, block.line + 1):
            if row.lstrip().startswith(fence + "{"):
                message = f"this block needs its closing {fence} before line {line}."
                yield lecture.problem(block.line, message, first)
                break


def _backticks_in_titles(lecture: Lecture) -> Iterator[Problem]:
    """Such a line opens no block, so its closing fence would swallow the next cell."""
    listings = [part for part in lecture.markup if part.kind == "code"]
    for match in re.finditer(r"(?m)^```+(\{[\w-]+\}).*`.*", lecture.text):
        line = 1 + lecture.text.count("\n", 0, match.start())
        if not any(0 < line - p.line <= p.source.count("\n") for p in listings):
            message = (
                f"this title holds a backtick. Write :::{match[1]}, and end with :::"
            )
            yield lecture.problem(line, message, match[0])


def _foreign_markup(lecture: Lecture) -> Iterator[Problem]:
    """What LaTeX or Pandoc would understand, and MyST shows as it was typed."""
    prose = Prose(lecture.cells, lecture.text)
    for match in _FOREIGN.finditer(prose.words):
        if match.lastgroup:
            message = f"{match[0]} would show as typed. {_ADVICE[match.lastgroup]}"
            yield lecture.problem(prose.lines[match.start()], message, match[0])


def _option_problems(cell: Cell, form: Form) -> Iterator[tuple[int, str]]:
    options, at = cell.options, cell.line_of
    for name in options if cell.block else ():
        if name not in (*form.options, *_EDITORS, *_EDITORS_TOO):
            valid = ", ".join(form.options)
            yield at(name), f"unknown option {name!r}. Valid ones: {valid}."
    if not isinstance(options.get("tags", []), list):
        yield at("tags"), "tags must be a list, such as [check]."
    for tag in cell.tags:
        if tag not in form.tags:
            valid = ", ".join(form.tags)
            yield at("tags"), f"unknown tag {tag!r}. Valid ones: {valid}."
    for name in ("alt", "name"):
        if name in options and not options.get("caption"):
            yield at(name), f"the option {name!r} needs a caption beside it."
    if "hint" in options and cell.role not in ("mistake", "test"):
        yield at("hint"), "only a mistake cell takes a hint, or an assignment's test."
    slide, defined = options.get("slide", []), definitions(cell.source)
    if not isinstance(slide, bool) and not (
        isinstance(slide, list) and set(map(str, slide)) <= set(defined)
    ):
        valid = f"a list of what the cell defines: [{', '.join(defined)}]"
        yield at("slide"), f"slide must be true, false, or {valid}."
    tolerance = str(options.get("tolerance", 0))
    if not re.fullmatch(r"\d*\.?\d+(e-\d+)?", tolerance) or float(tolerance) > 0.5:
        yield at("tolerance"), "a tolerance must be a number between 0 and 0.5."
    try:
        re.compile(options.get("mask", ""))
    except (re.error, TypeError) as error:
        yield at("mask"), f"the mask is no regular expression in quotes: {error}."


def _code_problems(cell: Cell) -> Iterator[tuple[int, str]]:
    has_magic = re.search(r"(^|=)\s*[%!?]|\?$", cell.source, re.M)
    if not has_magic and not {"raises-exception", "skip-execution"} & set(cell.tags):
        try:
            ast.parse(dedent(cell.source))
        except SyntaxError as error:  # worded as a run words it, so that it shows once
            line = cell.line + (error.lineno or 1) - 1
            yield line, f"{type(error).__name__}: {error.msg}"
    for line, code in enumerate(cell.source.splitlines(), cell.line):
        if re.match(r"\s*#\s*(NBVAL_|PYTEST_VALIDATE)", code):
            yield line, "nbval's markers switch the comparison off. Give a tolerance."
        timer = re.match(r"\s*(%%?time(it)?)\b", code)
        if timer and "mask" not in cell.options:
            yield line, f"{timer[1]} prints new times on each run. Remove or mask them."
