"""The loop of Week 7's step 5, with slices of two tensors for its DataLoader."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim import SGD, Adam, AdamW, Optimizer
from torch.utils.data import Dataset

from ai4mat._arguments import require_choice, require_count, require_seed
from ai4mat._progress import progress
from ai4mat.training import _checks as checks
from ai4mat.training._checks import Loss
from ai4mat.training._history import History, record
from ai4mat.training._tensors import as_tensors, augmented, may_change

_OPTIMIZERS: dict[str, Callable[..., Optimizer]]
_OPTIMIZERS = {"adam": Adam, "adamw": AdamW, "sgd": SGD}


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

    The loop is that of Week 7, step 5. It shuffles in another order, so the same
    seed gives slightly different numbers.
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
    require_count("epochs", epochs)
    require_count("batch_size", batch_size)
    require_seed(seed)
    loss_fn = checks.default_loss if loss_fn is None else loss_fn
    history, shuffler = History(), torch.Generator().manual_seed(int(seed))
    with torch.random.fork_rng(devices=[]):  # restores the caller's random state
        torch.default_generator.manual_seed(int(seed))
        pairs = as_tensors(train_set, val_set)
        draws_anew = may_change(train_set, val_set)
        checks.require_trainable(model, pairs, loss_fn, batch_size)
        stepper = _optimizer(optimizer, model, lr, weight_decay)

        # Step 5's loop, with stepper for its optimizer
        for epoch in progress(range(1, epochs + 1), "epoch"):
            X, y = pairs["train_set"]
            X = augmented(X, augment)
            model.train()
            order = torch.randperm(len(y), generator=shuffler)
            for rows in order.split(int(batch_size)):
                stepper.zero_grad()
                inputs = X.index_select(0, rows)  # X[rows], but faster
                loss = loss_fn(model(inputs), y.index_select(0, rows))
                loss.backward()
                stepper.step()

            model.eval()
            is_measured = every_epoch or epoch == epochs
            if is_measured and not record(history, model, pairs, loss_fn):
                raise checks.diverged(epoch, every_epoch, lr)
            if draws_anew and epoch < epochs:
                pairs = as_tensors(train_set, val_set)
    return history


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
    """Train independent models of one architecture with :func:`fit`, in turn.

    Model ``i`` gets ``seed + i``, and the other arguments are those of ``fit``.

    Returns:
        A list with one :class:`History` for each model, in the models' order.
    """
    require_count("The number of models", len(models))
    require_seed(seed)
    checks.require_independent(models)
    return [
        fit(
            model,
            train_set,
            val_set,
            epochs=epochs,
            batch_size=batch_size,
            optimizer=optimizer,
            lr=lr,
            weight_decay=weight_decay,
            loss_fn=loss_fn,
            augment=augment,
            seed=int(seed) + i,
            every_epoch=every_epoch,
        )
        for i, model in enumerate(models)
    ]


def _optimizer(name: str, model: nn.Module, lr: float, decay: float) -> Optimizer:
    require_choice("optimizer", name, _OPTIMIZERS)
    # A fused optimizer updates each tensor in one pass instead of ten. It takes
    # parameter and gradient for dense blocks of real numbers, without checking.
    fused = all(
        p.is_contiguous() and p.dtype in (torch.float32, torch.float64)
        for p in model.parameters()
    ) and not any(getattr(m, "sparse", None) is True for m in model.modules())
    return _OPTIMIZERS[name](model.parameters(), lr=lr, weight_decay=decay, fused=fused)
