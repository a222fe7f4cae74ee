"""Measure a model after an epoch."""

import math
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn

from ai4mat.training._checks import Loss, scores_classes
from ai4mat.training._tensors import Pair

_EVALUATION_ROWS = 1000  # bounds the memory that the activations take


@dataclass
class History:
    """One value per epoch, measured after that epoch with dropout switched off.

    With ``every_epoch=False``, each list holds only the last epoch's value.

    Attributes:
        train_loss: The loss of the whole training set, without the weight decay.
        val_loss: The loss of the whole validation set. Empty if there is none.
        train_accuracy: Fraction of training labels predicted. Empty unless the
            targets are integers and the model has one output for each class.
        val_accuracy: The same for the validation labels.
    """

    train_loss: list[float] = field(default_factory=list)
    val_loss: list[float] = field(default_factory=list)
    train_accuracy: list[float] = field(default_factory=list)
    val_accuracy: list[float] = field(default_factory=list)


@torch.no_grad()
def record(
    history: History, model: nn.Module, pairs: dict[str, Pair], loss_fn: Loss
) -> bool:
    """Add each set's loss and accuracy, and tell whether the losses are finite."""
    results = {name: (_predict(model, X), y) for name, (X, y) in pairs.items()}
    classifies = all(scores_classes(*result) for result in results.values())
    for name, (outputs, y) in results.items():
        is_train = name == "train_set"
        losses = history.train_loss if is_train else history.val_loss
        accuracies = history.train_accuracy if is_train else history.val_accuracy
        losses.append(loss_fn(outputs, y.clone()).item())
        if classifies:
            accuracies.append(int((outputs.argmax(dim=1) == y).sum()) / y.numel())
    return all(map(math.isfinite, history.train_loss[-1:] + history.val_loss[-1:]))


def _predict(model: nn.Module, X: Tensor) -> Any:  # noqa: ANN401
    # Copies, because a forward may work in place.
    parts = [model(part.clone()) for part in X.split(_EVALUATION_ROWS)]
    if len(parts) == 1:
        return parts[0]
    # Other outputs, such as a tuple or a distribution, cannot be joined.
    return torch.cat(parts) if isinstance(parts[0], Tensor) else model(X.clone())
