"""A lecture as the notebook that myst-nb turns into its page."""

import re
from copy import deepcopy
from html import escape

from myst_nb.core.read import read_myst_markdown_notebook
from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_output

from tools.render.results import results_of, with_values
from tools.run.compare import is_rich, shown, without_removed
from tools.run.kernel import Outputs
from tools.source.lecture import Cell, Lecture


def page_notebook(lecture: Lecture, outputs: Outputs | None) -> NotebookNode:
    by_line = dict(zip((c.line for c in lecture.code), outputs or [], strict=False))
    public = with_values(lecture, results_of(lecture, outputs))
    code = [cell for cell in public.cells if cell.block]
    # myst-nb reads a caption as YAML, so it gets empty cells that we fill.
    lines = public.text.split("\n")
    for block in (cell.block for cell in code if cell.block):
        inside = block.source.count("\n") - 1
        lines[block.line : block.line + inside] = [""] * inside
    notebook = read_myst("\n".join(lines))
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    blanks = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for blank, cell in zip(blanks, code, strict=True):
        blank.source, blank.metadata = cell.source, _display_options(cell)
        kept = without_removed(by_line.get(cell.line, []), [])
        blank.outputs = [_for_the_site(output, cell) for output in kept]
    return notebook


def read_myst(text: str) -> NotebookNode:
    notebook: NotebookNode = read_myst_markdown_notebook(text, add_source_map=True)
    # Its map ignores the blank lines that it strips, which shifts Sphinx's warnings.
    lines, starts = text.split("\n"), notebook.metadata.source_map
    for i, cell in enumerate(notebook.cells):
        while cell.cell_type == "markdown" and not lines[starts[i]]:
            starts[i] += 1
        starts[i] -= 1  # and its renderer adds one too many
    return notebook


def _display_options(cell: Cell) -> NotebookNode:
    options = cell.options
    display = deepcopy(options.get("mystnb") or {})
    for part, names in (("figure", ("caption", "name")), ("image", ("alt",))):
        if given := {name: str(options[name]) for name in names if name in options}:
            display[part] = display.get(part, {}) | given
    if "hide-output" in cell.tags:
        for verb in ("show", "hide"):
            display.setdefault(f"code_prompt_{verb}", f"{verb.title()} the output")
    shown_as = {"code": cell.tags, "diagram": [*cell.tags, "remove-input"]}
    tags = shown_as.get(cell.role, ["remove-cell"])
    if "slide" in options:  # each tag becomes a class, which the slides read
        wanted = options["slide"]
        parts = wanted if isinstance(wanted, list) else [wanted]
        tags = [*tags, *(f"slide-{part}" for part in parts)]
    metadata: NotebookNode = from_dict({"tags": tags, "mystnb": display})
    return metadata


def _for_the_site(original: NotebookNode, cell: Cell) -> NotebookNode:
    output = deepcopy(original)
    if output.output_type == "error":  # its traceback names paths of this computer
        output.traceback = [f"{output.ename}: {output.evalue}"]
    data = output.get("data", {})
    if data and "caption" in cell.options and not is_rich(output):
        output = new_output("stream", text=shown(output))  # or it is captioned too
    if "alt" in cell.options and "text/html" in data:  # a slider's own is a stand-in
        alt = f'<img alt="{escape(str(cell.options["alt"]))}"'
        data["text/html"] = re.sub('<img alt="[^"]*"', lambda _: alt, data["text/html"])
    return output
