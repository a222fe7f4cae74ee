"""Handwritten digits collected by E. Alpaydin and C. Kaynak, from mdsdata."""

import torch

from ai4mat.datasets._mdsdata import mdsdata
from ai4mat.datasets._pairs import TensorPairs, Transform


class DigitsDataset(TensorPairs):
    """5,620 handwritten digits of 8 × 8 pixels, each laid out as one row.

    Args:
        transform: Applied to each input as it is fetched.
        target_transform: Applied to each target as it is fetched.

    Attributes:
        X: Pixels from 0 (paper) to 1 (ink), float32 of shape (5620, 64).
        y: The digit, int64 of shape (5620,).
        classes: The name of each label.
    """

    classes = tuple("0123456789")

    def __init__(
        self, transform: Transform = None, target_transform: Transform = None
    ) -> None:
        images, y = map(torch.tensor, mdsdata().load_Alpaydin_digits())
        X = (images.flatten(1) / 255).float()
        super().__init__(X, y.long(), transform, target_transform)
