"""How far a line's modulus and proof stress could lie from the specimen's.

A line cannot judge itself: a toe and an early yield both flatten it, and together they
look straight. So the whole first loading is fitted with

    strain = slack + stress / modulus - toe(stress) + bend(stress)

for many shapes of toe and bend. Curves are drawn from those fits, each as often as it
explains the readings. A line is as doubtful as it is far from these curves.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ai4mat._arrays import Column, Rows
from ai4mat.tensile._noise import Noise, median_of_three
from ai4mat.tensile._offset import OFFSET, Line, Loading

Table = NDArray[np.float64]

MODULUS_LIMIT, PROOF_LIMIT = 0.1, 0.03
# The draws are seeded, so that the same rows always get the same answer.
_DRAWS, _COVERAGE = 4000, 0.997

# A shape is a stress, as a fraction of the proof stress, and a power. A bend starts at
# that stress, and a toe ends there. The first toe is none.
_BENDS = np.array(
    [(0, power) for power in 1 / np.linspace(0.5, 0.01, 60)]
    + [(start, power) for start in np.arange(0.38, 0.84, 0.03) for power in (1, 1.4, 2)]
)
_TOES = np.array(
    [(1e-9, 1)]
    + [(end, power) for end in np.geomspace(0.03, 0.38, 18) for power in (1.3, 2, 3)]
)


class PlausibleCurves:
    """Curves that could lie behind the readings. An array has one entry for each."""

    def __init__(self, loading: Loading, guess: Line) -> None:
        e, s, top = guess.e, guess.s, guess.top
        elastic = top / guess.modulus
        rows = loading.rows_in(0.05 * top, 0.95 * top)
        noise = Noise(e, s, rows, guess.permanent[guess.rows], guess.modulus)
        low = min(0.02 * top + 2 * noise.stress, 0.15 * top)
        rows = max(guess.rows, loading.rows_in(low, 0.85 * top), key=len)
        # In these units the guess's own slope is 1.
        x, y = s[rows] / top, guess.permanent[rows] / elastic
        in_x, in_y = noise.stress / top, noise.strain / elastic
        tame = np.abs(y - median_of_three(y)) < 0.1 + 8 * np.hypot(in_x, in_y)
        x, y, count = _thinned(x[tame], y[tame])

        # Off the line the curve is flat, so that noise in the stress counts for more.
        scatter = np.hypot(in_y, in_x * (1 + 6 * np.abs(y))) / np.sqrt(count)
        # No specimen has exactly one of the shapes, least of all in its toe.
        misfit = 0.0005 + np.maximum(0.01 * y, -0.1 * y)
        error, yields = np.hypot(scatter, misfit), guess.crossing is not None
        self.toes, self.bends, drawn = _draw(x, y, error, OFFSET / elastic, yields)
        slack, slope, self.toe_size, self.bend_size = elastic * drawn
        self.slack, self.compliance = guess.slack + slack, (elastic + slope) / top
        self.noise, self.top = noise, top

    @property
    def toe_end(self) -> float:
        return float(self.top * np.median(_TOES[self.toes, 0]))

    @cached_property
    def is_polymer(self) -> bool:
        """Springier than a metal, or bent from the start. Its E is a mean slope."""
        elastic = self.top * self.compliance.mean()
        start, power = _BENDS[self.bends].T
        from_start = np.mean((start == 0) & (power < 2.6)) > 0.9
        return bool(elastic > 0.02 or (elastic > 0.007 and from_start))


class Doubt:
    """How far a line could be off, and why. Each number is a fraction."""

    def __init__(self, line: Line, curves: PlausibleCurves) -> None:
        self.line, self.curves = line, curves
        errors = line.modulus * curves.compliance - 1
        if curves.is_polymer:
            errors += self.lost_to_bend.clip(max=0.15)
        self.modulus = _bound(errors)

    @property
    def is_small(self) -> bool:
        is_sure = self.line.is_tight and self.modulus <= MODULUS_LIMIT
        return is_sure and self.proof_stress <= PROOF_LIMIT

    @cached_property
    def is_from_shape(self) -> bool:
        """From a toe or a bend, more than from noise."""
        lost = np.median(self.lost_to_toe) + np.median(self.lost_to_bend)
        return bool(lost > max(0.4 * self.modulus, 0.02))

    @property
    def lost_to_toe(self) -> Column:
        return self._lost(_toes, self.curves.toes, self.curves.toe_size)

    @property
    def lost_to_bend(self) -> Column:
        return self._lost(_bends, self.curves.bends, self.curves.bend_size)

    def _lost(
        self, shapes: Callable[[Column], Table], drawn: Rows, sizes: Column
    ) -> Column:
        """Each drawn shape's slope over the line's rows, over the line's compliance."""
        line, top = self.line, self.curves.top
        x = line.s[line.rows[:: 1 + len(line.rows) // 100]] / top
        to_slope = np.linalg.pinv(np.vander(x, 2))[0]
        slopes = line.modulus / top * (shapes(x) @ to_slope)
        return np.asarray(sizes * slopes[drawn])

    @cached_property
    def proof_stress(self) -> float:
        """Each curve has its own offset line, which cuts the record elsewhere."""
        line, curves, noise = self.line, self.curves, self.curves.noise
        if curves.is_polymer or not (proof := line.proof_stress):
            return 0
        permanent = line.permanent[line.onward]
        groups = (8 * permanent / OFFSET).clip(-1, 24).round().astype(np.intp) + 1
        permanent, stress, _ = _means(groups, permanent, line.s[line.onward])

        rng = np.random.default_rng(1)
        in_strain, in_stress = rng.normal(size=(2, _DRAWS))
        count = max(1, len(line.rows_at_proof) / 1.6)  # of a median
        shift = curves.slack - line.slack + in_strain * noise.strain / count**0.5
        level = np.interp(OFFSET, permanent, stress)
        cut = np.full(_DRAWS, level)
        for _ in range(3):
            tilt = cut * (curves.compliance - 1 / line.modulus)
            cut = np.interp(OFFSET + shift + tilt, permanent, stress)
        misread = in_stress * noise.stress / count**0.5
        if count > 1:  # a median of rounded readings is rounded too
            misread += noise.stress_step * rng.uniform(-0.5, 0.5, _DRAWS)
        misread += _hidden_in_drop(line, proof, noise) * rng.uniform(-1, 1, _DRAWS)
        return _bound(proof / (proof + cut - level + misread) - 1)


def _hidden_in_drop(line: Line, proof: float, noise: Noise) -> float:
    """A drop has corners, so the cut could lie anywhere between two readings."""
    near = line.onward[np.abs(line.permanent[line.onward] - OFFSET) < 3 * noise.strain]
    first, last = line.s[np.union1d(near, line.crossing or near)[[0, -1]]]
    return 0 if first - last <= 4 * noise.stress else max(first - proof, proof - last)


def _bound(errors: Column) -> float:
    return float(np.quantile(np.abs(errors), _COVERAGE))


def _toes(x: Column) -> Table:
    end, power = _TOES.T[..., None]
    shapes: Table = -((1 - x.clip(min=1e-9) / end).clip(min=0) ** power)
    return shapes


def _bends(x: Column) -> Table:
    start, power = _BENDS.T[..., None]
    shapes: Table = ((x - start) / (1 - start)).clip(min=0) ** power
    return shapes


def _means(groups: Rows, x: Column, y: Column) -> tuple[Column, Column, Column]:
    count, sum_x, sum_y = (np.bincount(groups, v) for v in (np.ones(len(x)), x, y))
    used = count > 0
    return sum_x[used] / count[used], sum_y[used] / count[used], 1.0 * count[used]


def _thinned(x: Column, y: Column) -> tuple[Column, Column, Column]:
    """Means of consecutive rows, about one for each 2% of the proof stress."""
    # Rows grouped by their own noisy stress would keep that noise in the means.
    reach = 1 + len(x) // 40
    sums = np.pad(x, (reach + 1, reach), mode="reflect", reflect_type="odd").cumsum()
    smooth = (sums[2 * reach + 1 :] - sums[: len(x)]) / (2 * reach + 1)
    groups = (50 * np.maximum.accumulate(smooth).clip(0, 2)).astype(np.intp)
    if groups[0] == groups[-1]:  # a line needs more than one
        groups = 10 * np.arange(len(x)) // len(x)
    return _means(groups, x, y)


def _draw(
    x: Column, y: Column, error: Column, offset: float, yields: bool
) -> tuple[Rows, Rows, Table]:
    """Bayesian regression of y on 1, x, a toe and a bend, for each pair of shapes.

    Returns the shapes of the drawn toes and bends, and the four coefficients.
    """
    lines = np.vander(x, 2, increasing=True) / error[:, None]
    to_line = np.linalg.pinv(lines)
    # With the line taken out of each term, two unknowns remain.
    terms = np.vstack([y, _toes(x), _bends(x)]) / error
    line_in = terms @ to_line.T
    rest = terms - line_in @ lines.T
    products = rest @ rest.T
    # A bend that starts at an elastic limit leaves a straight part above the toe.
    start = _BENDS[:, 0]
    toe, bend = np.nonzero((start == 0) | (start > _TOES[:, :1] + 0.1))
    t, b = 1 + toe, 1 + len(_TOES) + bend
    # A power law from zero must come close to the offset at the proof stress.
    anchored = yields & (start[bend] == 0)
    expected, leeway = offset * anchored, offset * np.where(anchored, 0.25, 1)

    variance = 1.0
    for _ in range(2):  # the first fit corrects the size of the errors
        pull = variance / leeway**2
        tt, bb = products[t, t] + variance / 0.5**2, products[b, b] + pull
        tb, ty, by = products[t, b], products[t, 0], products[b, 0] + pull * expected
        determinant = tt * bb - tb**2
        toe_size = (bb * ty - tb * by) / determinant
        bend_size = (tt * by - tb * ty) / determinant
        left = products[0, 0] + pull * expected**2 - toe_size * ty - bend_size * by
        left[(toe > 0) & (toe_size < 0.02)] = np.inf  # measured curves wobble as much
        left[anchored & (bend_size < 0.6 * offset)] = np.inf
        fitted, freedom = variance, max(len(x) - 4, 0)
        variance = (left.min() + 20) / (freedom + 8)  # errs high, most for few rows

    log_odds = -0.5 * (left / fitted + np.log(determinant / pull))
    log_odds[toe == 0] += np.log(len(_TOES))  # half of all tests have no toe
    bend_error = np.sqrt(fitted * tt / determinant)
    log_odds -= np.logaddexp(0, -1.7 * bend_size / bend_error)  # a bend adds strain
    odds = np.exp(log_odds - log_odds.max())
    rng = np.random.default_rng(0)
    i = rng.choice(len(odds), _DRAWS, p=odds / odds.sum())
    z = fitted**0.5 * rng.normal(size=(4, _DRAWS))
    bend_spread = z[0] * np.sqrt(tt / determinant)[i]
    toe_size = toe_size[i] + z[1] / np.sqrt(tt[i]) - bend_spread * (tb / tt)[i]
    bend_size = bend_size[i] + bend_spread
    line = line_in[0, :, None] - toe_size * line_in[t[i]].T
    line -= bend_size * line_in[b[i]].T
    line += np.linalg.qr(to_line.T)[1].T @ z[2:]
    return toe[i], bend[i], np.vstack([line, toe_size, bend_size])
