"""Which rows of a table are measurements."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from ai4mat.tables._headings import (
    Mask,
    Rows,
    core,
    is_units,
    name_shapes,
    tables_in,
    up_to_next_table,
)
from ai4mat.tables._numbers import DASH, EMPTY, GAP, WORD, Cells
from ai4mat.tables._sheets import Sheet, as_text
from ai4mat.tables._summaries import summary_rows
from ai4mat.tables._units import name_and_unit, without_brackets


@dataclass
class Layout:
    """One table of a sheet. Its rows are counted as the sheet's."""

    sheet: Sheet
    cells: Cells
    heading_row: int
    rows: Rows  # at first, all below the headings
    numeric: Mask  # the columns that hold mostly numbers
    named: Mask  # and those in which most rows have a name
    headings: list[str] = field(default_factory=list)
    units: dict[int, str] = field(default_factory=dict)
    left_out: dict[str, Rows] = field(default_factory=dict)
    keep: Collection[int] = ()  # lines that are samples, whatever they look like
    unsure: Rows = field(default_factory=lambda: np.arange(0))  # may be summaries

    @property
    def width(self) -> int:
        return sum(map(bool, self.headings))

    @property
    def size(self) -> int:
        """The cells in rows that are alike. A cover sheet has few."""
        if self.width < 3 and not self.numeric.any():
            return 0
        return len(core(self.cells.kind[self.rows])) * self.width

    def leave_out(self, reason: str, chosen: Mask) -> None:
        chosen = chosen & ~np.isin(self.sheet.lines[self.rows], list(self.keep))
        if chosen.any():
            self.left_out[reason], self.rows = self.rows[chosen], self.rows[~chosen]


def layouts(
    sheet: Sheet,
    cells: Cells,
    line: int | None,
    skip: Collection[int],
    keep: Collection[int],
) -> list[Layout]:
    """The sheet's tables, or the one whose headings are in the given line."""
    rows = np.flatnonzero((cells.kind != EMPTY).any(axis=1))
    rows = rows[~np.isin(sheet.lines[rows], list(skip))]
    if line is None:
        tables = list(tables_in(cells, rows))
    else:
        rows = rows[sheet.lines[rows] >= line]
        tables = [up_to_next_table(cells, rows)] if line in sheet.lines[rows] else []
    found = [_layout(sheet, cells, table, keep) for table in tables if len(table) > 1]
    found = [layout for layout in found if len(layout.rows)]
    # Lines such as "Area; 50" are a title, if a table follows.
    last = max((layout.heading_row for layout in found), default=0)
    return [t for t in found if t.heading_row == last or t.width + t.numeric.sum() > 3]


def _layout(sheet: Sheet, cells: Cells, table: Rows, keep: Collection[int]) -> Layout:
    rows = table[1:]
    numbers = cells.is_number[rows].sum(axis=0)
    words = (cells.kind[rows] == WORD).sum(axis=0)
    numeric = (numbers >= words) & (numbers > 0)
    named = ~numeric & (2 * words > len(rows))
    layout = Layout(sheet, cells, table[0], rows, numeric, named, keep=keep)
    _take_headings(layout)
    _take_units(layout)
    layout.leave_out("repeated headings", _repeats(layout))
    is_summary, is_unsure = summary_rows(cells[layout.rows], named)
    unsure = layout.rows[is_unsure]
    layout.leave_out("a summary", is_summary)
    layout.leave_out("a note", _notes(layout))
    layout.unsure = np.setdiff1d(
        sheet.lines[np.intersect1d(unsure, layout.rows)], list(keep)
    )
    return layout


def _repeats(layout: Layout) -> Mask:
    """Some machines write their title, headings and units again before each block."""
    typed, top = layout.cells.typed, layout.heading_row
    body = typed[layout.rows]
    is_heading = (body == typed[top]).all(axis=1)
    repeated = is_heading.copy()
    for row in layout.left_out.get("units", []):
        repeated |= (body == typed[row]).all(axis=1)
    if top and layout.cells.kind[top - 1, 0] == WORD:
        repeated[:-1] |= is_heading[1:] & (body[:-1, 0] == typed[top - 1, 0])
    return np.asarray(repeated)


def _take_headings(layout: Layout) -> None:
    typed, row = layout.cells.typed, layout.heading_row
    layout.headings = [as_text(cell) for cell in typed[row]]
    layout.headings[0] = layout.headings[0].removeprefix("# ")
    if row and len(set(typed[row - 1]) - {""}) > 1:  # headings in two rows
        for i in np.flatnonzero(layout.numeric | layout.named):
            layout.headings[i] = layout.headings[i] or as_text(typed[row - 1, i])


def _take_units(layout: Layout) -> None:
    cells, headings = layout.cells, layout.cells[layout.heading_row]
    end = 0
    for i, row in enumerate(layout.rows[:3] if layout.numeric.any() else []):
        if is_units(headings, cells[row], layout.numeric, layout.named):
            end = i + 1  # with any row of symbols above it
            for j in np.flatnonzero(cells.typed[row] != headings.typed).tolist():
                unit = without_brackets(as_text(cells.typed[row, j]))
                if DASH.fullmatch(unit) and name_and_unit(layout.headings[j])[1]:
                    continue
                if unit and not layout.named[j]:
                    layout.units.setdefault(j, unit)
        elif cells[row].is_number.any() or layout.named.any():
            break
    for j, unit in layout.units.items():
        if list(headings.typed).count(headings.typed[j]) > 1:  # in mm, and in %
            layout.headings[j] += f" ({unit})"
    layout.leave_out("units", np.arange(len(layout.rows)) < end)


def _notes(layout: Layout) -> Mask:
    cells = layout.cells[layout.rows]
    words = (cells.kind[:, layout.numeric] == WORD).sum(axis=1)
    numbers = cells.is_number[:, layout.numeric].sum(axis=1)
    is_note = np.zeros(len(layout.rows), dtype=bool)
    has_numbers = cells.is_number.any(axis=1)
    shapes = name_shapes(cells[np.flatnonzero(has_numbers)[:1000]], ~layout.numeric)
    for i in np.flatnonzero(~has_numbers):
        row = cells[i]
        is_alone = len(set(row.typed[row.kind > GAP])) == 1 and GAP not in row.kind
        is_alone = is_alone and not shapes & name_shapes(cells[[i]], ~layout.numeric)
        is_ruler = not any(map(str.isalnum, "".join(map(as_text, row.typed))))
        is_note[i] = is_ruler or as_text(row.typed[0]).startswith("# ")
        is_note[i] |= is_alone and layout.width > 2 - bool(words[i])

    # A footer is unlike the samples, and starts after an empty line or with a word.
    filled = (cells.kind != EMPTY).sum(axis=1)
    is_sample = ~is_note & ((words == 0) | (numbers > words))
    if not is_sample.any() or layout.width == 1:
        return is_note
    is_sample &= filled > np.median(filled[is_sample]) / 2
    first = (cells.kind != EMPTY).any(axis=0).argmax()
    starts = np.diff(layout.rows, prepend=layout.rows[0]) > 1
    starts |= (cells.kind[:, first] == WORD) & layout.numeric[first]
    starts[: np.flatnonzero(is_sample)[-1] + 1] = False
    return np.asarray(is_note | (starts.cumsum() > 0))
