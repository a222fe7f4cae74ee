"""Simulated Ising lattices by Sebastien Bompas and Stefan Sandfeld, from mdsdata."""

import numpy as np
import torch

from ai4mat._arguments import require_choice
from ai4mat.datasets._mdsdata import mdsdata, read_archive
from ai4mat.datasets._pairs import TensorPairs, Transform


class IsingDataset(TensorPairs):
    """5,000 simulated spin lattices, labelled as below or above the Curie point.

    The images come in mdsdata's order, which is not random: shuffle before you split.

    Args:
        size: ``"light"`` for 16 × 16 spins or ``"full"`` for 64 × 64.
        transform: Applied to each image as it is fetched.
        target_transform: Applied to each label as it is fetched.

    Attributes:
        X: Pixels of 0 and 1, float32 of shape (5000, 1, 16, 16) or (5000, 1, 64, 64).
        y: Labels, int64 of shape (5000,): 0 below the critical temperature, 1 above.
        temperatures: The temperature of each image, in units of J/k_B.
        classes: The names of labels 0 and 1.
        critical_temperature: 2 / ln(1 + √2), in units of J/k_B.
    """

    classes = ("ordered", "disordered")
    critical_temperature = float(2 / np.log(1 + np.sqrt(2)))

    def __init__(
        self,
        size: str = "light",
        transform: Transform = None,
        target_transform: Transform = None,
    ) -> None:
        require_choice("size", size, ("light", "full"))
        light = size == "light"
        loader, side = (mdsdata().MDS2_light, 16) if light else (mdsdata().MDS2, 64)
        images, rows = read_archive(loader, f"images_{side}.zip", f"labels_{side}.csv")
        X = torch.tensor(images, dtype=torch.float32).unsqueeze(1) / 255
        y = torch.tensor(rows["labels"].to_numpy(), dtype=torch.int64)
        super().__init__(X, y, transform, target_transform)
        self.temperatures = torch.tensor(rows["temperatures"].to_numpy()).float()
