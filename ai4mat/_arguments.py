"""One wording for a wrong argument."""

from collections.abc import Iterable
from numbers import Integral


def require_choice(name: str, value: object, choices: Iterable[object]) -> None:
    valid = list(choices)
    if isinstance(value, bool) or value not in valid:
        listed = ", ".join(map(repr, valid))
        raise ValueError(f"{name} must be one of {listed}, not {value!r}.")


def require_count(name: str, value: object) -> None:
    if not isinstance(value, Integral) or int(value) < 1:
        raise ValueError(f"{name} must be a whole number, 1 or more, not {value!r}.")


def require_seed(seed: object) -> None:
    if not isinstance(seed, Integral):
        raise ValueError(f"seed must be a whole number, not {seed!r}.")
