"""What `read` knows of a file beyond its values. It travels in the table's attrs."""

from collections.abc import Collection
from dataclasses import dataclass, field
from textwrap import fill
from typing import Self

import numpy as np
import pandas as pd

from ai4mat.tables._layout import Layout
from ai4mat.tables._numbers import Rows
from ai4mat.tables._sheets import SEPARATORS, Sheet, as_text
from ai4mat.tables._units import name_and_unit

KEY = "ai4mat"


@dataclass(eq=False)
class Reading:
    """The default describes a table that came from elsewhere."""

    origin: str = ""
    word: str = "position"
    lines: Rows = field(default_factory=lambda: np.arange(0))
    decimal: str | None = None
    usual_mark: str | None = None
    missing: Collection[object] = ()
    units: dict[str, str] = field(default_factory=dict)
    spellings: "dict[str, pd.Series[str]]" = field(default_factory=dict)  # by number
    notes: list[str] = field(default_factory=list)
    advice: str = "If these are not the headings, use ai4mat.tables.read."

    def __deepcopy__(self, memo: object) -> Self:
        return self  # pandas would copy it at every step

    @classmethod
    def of(cls, table: pd.DataFrame) -> "Reading":
        reading: Reading = table.attrs.get(KEY) or cls()
        return reading

    def place(self, table: pd.DataFrame, position: int) -> str:
        label = table.index[position]
        if label not in range(len(self.lines)):
            return f"position {position}"
        return f"{self.word} {self.lines[label]}"

    def unit(self, heading: str) -> str:
        return self.units.get(heading) or name_and_unit(heading)[1]


def listed(word: str, lines: Rows) -> str:
    more = f" and {len(lines) - 10} more" * (len(lines) > 10)
    return f"{word}{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:10]))}{more}"


def typed_list(*codes: object) -> str:
    """A keyword's whole new value, so that pasting it loses no earlier code."""
    typed = (repr(code) if isinstance(code, str) else as_text(code) for code in codes)
    return f"[{', '.join(typed)}]"


def describe(
    name: str, sheets: list[Sheet], layout: Layout, skip: Collection[int]
) -> Reading:
    sheet, top, notes = layout.sheet, layout.heading_row, []
    filled = np.flatnonzero(layout.cells.is_filled.any(axis=1))
    known = np.concatenate([[top], layout.rows, *layout.left_out.values()])
    skipped = filled[np.isin(sheet.lines[filled], list(skip))]
    outside = np.setdiff1d(filled, np.append(known, skipped))
    left_out = {"above the table": outside[outside < top], "as asked": skipped}
    left_out |= layout.left_out
    for reason, rows in (left_out | {"another table": outside[outside > top]}).items():
        for row in rows[:4]:
            notes.append(f"left out {sheet.place(row)}, {reason}: {sheet.shown(row)}")
        if len(more := sheet.lines[rows[4:]]):
            notes.append(f"left out likewise: {listed(sheet.word, more)}")
    if others := [other.name for other in sheets if other is not sheet]:
        notes.append(f"left out the other sheets: {', '.join(others)}")
    lines = sheet.lines[layout.rows]
    if len(short := lines[sheet.lengths[layout.rows] < layout.width]):
        notes.append(f"the last cells are absent in {listed('line', short)}")

    origin = f"{name} ({SEPARATORS.get(sheet.separator, f'sheet {sheet.name!r}')})"
    advice = (
        f"They are from {sheet.place(top)} of {origin}. If the headings are elsewhere, "
        f"add the keyword {'sheet=... or ' * bool(others)}headings=... with their line."
    )
    return Reading(origin, sheet.word, lines, notes=notes, advice=advice)


def summary(table: pd.DataFrame) -> str:
    """Say what :func:`read` found: the rows, the columns and all that it left out.

    Args:
        table: From :func:`read`.

    Returns:
        A few lines to print. Each column is shown with its unit.
    """
    reading = Reading.of(table)
    columns = [
        f"{heading}\0[{reading.units[heading]}]"
        if reading.unit(heading) != name_and_unit(heading)[1]
        else heading
        for heading in map(str, table.columns)
    ]
    lines = [f"{reading.origin}: {len(table)} rows".removeprefix(": ")]
    for line in [f"columns: {', '.join(columns)}", *reading.notes]:
        lines.append(fill(line, 80, initial_indent="  ", subsequent_indent="    "))
    return "\n".join(lines).replace("\0", " ")  # which kept each unit with its column
