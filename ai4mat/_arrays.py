"""Turn a column of lab data into numbers, or say what is wrong with it."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

Column = NDArray[np.float64]
_MARKS = ".,' \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"


def numeric_column(name: str, values: ArrayLike, gaps: bool = False) -> Column:
    if isinstance(values, Tensor):
        values = values.detach().tolist()
    cells = np.ma.asarray(values, dtype=object)
    if cells.ndim == 2 and cells.shape[1] == 1:
        cells = cells[:, 0]
    if cells.ndim != 1 or len(cells) == 0:
        raise ValueError(
            f"{name} must be one column of numbers, but its shape is {cells.shape}."
        )

    masked = np.flatnonzero(np.ma.getmaskarray(cells))
    if len(masked):
        raise ValueError(
            f"{name} has {len(masked)} masked value(s), the first at position "
            f"{masked[0]}. Drop those rows from both columns."
        )
    empty = pd.isna(cells.data)
    text = {
        i: cell
        for i, cell in enumerate(cells.data)
        if not empty[i] and (isinstance(cell, str) or not _is_number(cell))
    }
    if text:
        raise ValueError(f"{name} holds text, such as {_blame(text, len(cells))}")
    if empty.all():
        raise ValueError(f"{name} is empty. Choose a column that holds numbers.")
    if empty.any() and not gaps:
        raise ValueError(
            f"{name} has {empty.sum()} empty cell(s), the first at position "
            f"{empty.argmax()}. Drop those rows from both columns: "
            "table = table.dropna(subset=[...]). But if an extensometer came off "
            "there, keep the forces: table = table.ffill() repeats its last reading."
        )

    column: Column = np.where(empty, np.nan, cells.data).astype(float)
    if np.isinf(column).any():
        raise ValueError(
            f"{name} is infinite at position {np.isinf(column).argmax()}. "
            "Drop that row from both columns."
        )
    return column


def numeric_curve(strain: ArrayLike, stress: ArrayLike) -> tuple[Column, Column]:
    e, s = numeric_column("strain", strain), numeric_column("stress", stress)
    if len(e) != len(s):
        raise ValueError(
            f"strain has {len(e)} values and stress has {len(s)}. "
            "Select the same rows of both columns."
        )
    return e, s


def _is_number(cell: Any) -> bool:  # noqa: ANN401
    try:
        float(cell)
    except (TypeError, ValueError):
        return False
    return True


def _marks_in(cell: object) -> list[str]:
    return list(dict.fromkeys(c for c in str(cell).strip() if c in _MARKS))


def _cure_for_marks(marks: list[str]) -> str:
    if not marks:
        return "Convert it with .astype(float)."
    if len(marks) > 1:
        return f"Set thousands={marks[0]!r} and decimal={marks[-1]!r}."
    if marks[0] not in ".,":
        return f"Set thousands={marks[0]!r}."
    return (
        f"Set decimal={marks[0]!r} if that is the decimal mark, or "
        f"thousands={marks[0]!r} if it groups digits."
    )


def _blame(text: dict[int, object], rows: int) -> str:
    """The cell at fault, and its cure. One word turns a whole column into text."""
    marks = str.maketrans("", "", _MARKS)
    words = [
        i for i, cell in text.items() if not _is_number(str(cell).translate(marks))
    ]
    first = words[0] if words else max(text, key=lambda i: len(_marks_in(text[i])))
    if not words:
        cure = _cure_for_marks(_marks_in(text[first]))
    elif len({text[i] for i in words}) > max(rows / 2, 3):
        cure = "Choose a column of bare numbers, or check sep=..., the separator."
    elif first == 0 and len(words) < 3:
        cure = "If that is a row of units, add its line number to skiprows=[...]."
    else:
        cure = f"If it means 'no reading', set na_values=[{text[first]!r}]."
        if rows - first <= 20:
            cure += f" If it starts a footer, set nrows={first}."
    return f"{text[first]!r} at position {first}, where numbers belong. {cure}"
