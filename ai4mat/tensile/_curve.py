"""From a test machine's columns, in its own units, to strain and stress."""

import re
from collections.abc import Mapping
from numbers import Real
from unicodedata import normalize

import numpy as np
import pandas as pd

from ai4mat._arrays import Column
from ai4mat.tables import column, unit

_POUND, _INCH = 4.4482216152605, 25.4
_PSI = _POUND / _INCH**2
_NEWTONS = {"N": 1, "daN": 10, "kN": 1e3, "MN": 1e6, "mN": 1e-3, "kgf": 9.80665}
_NEWTONS |= {"lbf": _POUND, "lb": _POUND, "lbs": _POUND, "kip": 1000 * _POUND}
_MPA = {"MPa": 1, "N/mm²": 1, "GPa": 1e3, "kN/mm²": 1e3, "kPa": 1e-3, "Pa": 1e-6}
_MPA |= {"psi": _PSI, "ksi": 1000 * _PSI}
_MILLIMETRES = {"mm": 1, "µm": 1e-3, "um": 1e-3, "cm": 10, "m": 1e3, "in": _INCH}
_FRACTIONS = {"%": 0.01, "mm/mm": 1, "m/m": 1, "in/in": 1, "1": 1, "‰": 1e-3}
_FRACTIONS |= {"mm/m": 1e-3, "µm/m": 1e-6, "µε": 1e-6, "microstrain": 1e-6}
_STRONGEST = 20_000  # MPa, far above any bar or fibre

# The units that need no size, those that are divided by one, and that size's name
_Quantity = tuple[Mapping[str, float], Mapping[str, float], str]
_STRESS = _MPA, _NEWTONS, "AREA in mm²"
_STRAIN = _FRACTIONS, _MILLIMETRES, "GAUGE_LENGTH in mm"


def curve(
    table: pd.DataFrame,
    force: str,
    extension: str,
    *,
    area: float | None = None,
    gauge_length: float | None = None,
    units: Mapping[str, str] | None = None,
) -> tuple[Column, Column]:
    """Turn two columns of a test into engineering strain and stress.

    Their units tell a force from a stress, and an extension from a strain. Rows
    without a reading are left out. But once the extensometer is off, its last reading
    is repeated, so that the highest force still counts.

    Args:
        table: From ``ai4mat.tables.read``.
        force: The column of force, or of stress.
        extension: The column of extension, or of strain.
        area: The original cross-section in mm². A stress needs none.
        gauge_length: The original gauge length in mm. A strain needs none.
        units: For columns whose unit the file does not give, as in
            ``{"Force": "kN"}``.

    Returns:
        The strain as a fraction and the stress in MPa, ready for :func:`measure`.

    Raises:
        ValueError: If a unit is absent, unknown or given differently twice, or a size
            is needed and absent.
    """
    units = units or {}
    per_area = _factor(table, force, units, _STRESS, area)
    per_length = _factor(table, extension, units, _STRAIN, gauge_length)
    stress = per_area * column(table, force, gaps=True)
    strain = per_length * column(table, extension, gaps=True)
    if np.nanmax(stress) > _STRONGEST:
        raise ValueError(
            f"The stress would reach {np.nanmax(stress):,.0f} MPa, more than any "
            f"specimen bears. Check the unit of {force!r}, and the area in mm²."
        )
    keep = ~np.isnan(strain)
    keep[np.flatnonzero(keep)[-1] :] = keep[np.nanargmax(stress)] = True
    keep &= ~np.isnan(stress)
    return pd.Series(strain).ffill().to_numpy(float)[keep], stress[keep]


def _factor(
    table: pd.DataFrame,
    name: str,
    units: Mapping[str, str],
    quantity: _Quantity,
    size: float | None,
) -> float:
    ready, to_divide, size_name = quantity
    known = {**to_divide, **ready}
    written, given = unit(table, name), units.get(name, "")
    if written == "-" and "1" in ready and not given:
        written = "1"
    by_file, by_user = _spelt(written, known), _spelt(given, known)
    meanings = {(known[u], u in ready) for u in (by_file, by_user) if u}
    if len(meanings) > 1:
        raise ValueError(
            f"The file gives {name!r} in {written}, but UNITS says {given}. "
            "Correct one of them."
        )
    if not (chosen := by_file or by_user) or given and not by_user:
        text = given or written
        what = f"the unknown unit {text!r}" if text else "no unit"
        raise ValueError(
            f"The column {name!r} has {what}. Set UNITS = {{{name!r}: ...}}, with "
            f"one of {', '.join(map(repr, known))}."
        )
    if chosen in ready:
        return ready[chosen]
    if not isinstance(size, Real) or not 0 < size < np.inf:
        raise ValueError(
            f"{name!r} is in {chosen}, so this specimen needs its {size_name} as a "
            f"number above 0. It has {'none' if size is None else repr(size)}."
        )
    return to_divide[chosen] / float(size)


def _spelt(text: str, known: Mapping[str, float]) -> str | None:
    """The known unit that the text means. "KN" is kN, but "mn" could be two."""

    def plain(unit: str) -> str:
        return re.sub(r"[\s^]", "", normalize("NFKC", unit).casefold())

    alike = [text] if text in known else [u for u in known if plain(u) == plain(text)]
    return alike[0] if len(alike) == 1 else None
