"""The lectures' training loop, made fast for sweeps and exercises."""

import math
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.data import Dataset
from tqdm import tqdm

from ai4mat._arguments import require_choice, require_count, require_seed
from ai4mat._by_hand import Backpropagation, FusedAdam, is_mlp_classifier
from ai4mat._preflight import (
    Loss,
    default_loss,
    require_independent,
    require_trainable,
    scores_classes,
)
from ai4mat._stack import Stack, stack_size
from ai4mat._tensors import Pair, as_tensors, require_dataset, stored_pair

__all__ = ["History", "fit", "fit_many"]

_OPTIMIZERS = {
    "adam": torch.optim.Adam,
    "adamw": torch.optim.AdamW,
    "sgd": torch.optim.SGD,
}
_Stepper = torch.optim.Optimizer | FusedAdam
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


def fit(
    model: nn.Module,
    train_set: Dataset[Any],
    val_set: Dataset[Any] | None = None,
    *,
    epochs: int = 50,
    batch_size: int = 64,
    optimizer: str = "adam",
    lr: float = 1e-3,
    weight_decay: float = 0.0,
    loss_fn: Loss | None = None,
    augment: Callable[[Tensor], Tensor] | None = None,
    seed: int = 0,
    every_epoch: bool = True,
) -> History:
    """Train a model in place on the CPU, and leave it in evaluation mode.

    The steps are those of the lectures' plain loop, apart from rounding.
    A progress bar shows unless the environment variable ``AI4MAT_PROGRESS`` is 0.

    Args:
        model: Any ``nn.Module``.
        train_set: Any data set of (input, target) pairs that fits in memory.
        val_set: The same, measured but never trained on, or None.
        epochs: Passes through the training set.
        batch_size: Items in one step.
        optimizer: ``"adam"``, ``"adamw"`` or ``"sgd"``.
        lr: The learning rate.
        weight_decay: Passed to the optimizer.
        loss_fn: Makes one number of the model's outputs and the targets. By default
            cross-entropy for integer or boolean targets, and otherwise the mean
            squared error.
        augment: Maps all training inputs to as many altered ones, once an epoch.
            The training loss is still measured on the unaltered inputs.
        seed: Fixes the batches, dropout and PyTorch's draws in transforms.
            Your own random state is left alone.
        every_epoch: If False, measure only after the last epoch. That is faster, and
            enough if you need no learning curve.

    Returns:
        A :class:`History` of the losses and, for a classifier, the accuracies.

    Raises:
        ValueError: If the data, the model and the loss do not fit together.
        FloatingPointError: If the loss becomes NaN or infinite.
    """
    return fit_many(
        [model],
        train_set,
        val_set,
        epochs=epochs,
        batch_size=batch_size,
        optimizer=optimizer,
        lr=lr,
        weight_decay=weight_decay,
        loss_fn=loss_fn,
        augment=augment,
        seed=seed,
        every_epoch=every_epoch,
    )[0]


def fit_many(
    models: Sequence[nn.Module],
    train_set: Dataset[Any],
    val_set: Dataset[Any] | None = None,
    *,
    epochs: int = 50,
    batch_size: int = 64,
    optimizer: str = "adam",
    lr: float = 1e-3,
    weight_decay: float = 0.0,
    loss_fn: Loss | None = None,
    augment: Callable[[Tensor], Tensor] | None = None,
    seed: int = 0,
    every_epoch: bool = True,
) -> list[History]:
    """Train independent models of one architecture, as :func:`fit` would in turn.

    Model ``i`` gets ``seed + i``, and the other arguments are those of ``fit``.
    Small networks of ``nn.Linear`` layers and activations are trained side by side,
    which is faster. Large batches, dropout, ``augment``, a transform, or a loss that
    is not from ``torch.nn`` rule that out.

    Returns:
        A list with one :class:`History` for each model, in the models' order.
    """
    require_count("The number of models", len(models))
    require_count("epochs", epochs)
    require_count("batch_size", batch_size)
    require_seed(seed)
    require_choice("optimizer", optimizer, _OPTIMIZERS)
    require_independent(models)
    sets = {"train_set": train_set}
    if val_set is not None:
        sets["val_set"] = val_set
    for name, data in sets.items():
        require_dataset(name, data)

    loss_fn = default_loss if loss_fn is None else loss_fn
    run = _Run(
        sets,
        epochs,
        int(batch_size),
        optimizer,
        lr,
        weight_decay,
        loss_fn,
        augment,
        every_epoch,
    )
    size = stack_size(models, batch_size) if run.is_fixed() else 1
    return [
        history
        for i in range(0, len(models), size)
        for history in run.train(list(models)[i : i + size], int(seed) + i)
    ]


@dataclass
class _Run:
    sets: dict[str, Dataset[Any]]
    epochs: int
    batch_size: int
    optimizer: str
    lr: float
    weight_decay: float
    loss_fn: Loss
    augment: Callable[[Tensor], Tensor] | None
    every_epoch: bool

    def is_fixed(self) -> bool:
        """Whether data and loss are sure to draw no random numbers and see no model."""
        known_loss = self.loss_fn is default_loss or getattr(
            self.loss_fn, "__module__", None
        ) in ("torch.nn.functional", "torch.nn.modules.loss")
        stored = all(map(stored_pair, self.sets.values()))
        return known_loss and stored and self.augment is None

    def train(self, models: Sequence[nn.Module], seed: int) -> list[History]:
        """Train one model as it is, or several as a stack."""
        histories = [History() for _ in models]
        shufflers = [
            torch.Generator().manual_seed(seed + i) for i in range(len(models))
        ]
        fixed = self.is_fixed()
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            for epoch in _with_progress(range(1, self.epochs + 1)):
                if epoch == 1 or not fixed:
                    pairs = {name: as_tensors(name, s) for name, s in self.sets.items()}
                if epoch == 1:
                    for model, (name, pair) in product(models, pairs.items()):
                        require_trainable(
                            model, name, pair, self.loss_fn, self.batch_size
                        )
                    network = Stack(models) if len(models) > 1 else models[0]
                    stepper = self._stepper(network)

                self._epoch(network, stepper, pairs["train_set"], shufflers)
                if not self.every_epoch and epoch < self.epochs:
                    continue
                if isinstance(network, Stack):
                    network.copy_back()
                for model, history in zip(models, histories, strict=True):
                    self._record(history, model, list(pairs.values()), epoch)
        return histories

    def _stepper(self, network: nn.Module) -> _Stepper:
        # A fused optimizer updates each tensor in one pass instead of ten. It takes
        # parameter and gradient for dense blocks of real numbers, without checking.
        fused = all(
            p.is_contiguous() and p.dtype in (torch.float32, torch.float64)
            for p in network.parameters()
        ) and not any(getattr(m, "sparse", None) is True for m in network.modules())
        build: Callable[..., _Stepper] = partial(
            _OPTIMIZERS[self.optimizer], fused=fused
        )
        # torch.optim also gets the values that it will refuse.
        if (
            fused
            and self.optimizer != "sgd"
            and self.lr >= 0
            and self.weight_decay >= 0
        ):
            build = partial(FusedAdam, decoupled=self.optimizer == "adamw")
        return build(
            network.parameters(),
            lr=self.lr,
            weight_decay=self.weight_decay,
        )

    def _epoch(
        self,
        network: nn.Module,
        stepper: _Stepper,
        data: Pair,
        shufflers: list[torch.Generator],
    ) -> None:
        X, y = data
        inputs = X if self.augment is None else _augmented(X, self.augment)
        orders = [torch.randperm(len(y), generator=g) for g in shufflers]
        network.train()
        batches = (
            (inputs.index_select(0, rows), y.index_select(0, rows))
            for rows in map(
                torch.flatten, torch.stack(orders).split(self.batch_size, 1)
            )
        )
        if self.loss_fn is default_loss and is_mlp_classifier(network, inputs, y):
            backpropagate = Backpropagation(network)
            with torch.inference_mode():
                for batch in batches:
                    backpropagate(*batch)
                    stepper.step()
            return

        parameters = list(network.parameters())
        for x, targets in batches:
            for parameter in parameters:
                parameter.grad = None
            self._summed_loss(network(x), targets, len(shufflers)).backward()
            stepper.step()

    def _summed_loss(self, outputs: Tensor, y: Tensor, count: int) -> Tensor:
        """Summed over the models, so that each gets the gradient it would alone."""
        if count == 1:
            return self.loss_fn(outputs, y)
        if self.loss_fn is default_loss:  # a plain mean, so one call serves all
            return count * default_loss(outputs, y)
        losses = map(self.loss_fn, outputs.chunk(count), y.chunk(count))
        return torch.stack(list(losses)).sum()

    @torch.no_grad()
    def _record(
        self, history: History, model: nn.Module, pairs: list[Pair], epoch: int
    ) -> None:
        results = [(_predict(model.eval(), X), y) for X, y in pairs]
        classifies = all(scores_classes(*result) for result in results)
        for (outputs, y), losses, accuracies in zip(
            results,
            (history.train_loss, history.val_loss),
            (history.train_accuracy, history.val_accuracy),
            strict=False,
        ):
            if classifies:
                accuracies.append(int((outputs.argmax(dim=1) == y).sum()) / y.numel())
            losses.append(self.loss_fn(outputs, y.clone()).item())
            if not math.isfinite(losses[-1]):
                when = f"{'in' if self.every_epoch else 'by'} epoch {epoch}"
                raise FloatingPointError(
                    f"The loss became NaN or infinite {when}, and the "
                    "model is spoilt. Build the model anew, and then lower the "
                    f"learning rate (lr={self.lr}), standardize the data, or look for "
                    "a root or logarithm of a negative number in the model or loss."
                )


def _with_progress(epochs: range) -> Iterable[int]:
    if os.environ.get("AI4MAT_PROGRESS") == "0":
        return epochs
    return tqdm(epochs, unit="epoch", leave=False, file=sys.stdout)


def _augmented(X: Tensor, augment: Callable[[Tensor], Tensor]) -> Tensor:
    inputs = augment(X.clone())
    if not isinstance(inputs, Tensor) or inputs.shape[:1] != X.shape[:1]:
        got = tuple(inputs.shape) if isinstance(inputs, Tensor) else type(inputs)
        raise ValueError(
            f"augment must return a tensor with one row for each of the {len(X)} "
            f"targets, not {got}. To train on more rows, add them to train_set."
        )
    return inputs


def _predict(model: nn.Module, X: Tensor) -> Any:  # noqa: ANN401
    # Copies, because a forward may work in place.
    parts = [model(part.clone()) for part in X.split(_EVALUATION_ROWS)]
    if len(parts) == 1:
        return parts[0]
    # Other outputs, such as a tuple or a distribution, cannot be joined.
    return torch.cat(parts) if isinstance(parts[0], Tensor) else model(X.clone())
