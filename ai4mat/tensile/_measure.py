"""Find the modulus, the proof stress and the tensile strength of one curve."""

from dataclasses import dataclass, field

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import ArrayLike

from ai4mat._arrays import Column, Rows, numeric_curve
from ai4mat.plots import TRAIN
from ai4mat.tensile import _checks as checks
from ai4mat.tensile._doubt import Doubt, PlausibleCurves
from ai4mat.tensile._offset import OFFSET, Line, Loading, Window

# Windows as fractions of the proof stress, and how much steeper a rival must be.
_LOW, _HIGH = 0.15, 0.5  # the usual one
_FOR_EARLY_YIELD = {(0.1, 0.4): 0.0, (0.05, 0.25): 0.04}
_FOR_LONG_TOE = {(0.3, 0.6): 0.08, (0.4, 0.7): 0.08}
# Where those leave too much doubt, the best of these may not.
_SPARE = [
    (low, high)
    for low in (0.03, 0.08, 0.15, 0.25, 0.4)
    for high in (0.15, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8)
    if high >= 2 * low
]
_SPARE_ROWS = 8  # among many windows of fewer rows, one is right by chance


@dataclass(frozen=True, eq=False)
class Measurement:
    """What :func:`measure` found. Stresses and the modulus are in the stress's unit.

    Attributes:
        modulus: Young's modulus, the slope of the elastic line.
        proof_stress: Rp0.2, or None if the test ended before 0.2% of permanent strain.
        tensile_strength: The highest stress of all rows.
        slack: The strain at which the elastic line meets zero stress.
        window: The stresses between which the line was fitted.
        elastic_rows: The positions of the rows in that fit, counted from 0.
        proof_rows: The positions on either side of the offset line, or None.
        strength_row: The position of the highest stress.
        strain: All strains, as given.
        stress: All stresses, as given.
    """

    modulus: float
    proof_stress: float | None
    tensile_strength: float
    slack: float
    window: Window
    elastic_rows: Rows = field(repr=False)
    proof_rows: tuple[int, int] | None
    strength_row: int
    strain: Column = field(repr=False)
    stress: Column = field(repr=False)

    def __str__(self) -> str:
        proof = "not reached"
        if self.proof_rows:
            before, after = self.proof_rows
            proof = f"{self.proof_stress:<8.4g} between rows {before} and {after}"
        (low, high), rows = self.window, self.elastic_rows
        strength = f"{self.tensile_strength:<8.4g} at row {self.strength_row}"
        return (
            f"modulus           {self.modulus:<8.6g} from rows {rows[0]} to "
            f"{rows[-1]}, at stresses of {low:.4g} to {high:.4g}\n"
            f"proof stress      {proof}\n"
            f"tensile strength  {strength}"
        )

    def plot(self, stress_unit: str = "MPa") -> None:
        """Show the whole curve beside its enlarged start, with both lines.

        Args:
            stress_unit: For the axis label. Nothing is converted.
        """
        e, s, rows = self.strain, self.stress, self.elastic_rows
        top = 1.25 * (self.proof_stress or self.tensile_strength)
        ends = np.array([0, top])
        on_line = self.slack + ends / self.modulus
        figure, (whole, start) = plt.subplots(
            1, 2, figsize=(7.2, 4.2), layout="constrained"
        )
        for ax in (whole, start):
            ax.plot(e, s, ".", color="0.6", markersize=3, label="measured")
            ax.plot(e[rows], s[rows], ".", color=TRAIN, label="fitted rows")
            ax.plot(on_line, ends, "k-", linewidth=1, label="elastic line")
            ax.plot(on_line + OFFSET, ends, "k--", linewidth=1, label="0.2% offset")
            if (proof := self.proof_stress) is not None:
                strain = self.slack + OFFSET + proof / self.modulus
                ax.plot(strain, proof, "ko", mfc="none", ms=9, label="Rp0.2")
            ax.set(xlabel="strain (mm/mm)", ylabel=f"stress ({stress_unit})")
            ax.locator_params(axis="x", nbins=4)
        whole.plot(e[self.strength_row], self.tensile_strength, "k^", label="Rm")
        span = top / self.modulus + OFFSET
        start.set_xlim(self.slack - 0.2 * span, self.slack + 1.3 * span)
        start.set_ylim(-0.03 * top, top)
        figure.legend(
            *whole.get_legend_handles_labels(), loc="outside upper center", ncols=3
        )
        plt.show()


def measure(
    strain: ArrayLike, stress: ArrayLike, *, window: Window | None = None
) -> Measurement:
    """Find Young's modulus, the 0.2% proof stress and the tensile strength.

    A line is fitted to the first loading, from 15 to 50% of the proof stress. The
    window moves down for a curve that bends early, and up for one with a long, soft
    start. Shifted by 0.2% of strain, the line cuts the curve at the proof stress. The
    two steps repeat until they agree. Slack, unloadings and the rows after the
    extensometer comes off do no harm.

    If noise, rounding or a bend could put the modulus 10% off, or the proof stress 3%,
    other windows are tried, and then the curve is refused. A polymer has no straight
    part, and gets the mean slope in the window.

    Args:
        strain: Engineering strain as a fraction, in the order recorded. A list, array,
            tensor or pandas column.
        stress: Engineering stress, in any unit.
        window: The lowest and highest stress of the straight part, to choose it
            yourself.

    Returns:
        A :class:`Measurement`, in the unit of ``stress``.

    Raises:
        ValueError: If the rows cannot give these numbers: too few, noisy or bent
            elastic points, a strain in percent, a faulty reading, or a yield that was
            not recorded. The message names the cause.
    """
    e, s = numeric_curve(strain, stress)
    checks.require_tensile_test(e, s)
    loading = Loading(e, s)
    if window is None:
        line = _find_line(loading)
    else:
        line = checks.require_line(loading, *_checked_window(window, s.max()))
        checks.require_elastic(line)
        checks.require_certain(Doubt(line, PlausibleCurves(loading, line)))
    checks.require_recorded_yield(line)
    return Measurement(
        modulus=line.modulus,
        proof_stress=line.proof_stress,
        tensile_strength=float(s.max()),
        slack=line.slack,
        window=line.window,
        elastic_rows=line.rows,
        proof_rows=line.crossing,
        strength_row=int(s.argmax()),
        strain=e,
        stress=s,
    )


def _checked_window(window: Window, strength: float) -> Window:
    if np.shape(window) != (2,) or not 0 <= window[0] < window[1] <= strength:
        raise ValueError(
            f"window must be two stresses (low, high) from 0 to {strength:.4g}, in "
            f"the stress's unit, not {window!r}."
        )
    return float(window[0]), float(window[1])


def _find_line(loading: Loading) -> Line:
    refusals = []
    # A soft metal yields so far below its strength that the first guess can be lost.
    for guess in loading.s.max() / np.array([1, 3, 9]):
        try:
            return _iterate(loading, float(guess))
        except ValueError as refusal:
            refusals.append(refusal)
    # A lost guess finds too few rows, so any other cause says more.
    raise min(refusals, key=lambda refusal: isinstance(refusal, checks.TooFewRows))


def _iterate(loading: Loading, top: float) -> Line:
    for _ in range(20):  # one row may go in and out for ever, which changes little
        line = _straight_part(loading, top)
        if line.top == top:
            break
        top = line.top
    checks.require_elastic(line)
    doubt = Doubt(line, PlausibleCurves(loading, line))
    noisy = doubt.modulus > 0.07 and not doubt.is_from_shape  # more rows would help
    if (noisy or not doubt.is_small) and (spare := _spare(loading, doubt.curves)):
        return spare
    checks.require_certain(doubt)
    return line


def _spare(loading: Loading, curves: PlausibleCurves) -> Line | None:
    """The line with the surest modulus, if its doubt is small."""
    doubts = []
    for low, high in _SPARE:
        line = loading.line_in(low * curves.top, high * curves.top)
        if line and line.is_tight and len(line.rows) >= _SPARE_ROWS:
            doubts.append(Doubt(line, curves))
    least = min(doubts, key=lambda doubt: doubt.modulus, default=None)
    return least.line if least and least.is_small else None


def _straight_part(loading: Loading, top: float) -> Line:
    """In the usual window, unless a toe or an early yield reaches into it."""
    line = checks.require_line(loading, _LOW * top, _HIGH * top)
    above = loading.line_in(0.5 * top, 0.75 * top)
    yields_early = above and line.is_steeper(above, by=0.3)
    rivals = _FOR_EARLY_YIELD if yields_early else _FOR_LONG_TOE
    for (low, high), lead in rivals.items():
        rival = loading.line_in(low * top, high * top)
        if rival and rival.modulus > (1 + lead) * line.modulus and rival.margin < 0.07:
            line = rival
    return line
