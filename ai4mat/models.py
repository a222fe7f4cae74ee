"""A network builder for sweeps over width and depth."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import nn

from ai4mat._arguments import require_count, require_seed

__all__ = ["mlp"]


def mlp(
    inputs: int,
    hidden: Sequence[int],
    outputs: int,
    *,
    dropout: float = 0.0,
    seed: int = 0,
) -> nn.Sequential:
    """Build Flatten, then Linear and ReLU for each hidden layer, then Linear.

    Args:
        inputs: The count of numbers in one item, such as 256 for a 16 × 16 image.
        hidden: The width of each hidden layer. ``[]`` gives a linear model.
        outputs: The count of classes, or of values to predict.
        dropout: If above 0, the probability of an ``nn.Dropout`` after each ReLU.
        seed: Fixes the initial weights. Your own random state is left alone.

    Returns:
        An untrained ``nn.Sequential``. Its last layer has no activation, so a
        classifier gives logits.
    """
    if not isinstance(hidden, Sequence):
        raise ValueError(f"hidden must be a list such as [64] or [], not {hidden!r}.")
    for width in (inputs, *hidden, outputs):
        require_count("A layer's width", width)
    require_seed(seed)
    if not 0 <= dropout < 1:
        raise ValueError(f"dropout must be at least 0 and below 1, not {dropout!r}.")

    widths = [inputs, *hidden]
    layers: list[nn.Module] = [nn.Flatten()]
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(int(seed))
        for width_in, width_out in pairwise(widths):
            layers += [nn.Linear(width_in, width_out), nn.ReLU()]
            if dropout:
                layers.append(nn.Dropout(dropout))
        layers.append(nn.Linear(widths[-1], outputs))
    return nn.Sequential(*layers)
