"""The Sphinx extension that _config.yml names. It wires the tools into a build."""

import atexit
import gc
import html
import os
import sys
from copy import copy
from glob import escape
from typing import Any
from zlib import crc32

from bs4 import BeautifulSoup
from docutils import nodes
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinxcontrib.bibtex.plugin import register_plugin

from tools.commands.programs import CHANGED_ONLY, ONLY_PAGES
from tools.problems import BookError
from tools.render import search, slides
from tools.render.page import doctree, files, frame
from tools.render.page.cells import page_notebook, read_myst
from tools.render.page.directives import DIRECTIVES, Fact, Value
from tools.render.page.state import current
from tools.review import review
from tools.run import cache
from tools.run.kernel import GARBAGE_THRESHOLD
from tools.source.citations import RoundBrackets, bib_files
from tools.source.contents import Book
from tools.source.lecture import Lecture

# _config.yml cannot change these. The notebooks' links and numbers rest on them.
_FIXED = {
    "math_numfig": False,
    "bibtex_cite_id": "cite-{key}",
    "bibtex_default_style": "plain",
    "bibtex_reference_style": "author_year_round",
    "html_copy_source": False,  # a page's source holds its solutions and checks
    "nb_render_markdown_format": "myst",  # or a Markdown output's formula stays raw
}


def _page(document: str) -> Lecture | None:
    pages = (page for page in current.book.pages if f"lectures/{page.name}" == document)
    return next(pages, None)


def read_page(text: str) -> NotebookNode:
    """myst-nb's reader for .md files: the page, with the outputs of its last run."""
    page = _page(current.app.env.docname)
    if page and any(cell.block for cell in page.cells):
        return page_notebook(page, current.outputs.get(page.name))
    return read_myst(current.book.address.fill_in(page.public.text if page else text))


def _prepare(app: Sphinx, config: Config) -> None:
    try:
        book = current.book = Book.read()
        chosen = book.select(os.environ.get(ONLY_PAGES, "").splitlines())
        current.outputs = review(book, chosen, run=True)
    except BookError as error:  # Sphinx and Jupyter Book would each add a traceback
        sys.exit(str(error))
    for lecture in book.lectures:
        if lecture not in chosen and (stored := cache.stored_outputs(lecture)):
            current.outputs[lecture.name] = stored

    config.include_patterns = list(map(escape, book.files))
    # A page may list its own citations, beside the book's bibliography.
    duplicates = ["bibtex.duplicate_citation", "bibtex.duplicate_label"]
    config.suppress_warnings = [*config.suppress_warnings, *duplicates]
    config.bibtex_bibfiles = bib_files()
    for name, value in _FIXED.items():
        config[name] = value
    frame.configure(config)
    search.configure(config)
    files.forget_pages(app, book, keep_if_same=CHANGED_ONLY in os.environ)


def _outdated(app: Sphinx, env: BuildEnvironment, *_: set[str]) -> set[str]:
    """Every page, except under serve, because a skipped one drops its warnings."""
    now = {name: crc32(repr(run).encode()) for name, run in current.outputs.items()}
    before = vars(env).get("shown_outputs", {})
    vars(env)["shown_outputs"] = now
    if CHANGED_ONLY not in os.environ:
        return env.found_docs
    return {f"lectures/{name}" for name in now if now[name] != before.get(name)}


def _write_only_what_is_read(app: Sphinx) -> None:
    """The builder would write every page: its digest of the settings never repeats."""
    if CHANGED_ONLY in os.environ:
        vars(app.builder)["get_outdated_docs"] = list


def _edit_page(app: Sphinx, tree: nodes.document) -> None:
    if not (page := _page(app.env.docname)):
        return
    doctree.keep_notation(tree, page)
    doctree.link_plans_to_decks(tree, page, current.book)
    doctree.unlink_withheld(tree, page, current.book)
    files.copy_pictures(app, page)
    if page.code and page.name not in current.outputs:
        words = "This page has not been run. For its results: python book.py build"
        doctree.add_under_title(tree, nodes.warning("", nodes.paragraph("", words)))
    if page.code:
        doctree.add_under_title(tree, doctree.badges(page, current.book))
        files.write_download(app, page)


def _edit_html(
    app: Sphinx, document: str, template: str, context: dict[str, Any], *_: object
) -> None:
    """The search and the slides are made from the page, so they show what it shows."""
    if document not in app.env.found_docs:
        return
    page = _page(document)
    context["pagetitle"] = html.escape(context["pagetitle"])  # the theme prints it raw
    frame.offer_downloads(context, f"{document}.ipynb" if page and page.code else None)
    article = BeautifulSoup(context["body"], "html.parser")
    frame.mend_article(article)
    if page and page.has_slides:
        slides.write_deck(app, page, copy(article), context["favicon_url"])
    for mark in article.select(slides.MARK):
        mark.extract()
    search.note_passages(app, document, article)
    context["body"] = str(article)


def _finish(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        search.write_index(app, current.book)
        slides.copy_reveal(app)


def _refuse_single_page(app: Sphinx) -> None:
    """That builder, behind pdfhtml, would overwrite the site's home page."""
    if app.builder.name == "singlehtml":
        sys.exit("For the whole course in one file, run: python book.py pdf")


def _drop_thebe(app: Sphinx) -> None:
    """Jupyter Book always loads Thebe, whose script throws an error on every page."""
    for listeners in app.events.listeners.values():
        for listener in list(listeners):
            if getattr(listener.handler, "__module__", "") == "sphinx_thebe":
                app.disconnect(listener.id)


def setup(app: Sphinx) -> dict[str, Any]:
    gc.set_threshold(GARBAGE_THRESHOLD)
    atexit.register(gc.freeze)  # or Python spends seconds on garbage as it ends
    current.app = app
    app.setup_extension("sphinxcontrib.bibtex")
    register_plugin(
        "sphinxcontrib.bibtex.style.referencing", "author_year_round", RoundBrackets
    )
    for name, directive in DIRECTIVES.items():
        app.add_directive(name, directive)
    app.add_role("fact", Fact())
    app.add_role("value", Value())
    app.connect("config-inited", _prepare, priority=100)
    app.connect("builder-inited", _refuse_single_page, priority=100)
    app.connect("builder-inited", files.clear_site, priority=200)
    app.connect("builder-inited", _drop_thebe)
    app.connect("builder-inited", search.replace_sphinx_search)
    app.connect("builder-inited", _write_only_what_is_read)
    app.connect("env-get-outdated", _outdated)
    app.connect("doctree-read", _edit_page, priority=100)  # before files are collected
    app.connect("write-started", lambda app, _: doctree.number_named_figures(app.env))
    app.connect("html-page-context", _edit_html, priority=900)  # after the theme's
    app.connect("build-finished", _finish)
    return {"parallel_read_safe": False}
