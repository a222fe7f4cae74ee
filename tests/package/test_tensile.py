"""measure is right, or refuses with the cause. The curves' answers are known."""

from collections import Counter

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import torch
from drawn_curves import draw
from hypothesis import given, settings
from hypothesis import strategies as st
from sizes import thorough

from ai4mat.datasets import TensileTestDataset
from ai4mat.tensile import measure


def bilinear(E=200_000, corner=350, hardening=1000, end=0.03, rows=600):
    e = np.linspace(0, end, rows)
    return e, np.minimum(E * e, corner + hardening * (e - corner / E))


def ramberg_osgood(E=193_000, proof=250, n=5.5, end=0.4, rows=8000):
    s, e = np.linspace(0, 8 * proof, 40_000), np.linspace(0, end, rows)
    return e, np.interp(e, s / E + 0.002 * (s / proof) ** n, s)


def through(corners, rows):
    e = np.linspace(0, corners[-1][0], rows)
    return e, np.interp(e, *np.transpose(corners))


def joined(*curves):
    return tuple(np.concatenate(parts) for parts in zip(*curves, strict=True))


def with_unloading(strain, loop=0.0):
    turn = np.searchsorted(E, strain)
    drop = np.linspace(0, 1, 40)
    bulge = loop * drop * (1 - drop)
    e, s = E[turn] - drop * S[turn] / 200_000, S[turn] * (1 - drop)
    down, up = (e + bulge, s), ((e - bulge)[::-1], s[::-1])
    return joined((E[:turn], S[:turn]), down, up, (E[turn:], S[turn:]))


def with_toe(e, s):
    return e + 0.002 * np.minimum(s / 100, 1) ** 0.5, s


def with_noise(e, s, strain_noise):
    return e + np.random.default_rng(0).normal(0, strain_noise, len(e)), s


def with_reading(row, strain=None, stress=None):
    e, s = E.copy(), S.copy()
    e[row] = e[row] if strain is None else strain
    s[row] = s[row] if stress is None else stress
    return e, s


E, S = bilinear()  # the plain curve
BRITTLE = through([(0, 0), (0.004, 280)], 200)
SLACK = np.linspace(0, 0.003, 60, endpoint=False), np.zeros(60)
OFF = np.full(300, -0.004), np.linspace(380, 500, 300)
FALL = np.linspace(280, 0, 12)[1:]
COPPER = ramberg_osgood(117_000, 60, 5, rows=20_000)
ROUND = ramberg_osgood(3300, 54, 6, end=0.04, rows=3000)
PLATEAU = [(0, 0), (0.0015, 300), (0.025, 300), (0.08, 420), (0.2, 480)]
UPPER_YIELD = [(0, 0), (0.002, 400), (0.0025, 340), (0.03, 340), (0.1, 380)]

# The curve, its modulus in GPa and its proof stress in MPa.
KNOWN = {
    "plain": ((E, S), 200, 352),
    "polymer": (bilinear(2000, 50, 50, end=0.08), 2, 50.1),
    "drawn polymer": (through([(0, 0), (0.03, 30), (0.3, 20), (4, 28)], 4000), 1, 30),
    "extensometer off": (joined((E, S), OFF), 200, 352),
    "extensometer stuck": (joined((E, S), (OFF[0] + 0.034, OFF[1])), 200, 352),
    "long": (bilinear(corner=250, end=0.4, rows=4000), 200, 252),
    "slack": (joined(SLACK, (E + 0.003, S)), 200, 352),
    "long toe": (with_toe(E, S), 200, 352),
    "preload": ((E[6:] - E[6], S[6:]), 200, 352),
    "plateau": (through(PLATEAU, 2000), 200, 300),
    "unloading": (with_unloading(0.01), 200, 352),
    "loop before the offset": (with_unloading(0.0035, loop=0.002), 200, 352),
    "elastic unloading": (with_unloading(0.0006), 200, 352),
    "Ramberg-Osgood": (ramberg_osgood(), 193, 250),
    "soft metal": (bilinear(110_000, 40, 900, end=0.4, rows=20_000), 110, 41.8),
    "upper yield is the maximum": (through(UPPER_YIELD, 2000), 200, 340),
    "annealed copper": (COPPER, 117, 60),
    "one wild strain": (with_reading(30, strain=0.5), 200, 352),
    "one lost stress": (with_reading(50, stress=0), 200, 352),
    "brittle": (BRITTLE, 70, None),
    "brittle, falling": (joined(BRITTLE, (0.004 + (280 - FALL) / 1e6, FALL)), 70, None),
    "brittle, flying apart": (
        joined(BRITTLE, (np.arange(1, 12) / 100, FALL / 9)),
        70,
        None,
    ),
    "stopped early": ((E[:60], S[:60]), 200, None),
}


@pytest.mark.parametrize("name", KNOWN)
def test_known_curves(name):
    (e, s), modulus, proof = KNOWN[name]
    result = measure(e, s)
    assert result.modulus == pytest.approx(1000 * modulus, rel=0.03)
    assert result.proof_stress == (proof and pytest.approx(proof, rel=0.01))
    assert result.tensile_strength == s.max() == s[result.strength_row]


REFUSED = {
    "100 rows": (bilinear(end=0.2, rows=100), "Too few elastic points"),
    "few rows, hardening": (bilinear(200_000, 250, 3000, 0.2, 100), "Too few elastic"),
    "starts after yield": ((E[50:], S[50:]), "Too few elastic points"),
    "one row": (([0.1], [5]), "do not both rise"),
    "percent": ((100 * E, S), "divide a percentage by 100"),
    "percent, brittle": ((100 * BRITTLE[0], BRITTLE[1]), "divide a percentage by 100"),
    "swapped": ((S, E), "strain is the first argument"),
    "compression": ((-E, -S), "change the sign"),
    "reversed": ((E[::-1], S[::-1]), "order recorded"),
    "spike": (with_reading(400, stress=9999), "position 400.*drop that row"),
    "no straight part": (ramberg_osgood(n=2.5), "the curve bends"),
    "spike after fracture": (
        joined((E, S), ([0.03] * 3, [90, 470, 0])),
        "position 601.*drop that row",
    ),
    "noise hides an early yield": (with_noise(*COPPER, 3e-6), "an early yield"),
    "slip in the bend": ((ROUND[0] + 0.01 * (ROUND[1] > 47), ROUND[1]), "has slipped"),
    "toe meets yield": (
        with_toe(*ramberg_osgood(n=4, rows=40_000)),
        "no straight part",
    ),
    "off before yield": (joined((E[:30], S[:30]), OFF), "yield was not recorded"),
    "stuck before yield": ((np.minimum(E, 0.0014), S), "yield was not recorded"),
    "slip": ((E + 0.004 * (S > 250), S), "extensometer has slipped"),
    "gap at yield": (
        (np.delete(E, range(25, 300)), np.delete(S, range(25, 300))),
        "too few rows",
    ),
    "two tests": (joined((E, S), (E, 1.1 * S)), "second test.*position 600"),
    "empty cell": (with_reading(7, stress=np.nan), "empty.*position 7"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusal_names_the_cause(name):
    curve, cause = REFUSED[name]
    with pytest.raises(ValueError, match=cause):
        measure(*curve)


@pytest.mark.parametrize("celsius", [0, 400, 600])
def test_the_courses_simulated_tests_are_too_noisy(celsius):
    test = TensileTestDataset(celsius)
    with pytest.raises(ValueError, match="scatter too much|Too few elastic"):
        measure(test.X, test.y)


@pytest.mark.parametrize("examples", [100, thorough(500)])
def test_right_or_refused(examples):
    @settings(max_examples=examples, derandomize=True, database=None, deadline=None)
    @given(
        modulus=st.sampled_from([45_000, 70_000, 120_000, 200_000]),
        elastic_strain=st.floats(0.0005, 0.01),
        n=st.integers(5, 40),
        rows=st.integers(50, 8000),
        end=st.sampled_from([0.05, 0.2]),
        noise=st.sampled_from([0, 0.002, 0.01, 0.05]),
        slack=st.sampled_from([0, 0.005]),
    )
    def check(modulus, elastic_strain, n, rows, end, noise, slack):
        proof = modulus * elastic_strain
        e, s = ramberg_osgood(modulus, proof, n, end, rows)
        jitter = np.random.default_rng(rows).normal(0, noise * proof, (2, rows))
        try:
            result = measure(e + slack + jitter[0] / modulus, s + jitter[1])
        except ValueError:
            assert noise > 0.002 or (s < 0.35 * proof).sum() < 10
        else:
            assert result.modulus == pytest.approx(modulus, rel=0.1)
            assert result.proof_stress == pytest.approx(proof, rel=0.03)

    check()


# Seeds of drawn curves on which a straight-looking window gives a wrong number.
MISLEADING = {
    "gradual yield of a strong alloy": 267,
    "the same, with few rows": 577,
    "stainless steel, coarse strain": 8097,
    "stainless steel, toe and noise": 11211,
    "loop in the window": 1033,
    "loop after a preload": 337,
    "small toe in the window": 2637,
    "plateau, coarse strain": 3316,
    "unloading at the offset line": 7848,
    "upper yield point, coarse strain": 6721,
}
HOPELESS = {
    "annealed copper, small toe": (603, "no straight part"),
    "annealed copper, noise": (656, "scatter too much"),
    "annealed aluminium, toe": (112, "no straight part"),
    "annealed aluminium, faint toe": (4035, "no straight part"),
    "stainless steel, coarse readings": (1156, "an early yield"),
    "stainless steel, coarse stress": (1229, "coarsely rounded"),
    "gradual yield moves the proof stress": (336, "proof stress could be"),
    "three rows in line by chance": (1767, "too few"),
    "offset line on a steep drop": (4879, "upper and lower yield stress"),
    "offset line on a drop, few rows": (8875, "upper and lower yield stress"),
    "offset line on a drop, noise": (9378, "upper and lower yield stress"),
}


@pytest.mark.parametrize("name", MISLEADING)
def test_a_misleading_curve_is_measured(name):
    assert draw(MISLEADING[name]).verdict() == "right"


@pytest.mark.parametrize("name", HOPELESS)
def test_a_hopeless_curve_is_refused(name):
    seed, cause = HOPELESS[name]
    curve = draw(seed)
    with pytest.raises(ValueError, match=cause):
        measure(curve.strain, curve.stress)


@pytest.mark.parametrize("count", [80, thorough(350)])
def test_drawn_curves_are_right_or_refused(count):
    curves = [draw(seed) for seed in range(count)]
    verdicts = [curve.verdict() for curve in curves]
    assert [seed for seed, verdict in enumerate(verdicts) if verdict == "wrong"] == []
    assert Counter(verdicts)["right"] > 0.4 * len(curves)
    pairs = zip(curves, verdicts, strict=True)
    assert {verdict for curve, verdict in pairs if curve.is_ordinary} == {"right"}


def test_a_deep_drop_just_after_the_offset_line_is_no_fracture():
    corners = [(0, 0), (0.002, 400), (0.0037, 400), (0.0045, 300), (0.03, 300)]
    assert measure(*through(corners, 6000)).proof_stress == pytest.approx(379, rel=0.01)


def test_unevenly_spaced_rows_are_not_taken_for_noise():
    rows = np.sort(np.random.default_rng(0).choice(len(E), 300, replace=False))
    assert measure(E[rows], S[rows]).modulus == pytest.approx(200_000)


def test_a_polymer_gets_the_mean_slope_of_its_window():
    e = np.linspace(0, 0.15, 1000)
    result = measure(e, 62 * (1 - np.exp(-2300 * e / 62)))
    window = np.divide(result.window, result.proof_stress)
    assert window == pytest.approx([0.15, 0.5], rel=0.01)
    assert result.modulus == pytest.approx(
        2300 * (1 - np.mean(result.window) / 62), 0.01
    )


def test_noise_in_the_strain_does_not_flatten_the_slope():
    result = measure(*with_noise(*bilinear(rows=60_000), 3e-5))
    assert result.modulus == pytest.approx(200_000, rel=0.01)


@pytest.mark.parametrize("kind", [list, pd.Series, pd.DataFrame, torch.tensor])
def test_takes_any_column_and_any_stress_unit(kind):
    result = measure(kind(E), kind(S / 1000))
    assert (result.modulus, result.proof_stress) == pytest.approx((200, 0.352), 1e-3)


def test_says_which_rows_it_used_in_a_chosen_window():
    result = measure(*KNOWN["slack"][0], window=(95, 205))
    assert result.elastic_rows.tolist() == list(range(70, 81))
    assert (result.window, result.proof_rows) == ((95, 205), (135, 136))
    assert result.slack == pytest.approx(0.003)
    assert "rows 70 to 80" in str(result) and "not reached" in str(measure(*BRITTLE))


@pytest.mark.parametrize(
    ("window", "cause"),
    [
        ((200, 100), "window must be two stresses"),
        (100, "window must be two stresses"),
        ((0.1, 0.4), "Too few elastic points.*0.1 and 0.4"),
        ((355, 370), "already yielded"),
        ((100, 351), "bends|scatter"),
        ((55, 100), "while the grips settle"),
    ],
)
def test_a_bad_window_is_refused(window, cause):
    with pytest.raises(ValueError, match=cause):
        measure(*KNOWN["long toe"][0], window=window)


@pytest.mark.parametrize("name", ["slack", "brittle"])
def test_plot_shows_both_lines_twice(monkeypatch, name):
    monkeypatch.setattr(plt, "show", lambda: None)
    result = measure(*KNOWN[name][0])
    result.plot()
    for ax in plt.gcf().axes:
        lines = {line.get_label(): line.get_xydata() for line in ax.lines}
        for label, offset in [("elastic line", 0), ("0.2% offset", 0.002)]:
            e, s = lines[label].T
            assert e == pytest.approx(result.slack + offset + s / result.modulus)
