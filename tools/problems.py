"""Mistakes in the book, worded for their author."""

from collections.abc import Iterable
from dataclasses import dataclass
from posixpath import normpath


class BookError(Exception):
    """Stops a command. Its message is shown without a traceback."""


@dataclass(frozen=True, order=True)
class Problem:
    page: str
    line: int
    message: str
    fatal: bool = True
    words: str = ""  # by which the header's list "unchecked" can let it pass

    def __str__(self) -> str:
        kind = "" if self.fatal else "note: "
        file = normpath(f"lectures/{self.page}.md")
        return f"{file}:{self.line}: {kind}{self.message}"


def report(problems: Iterable[Problem]) -> None:
    """Show all problems in the order of their lines, and stop if one is fatal."""
    found = sorted(set(problems))
    text = "\n".join(map(str, found))
    if any(problem.fatal for problem in found):
        raise BookError(text)
    if found:
        print(text, flush=True)
