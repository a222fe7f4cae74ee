"""One wording for a wrong argument."""

from collections.abc import Iterable
from numbers import Integral
from os import PathLike
from pathlib import Path


def require_choice(name: str, value: object, choices: Iterable[object]) -> None:
    valid = list(choices)
    if isinstance(value, bool) or value not in valid:
        listed = ", ".join(map(repr, valid))
        raise ValueError(f"{name} must be one of {listed}, not {value!r}.")


def require_count(name: str, value: object) -> None:
    if not isinstance(value, Integral) or int(value) < 1:
        raise ValueError(f"{name} must be a whole number, 1 or more, not {value!r}.")


def require_file(path: str | PathLike[str]) -> Path:
    if not (file := Path(path)).is_file():
        folder = next(parent for parent in file.absolute().parents if parent.is_dir())
        names = sorted(f.name for f in folder.iterdir() if not f.name.startswith("."))
        raise ValueError(
            f"There is no file {str(path)!r}. The folder {folder.name!r} holds "
            f"{', '.join(names[:12]) or 'nothing'}{', …' * (len(names) > 12)}."
        )
    return file


def require_seed(seed: object) -> None:
    if not isinstance(seed, Integral):
        raise ValueError(f"seed must be a whole number, not {seed!r}.")
