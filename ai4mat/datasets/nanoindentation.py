"""Indents measured by Zhang, Bos, Sandfeld and Schwaiger, from mdsdata."""

import torch

from ai4mat.datasets._mdsdata import mdsdata
from ai4mat.datasets._pairs import TensorPairs, Transform


class NanoindentationDataset(TensorPairs):
    """938 measured indents in copper, chromium and two composites of them.

    The indents are sorted by class: shuffle before you split.

    Args:
        transform: Applied to each input as it is fetched.
        target_transform: Applied to each target as it is fetched.
        outliers: Also keep the 112 indents that mdsdata sets aside as outliers.

    Attributes:
        X: Young's modulus and hardness in GPa, float32 of shape (938, 2).
        y: The material, int64 of shape (938,), from 0 to 3.
        feature_names: The name of each column of ``X``.
        feature_units: The unit of each column.
        classes: The name of each material.
    """

    feature_names = ("Young's modulus", "hardness")
    feature_units = ("GPa", "GPa")
    classes = ("0% Cr", "25% Cr", "60% Cr", "100% Cr")

    def __init__(
        self,
        transform: Transform = None,
        target_transform: Transform = None,
        *,
        outliers: bool = False,
    ) -> None:
        if outliers not in (False, True):
            raise ValueError(f"outliers must be False or True, not {outliers!r}.")
        arrays = mdsdata().MDS5.load_data(outlier=outliers, return_X_y=True)
        X, y = map(torch.tensor, arrays)
        super().__init__(X.float(), y.long(), transform, target_transform)
