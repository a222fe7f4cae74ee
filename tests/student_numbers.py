"""A student notebook, run by itself, must print what its page shows."""

import re

from tools.run import cache, execute
from tools.run.compare import agrees, printed, rules_in
from tools.source.contents import Book
from tools.source.lecture import load

# Every page's own run guards against traces of its checks and solutions. CI runs
# only these a second time, beside Colab's libraries.
CORE = ("week03_regression", "overfitting_sample", "week07_overfitting")
NAMES = [page.name for page in reversed(Book.read().lectures)]


def from_folder(notebook, repository):
    """A notebook's text, with a folder in the place of GitHub."""
    address = r"https://raw\.githubusercontent\.com/(\S*\s+\S*folder \+= \S\S)\S*"
    return re.sub(
        f"{address}/lectures/", rf"{repository.as_uri()}\1/lectures/", notebook
    )


def _text(outputs):
    kept = [output for output in outputs if output.get("name") != "stderr"]
    text = printed(sorted(kept, key=lambda output: "data" in output))
    return re.sub(r"\r[^\r\n]*(?=\r)|\r", "", text)  # progress bars


def _same(cell, on_page, in_notebook, exactly):
    rules = {} if exactly else rules_in(cell.options)
    return agrees(_text(on_page), _text(in_notebook), **rules)


def require_the_pages_numbers(name, notebook_outputs, exactly=True):
    page = load(name)
    shown = cache.stored_outputs(page) or execute.run_and_store(page)
    on_page = {c.line: o for c, o in zip(page.code, shown, strict=True) if c.block}
    cells = page.given
    different = [
        f"lectures/{name}.md:{cell.line_of()}: the page shows\n"
        f"{_text(on_page[cell.line])}but the notebook shows\n{_text(outputs)}"
        for cell, outputs in zip(cells, notebook_outputs[-len(cells) :], strict=True)
        if cell.role != "feedback"
        and not _same(cell, on_page[cell.line], outputs, exactly)
    ]
    assert not different, different[0]
