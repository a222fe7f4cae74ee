"""What a cell showed, as text, and whether two such texts agree."""

import re
from decimal import Decimal
from typing import Any

from nbformat import NotebookNode

_MEASURE = re.compile(r"([-+]?\d+(?:\.\d+(?:e[-+]?\d+)?%?|%))")  # 0.5, 1.2e-3, 9%
_ANY_NUMBER = re.compile(r"([-+]?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?%?)")
NOTE = "application/x.loose-bound+json"  # for the author, and no part of the result


def shown(output: NotebookNode) -> str:
    """A figure is one line, and so is an error."""
    if output.output_type == "stream":
        return str(output.text)
    if output.output_type == "error":
        return f"{output.ename}: {output.evalue}\n"
    data = output.data
    text = str(data.get("text/plain", ""))
    if re.fullmatch(r"<[\w.]+ (object|at 0x\w+)>", text):  # Markdown, or a styled table
        html = re.sub(r"(?s)<(style|script).*?</\1>|\n", "", data.get("text/html", ""))
        rows = re.sub("<[^>]*>|&nbsp;", " ", html.replace("</tr>", "\n")).splitlines()
        words = "\n".join(" ".join(row.split()) for row in rows).strip()
        text = data.get("text/markdown") or data.get("text/latex") or words or text
    return f"{text}\n"


def is_rich(output: NotebookNode) -> bool:
    """Whether it is more than text, as a figure or a table is."""
    return bool(set(output.get("data", {})) - {"text/plain"})


def without_removed(outputs: list[NotebookNode], tags: list[str]) -> list[NotebookNode]:
    """Warnings that a page has chosen to hide name paths, so they are not compared."""
    hidden = "remove-stderr" in tags
    kept = [o for o in outputs if NOTE not in o.get("data", {})]
    return [o for o in kept if not (hidden and o.get("name") == "stderr")]


def printed(outputs: list[NotebookNode]) -> str:
    return "".join(map(shown, outputs))


def rules_in(options: dict[str, Any]) -> dict[str, Any]:
    """Those of a cell's options that are arguments of agrees."""
    return {k: v for k, v in options.items() if k in ("tolerance", "mask", "rounded")}


def agrees(
    expected: str, got: str, tolerance: float = 0, mask: str = "", rounded: bool = False
) -> bool:
    """Compare two outputs as printed, or with a tolerance on their decimal numbers.

    The tolerance is absolute for numbers below 1 and relative above. A percentage
    counts as a fraction, and gets half of it. Words and other whole numbers must be
    equal. Text that matches the mask, a regular expression, is skipped within its line.
    In a rounded value, whole numbers count as decimals, and the last digit may be off
    by one.
    """
    if mask:
        expected, got = (
            "\n".join(re.sub(mask, "…", line) for line in text.split("\n"))
            for text in (expected, got)
        )
    if not (tolerance or rounded):
        return expected == got
    old, new = map((_ANY_NUMBER if rounded else _MEASURE).split, (expected, got))
    if [words.split() for words in old[::2]] != [words.split() for words in new[::2]]:
        return False
    for a, b in zip(old[1::2], new[1::2], strict=True):
        if a.endswith("%") != b.endswith("%"):
            return False
        before, now = (Decimal(re.sub("[,%]", "", number)) for number in (a, b))
        allowed = Decimal(str(tolerance)) * (50 if "%" in a else abs(before).max(1))
        last_digit = Decimal(10) ** int(before.as_tuple().exponent)
        if abs(before - now) > max(allowed, last_digit * rounded):
            return False
    return True
