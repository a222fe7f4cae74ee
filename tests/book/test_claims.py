"""A claim's band follows from its words, and a page's numbers are accounted for."""

import math

import numpy as np
import pandas as pd
import pytest
import torch
from sample import LECTURE

from tools.run.claims import claim
from tools.source import rules
from tools.source.lecture import parse
from tools.source.numbers import numbers

INF = math.inf


@pytest.mark.parametrize(
    ("words", "low", "high"),
    [
        ("33 parameters", 32.5, 33.5),
        ("4,000 images", 3999.5, 4000.5),
        ("is 2.269.", 2.2685, 2.2695),
        ("gets 50%", 0.495, 0.505),
        ("about 170 MPa", 160, 180),
        ("About 3", 2.5, 3.5),
        ("roughly 100", 75, 125),
        ("at about 0.66", 0.65, 0.67),
        ("about −65", -66, -64),
        ("about 97%", 0.96, 0.98),
        ("about 90%", 0.85, 0.95),
        (r"$T_c \approx 2.27$", 2.26, 2.28),
        (r"about $3 \times 10^{-4}$", 2.5e-4, 3.5e-4),
        ("nearly 30,000", 25_000, 30_000),
        ("just over 20", 20, 25),
        ("a little more than 0.5", 0.5, 0.55),
        ("more than a third", 1 / 3, INF),
        ("by more than a factor of 2", 2, INF),
        ("no more than 5%", -INF, 0.05),
        ("does not exceed 7", -INF, 7),
        ("never falls below 0.2", 0.2, INF),
        ("3 points or more", 3, INF),
        ("within 0.3 of $T_c$", -0.3, 0.3),
        ("within about a point", -1.25, 1.25),
        ("within half a point", -0.5, 0.5),
        ("between 3 and 4%", 0.03, 0.04),
        ("3 to 4%", 0.025, 0.045),
        ("3–4", 2.5, 4.5),
        ("about half", 0.45, 0.55),
        ("about two images in three", 2 / 3 - 0.05, 2 / 3 + 0.05),
        ("more than tenfold", 10, INF),
        ("isn't above 9", -INF, 9),
        ("cannot be more than 9", -INF, 9),
        ("300 MPa or higher", 300, INF),
        ("200 MPa or so", 150, 250),
        ("on the order of 90", 30, 270),
        ("slightly above 70", 70, 77),
        ("about 3 × 10⁻⁵", 2.5e-5, 3.5e-5),
        ("about 12 000", 11_000, 13_000),
        ("about one and a half times", 1.4, 1.6),
        ("minus 40", -40.5, -39.5),
        ("20 per cent", 0.195, 0.205),
        ("about twice", 1.5, 2.5),
        ("over a hundred times", 100, INF),
        ("in step 7, Rp0.2 of $x^2 + 3y$ is 12", 11.5, 12.5),
    ],
)
def test_band(words, low, high):
    (number,) = numbers(words)
    assert (number.low, number.high) == pytest.approx((low, high))


def test_every_number_and_every_entry_must_fit():
    claim("both fall from about 0.9 to below 0.1", torch.tensor([0.88, 0.92]), {1: 0})
    with pytest.raises(AssertionError, match=r"less than 0.1, but \[0, 0.1\] was"):
        claim("both fall from about 0.9 to below 0.1", 0.9, np.array([0, 0.1]))
    claim("from 15 to 50%", 0.15, 0.5)
    with pytest.raises(AssertionError, match="999"):
        claim("under 200", pd.DataFrame([[1, 999]]))
    with pytest.raises(AssertionError, match="but nan was measured"):
        claim("at most 3", math.nan)


def test_a_failed_comparison_shows_its_sides():
    last, best = torch.tensor(0.5), [0.25, 0.75]
    claim("the two models do not fall", last >= best[0])
    with pytest.raises(AssertionError, match=r"last is 0.5, and best\[1\] is 0.75"):
        claim("does not fall", last >= best[1])
    with pytest.raises(AssertionError, match=r"in best\] is \[0.25, 0.75\]"):
        claim("does not fall", all(last >= b for b in best))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("about 3", True), "one measured value for each of: '3'"),
        (("from 3 to 4", 3), "each of: '3', '4'"),
        (("it falls", 0.3), "holds no number"),
        (("no sample is below 120", 3), "a negation may turn the bound"),
        (("about 3", []), "nothing to check"),
    ],
)
def test_a_claim_that_would_check_nothing_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        claim(*arguments)


ASSERT = 'assert SIDES == 4, "has 4 sides"'


def problems(prose="", check=""):
    text = LECTURE.replace(ASSERT, f'claim("has 4 sides", SIDES)\n{check}')
    text = text.replace("See [the start]", f"\n{prose}\n\nSee [the start]")
    return [str(problem) for problem in rules.problems(parse("week04", text))]


@pytest.mark.parametrize(
    "prose",
    [
        "Its 4 corners, times 2.",
        "Iron melts at {fact}`1538 °C`, and 1538 is hot.",
        "{fact}`$T_c \\approx 2.269$`",
        "Just one line, and the noise on one point.",
        "In 1951, Ti-6Al-4V, 316L, AISI 1018 and 6061-T6 slip on {111} in <110>.",
        "Two models, as in steps 5 and 6 of Week 7, and ISO 6892-1.",
        "$y = 3x^5 + 7$, `range(9)`, L2 and [a link](https://example.org/77).",
        "7. An item\n\n% 55 in a comment\n\n$$\nx = 12.5\n$$",
        "**Time:** about 90 minutes.",
    ],
)
def test_number_that_is_accounted_for(prose):
    assert problems(prose) == []


@pytest.mark.parametrize(
    "prose",
    [
        "It gets 97%.",
        "4% fail.",
        "about 2",
        "$E = 210$ GPa",
        "over a third",
        "- 12MPa",
        r"\$4 for 97 or $x$",
    ],
)
def test_unchecked_number_is_an_error_with_and_without_claims(prose):
    (problem,) = problems(prose)
    assert problem.startswith("lectures/week04.md:18: the number")
    assert len(list(rules.problems(parse("week04", f"{LECTURE}\n{prose}")))) == 1


@pytest.mark.parametrize(
    ("check", "message"),
    [
        ('claim("A square", SIDES > 3)', "compares with 3"),
        ('claim("A square", all(s > SIDES - 0.01 for s in x))', "compares with 0.01"),
        ('assert SIDES > 3 or True, "A square"', "cannot fail"),
        ('claim("A square", SIDES == SIDES)', "cannot fail"),
        ('claim("has 4 sides", 4)', "uses no result"),
        ('claim("has 5 sides", SIDES)', "not in this section's prose"),
    ],
)
def test_weak_check(check, message):
    (problem,) = problems(check=check)
    assert message in problem and "note:" not in problem


@pytest.mark.parametrize(
    "words",
    [
        *("twenty-five percent", "twenty five percent", "about fourteen times"),
        *("over two hundred and fifty", "about two point five", "under a seventh"),
        *("about two and a quarter", "about a hundredfold", "over 3 billion"),
        *("between thirteen and 20%", "nearly two-hundred", "sixteenfold"),
    ],
)
def test_a_number_that_is_not_read_must_be_in_digits(words):
    for measured in (0.25, 0.1, True):
        with pytest.raises(ValueError, match="in digits"):
            claim(words, measured)
    (problem,) = problems(f"It is {words}.")
    assert problem.endswith("Write it in digits.")
    assert problems(f"It is {{fact}}`{words}`, in fourteen two-layer models.") == []


@pytest.mark.parametrize(
    ("words", "measured", "loose"),
    [
        ("more than twice", [42], True),
        ("more than twice", [3, 42], False),
        ("stays below 0.008", [0.0006, 0.0014], True),
        ("stays below 0.008", [0.0006, 0.005], False),
        ("within 1%", [1e-9], True),
        ("within 1%", [-0.008], False),
        ("below -2", [-5], True),
        ("between 1 and 100", [1.5, 20], True),
        ("40 to 60%", [0.5], False),
        ("above 0", [7], False),
        ("about 0", [0.01], False),
        ("on the order of 90", [40], False),
    ],
)
def test_a_bound_is_loose_if_it_is_more_than_twice_off(words, measured, loose):
    assert numbers(words)[0].is_loose(measured) == loose


def test_a_claim_may_quote_across_a_value():
    prose = "It falls from {eval}`a` to {eval}`b`."
    assert problems(prose, 'claim("falls from … to …", b < a)') == []
