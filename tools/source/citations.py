"""The entries of lectures/references.bib, worded as the site words them."""

import re
from functools import lru_cache

from pybtex.backends import markdown, plaintext
from pybtex.database import BibliographyData, Entry, parse_string
from pybtex.exceptions import PybtexError
from pybtex.style.formatting.plain import Style
from sphinxcontrib.bibtex.style.referencing import BracketStyle
from sphinxcontrib.bibtex.style.referencing.author_year import AuthorYearReferenceStyle

from tools.files import ROOT, read_yaml
from tools.problems import BookError

# Made once, because pybtex searches all packages for a plugin that is given by name.
_STYLE, _TEXT, _MARKDOWN = Style(), plaintext.Backend(), markdown.Backend()


class RoundBrackets(AuthorYearReferenceStyle):
    """Guo et al. (2017), and (Guo et al., 2017)."""

    def __init__(self) -> None:
        style = BracketStyle(left="(", right=")", sep="; ", sep2="; ", last_sep="; ")
        super().__init__(bracket_textual=style, bracket_parenthetical=style)


def bib_files() -> list[str]:
    return list(read_yaml("_config.yml").get("bibtex_bibfiles") or [])


@lru_cache(maxsize=4)
def _parse(text: str) -> BibliographyData:
    return parse_string(text, "bibtex")


def entries() -> dict[str, Entry]:
    found: dict[str, Entry] = {}
    for name in bib_files():
        try:
            found |= _parse((ROOT / name).read_text("utf-8-sig")).entries
        except (PybtexError, UnicodeDecodeError, OSError) as error:
            raise BookError(f"{name}: {error}") from None
    return found


def authors_and_year(source: Entry) -> tuple[str, str]:
    people = source.persons.get("author") or source.persons.get("editor") or []
    surnames = [person.rich_prelast_names + person.rich_last_names for person in people]
    names = [" ".join(part.render(_TEXT) for part in parts) for parts in surnames]
    authors = f"{names[0]} et al." if len(names) > 2 else " and ".join(names)
    return authors or source.key, source.fields.get("year", "n.d.")


def in_full(source: Entry) -> str:
    """As Markdown. Raises PybtexError if a required field is missing."""
    entry = _STYLE.format_entry("", source).text.render(_MARKDOWN)
    # Needless escapes, of which a notebook could take \( for mathematics.
    return re.sub(r"\\([-.()])", r"\1", " ".join(entry.split()))
