"""What is a number, and which one."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from math import nan
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ai4mat.tables._units import is_unit

Column = NDArray[np.float64]
Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]
# The kinds of cell. A gap says "not measured", and a quantity is "12 MPa".
EMPTY, GAP, NUMBER, QUANTITY, WORD, OTHER = range(6)

DASH = re.compile("[-–—]+")
_GAP = re.compile(
    rf"{DASH.pattern}|(?i:n/a|n\.a\.|na|nan|null)|#N/[AD]|#NV|Err:\d+"
    r"|#[¡¿]?[^\W\d_][\w/]*[!?]"
)
_WITH_POINT = re.compile(
    r"[-+]?(?:(?:\d+|[1-9]\d{0,2}(?:(?:,\d{3})+|(?: \d{3})+|(?:'\d{3})+))(?:\.\d*)?"
    r"|\.\d+)(?:[eE][-+]?[0-2]?\d{1,2})?"
)
_WITH_UNIT = re.compile(r"(.*?\d)(?: |(?=[%°]))(\D.*)")
_ALIKE = str.maketrans("−–’\xa0\u202f\u2009．", "--'   .")
_SWAP_MARKS = str.maketrans(".,", ",.")
_UNGROUP = str.maketrans("", "", ", '")
_CODE = re.compile(r"-?9{3,}(\.9+|\.25)?|-99\.9+|-?99|-1|-32768|-?[\d.]+e\+[3-9]\d")


def _value(text: str) -> float:
    return float(text.translate(_UNGROUP)) if _WITH_POINT.fullmatch(text) else nan


def _understand(cell: object) -> tuple[int, float, float]:
    """Its kind, and its value with a decimal point and with a decimal comma."""
    if isinstance(cell, float):
        return NUMBER, cell, cell
    text, kind = str(cell).translate(_ALIKE), NUMBER
    if not text or _GAP.fullmatch(text):
        return (GAP if text else EMPTY), nan, nan
    if (found := _WITH_UNIT.fullmatch(text)) and is_unit(found[2]):
        text, kind = found[1], QUANTITY
    point, comma = _value(text), _value(text.translate(_SWAP_MARKS))
    if point != point and comma != comma:
        kind = WORD if re.search(r"[^\W\d_]|[%°‰(\[]", text) else OTHER
    return kind, point, comma


@dataclass(frozen=True)
class Cells:
    """An array of cells, with what each may mean."""

    typed: NDArray[Any]
    kind: NDArray[np.int8]
    point: Column
    comma: Column

    @classmethod
    def of(cls, typed: NDArray[Any], missing: Collection[object] = ()) -> Self:
        which, distinct = pd.factorize(typed.ravel())
        meanings = np.fromiter(map(_understand, distinct), (float, 3), len(distinct))
        for code in missing:
            _, *values = _understand(code)
            same = (distinct == code) | (meanings[:, 1:] == values[0]).any(axis=1)
            meanings[same] = GAP, nan, nan
        kind, point, comma = (part[which].reshape(typed.shape) for part in meanings.T)
        return cls(typed, kind.astype(np.int8), point, comma)

    def __getitem__(self, part: Any) -> "Cells":  # noqa: ANN401
        return Cells(*(array[part] for array in vars(self).values()))

    @property
    def is_number(self) -> Mask:
        return np.asarray((self.kind == NUMBER) | (self.kind == QUANTITY))

    @property
    def is_word(self) -> Mask:
        return np.asarray(self.kind == WORD)

    @property
    def is_filled(self) -> Mask:
        return np.asarray(self.kind != EMPTY)

    def read_with(self, mark: str) -> Column:
        """The mark decides only where a cell can be read in both ways."""
        first, second = (self.point, self.comma)[:: 1 if mark == "." else -1]
        return np.where(np.isnan(first), second, first)

    def proven_mark(self) -> str | None:
        """The decimal mark, if some cells need this one and none the other."""
        only = np.isnan(self.comma).astype(int) - np.isnan(self.point)
        proven = [mark for mark, sign in ((".", 1), (",", -1)) if (only == sign).any()]
        return proven[0] if len(proven) == 1 else None


def strangers(cells: Cells) -> tuple[Rows, str]:
    """The cells that keep a column from being numbers, and the unit in its cells."""
    found = cells.kind > QUANTITY
    quantities = np.flatnonzero(cells.kind == QUANTITY)
    units = [
        _WITH_UNIT.sub(r"\2", c.translate(_ALIKE)) for c in cells.typed[quantities]
    ]
    if (cells.kind == NUMBER).any():
        found[quantities] = True
    elif units:
        found[quantities] = np.array(units) != units[0]
    return np.flatnonzero(found), units[0] if units else ""


def numbers(
    cells: Cells, decimal: str | None, usual: str | None, where: Callable[[int], str]
) -> Column:
    """A column's values. The keyword, the column or the file decides on 1,234."""
    unsure = np.abs(cells.point - cells.comma) > 0
    mark = decimal or cells.proven_mark() or usual
    values = cells.read_with(mark or ".")
    if decimal or not unsure.any():
        return values
    # Among 7,85 and 7,9 a lone 7.812 is a slip of the hand rather than thousands.
    sure = np.abs(values[cells.is_number & ~unsure])
    lone = cells.proven_mark() and np.abs(values[unsure]).min() > 30 * sure.max()
    if mark is None or lone:
        i = int(unsure.argmax())
        raise ValueError(
            f"{where(i)} holds {cells.typed[i]!r}. Add the keyword decimal='.' if that "
            f"is {cells.point[i]:g}, or decimal=',' if it is {cells.comma[i]:g}."
        )
    return values


def code_in(values: Column, real: Collection[object]) -> float | None:
    """A value such as -999 that is far from all others, and so is no measurement."""
    distinct = np.unique(values[~np.isnan(values)])
    ends = dict.fromkeys([*distinct[:3], *distinct[-3:]])
    codes = [v for v in ends if _CODE.fullmatch(f"{v:.10g}") and v not in real]
    others = np.setdiff1d(distinct, codes)
    if len(others) == 0:
        return next((float(code) for code in codes if code < -1), None)
    for code in codes:
        gap = np.abs(others - code).min()
        only_negative = code < -1 and others[0] > code / 10
        is_far = gap > max(np.ptp(others), abs(code) / 4)
        if only_negative or is_far and (gap > 10 or len(others) > 4):
            return float(code)
    return None
