"""What a page's text takes from its run: the values of {eval}, and the diagrams."""

import re
from dataclasses import replace
from urllib.parse import quote

from tools.run.compare import printed
from tools.run.kernel import Outputs
from tools.source.lecture import Lecture, parse

# For a cell's key: a value's text, or a diagram's PNG in base 64
Results = dict[tuple[int, str], str]


def results_of(lecture: Lecture, outputs: Outputs | None) -> Results:
    found = {}
    for cell, shown in zip(lecture.code, outputs or [], strict=False):
        if cell.role == "value":  # after whatever its expression has printed
            found[cell.key] = printed(shown).strip().split("\n")[-1]
        elif cell.role == "diagram":
            for data in (o.data for o in shown if "image/png" in o.get("data", {})):
                found[cell.key] = data["image/png"].strip()
    return found


def with_values(lecture: Lecture, results: Results) -> Lecture:
    """The public page, line for line, with each {eval} turned into a {value}.

    That role holds its text as an address would, so that no markup is read into it.
    """
    evals = (cell for cell in lecture.code if cell.role == "value")
    values = {(c.line, c.options["expression"]): results.get(c.key) for c in evals}

    def filled(text: str, line: int) -> str:
        def value(role: re.Match[str]) -> str:
            words = re.sub(r"\n[\s>]*", " ", role[2]).replace(r"\|", "|").split()
            key = line + text.count("\n", 0, role.start()), " ".join(words)
            if key not in values:  # as in a code sample
                return role[0]
            breaks = "".join(re.findall(r"\n[\s>]*", role[2]))
            return f"{{value}}`{quote(values[key] or '…')}{breaks}`"

        return re.sub(r"(?s)\{eval\}(`+)(.+?)\1", value, text)

    page = parse(lecture.name, filled(lecture.public.text, 1))
    cells = []
    for cell in page.cells:  # a caption's lines are joined when it is read
        if cell.block and "{eval}" in cell.words:
            caption = filled(cell.words, cell.line_of("caption"))
            cell = replace(cell, options=cell.options | {"caption": caption})
        cells.append(cell)
    return replace(page, cells=cells)
