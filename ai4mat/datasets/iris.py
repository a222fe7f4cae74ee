"""Fisher's iris flowers, from mdsdata."""

import torch

from ai4mat.datasets._mdsdata import mdsdata
from ai4mat.datasets._pairs import TensorPairs, Transform


class IrisDataset(TensorPairs):
    """Four measured lengths of 150 flowers, sorted by their three species.

    Args:
        transform: Applied to each input as it is fetched.
        target_transform: Applied to each target as it is fetched.

    Attributes:
        X: The lengths in cm, float32 of shape (150, 4).
        y: The species, int64 of shape (150,), from 0 to 2.
        feature_names: The name of each column of ``X``.
        feature_units: The unit of each column.
        classes: The name of each species.
    """

    feature_names = ("sepal length", "sepal width", "petal length", "petal width")
    feature_units = ("cm",) * 4
    classes = ("setosa", "versicolor", "virginica")

    def __init__(
        self, transform: Transform = None, target_transform: Transform = None
    ) -> None:
        X, y = map(torch.tensor, mdsdata().DS1.load_data(return_X_y=True))
        super().__init__(X.float(), y.long(), transform, target_transform)
