"""The index for the search page. Sphinx's own knows pages, and this one passages."""

import json
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.search.en import SearchEnglish

from tools.files import write_whole
from tools.render.page.frame import ANSWERS
from tools.source.contents import Book

_PASSAGES = "h1, h2, h3, h4, p, tr, dt, pre"
# Nobody should meet an answer by chance, and the rest says nothing out of its place.
_UNSEARCHED = (
    f"{ANSWERS}, details.hide, .cell_output pre, "
    ".text_html, summary, thead, .admonition-title, .colab-badge, .toctree-wrapper, "
    ".field-list > dt"
)


def configure(config: Config) -> None:
    config.templates_path = [*config.templates_path, str(Path(__file__).parent)]
    config.html_additional_pages |= {"search": "passage-search.html"}


def replace_sphinx_search(app: Sphinx) -> None:
    vars(app.builder)["search"] = False
    app.config.html_context |= {  # for language_data.js, which gives us its stemmer
        "search_language_stop_words": "[]",
        "search_language_stemming_code": SearchEnglish.js_stemmer_code,
    }


def _record(app: Sphinx, document: str) -> Path:
    return Path(app.doctreedir, f"{document}.passages.json")


def _words(passage: Tag) -> str:
    if passage.name == "pre":
        return passage.get_text().strip()
    parts = passage.select("td, th") if passage.name == "tr" else [passage]
    text = " · ".join(part.get_text().strip() for part in parts)
    return " ".join(text.removesuffix("#").split())


def note_passages(app: Sphinx, document: str, article: BeautifulSoup) -> None:
    """Give each passage an anchor, and keep it for the builds that skip this page."""
    done = {id(inner) for part in article.select(_UNSEARCHED) for inner in _all(part)}
    passages: list[dict[str, str]] = []
    for passage in article.select(_PASSAGES):
        if id(passage) in done or not (text := _words(passage)):
            continue
        done.update(map(id, _all(passage)))
        explains = passage.name == "p" and passage.find_parent("dd")
        kind = "dd" if explains else passage.name
        anchor = str(passage.attrs.setdefault("id", f"passage-{len(passages)}"))
        passages.append({"kind": kind, "anchor": anchor, "text": text})
    write_whole(_record(app, document), json.dumps(passages))


def _all(tag: Tag) -> list[Tag]:
    return [tag, *tag.select(_PASSAGES)]


def write_index(app: Sphinx, book: Book) -> None:
    """As a script, because a page opened from disk may fetch nothing else."""
    in_order = [f"lectures/{page.name}" for page in book.pages]
    pages = {
        app.builder.get_target_uri(name): json.loads(_record(app, name).read_bytes())
        for name in dict.fromkeys([*in_order, *sorted(app.env.found_docs)])
        if _record(app, name).exists()
    }
    index = json.dumps(pages, ensure_ascii=False, separators=(",", ":"))
    write_whole(Path(app.outdir, "passages.js"), f"const PASSAGES = {index};")
    write_whole(Path(app.outdir, "searchindex.js"), "")  # the theme loads it everywhere
