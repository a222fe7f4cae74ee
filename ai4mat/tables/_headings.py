"""Find the headings of each table in a sheet."""

import re
from collections.abc import Iterator

import numpy as np

from ai4mat.tables._numbers import DASH, NUMBER, QUANTITY, WORD, Cells, Mask, Rows
from ai4mat.tables._sheets import as_text
from ai4mat.tables._units import is_unit


def tables_in(cells: Cells, rows: Rows, depth: int = 3) -> Iterator[Rows]:
    """The rows of each table, from its headings on. The largest comes first."""
    start = _heading_of_core(cells[rows], rows) if len(rows) > 1 and depth else None
    if start is not None:
        table = up_to_next_table(cells, rows[start:])
        yield table
        yield from tables_in(cells, rows[:start], depth - 1)
        yield from tables_in(cells, rows[start + len(table) :], depth - 1)


def core(cells: Cells) -> Rows:
    """The largest run of like rows: about as wide, and with numbers below numbers."""
    kind, filled = cells.kind, cells.is_filled.sum(axis=1)
    telling = cells.is_number | cells.is_word
    # For each cell, the nearest number or word above it
    last = np.maximum.accumulate(telling * np.arange(len(kind))[:, None])[:-1]
    above = last, np.arange(kind.shape[1])
    clash = (telling[1:] & telling[above] & (kind[1:] != kind[above])).any(axis=1)
    clash |= (2 * filled[1:] <= filled[:-1]) | (2 * filled[:-1] <= filled[1:])
    run = np.append(0, clash.cumsum())
    size = np.bincount(run, filled + 2 * (kind == NUMBER).sum(axis=1))
    return np.flatnonzero(run == size.argmax())


def _heading_of_core(cells: Cells, rows: Rows) -> int | None:
    inner = core(cells)
    top, filled = int(inner[0]), cells.is_filled.sum(axis=1)
    width = np.median(filled[inner])
    wide, numbers = filled > width / 2, cells.kind == NUMBER
    numeric = cells.is_number[inner].sum(axis=0) > cells.is_word[inner].sum(axis=0)
    if not numeric.any():
        start = max(np.flatnonzero(~wide[:top]), default=-1) + 1
        return start + int(((filled >= width) & ~numbers.any(axis=1))[start:].argmax())

    named = ~numeric & cells.is_word[inner].any(axis=0)
    shapes = name_shapes(cells[inner[:1000]], named)
    has_shapes = 0 < 2 * len(shapes) <= min(len(inner), 1000) * named.sum()
    words = (cells.is_word | (cells.kind == QUANTITY) & numbers[top])[:, numeric]
    wordy = (2 * words.sum(axis=1) >= numeric.sum()) & ~numbers[:, numeric].any(axis=1)
    candidates = [
        int(i)
        for i in np.flatnonzero(wordy[:top])
        if not shapes & name_shapes(cells[[i]], named)
    ]
    while candidates:
        i = candidates.pop()
        above = candidates[-1] if candidates else None
        if above == i - 1 and is_units(cells[i - 1], cells[i], numeric, named):
            continue
        # A sample may have words for numbers, such as "broken".
        adjoins = above is not None and rows[i - 1] + 1 == rows[i]
        below_sample = adjoins and wide[i - 1] and cells[i - 1].is_number[numeric].any()
        if below_sample and len(set(cells.typed[i, numeric])) == 1 and not has_shapes:
            continue
        if wide[i] or above in (None, i - 1):
            return int((cells.typed[: i + 1] == cells.typed[i]).all(axis=1).argmax())
    first = int(wide.argmax())  # headings of which some are numbers
    return first if first < top and words[first].any() else None


def name_shapes(cells: Cells, named: Mask) -> set[tuple[int, str]]:
    """Names without their digits, since S12 is as much a sample as S3."""
    return {
        (column, re.sub(r"\d+", "0", name))
        for column in np.flatnonzero(named).tolist()
        for name in cells.typed[cells.kind[:, column] >= WORD, column]
    }


def up_to_next_table(cells: Cells, rows: Rows) -> Rows:
    """Another table starts with a row of new words that stands apart, above numbers."""
    table = cells[rows]
    words, numbers, filled = table.is_word, table.is_number, table.is_filled.sum(axis=1)
    apart = np.append(False, (np.diff(rows) > 1) | (2 * filled[:-1] <= filled[1:]))
    first = int(numbers[1:].any(axis=1).argmax()) + 1 if len(rows) > 1 else 0
    named = words[first] & ~numbers[:1000].any(axis=0)
    shapes = name_shapes(table[first : first + 5], named)
    for i in np.flatnonzero(apart & ~numbers.any(axis=1) & (words.sum(axis=1) > 1)):
        is_new = len(set(table.typed[i, words[i]])) == words[i].sum()
        is_new &= (table.typed[i] != table.typed[0]).any()
        over_numbers = (numbers[i + 1 : i + 4] & words[i]).any(axis=1).sum() > 1
        is_sample = shapes & name_shapes(table[[i]], named)
        if i > first and is_new and over_numbers and not is_sample:
            return rows[:i]
    return rows


def is_units(headings: Cells, row: Cells, numeric: Mask, named: Mask) -> bool:
    own = np.array(list(map(as_text, row.typed)))
    own[row.typed == headings.typed] = ""  # a heading that is merged over both rows
    is_text = np.array([bool(text) and not DASH.fullmatch(text) for text in own])
    above, texts = headings.typed[is_text & numeric], own[is_text & numeric].tolist()
    are_groups = "" in above or len(set(above)) < len(above)
    if are_groups and not (all(map(is_unit, texts)) and max(map(len, texts)) > 1):
        return False  # C, N and S below "Composition" are no units
    if any(re.match(r"[-+<>.]*\d", t) and t != "1" and not is_unit(t) for t in texts):
        return False
    units = [t for t in texts if is_unit(t) and t.lower() != "strain"]  # also a heading
    if texts and 2 * len(units) >= len(texts):
        return True
    return bool(not is_text.any() or texts and named.any() and not is_text[named].any())
