"""The offset method: a line through the elastic rows, moved by 0.2% of strain."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ai4mat._arrays import Column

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

    def permanent_strain(self, e: Column, s: Column) -> Column:
        return e - self.slack - s / self.modulus

    def is_steeper(self, other: "Line", by: float) -> bool:
        """By that fraction, and beyond the noise."""
        excess = self.modulus / other.modulus - 1
        return bool(excess > max(by, np.hypot(self.margin, other.margin)))


def rows_in(s: Column, window: Window) -> Rows:
    """The unbroken run of rows on which the stress first climbs through a window."""
    above = np.flatnonzero(s > window[1])
    stop = above[0] if len(above) else s.argmax() + 1
    below = np.flatnonzero(s[:stop] < window[0])
    return np.arange(below[-1] + 1 if len(below) else 0, stop)


def line_above(e: Column, s: Column, window: Window, top: float) -> Line | None:
    """The line from the window's end half way up to the stress top."""
    return Line.through(e, s, rows_in(s, (window[1], (window[1] + top) / 2)))


def lost_to_bend(e: Column, s: Column, line: Line, top: float) -> float:
    """The share of the slope that a gradual yield takes, even where noise hides it.

    The permanent strain is large enough to read at 75% of the proof stress top.
    A power law through that reading carries it down into the line's rows.
    """
    near = rows_in(s, (0.7 * top, 0.8 * top))
    reading = np.median(line.permanent_strain(e, s)[near]) if len(near) else 0
    if not 0 < reading < OFFSET or crossing(e, s, line) is None:
        return 0.0
    exponent = np.log(reading / OFFSET) / np.log(np.median(s[near]) / top)
    permanent = OFFSET * (s[line.rows].clip(0, top) / top) ** exponent
    return float(line.modulus * np.polyfit(s[line.rows], permanent, 1)[0])


def onward_rows(e: Column, start: int) -> Rows:
    """From start to the largest strain, without unloadings and wild readings."""
    threes = sliding_window_view(np.pad(e[start:], 1, mode="edge"), 3)
    steady = np.median(threes, axis=1)
    jitter = 5 * np.median(np.abs(e[start:] - steady))
    onward = np.abs(e[start:] - np.maximum.accumulate(steady)) <= jitter
    return start + np.flatnonzero(onward[: steady.argmax() + 1])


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
    held = later[s[later] > 0.9 * level]
    holds = len(held) >= 3 and np.ptp(e[held]) > OFFSET and level > 0.5 * peak
    return (int(before), int(later[0])) if holds or level > 0.97 * peak else None


def proof_stress(e: Column, s: Column, line: Line) -> float | None:
    if (pair := crossing(e, s, line)) is None:
        return None
    rows = list(pair)
    permanent = line.permanent_strain(e[rows], s[rows])
    strain, stress = (np.interp(OFFSET, permanent, v[rows]) for v in (e, s))
    # Where rows are dense, two of them would pass their noise on to the result.
    onward = onward_rows(e, line.rows[-1])
    close = onward[np.abs(e[onward] - strain) < OFFSET / 10]
    return float(np.median(s[close]) if len(close) >= 5 else stress)
