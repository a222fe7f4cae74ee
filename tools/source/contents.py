"""What is published, and in which order: the pages that _toc.yml lists."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import yaml
from pybtex.database import Entry
from sphinx_external_toc.api import FileItem, GlobItem, SiteMap
from sphinx_external_toc.parsing import MalformedError, parse_toc_yaml

from tools.files import HOMEWORK, LECTURES, ROOT
from tools.problems import BookError
from tools.source import citations
from tools.source.address import Address
from tools.source.assignment import Assignment, read_assignments
from tools.source.lecture import Lecture, load
from tools.source.targets import Targets

_SUFFIXES = (".md", ".rst")


@dataclass(frozen=True)
class Book:
    address: Address
    pages: list[Lecture]  # published, in reading order
    withheld: list[Lecture]
    parts: dict[str, str]  # for each listed page, the caption of its part
    nested: set[str]  # the pages listed under another one
    files: list[str]  # of all that _toc.yml lists, in lectures/ or elsewhere

    @classmethod
    def read(cls) -> "Book":
        pages = {path.stem: load(path.stem) for path in sorted(LECTURES.glob("*.md"))}
        parts: dict[str, str] = {}
        nested, files = set(), []
        for file, part, depth in _listed():
            files.append(file.relative_to(ROOT).as_posix())
            if file.parent == LECTURES and file.suffix == ".md":
                parts.setdefault(file.stem, part)
                if depth > 1:
                    nested.add(file.stem)
            elif b"{solution-start}" in file.read_bytes():
                is_graded = file.is_relative_to(HOMEWORK)
                cure = (
                    "Take it out of _toc.yml" if is_graded else "Move it to lectures/"
                )
                raise BookError(f"{files[-1]} has solutions. {cure}.")
        listed = [pages.pop(name) for name in parts]
        withheld = list(pages.values())
        return cls(Address.from_config(), listed, withheld, parts, nested, files)

    @property
    def lectures(self) -> list[Lecture]:
        """The published pages that have code."""
        return [page for page in self.pages if page.code]

    @cached_property
    def targets(self) -> Targets:
        return Targets(self.pages, self.withheld)

    @cached_property
    def sources(self) -> dict[str, Entry]:
        return citations.entries()

    @cached_property
    def assignments(self) -> list[Assignment]:
        return read_assignments()

    def select_assignments(self, names: Iterable[str]) -> list[Assignment]:
        """Those among these names or paths. With no names, all."""
        stems = _stems(names)
        return [a for a in self.assignments if not stems or a.name in stems]

    def select(self, names: Iterable[str], others: bool = False) -> list[Lecture]:
        """The pages with these names or paths. With no names, all.

        With `others`, a name may also be an assignment's.
        """
        also = [assignment.name for assignment in self.assignments] if others else []
        known = {page.name: page for page in self.pages}
        stems = _stems(names)
        for stem in stems:
            if any(page.name == stem for page in self.withheld):
                raise BookError(f"Add '- file: lectures/{stem}' to _toc.yml first.")
            if stem not in (*known, *also):
                valid = ", ".join([*known, *also])
                raise BookError(f"{stem!r} is no page. Pages: {valid}.")
        return [page for name, page in known.items() if not stems or name in stems]


def _stems(names: Iterable[str]) -> list[str]:
    return [Path(name).name.removesuffix(".md") for name in names]


def _listed() -> Iterator[tuple[Path, str, int]]:
    """Each page's file, the caption of its part, and how deep it is nested."""
    try:
        site_map = parse_toc_yaml(ROOT / "_toc.yml")
    except (MalformedError, yaml.YAMLError) as error:
        advice = ". Remove a part that has no pages." * ("non-empty" in str(error))
        raise BookError(f"_toc.yml cannot be read: {error}{advice}") from None
    return _in_order(site_map, site_map.root.docname)


def _in_order(
    site_map: SiteMap, document: str, part: str = "", depth: int = 0
) -> Iterator[tuple[Path, str, int]]:
    files = (ROOT / f"{document}{suffix}" for suffix in (*_SUFFIXES, ""))
    if (file := next(filter(Path.is_file, files), None)) is None:
        raise BookError(
            f"_toc.yml lists {document}, but there is no "
            f"{document.removesuffix('.md')}.md. Correct or remove that line."
        )
    yield file, part, depth
    for tree in site_map[document].subtrees:
        place = (tree.caption or part, depth + 1)
        for item in tree.items:
            if isinstance(item, FileItem):
                yield from _in_order(site_map, item, *place)
            elif isinstance(item, GlobItem):
                pattern = re.sub(r"\*\*(?!/)", "**/*", item)
                matches = (f for end in _SUFFIXES for f in ROOT.glob(pattern + end))
                yield from ((match, *place) for match in sorted(matches))
