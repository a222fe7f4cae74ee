"""The offset method: a line through the elastic rows, moved by 0.2% of strain."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ai4mat._arrays import Column
from ai4mat.tensile._noise import median_of_three, scatter

OFFSET = 0.002
Rows = NDArray[np.intp]
Window = tuple[float, float]


@dataclass(frozen=True)
class Line:
    """The least-squares line through some rows, with the strain as the target.

    The strain is the noisier reading, and as the input it would flatten the slope.
    """

    rows: Rows
    modulus: float
    slack: float  # the strain at which it meets zero stress
    r_squared: float

    @classmethod
    def through(cls, e: Column, s: Column, rows: Rows) -> Self | None:
        """None if there are under three rows, or if they do not rise."""
        if len(rows) < 3 or np.ptp(e[rows]) == 0:
            return None
        (ee, es), (_, ss) = np.cov(e[rows], s[rows])
        if es <= 0:
            return None
        slack = e[rows].mean() - s[rows].mean() * es / ss
        return cls(rows, float(ss / es), float(slack), min(1.0, es**2 / (ee * ss)))

    @property
    def margin(self) -> float:
        """Half of the slope's 95% interval, as a fraction of the slope."""
        freedom = len(self.rows) - 2
        student_t = 2 + 10 / freedom**2  # close enough, and needs no SciPy
        return float(student_t * np.sqrt((1 / self.r_squared - 1) / freedom))

    @property
    def is_tight(self) -> bool:
        """Noise in the stress steepens the slope by a factor of up to 1 / R²."""
        return self.r_squared >= 0.95

    def permanent_strain(self, e: Column, s: Column) -> Column:
        return e - self.slack - s / self.modulus

    def is_steeper(self, other: "Line", by: float) -> bool:
        """By that fraction, and beyond the noise."""
        excess = self.modulus / other.modulus - 1
        return bool(excess > max(by, np.hypot(self.margin, other.margin)))


def first_loading(s: Column) -> Column:
    """The stresses, with NaN wherever the specimen is unloaded or reloaded."""
    reached = np.maximum.accumulate(median_of_three(s))
    jitter = 6 * scatter(s[: s.argmax() + 1]) + 0.01 * s.max()
    return np.where(s < reached - jitter, np.nan, s)


def rows_in(loading: Column, window: Window) -> Rows:
    """The rows on which the first loading climbs through a window."""
    above = np.flatnonzero(loading > window[1])
    stop = above[0] if len(above) else np.nanargmax(loading) + 1
    below = np.flatnonzero(loading[:stop] < window[0])
    start = below[-1] + 1 if len(below) else 0
    return start + np.flatnonzero(~np.isnan(loading[start:stop]))


def onward_rows(e: Column, start: int) -> Rows:
    """From start to the largest strain, without unloadings and wild readings."""
    steady = median_of_three(e[start:])
    jitter = 5 * np.median(np.abs(e[start:] - steady))
    onward = np.abs(e[start:] - np.maximum.accumulate(steady)) <= jitter
    rows = np.flatnonzero(onward[: steady.argmax() + 1])
    # The median cuts the tip off a turn, which lets in a row at each end of the loop.
    gaps = np.flatnonzero(np.diff(rows) > 4)
    middles = (rows[gaps] + rows[gaps + 1]) // 2
    loops = gaps[(gaps > 0) & (steady[rows[gaps]] - steady[middles] > 4 * jitter)]
    return start + np.delete(rows, np.append(loops, loops + 1))


def crossing(e: Column, s: Column, line: Line) -> tuple[int, int] | None:
    """The rows before and after the offset line. None if the bar breaks first."""
    rows = onward_rows(e, line.rows[-1])
    past = line.permanent_strain(e[rows], s[rows]) >= OFFSET
    starts = np.flatnonzero(~past[:-1] & past[1:] & np.append(past[2:], True))
    if len(starts) == 0:
        return None
    before, later = rows[starts[0]], rows[starts[0] + 1 :]

    # A fracture crosses the line too. But after an upper yield point the load holds.
    level, peak = s[later[0]], s[line.rows[0] : before + 1].max()
    held = later[s[later] > 0.5 * peak]
    holds = len(held) >= 3 and np.ptp(e[held]) > OFFSET and level > 0.5 * peak
    return (int(before), int(later[0])) if holds or level > 0.97 * peak else None


def rows_at_proof(e: Column, s: Column, line: Line) -> Rows:
    """The rows close to the offset line, if there are enough to average their noise."""
    cut = _cut(e, s, line)
    return np.arange(0) if cut is None else _rows_near(e, s, line, cut)


def _rows_near(e: Column, s: Column, line: Line, cut: tuple[float, float]) -> Rows:
    onward = onward_rows(e, line.rows[-1])
    close = onward[np.abs(e[onward] - cut[0]) < OFFSET / 10]
    if len(close) < 5:
        return close[:0]
    # A drop is no noise, and its median can lie far from the cut.
    drop = s[close[0]] - s[close[-1]]
    return close[:0] if drop > 0.01 * cut[1] + 6 * scatter(s[onward]) else close


def proof_stress(e: Column, s: Column, line: Line) -> float | None:
    if (cut := _cut(e, s, line)) is None:
        return None
    close = _rows_near(e, s, line, cut)
    return float(np.median(s[close])) if len(close) else cut[1]


def _cut(e: Column, s: Column, line: Line) -> tuple[float, float] | None:
    """The strain and the stress at which the offset line cuts the record."""
    if (pair := crossing(e, s, line)) is None:
        return None
    rows = list(pair)
    permanent = line.permanent_strain(e[rows], s[rows])
    strain, stress = (float(np.interp(OFFSET, permanent, v[rows])) for v in (e, s))
    return strain, stress
