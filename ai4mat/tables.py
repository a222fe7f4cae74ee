"""Take numbers and names out of a table that pandas has read."""

from typing import Any
from unicodedata import normalize

import pandas as pd

from ai4mat._columns import Column, numeric_column

__all__ = ["column", "labels"]


def column(table: pd.DataFrame, name: str, *, gaps: bool = False) -> Column:
    """Give one column as a NumPy array of floats.

    Args:
        table: From ``pandas.read_csv`` or ``pandas.read_excel``.
        name: The column's heading.
        gaps: If True, an empty cell gives NaN and is no error.

    Returns:
        An array of ``float64``, with one entry for each row.

    Raises:
        ValueError: If the column is missing, or holds anything but finite numbers.
            The message names the argument of the pandas call to change.
    """
    return numeric_column(f"The column {name!r}", _cells(table, name), gaps)


def labels(table: pd.DataFrame, name: str, *, gaps: bool = False) -> list[str]:
    """Give one column of names, such as specimens or classes, without outer spaces.

    Args:
        table: From ``pandas.read_csv`` or ``pandas.read_excel``.
        name: The column's heading.
        gaps: If True, an empty cell gives ``""`` and is no error.

    Returns:
        A list of strings, with one for each row.

    Raises:
        ValueError: If the column is missing, or if two of its names differ only in
            case, spaces, a final full stop or the encoding of a letter.
    """
    names = ["" if pd.isna(c) else str(c).strip() for c in _cells(table, name)]
    if "" in names and not gaps:
        raise ValueError(
            f"The column {name!r} has {names.count('')} empty cell(s), the first at "
            f"position {names.index('')}. Fill them in, or delete those rows."
        )
    spellings: dict[str, str] = {}
    for text in names:
        plain = "".join(normalize("NFKC", text).casefold().split()).rstrip(".")
        first = spellings.setdefault(plain, text)
        if first != text:
            raise ValueError(
                f"The column {name!r} holds both {first!r} and {text!r}. Spell them "
                "alike if they mean the same, and otherwise rename one."
            )
    return names


def _cells(table: pd.DataFrame, name: str) -> "pd.Series[Any]":
    if name not in table.columns:
        raise ValueError(
            f"There is no column {name!r}, only {list(table.columns)}. "
            + _advice(table)
        )
    if f"{name}.1" in table.columns:  # as pandas renames the second
        raise ValueError(
            f"Several columns are called {name!r}. Choose one with usecols=[...]."
        )
    return table[name]


def _advice(table: pd.DataFrame) -> str:
    if table.shape[1] == 1:
        for separator in "\t;,":
            if separator in str(table.columns[0]):
                return f"If these are the headings in one piece, set sep={separator!r}."
    if all(str(name).startswith("Unnamed") for name in table.columns):
        return (
            "If the file has headings, set encoding='utf-16', or add the empty lines "
            "above them to skiprows=[...]."
        )
    return (
        "If these are the headings, copy the name exactly. If they are a title or "
        "numbers, set skiprows=[...] to the lines above the headings. If the file has "
        "none, give them with names=[...]."
    )
