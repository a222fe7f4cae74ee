"""Take a curve from lists, arrays, tensors or pandas columns."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ai4mat.tables import column

Column = NDArray[np.float64]
Rows = NDArray[np.intp]


def _numbers(name: str, values: ArrayLike) -> Column:
    if hasattr(values, "detach"):  # a tensor
        values = values.detach().tolist()
    cells = np.ma.asarray(values, dtype=object)
    if cells.ndim == 2 and cells.shape[1] == 1:
        cells = cells[:, 0]
    if cells.ndim != 1 or len(cells) == 0:
        raise ValueError(
            f"{name} must be one column of numbers, but its shape is {cells.shape}."
        )

    masked = np.flatnonzero(np.ma.getmaskarray(cells))
    if len(masked):
        raise ValueError(
            f"{name} has {len(masked)} masked value(s), the first at position "
            f"{masked[0]}. Drop those rows from both columns."
        )
    return column(pd.DataFrame({name: cells.data}).infer_objects(), name)


def numeric_curve(strain: ArrayLike, stress: ArrayLike) -> tuple[Column, Column]:
    e, s = _numbers("strain", strain), _numbers("stress", stress)
    if len(e) != len(s):
        raise ValueError(
            f"strain has {len(e)} values and stress has {len(s)}. "
            "Select the same rows of both columns."
        )
    return e, s
