"""Seeded tensile tests with known answers, from clean to hopeless.

To count what measure makes of the seeds 0 to 5999:

    python tests/package/drawn_curves.py 0 6000
"""

import sys
from collections import Counter
from dataclasses import dataclass

import numpy as np

from ai4mat.tensile import measure

# The ranges of the modulus in GPa, the yield stress in MPa and the exponent n.
RAMBERG_OSGOOD = {
    "annealed copper": ((110, 130), (35, 90), (3, 8)),
    "annealed aluminium": ((68, 72), (20, 60), (3, 10)),
    "stainless steel": ((190, 200), (190, 350), (4, 9)),
    "any alloy": ((45, 210), (100, 1200), (3, 40)),
}
KINDS = [*RAMBERG_OSGOOD, "any alloy", "bilinear", "plateau", "upper yield point"]


@dataclass(frozen=True)
class Curve:
    strain: np.ndarray
    stress: np.ndarray
    modulus: float
    proof_stress: float
    kind: str
    settings: dict

    def verdict(self, measure=measure):
        try:
            found = measure(self.strain, self.stress)
        except ValueError:
            return "refused"
        modulus_off = abs(found.modulus / self.modulus - 1)
        proof_off = abs((found.proof_stress or 0) / self.proof_stress - 1)
        return "right" if modulus_off <= 0.1 and proof_off <= 0.03 else "wrong"

    @property
    def is_ordinary(self):
        """An ordinary metal, as a well-kept machine records it."""
        get, elastic = self.settings.get, self.proof_stress / self.modulus
        return (
            get("n", 40) >= 7
            and get("elastic_rows") >= 30
            and get("toe_end") <= 0.15
            and max(get("strain_noise"), get("strain_step") / 3) <= 0.005 * elastic
            and max(get("stress_noise"), get("stress_step") / 3)
            <= 0.005 * self.proof_stress
        )


def draw(seed):
    rng = np.random.default_rng(seed)

    def between(low, high):
        return float(np.exp(rng.uniform(np.log(low), np.log(high))))

    def sometimes(chance, low, high):
        return between(low, high) if rng.random() < chance else 0.0

    kind = KINDS[rng.integers(len(KINDS))]
    modulus, permanent, s, shape = _material(kind, between)
    proof = float(np.interp(0.002, permanent, s))
    settings = shape | {
        "end": between(0.02, 0.2),
        "elastic_rows": between(4, 600),
        "frame": sometimes(0.4, 0.5, 8),  # its stretch, over the specimen's
        "toe": sometimes(0.35, 0.05, 1.5),  # over the elastic strain at Rp0.2
        "toe_end": between(0.04, 0.35),  # over Rp0.2, as is the preload
        "toe_power": between(1.5, 3),
        "preload": sometimes(0.25, 0.01, 0.2),
        "slack": sometimes(0.3, 2e-4, 5e-3),
        "unloading": sometimes(0.2, 5e-4, 0.015),  # the strain at which it starts
        "loop": sometimes(0.5, 0.02, 0.3),
        "strain_noise": sometimes(0.75, 3e-7, 1e-4),
        "stress_noise": proof * sometimes(0.75, 3e-4, 0.05),
        "strain_step": float(rng.choice([0, 0, 0, 0, 1e-6, 1e-5, 2e-5, 5e-5, 1e-4])),
        "stress_step": proof * sometimes(0.3, 1e-3, 0.05),
    }
    settings["toe_end"] *= settings["toe"] > 0
    e, s = _record(permanent + s / modulus, s, modulus, proof, settings, rng)
    e = _read(e, settings["strain_noise"], settings["strain_step"], rng)
    s = _read(s, settings["stress_noise"], settings["stress_step"], rng)
    return Curve(e, s, modulus, proof, kind, settings)


def _material(kind, between):
    """The modulus, and the stress against the permanent strain."""
    if kind in RAMBERG_OSGOOD:
        gpa, level, n = (between(*ends) for ends in RAMBERG_OSGOOD[kind])
        level = min(level, 15 * gpa)  # no alloy stretches elastically beyond 1.5%
        s = np.linspace(0, level * 150 ** (1 / n), 4000)
        return 1000 * gpa, 0.002 * (s / level) ** n, s, {"n": n}
    if kind == "bilinear":
        modulus, level = 1000 * between(68, 210), between(40, 1000)
        corners = [(0, level), (0.3, level + 0.3 * modulus * between(0.001, 0.05))]
        shape = {}
    else:
        modulus, level = 1000 * between(190, 210), between(180, 550)
        plateau = between(0.008, 0.03)
        corners = [(0, level), (plateau, level), (0.08, 1.35 * level)]
        corners.append((0.3, 1.55 * level))
        shape = {}
        if kind == "upper yield point":
            shape = {"drop": between(0.03, 0.3), "drop_start": between(1e-4, 3e-3)}
            upper = level * (1 + shape["drop"])
            foot = shape["drop_start"] + (upper - level) / modulus + between(1e-4, 3e-3)
            corners[:1] = [
                (0, 0.98 * upper),
                (shape["drop_start"], upper),
                (foot, level),
            ]
    permanent, s = np.transpose([(0, 0), *corners])
    # Enough points on the elastic part for a toe to bend it.
    place = np.append(np.linspace(0, 1, 1000), np.arange(2, len(s)))
    permanent, s = (np.interp(place, np.arange(len(s)), v) for v in (permanent, s))
    return modulus, permanent, s, shape


def _record(e, s, modulus, proof, settings, rng):
    """The rows of a machine that moves at a steady speed."""
    get, elastic = settings.get, proof / modulus
    reached = np.maximum.accumulate(s)
    unsettled = (1 - reached / (get("toe_end") * proof or 1)).clip(0, 1)
    e = e + get("toe") * elastic * (1 - unsettled ** get("toe_power"))
    travel = e + get("frame") * reached / modulus
    start = np.interp(get("preload") * proof, reached, travel)
    stop = np.interp(get("end") + 2.5 * elastic, e, travel)
    step = (1 + get("frame")) * elastic / get("elastic_rows")
    fine = np.arange(start + rng.random() * step, stop, step)
    # Machines speed up after yield.
    slow = np.searchsorted(fine, np.interp(0.008 + 2.5 * elastic, e, travel))
    times = np.append(fine[:slow], fine[slow :: max(1, (len(fine) - slow) // 1500)])
    e, s = np.interp(times, travel, e), np.interp(times, travel, s)
    e -= e[0] * (get("preload") > 0)

    if get("unloading"):
        turn = min(np.searchsorted(e, get("unloading")), len(e) - 1)
        drop = np.linspace(0, 1, int(get("elastic_rows")) + 2)[1:]
        drop = np.append(drop, drop[-2::-1])
        side = np.sign(np.diff(drop, prepend=0))
        fall = rng.uniform(0.3, 1) * s[turn]
        bulge = side * get("loop") * drop * (1 - drop)
        e = np.insert(e, turn + 1, e[turn] - (drop + bulge) * fall / modulus)
        s = np.insert(s, turn + 1, s[turn] - drop * fall)
    if get("slack") and not get("preload"):
        idle = np.arange(0, get("slack"), max(step, get("slack") / 1000))
        e, s = np.append(idle, e + get("slack")), np.append(0 * idle, s)
    return e, s


def _read(values, noise, step, rng):
    values = values + rng.normal(0, noise, len(values))
    return step * np.round(values / step) if step else values


if __name__ == "__main__":
    print(Counter(draw(seed).verdict() for seed in range(*map(int, sys.argv[1:]))))
