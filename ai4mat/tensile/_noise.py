"""How finely a machine reads strain and stress."""

import numpy as np

from ai4mat._arrays import Column, Rows


class Noise:
    """The standard deviations of one reading, and the step of a rounded stress."""

    def __init__(
        self, e: Column, s: Column, rows: Rows, residuals: Column, modulus: float
    ) -> None:
        """The residuals are strains, about a line with that modulus."""
        if len(rows) < 30:  # too few to tell, so the next ones help
            rows = np.arange(rows[0] if len(rows) else 0, len(e))[:30]
        in_e, in_s = _unsmoothed(e[rows]), _unsmoothed(s[rows])

        # Unevenly spaced rows look noisy in each column, but stay on their line.
        freedom = len(residuals) - 2
        luck = 1.2 * 100 ** (1 / freedom)  # few residuals can be small by chance
        most = luck * np.sqrt(residuals @ residuals / freedom)
        if (both := np.hypot(in_e, in_s / modulus)) > most:
            in_e, in_s = in_e * most / both, in_s * most / both

        self.stress_step = _step(s)
        self.strain = max(in_e, _step(e) / 12**0.5)
        self.stress = max(in_s, self.stress_step / 12**0.5)


def median_of_three(values: Column) -> Column:
    """Each reading, or the nearer neighbour if it lies outside the two."""
    padded = np.pad(values, 1, mode="edge")
    before, after = padded[:-2], padded[2:]
    return values.clip(np.minimum(before, after), np.maximum(before, after))


def scatter(values: Column) -> float:
    """Third differences leave out the curve, and their median its corners."""
    if len(values) < 4:
        return 0.0
    return float(np.median(np.abs(np.diff(values, 3))) / (0.6745 * 20**0.5))


def _unsmoothed(values: Column) -> float:
    """A machine's filter makes neighbours agree, so rows farther apart count too."""
    lag = int(np.clip(len(values) // 20, 1, 8))
    apart = np.median([scatter(values[first::lag]) for first in range(lag)])
    return max(scatter(values), float(apart))


def _step(values: Column) -> float:
    """The step to which the values were rounded, or 0.

    Evenly spaced rows are not rounded ones, so the step must show in their changes.
    """
    kinks = np.abs(np.diff(values, 2))
    kinks = kinks[kinks > 1e-9 * np.abs(values).max()]
    if len(kinks) == 0 or np.sum(kinks < 1.01 * kinks.min()) < 4:
        return 0.0
    return float(kinks.min())
