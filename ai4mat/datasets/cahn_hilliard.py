"""Phase separation simulated by Binh Duong Nguyen and Stefan Sandfeld, from mdsdata."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch

from ai4mat._arguments import require_count
from ai4mat.datasets._mdsdata import mdsdata, read_archive
from ai4mat.datasets._pairs import TensorPairs, Transform

_SIMULATIONS = range(18)


class CahnHilliardDataset(TensorPairs):
    """17,866 frames of 18 simulations of a separating alloy, with their free energy.

    Frames of one simulation are much alike, so split by ``simulations``. Within a
    simulation they are shuffled. Falling energy gives their order in time.

    Args:
        simulation_number: A number from 0 to 17, a list of them, or -1 for all.
        transform: Applied to each input as it is fetched.
        target_transform: Applied to each target as it is fetched.
        every: Keep only every n-th stored frame of each simulation.

    Attributes:
        X: Concentration from 0 to 1, float32 of shape (n, 1, 64, 64).
        y: The free energy, which has no stated unit, float32 of shape (n,).
        simulations: The simulation of each frame, int64 of shape (n,).
    """

    def __init__(
        self,
        simulation_number: int | Iterable[int] = -1,
        transform: Transform = None,
        target_transform: Transform = None,
        *,
        every: int = 1,
    ) -> None:
        require_count("every", every)
        numbers, loader = _chosen(simulation_number), mdsdata().MDS3
        parts = [
            read_archive(loader, f"data/images_{n}.zip", f"data/labels_{n}.csv", every)
            for n in numbers
        ]
        pixels = np.concatenate([images for images, _ in parts])
        energies = np.concatenate([rows["energy"] for _, rows in parts])
        X = torch.from_numpy(pixels).unsqueeze(1).float().div_(255)
        super().__init__(X, torch.tensor(energies).float(), transform, target_transform)
        counts = torch.tensor([len(rows) for _, rows in parts])
        self.simulations = torch.tensor(numbers).repeat_interleave(counts)


def _chosen(choice: Any) -> list[int]:  # noqa: ANN401
    plain = choice.tolist() if hasattr(choice, "tolist") else choice
    given = list(plain) if isinstance(plain, Iterable) else [plain]
    if given == [-1]:
        return list(_SIMULATIONS)
    known = all(np.asarray(n).dtype.kind in "iu" and n in _SIMULATIONS for n in given)
    if not (given and known and len(set(map(int, given))) == len(given)):
        raise ValueError(
            "simulation_number must be a whole number from 0 to 17, a list of "
            f"different ones, or -1 for all, not {choice!r}."
        )
    return list(map(int, given))
