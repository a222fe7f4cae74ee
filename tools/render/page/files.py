"""The files of the site that Sphinx does not add or remove by itself."""

import shutil
from pathlib import Path
from urllib.parse import unquote

from sphinx.application import Sphinx
from sphinx.util.logging import getLogger

from tools.files import LECTURES, write_whole
from tools.render.addresses import Unshowable, is_external, local_file
from tools.render.notebook.files import notebook_text
from tools.render.notebook.reference import stored_results
from tools.render.notebook.student import student_notebook
from tools.render.page.directives import FIGURES
from tools.render.page.state import current
from tools.render.results import results_of
from tools.source.contents import Book
from tools.source.lecture import Lecture
from tools.source.markup import pictures_in

_FROM_PAGES = ("lectures", "_sources", "_images", "_downloads", "slides")


def forget_pages(app: Sphinx, book: Book, keep_if_same: bool) -> None:
    """Before Sphinx loads its record of the last build."""
    record = Path(app.doctreedir, f"{app.outdir.name}.pages")
    shown = repr([book.files, [(p.hides_solutions, p.has_slides) for p in book.pages]])
    if keep_if_same and record.exists() and record.read_text("utf-8") == shown:
        return
    for folder in (FIGURES, app.outdir.parent / "jupyter_execute", app.doctreedir):
        shutil.rmtree(folder, ignore_errors=True)
    write_whole(record, shown)


def clear_site(app: Sphinx) -> None:
    """Sphinx keeps the files and pictures of a removed page or a hidden solution."""
    if not app.fresh_env_used or app.builder.format != "html":
        return  # the link check has the site's folder too, and writes no page
    for name in _FROM_PAGES:
        shutil.rmtree(app.outdir / name, ignore_errors=True)
    for page in app.outdir.rglob("*.html"):
        if page != app.outdir / "index.html":  # Jupyter Book's way to the first page
            page.unlink()


def copy_pictures(app: Sphinx, page: Lecture) -> None:
    """Those of <img> tags, which Sphinx passes on unread."""
    for html in (element for element in page.public.markup if element.kind == "html"):
        for address in (match["address"] for match in pictures_in(html.source)):
            if is_external(address) or address.startswith("../_"):
                continue
            try:
                target = Path(app.outdir, "lectures", unquote(address))
                if not (file := local_file(address)).is_relative_to(LECTURES):
                    raise Unshowable(f"move {address!r} to lectures/images/.")
            except Unshowable as cause:
                place = app.env.docname, html.line
                getLogger(__name__).warning(cause, location=place)
                continue
            write_whole(target, file.read_bytes())


def write_download(app: Sphinx, lecture: Lecture) -> None:
    """The student notebook, for the page's download button."""
    now = results_of(lecture, current.outputs.get(lecture.name))
    notebook, _ = student_notebook(lecture, current.book, now | stored_results(lecture))
    target = Path(app.outdir, "_sources", "lectures", f"{lecture.name}.ipynb")
    write_whole(target, notebook_text(notebook))
