"""From a file to a DataFrame."""

from collections.abc import Collection
from os import PathLike

import numpy as np
import pandas as pd

from ai4mat._arguments import require_choice, require_count, require_file
from ai4mat.tables._layout import Layout, layouts
from ai4mat.tables._numbers import Cells
from ai4mat.tables._reading import describe, listed
from ai4mat.tables._sheets import SEPARATORS, Sheet, sheets_in
from ai4mat.tables._values import data_frame


def read(
    path: str | PathLike[str],
    *,
    sheet: str | None = None,
    headings: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    missing: Collection[float | str] = (),
    real: Collection[float] = (),
    skip: Collection[int] = (),
    keep: Collection[int] = (),
    empty_is_zero: Collection[str] = (),
) -> pd.DataFrame:
    """Read the measurements in a CSV, TSV or text file, or in a workbook.

    Titles, a row of units, notes, empty rows, a cover sheet and rows such as "Total"
    or "Mean" are left out, and :func:`summary` lists them. A merged cell counts in
    each of its rows. A dash, ``n/a``, ``NaN`` and an error such as ``#DIV/0!`` mean
    "not measured".

    An ordinary file needs no keyword. An ambiguous one is refused, with a message that
    names the keyword to add. The limits are 250 MB (a workbook counts unpacked) and 20
    million cells.

    Args:
        path: The file. Text may be in UTF-8, UTF-16 or Windows' Western encoding, and a
            workbook ``.xlsx`` or ``.xls``.
        sheet: The name of the sheet, if several hold data.
        headings: The line of the headings, counted from 1, if they are not found.
        separator: What separates the columns, if that is not found.
        decimal: ``"."`` or ``","``, for numbers such as ``1,234`` that can be read in
            both ways. Other numbers keep their only meaning.
        missing: Codes and words that mean "not measured", such as ``[-999, "n.b."]``.
        real: Values that look like such a code, but were measured.
        skip: Lines to leave out, such as a statistic with an unusual name.
        keep: Lines that are samples, although they look like a summary or a note.
        empty_is_zero: The columns in which an empty cell or a dash means 0.

    Returns:
        A DataFrame with a row for each sample. A column of numbers holds floats, with
        NaN for "not measured". Any other column holds its text as typed, and so does
        one that tells 1.1 from 1.10, or has leading zeros.

    Raises:
        ValueError: If the file is ambiguous, damaged or too large. The message names
            the line.
    """
    file = require_file(path)
    require_choice("decimal", decimal, [None, ".", ","])
    require_choice("separator", separator, [None, *SEPARATORS])
    if headings is not None:
        require_count("headings", headings)
    lists = {"missing": missing, "real": real, "skip": skip, "keep": keep}
    for name, given in (lists | {"empty_is_zero": empty_is_zero}).items():
        if isinstance(given, str) or not isinstance(given, Collection):
            raise ValueError(f"{name} must be a list, such as [{given!r}].")
    missing = [code if isinstance(code, str) else float(code) for code in missing]
    try:
        sheets = sheets_in(file, separator)
        found = []
        for one in _candidates(sheets, sheet):
            found += layouts(one, Cells.of(one.cells, missing), headings, skip, keep)
        layout = _choose(found)
        _require_aligned(layout)
        _require_sure(layout, skip, keep)
        reading = describe(file.name, sheets, layout, skip)
        reading.decimal, reading.missing = decimal, missing
        return data_frame(layout, reading, real, empty_is_zero)
    except ValueError as error:
        raise ValueError(f"{file.name}: {error}") from None


def _candidates(sheets: list[Sheet], name: str | None) -> list[Sheet]:
    if name is None or not sheets[0].name:
        return [sheet for sheet in sheets if not sheet.hidden] or sheets
    require_choice("sheet", name, [sheet.name for sheet in sheets])
    return [sheet for sheet in sheets if sheet.name == name]


def _choose(found: list[Layout]) -> Layout:
    if not found:
        raise ValueError(
            "No headings with rows below them were found. Type a line of headings "
            "above the rows. If it has one, add the keyword headings=... with its line."
        )
    best = max(found, key=lambda layout: layout.size)
    rivals = [layout for layout in found if layout is best or _rivals(layout, best)]
    if len(rivals) > 1:
        in_one_sheet = len({layout.sheet.name for layout in rivals}) == 1
        keywords = dict.fromkeys(
            f"headings={t.sheet.lines[t.heading_row]}"
            if in_one_sheet
            else f"sheet={t.sheet.name!r}"
            for t in rivals
        )
        raise ValueError(
            f"It holds several tables. Add the keyword {' or '.join(keywords)}."
        )
    return best


def _rivals(other: Layout, best: Layout) -> bool:
    """A cover is text, one row of results, or a short list of names and values."""
    columns, rows = other.numeric.sum(), other.size / max(other.width, 1)
    is_data = columns > 1 and rows > 2 or columns and rows >= 10 and other.width > 2
    is_close = other.size > best.size / 2 and rows > max(1, len(other.rows) / 2)
    return bool(is_data or is_close or other.headings == best.headings)


def _require_aligned(layout: Layout) -> None:
    """In text, a separator too many or a missing space moves cells to other columns."""
    sheet, rows = layout.sheet, layout.rows
    lengths, expected = sheet.lengths[rows], sheet.lengths[layout.heading_row]
    if sheet.separator == " ":
        wrong = lengths != expected
    else:
        last = max(i for i, heading in enumerate(layout.headings) if heading)
        filled = layout.cells.is_filled[rows, last:]
        may_hide_one = (lengths > np.median(lengths)) & (not filled[:, 0].all())
        wrong = (lengths > expected) & (filled[:, 1:].any(axis=1) | may_hide_one)
    if wrong.any():
        row = rows[wrong.argmax()]
        raise ValueError(
            f"Split at {SEPARATORS[sheet.separator]}, {sheet.place(row)} has "
            f"{sheet.lengths[row]} cells ({sheet.shown(row)}), but the headings in "
            f"{sheet.place(layout.heading_row)} have {expected}. Mend that line, or "
            "add the keyword separator=... or headings=... if one of those is wrong."
        )


def _require_sure(layout: Layout, skip: Collection[int], keep: Collection[int]) -> None:
    sheet = layout.sheet
    if lines := sheet.lines[layout.unsure].tolist():
        raise ValueError(
            f"A summary or a limit may stand in {listed(sheet.word, lines)} "
            f"({sheet.shown(layout.unsure[0])}). Add the keyword "
            f"skip={[*skip, *lines]} if so, or keep={[*keep, *lines]} for a sample."
        )
