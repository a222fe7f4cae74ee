"""Write a lecture's deck, with the page and the reveal.js of sphinx-revealjs."""

from html import escape
from pathlib import Path
from urllib.parse import quote, urljoin

from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader
from sphinx.application import Sphinx
from sphinx_revealjs.contexts import RevealjsPlugin, RevealjsProjectContext
from sphinx_revealjs.themes import get_theme_path
from sphinx_revealjs.utils import get_internal_static_path

from tools.files import write_whole
from tools.render.addresses import is_external
from tools.render.slides.cut import slides_of
from tools.source.lecture import Lecture

_NOTES = "revealjs/plugin/notes/notes.js"
_REVEAL = ("revealjs/dist/reveal.js", "revealjs/dist/reveal.css", _NOTES)
_SETTINGS = {
    "width": 1280,
    "height": 720,
    "margin": 0,
    "maxScale": 4,
    "center": False,
    "display": "flex",
    "hash": True,
    "slideNumber": "c/t",
    "transition": "none",
    "scrollActivationWidth": None,
}
_FOLDERS = [Path(__file__).parent, get_theme_path("revealjs-simple")]
_TEMPLATES = Environment(loader=FileSystemLoader(_FOLDERS))


def write_deck(app: Sphinx, page: Lecture, article: BeautifulSoup, icon: str) -> None:
    """This takes the article apart."""
    address = f"../lectures/{quote(page.name)}.html"
    for attribute in ("href", "src"):
        for tag in article.select(f"[{attribute}]"):
            link = str(tag[attribute])
            if not is_external(link) and not link.startswith("../"):
                tag[attribute] = urljoin(address[2:], link).replace("/", "../", 1)
    plugins = [RevealjsPlugin(f"_static/{_NOTES}", "RevealNotes")]
    html = _TEMPLATES.get_template("deck.html").render(
        slides=slides_of(article),
        title=escape(page.title),  # the template strips tags
        question=page.question,
        course=app.config.html_title,
        author=app.config.author,
        address=address,
        favicon_url=icon,
        revealjs=RevealjsProjectContext(4, [], _SETTINGS, plugins),
        pathto=lambda file, _: f"../{file}",
        language="en",
        encoding="utf-8",
    )
    write_whole(Path(app.outdir, "slides", f"{page.name}.html"), html)


def copy_reveal(app: Sphinx) -> None:
    for name in (*_REVEAL, "revealjs/LICENSE"):
        source = get_internal_static_path() / name
        write_whole(Path(app.outdir, "_static", name), source.read_bytes())
