"""Take numbers out of a table that pandas has read."""

import pandas as pd

from ai4mat._columns import Column, numeric_column

__all__ = ["column"]


def column(table: pd.DataFrame, name: str) -> Column:
    """Give one column as a NumPy array of floats.

    Args:
        table: From ``pandas.read_csv`` or ``pandas.read_excel``.
        name: The column's heading.

    Raises:
        ValueError: If the column is missing, or holds anything but finite numbers.
            The message names the argument of the pandas call to change.
    """
    if name not in table.columns:
        raise ValueError(
            f"There is no column {name!r}, only {list(table.columns)}. "
            + _advice(table)
        )
    if f"{name}.1" in table.columns:  # as pandas renames the second
        raise ValueError(
            f"Several columns are called {name!r}. Choose one with usecols=[...]."
        )
    return numeric_column(f"The column {name!r}", table[name])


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
