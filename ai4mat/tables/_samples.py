"""A table as the inputs, the target and the groups of a model."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ai4mat.tables._columns import column, heading_for, labels
from ai4mat.tables._numbers import Column, Rows
from ai4mat.tables._reading import Reading


def samples(
    table: pd.DataFrame,
    target: str,
    numbers: Sequence[str],
    texts: Sequence[str],
    group: Sequence[str],
    *,
    positive: Sequence[str] = (),
) -> tuple[pd.DataFrame, Column, Rows]:
    """Take a model's data out of a table. Rows without a target are left out.

    Args:
        table: From :func:`read`.
        target: The column to predict.
        numbers: The inputs that are numbers. They may have gaps.
        texts: The inputs that are names.
        group: Rows that agree in these columns form a group.
        positive: Those of ``numbers`` that must be above 0, as for a logarithm.

    Returns:
        The inputs, the target, and the number of each row's group. The inputs have
        the names that you gave, and their index is the row's line in the file.

    Raises:
        ValueError: If a column is missing or unfit, or the target is also an input.
    """
    if str in map(type, [numbers, texts, group, positive]) or not group:
        raise ValueError(
            'Write column names in lists, such as ["alloy"], and at least one for the '
            "group."
        )
    inputs = {heading_for(table, name): name for name in [*numbers, *texts]}
    if heading_for(table, target) in inputs:
        raise ValueError(f"The target {target!r} cannot be an input as well.")
    if len(inputs) < len(numbers) + len(texts) or not inputs:
        raise ValueError(f"Name each input once, not {[*numbers, *texts]}.")
    if unknown := set(positive) - set(numbers):
        raise ValueError(f"{sorted(unknown)} must also be among {list(numbers)}.")

    reading = Reading.of(table)
    y = column(table, target, gaps=True)
    table, y = table[~np.isnan(y)], y[~np.isnan(y)]
    X = pd.DataFrame(
        {name: column(table, name, gaps=True) for name in numbers}
        | {name: labels(table, name, gaps=True) for name in texts},
        index=reading.lines[table.index] if len(reading.lines) else table.index,
    )
    for name in positive:
        if (low := (X[name] <= 0).to_numpy()).any():
            place = reading.place(table, int(low.argmax()))
            raise ValueError(
                f"{name!r} is not positive in {place}: it has no logarithm."
            )

    keys = pd.DataFrame(index=X.index)
    for name in group:
        known = inputs.get(heading_for(table, name))
        keys[name] = labels(table, name) if known is None else X[known]
    if unsure := list(keys.columns[keys.isna().any()]):
        raise ValueError(
            f"{unsure} has gaps, so it cannot define the groups. Add a column of names."
        )
    return X, y, np.array(keys.groupby(list(keys)).ngroup())
