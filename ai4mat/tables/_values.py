"""A table's cells as the columns of a DataFrame."""

import re
from collections.abc import Collection
from textwrap import shorten

import numpy as np
import pandas as pd

from ai4mat.tables._columns import column, heading_for
from ai4mat.tables._layout import Layout
from ai4mat.tables._numbers import DASH, GAP, Cells, Column, code_in, numbers, strangers
from ai4mat.tables._reading import KEY, Reading, listed, typed_list
from ai4mat.tables._sheets import as_text


def data_frame(
    layout: Layout, reading: Reading, real: Collection[float], zeros: Collection[str]
) -> pd.DataFrame:
    body = layout.cells[layout.rows]
    filled = body.is_filled.any(axis=0)
    used = [i for i, heading in enumerate(layout.headings) if heading or filled[i]]
    names = [layout.headings[i] or f"column {i + 1}" for i in used]
    body = body[:, used]
    table = pd.DataFrame(np.vectorize(as_text, [object])(body.typed), columns=names)
    table.attrs[KEY] = reading

    numeric = {}
    for i, name in enumerate(names):
        text, unit = strangers(body[:, i])
        if not len(text):
            numeric[i] = body[:, i]
        if unit := unit * (i in numeric) or layout.units.get(used[i], ""):
            reading.units[name] = unit
    reading.usual_mark = _usual_mark(list(numeric.values()), layout.sheet.separator)

    try:
        zeros = [heading_for(table, name) for name in zeros]
    except ValueError as error:
        raise ValueError(f"Check empty_is_zero. {error}") from None
    for i, name in enumerate(names):
        cells, typed = body[:, i], table.iloc[:, i]
        if name in zeros:
            if i not in numeric:
                column(table, name)  # to name the cell at fault
            is_blank = typed.str.fullmatch(f"({DASH.pattern})?")
            is_zero = is_blank & ~typed.isin(reading.missing)
            values = _measurements(name, cells, reading, real)
            table.isetitem(i, np.where(is_zero, 0, values))
            reading.notes.append(f"{name}: {is_zero.sum()} empty cells or dashes are 0")
        elif i in numeric and (cells.is_number.any() or GAP not in cells.kind):
            values = _measurements(name, cells, reading, real)
            by_value = typed.set_axis(pd.Index(values))
            spellings = by_value[cells.is_number].drop_duplicates()
            if not _would_lose_names(spellings):
                reading.spellings[name] = spellings[~spellings.index.duplicated()]
                table.isetitem(i, values)
    return table


def _would_lose_names(spellings: "pd.Series[str]") -> bool:
    """As numbers, 1.10 would be 1.1 and 007 would be 7. But -0.0 is just 0."""
    repeats = spellings.index[spellings.index.duplicated()]
    return bool((repeats != 0).any() or spellings.str.match(r"0\d").any())


def _usual_mark(columns: list[Cells], separator: str) -> str | None:
    """The decimal mark that the columns of numbers prove, and the separator allows."""
    has_comma = any((np.abs(c.point) > np.abs(c.comma)).any() for c in columns)
    marks = {cells.proven_mark() for cells in columns} - {None}
    if separator != "," and (has_comma or "," in marks):
        marks = {c.proven_mark() for c in columns if not _may_be_names(c)} - {None}
    # Commas separate where they are no decimal mark, and semicolons where they are.
    if (separator, marks) in ((",", set()), (";", {"."})):
        return None if has_comma else "."
    return marks.pop() if len(marks) == 1 else None


def _may_be_names(cells: Cells) -> bool:
    """Batch 1.10 has a point in any country."""
    typed = map(as_text, cells.typed[cells.is_number])
    return all(map(re.compile(r"[1-9]\d?(\.\d\d?)?").fullmatch, typed))


def _measurements(
    name: str, cells: Cells, reading: Reading, real: Collection[float]
) -> Column:
    lines, word = reading.lines, reading.word

    def where(i: int) -> str:
        return f"In {word} {lines[i]}, the column {name!r}"

    values = numbers(cells, reading.decimal, reading.usual_mark, where)
    if (code := code_in(values, real)) is not None:
        raise ValueError(
            f"The column {name!r} holds {code:.10g} in "
            f"{listed(word, lines[values == code])}, far from its other values. Add "
            f"the keyword missing={typed_list(*reading.missing, code)} if that means "
            f"'not measured', or real={typed_list(*real, code)} if it was measured."
        )
    thousands = np.abs(values) > np.minimum(np.abs(cells.point), np.abs(cells.comma))
    if thousands.any():
        i = thousands.argmax()
        reading.notes.append(f"{name}: {cells.typed[i]} is read as {values[i]:.10g}")
    gaps = map(as_text, pd.unique(cells.typed[cells.kind == GAP]))
    if words := ", ".join(gap for gap in gaps if not DASH.fullmatch(gap)):
        reading.notes.append(f"{name}: read as not measured: {shorten(words, 50)}")
    return values
