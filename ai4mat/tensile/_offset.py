"""The offset method: a line through the elastic rows, moved by 0.2% of strain."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ai4mat._arrays import Column, Rows
from ai4mat.tensile._noise import median_of_three, scatter

OFFSET = 0.002
Window = tuple[float, float]


@dataclass(frozen=True)
class Line:
    """The line through a window's rows, and where its offset line cuts the record."""

    e: Column
    s: Column
    window: Window
    rows: Rows
    modulus: float
    slack: float  # the strain at which it meets zero stress
    r_squared: float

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

    def is_steeper(self, other: "Line", by: float) -> bool:
        """By that fraction, and beyond the noise."""
        excess = self.modulus / other.modulus - 1
        return bool(excess > max(by, np.hypot(self.margin, other.margin)))

    @cached_property
    def permanent(self) -> Column:
        """The permanent strain of each row of the record."""
        return self.e - self.slack - self.s / self.modulus

    @cached_property
    def onward(self) -> Rows:
        return onward_rows(self.e, self.rows[-1])

    @cached_property
    def crossing(self) -> tuple[int, int] | None:
        """The rows before and after the offset line. None if the bar breaks first."""
        e, s, rows = self.e, self.s, self.onward
        past = self.permanent[rows] >= OFFSET
        starts = np.flatnonzero(~past[:-1] & past[1:] & np.append(past[2:], True))
        if len(starts) == 0:
            return None
        before, later = rows[starts[0]], rows[starts[0] + 1 :]

        # A fracture crosses the line too. But past an upper yield point the load holds.
        level, peak = s[later[0]], s[self.rows[0] : before + 1].max()
        held = later[s[later] > 0.5 * peak]
        holds = len(held) >= 3 and np.ptp(e[held]) > OFFSET and level > 0.5 * peak
        return (int(before), int(later[0])) if holds or level > 0.97 * peak else None

    def _at_crossing(self, values: Column) -> float:
        pair = np.array(self.crossing)
        return float(np.interp(OFFSET, self.permanent[pair], values[pair]))

    @cached_property
    def rows_at_proof(self) -> Rows:
        """The rows close to the crossing, if enough to average their noise."""
        e, s, rows = self.e, self.s, self.onward
        close = rows[np.abs(e[rows] - self._at_crossing(e)) < OFFSET / 10]
        if len(close) < 5:
            return close[:0]
        # A drop is no noise, and its median can lie far from the cut.
        most = 0.01 * self._at_crossing(s) + 6 * scatter(s[rows])
        return close[:0] if s[close[0]] - s[close[-1]] > most else close

    @cached_property
    def proof_stress(self) -> float | None:
        if self.crossing is None:
            return None
        close = self.s[self.rows_at_proof]
        return float(np.median(close)) if len(close) else self._at_crossing(self.s)

    @property
    def top(self) -> float:
        """The stress of which windows are fractions."""
        return self.proof_stress or float(self.s.max())


class Loading:
    """A record's first loading. Its stress is NaN while unloaded or reloaded."""

    def __init__(self, e: Column, s: Column) -> None:
        reached = np.maximum.accumulate(median_of_three(s))
        jitter = 6 * scatter(s[: s.argmax() + 1]) + 0.01 * s.max()
        self.e, self.s = e, s
        self.stress = np.where(s < reached - jitter, np.nan, s)

    def rows_in(self, low: float, high: float) -> Rows:
        """The rows on which it climbs through a window."""
        above = np.flatnonzero(self.stress > high)
        stop = above[0] if len(above) else np.nanargmax(self.stress) + 1
        below = np.flatnonzero(self.stress[:stop] < low)
        start = below[-1] + 1 if len(below) else 0
        return start + np.flatnonzero(~np.isnan(self.stress[start:stop]))

    def line_in(self, low: float, high: float) -> Line | None:
        rows = self.rows_in(low, high)
        fit = least_squares(self.e[rows], self.s[rows])
        return Line(self.e, self.s, (low, high), rows, *fit) if fit else None


def least_squares(e: Column, s: Column) -> tuple[float, float, float] | None:
    """The modulus, the slack and R². None unless there are three rows that rise.

    The strain is the target: it is noisier, and as the input would flatten the slope.
    """
    if len(e) < 3 or np.ptp(e) == 0:
        return None
    (ee, es), (_, ss) = np.cov(e, s)
    if es <= 0:
        return None
    slack = e.mean() - s.mean() * es / ss
    return float(ss / es), float(slack), min(1.0, es**2 / (ee * ss))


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
