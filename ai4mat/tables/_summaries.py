"""Tell a row of totals or means from a sample."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ai4mat.tables._numbers import GAP, WORD, Cells

_SUM_OR_MEAN = (
    r"(?:sub-?)?totals?|sum|means?|averages?|avg|(?:zwischen|gesamt)?summe|gesamt"
    r"|mittel(?:werte?)?|durchschnitt|(?:gesamt)?ergebnis|moyenne|somme|promedio"
    r"|totale|suma|x̄"
)
_OTHER_STATISTIC = (
    r"median|min(?:imum)?|max(?:imum)?|count|range|variance|s\.?d|sem|cv|n|s|stabw\S*"
    r"|st(?:an)?d(?:ard)?\.? ?(?:dev\w*|err\w*|abw\w*)?|stdev\S*|écart.type"
)
_SUM = rf"(?:(?:grand|overall|column) )?(?:{_SUM_OR_MEAN})"
_LABEL = re.compile(
    rf"(?:(?P<sum>{_SUM})(?: values?| (?:of|for|±) .+)?"
    rf"|(?P<other>{_OTHER_STATISTIC})(?: value)?"
    rf"|(?P<maybe>.*\b(?:{_SUM_OR_MEAN}|media|ø|σ|∑)(?!\w).*?))[.:]? ?(?:\(.*\))?:?",
    re.IGNORECASE,
)


def summary_rows(cells: Cells, named: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which rows sum up others. `named` marks the columns of the samples' names."""
    is_summary = np.zeros(len(cells.kind), dtype=bool)
    labels = _labels(cells)
    plain = np.setdiff1d(np.arange(len(is_summary)), list(labels)).astype(np.intp)
    if len(plain) == 0:
        return is_summary

    def names(row: int) -> int:
        return len(set(cells.typed[row, named & (cells.kind[row] > GAP)]))

    # "Average" may be a grade, and "Max" a person. So the word alone does not decide.
    rows_of = defaultdict(list)
    for row, label in labels.items():
        rows_of[label.string.casefold()].append(row)
    for text, rows in rows_of.items():
        label = labels[rows[0]]
        lacks_names = all(names(row) < max(2, named.sum()) for row in rows)
        is_placed = rows[0] > plain[-1] or label["sum"] and named.sum() != 1
        if len(text) > 1 and not label["maybe"] and lacks_names and is_placed:
            is_summary[rows] = True
        elif not label["other"]:
            is_summary[rows] = all(
                _sums_up(cells, row, _block(plain, row, labels)) for row in rows
            ) or (
                len(rows_of) < 20
                and _sums_up(cells, rows[-1], plain)
                and len(rows) == 1
            )
    for row, label in labels.items():  # "SD" below "Mean"
        is_summary[row] |= row > 0 and is_summary[row - 1] and not label["maybe"]

    # A last row without a name, or with one that we do not know
    last, nameless = plain[-1], bool(named.any() and not names(plain[-1]))
    if len(plain) > 3 and (nameless or cells.is_number[last].sum() > 1):
        is_summary[last] = _sums_up(cells, last, plain[:-1], 1e-3, or_mean=nameless)
    return is_summary


def _labels(cells: Cells) -> dict[int, re.Match[str]]:
    """The rows in which a word such as "Mean" stands."""
    rows, columns = np.nonzero(cells.kind == WORD)
    which, words = pd.factorize(cells.typed[rows, columns])
    found = [_LABEL.fullmatch(word) if len(word) < 60 else None for word in words]
    hits = np.flatnonzero(np.array(list(map(bool, found)), dtype=bool)[which])
    # Later columns hold remarks, unless the row has no other word.
    is_first = np.diff(rows, prepend=-1) > 0
    return {int(rows[i]): m for i in hits if is_first[i] and (m := found[which[i]])}


def _block(
    plain: NDArray[np.intp], row: int, labels: dict[int, re.Match[str]]
) -> NDArray[np.intp]:
    """The unbroken run of samples above a row."""
    stop = int(np.searchsorted(plain, row))
    start = max(stop - 1, 0)
    while start and plain[start] - 1 not in labels:
        start -= 1
    return plain[start:stop]


def _sums_up(
    cells: Cells,
    row: int,
    others: NDArray[np.intp],
    tolerance: float = 0.02,
    or_mean: bool = True,
) -> bool:
    """Whether each of the row's numbers is the sum or the mean of the other rows'."""
    columns = cells.is_number[row] & (cells.is_number[others].sum(axis=0) > 1)
    for mark in ".," if columns.any() else "":
        own, block = (
            cells[part].read_with(mark)[..., columns] for part in (row, others)
        )
        fits = np.isclose(own, np.nansum(block, axis=0), tolerance, 0)
        if or_mean:
            fits |= np.isclose(own, np.nanmean(block, axis=0), tolerance, 0)
        if fits.all() and own.any():
            return True
    return False
