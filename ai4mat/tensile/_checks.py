"""Refuse a tensile test on which the offset method would give a wrong number."""

import numpy as np

from ai4mat._arrays import Column
from ai4mat.tensile._doubt import MODULUS_LIMIT, Doubt
from ai4mat.tensile._offset import OFFSET, Line, Loading, least_squares, onward_rows

_NOT_A_FRACTION = (
    "Give the strain as a fraction: divide a percentage by 100, and an extension by "
    "the gauge length."
)
_SET_WINDOW = "Plot the curve, and set window=(low, high) to"


def require_tensile_test(e: Column, s: Column) -> None:
    peak = int(s.argmax())
    if s[peak] <= abs(s.min()) or e.max() <= e[0] or peak == 0:
        raise ValueError(
            "Strain and stress do not both rise to positive values. Give the rows in "
            "the order recorded, and change the sign of a column that runs negative."
        )
    # A polymer can be drawn that far, but it softens on the way and a metal does not.
    if e.max() > 10 or (e.max() > 1 and _hardens_up_to_one(e, s)):
        raise ValueError(
            f"The strain reaches {e.max():.3g} at position {e.argmax()}. "
            f"{_NOT_A_FRACTION} The strain is the first argument. If the specimen "
            "really stretched so far, pass only the rows below a strain of 1."
        )
    steps = np.abs(np.diff(s[max(0, peak - 6) : peak + 1]))
    jumps = len(steps) > 1 and steps[-1] > max(0.03 * s[peak], 3 * steps[:-1].max())
    after_fracture = s[peak - 1] < 0.5 * s[:peak].max()
    if jumps or after_fracture:
        raise ValueError(
            f"The highest stress, {s[peak]:.4g} at position {peak}, is a sudden jump "
            f"from {s[peak - 1]:.4g}. If it is a faulty reading, drop that row."
        )


def _hardens_up_to_one(e: Column, s: Column) -> bool:
    first = s[: (e > 1).argmax() + 1]
    return bool(first[-1] > 0.97 * first.max())


class TooFewRows(ValueError):
    def __init__(self, finding: str) -> None:
        super().__init__(
            f"Too few elastic points. {finding} {_SET_WINDOW} its straight part, or "
            "record more rows before yield."
        )


def require_line(loading: Loading, low: float, high: float) -> Line:
    if (line := loading.line_in(low, high)) is None:
        raise TooFewRows(
            f"{_between(low, high)} lie {len(loading.rows_in(low, high))} row(s), and "
            "a line needs three that rise."
        )
    return line


def require_elastic(line: Line) -> None:
    """The line lies before the yield."""
    start = line.e[: line.rows[0] + 1].argmin()
    if line.permanent[start] > OFFSET:
        raise TooFewRows(f"{_between(*line.window)}, the specimen has already yielded.")
    if line.top / line.modulus > 0.1:
        raise ValueError(
            f"The elastic strain would be {line.top / line.modulus:.0%}, which only a "
            f"rubber reaches, and this method does not suit one. {_NOT_A_FRACTION}"
        )


def _between(low: float, high: float) -> str:
    return f"Between the stresses {low:.4g} and {high:.4g}"


def require_certain(doubt: Doubt) -> None:
    """The numbers are within their limits. If not, name the largest cause."""
    if doubt.is_small:
        return
    line, (low, high) = doubt.line, doubt.line.window
    where, unsure = f"{_between(low, high)},", doubt.modulus > MODULUS_LIMIT
    size = f"The proof stress could be {doubt.proof_stress:.1%} off."
    if unsure:
        size = f"The modulus could be {doubt.modulus:.1%} off."

    if not line.is_tight or (unsure and not doubt.is_from_shape):
        raise ValueError(
            f"{where} the {len(line.rows)} rows scatter too much about a line, or are "
            f"too few or too coarsely rounded to fix its slope. {_SET_WINDOW} all of "
            "its straight part, drop faulty readings, or record more rows and digits."
        )
    if not doubt.is_from_shape:
        raise ValueError(
            "Where the offset line meets the curve, the stress changes too fast for "
            f"readings this noisy or coarse. {size} Record more rows and digits. If "
            "the stress drops there, read the upper and lower yield stress from a plot."
        )
    if np.median(doubt.lost_to_bend) < np.median(doubt.lost_to_toe) / 3:
        raise ValueError(
            f"{where} the curve is still growing steeper, as it does while the grips "
            f"settle. {size} {_SET_WINDOW} its steepest straight part."
        )
    if doubt.curves.toe_end > max(low / 2, high / 5):
        raise ValueError(
            f"{where} the curve's soft start runs into the yield, and leaves no "
            f"straight part. {size} Test with a preload, so that the grips settle."
        )
    e, s, half = line.e, line.s, line.rows[: len(line.rows) // 2 + 1]
    first = np.polyfit(e[half], s[half], 1)[0] / line.modulus if np.ptp(e[half]) else 1
    if first > 1.2:
        raise ValueError(
            f"{where} the curve bends: the first half is {first - 1:.0%} steeper than "
            f"the whole. {_SET_WINDOW} a straight part."
        )
    raise ValueError(
        f"{where} the curve bends: an early yield flattens it. {size} {_SET_WINDOW} "
        "lower stresses, or record more rows and finer strains."
    )


def require_recorded_yield(line: Line) -> None:
    """The record shows where the curve meets the offset line, or that it never does."""
    e, s, permanent, rows = line.e, line.s, line.permanent, line.onward
    if line.crossing is None:
        follows = permanent[rows] > -0.05 * s.max() / line.modulus
        reached = s[rows[follows & (permanent[rows] < OFFSET)]].max(initial=0)
        if reached < 0.9 * s.max():
            raise ValueError(
                f"The strain follows the load only up to a stress of {reached:.4g}, "
                f"of {s.max():.4g}, so the yield was not recorded. Did the "
                "extensometer slip or come off? For the modulus alone, pass only "
                "the rows up to there."
            )
        return

    before, after = line.crossing
    gap = e[after] - e[before]
    place = f"From position {before} to {after} the strain jumps by {gap:.2g}"
    hides_bend = gap > OFFSET / 2 and s[after] - s[before] < 0.5 * line.modulus * gap
    if hides_bend and abs((line.proof_stress or 0) / s[after] - 1) > 0.03:
        raise ValueError(
            f"{place} and the stress from {s[before]:.4g} to {s[after]:.4g}. The "
            "proof stress lies somewhere between: too few rows were recorded at yield."
        )
    then = onward_rows(e, after)
    sudden = gap > max(OFFSET / 2, 2 * np.ptp(e[after : after + 4]))
    if sudden and s[then[e[then] < e[after] + OFFSET]].max(initial=0) > 1.04 * s[after]:
        raise ValueError(
            f"{place}, and then the stress climbs on steeply. The extensometer has "
            "slipped: subtract the jump from the later strains."
        )

    on_line = (np.abs(permanent) < OFFSET / 2) & (s < s[line.rows[-1]])
    again = after + np.flatnonzero(on_line[after:])
    if least_squares(e[again], s[again]) and s[again[0] :].max() > s[after] / 2:
        raise ValueError(
            f"A second test seems to start at position {again[0]}. Pass the rows of "
            "one test only."
        )
