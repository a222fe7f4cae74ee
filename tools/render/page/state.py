"""What one Sphinx build knows. myst-nb hands its reader only a page's text."""

from sphinx.application import Sphinx

from tools.run.kernel import Outputs
from tools.source.contents import Book


class BuildState:
    book: Book
    outputs: dict[str, Outputs]  # for each lecture that has any
    app: Sphinx  # it knows which page is being read


current = BuildState()
