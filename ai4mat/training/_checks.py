"""Try a model and its loss on one batch, and turn what fails into advice."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any

import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from ai4mat.training._tensors import Pair

Loss = Callable[[Any, Tensor], Tensor]
_ELEMENTWISE = ("gaussian_nll", "huber", "l1", "mse", "poisson_nll", "smooth_l1")
_ELEMENTWISE_LOSSES = [getattr(functional, f"{name}_loss") for name in _ELEMENTWISE]
_BROADCAST = (
    "They would broadcast into a wrong loss. Make them equal, for example with "
    "y.unsqueeze(1). Class labels must be integers."
)
_ONE_NUMBER = (
    " The loss must make one differentiable number of them. Most losses take targets "
    "of the outputs' shape and type (y.float()), and cross-entropy takes y.long(). "
    "It said:"
)
_TORCH_ERRORS = (RuntimeError, ValueError, TypeError, IndexError, AttributeError)


def default_loss(outputs: Tensor, y: Tensor) -> Tensor:
    if y.is_floating_point():
        return functional.mse_loss(outputs, y)
    return functional.cross_entropy(outputs, y.long())


def scores_classes(outputs: object, y: Tensor) -> bool:
    """Whether the outputs hold one score for each class that the labels name."""
    return (
        isinstance(outputs, Tensor)
        and not y.is_floating_point()
        and outputs.ndim == y.ndim + 1
        and outputs.shape[2:] == y.shape[1:]
        and outputs.shape[1] > 1
        and 0 <= int(y.min()) <= int(y.max()) < outputs.shape[1]
    )


def require_independent(models: Sequence[nn.Module]) -> None:
    if len({id(model) for model in models}) < len(models):
        raise ValueError("models holds one model twice. Build one for each seed.")
    if len({repr(model) for model in models}) > 1:
        raise ValueError(
            "models must share one architecture. Call fit on each of them instead."
        )
    trained = [id(p) for model in models for p in model.parameters() if p.requires_grad]
    if len(set(trained)) < len(trained):
        raise ValueError(
            "models share a layer or parameter, so training one would change the "
            "others. Build every layer anew for each model, or use copy.deepcopy."
        )


class _NoBroadcast(TorchFunctionMode):
    """Stops a loss that scores every output against every target.

    Shapes alone cannot tell, because a loss may reshape what it is given.
    """

    def __init__(self, items: int) -> None:
        self.items = items

    def __torch_function__(
        self,
        func: Callable[..., object],
        types: object,
        args: Sequence[Any] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> object:
        if func in _ELEMENTWISE_LOSSES and args[0].shape != args[1].shape:
            raise ValueError(_BROADCAST)
        result = func(*args, **(kwargs or {}))
        if len(args) == 2 and all(isinstance(t, Tensor) for t in (*args, result)):
            a, b, table = *args, torch.as_tensor(result)
            if (
                a.requires_grad != b.requires_grad  # an output meets a target
                and a.shape[:1] == b.shape[:1] == (self.items,)
                and table.shape[:2] == (self.items, self.items)
                and table.numel() > max(a.numel(), b.numel())
            ):
                raise ValueError(_BROADCAST)
        return result


def require_trainable(
    model: nn.Module, pairs: dict[str, Pair], loss_fn: Loss, batch_size: int
) -> None:
    """Raise a ValueError before the first step, while the model is still whole."""
    for name, (X, y) in pairs.items():
        if devices := {t.device.type for t in (X, y, *model.parameters())} - {"cpu"}:
            raise ValueError(
                f"Training runs on the CPU, but the model or {name} is on "
                f"{devices.pop()!r}. Call model.cpu(), or .cpu() on the tensors."
            )
        if not (X.isfinite().all() and y.isfinite().all()):
            raise ValueError(f"{name} holds NaN or infinite values. Drop those items.")
        rows = slice(max(batch_size, 2))
        with torch.random.fork_rng(devices=[]):
            outputs = _outputs(model, name, X[rows].clone())
            _require_loss(model, name, outputs, y, loss_fn, rows)
            if name == "train_set" and (len(y) % batch_size or batch_size) == 1:
                _require_single_item(model, X[:1].clone())


def diverged(epoch: int, every_epoch: bool, lr: float) -> FloatingPointError:
    return FloatingPointError(
        f"The loss became NaN or infinite {'in' if every_epoch else 'by'} epoch "
        f"{epoch}, and the model is spoilt. Build the model anew, and then lower the "
        f"learning rate (lr={lr}), standardize the data, or look for a root or "
        "logarithm of a negative number in the model or loss."
    )


def _outputs(model: nn.Module, name: str, X: Tensor) -> object:
    try:
        outputs = model.eval()(X)
    except _TORCH_ERRORS as error:
        advice = "".join(
            f"Its parameters are {kind}: convert the inputs, as with X.float(), or the "
            "model, as with model.double(). "
            for kind in {p.dtype for p in model.parameters()} - {X.dtype}
        )
        raise ValueError(
            f"The model cannot run on a batch of {name}, which has shape "
            f"{tuple(X.shape)} and type {X.dtype}. {advice}It said: {error}"
        ) from error
    # Only now, because a lazy layer gets its parameters in its first run.
    if any(p.isnan().any() for p in model.parameters()):
        raise ValueError(
            "The model's parameters hold NaN, as after a training that diverged. "
            "Build the model anew."
        )
    return outputs


def _require_loss(
    model: nn.Module, name: str, outputs: object, y: Tensor, loss_fn: Loss, rows: slice
) -> None:
    batch, given = y[rows].clone(), f"a {type(outputs).__name__}"
    if isinstance(outputs, Tensor):
        given = f"shape {tuple(outputs.shape)} of {outputs.dtype}"
    shapes = (
        f"For {len(batch)} items the model gives {given}, and {name} has targets of "
        f"shape {tuple(batch.shape)} and type {y.dtype}."
    )
    if loss_fn is default_loss:
        if not isinstance(outputs, Tensor):
            raise ValueError(f"{shapes} Pass a loss_fn that can score it.")
        if not y.is_floating_point() and not scores_classes(outputs, y):
            raise ValueError(
                f"{shapes} Its labels run from {y.min()} to {y.max()}. Classification "
                "needs one output per class and one label per item, counted from 0. "
                "For regression, pass y.float(). For counts or a single logit, pass "
                "a loss_fn."
            )
    trained = [p for p in model.parameters() if p.requires_grad]
    if not trained:
        raise ValueError("The model has no nn.Parameter with requires_grad=True.")
    paired = scores_classes(outputs, y) or getattr(outputs, "shape", ()) == batch.shape
    try:
        with nullcontext() if paired else _NoBroadcast(len(batch)):
            loss = loss_fn(outputs, batch)
        if loss.requires_grad:  # a model need not be differentiable in this mode
            torch.autograd.grad(loss, trained, allow_unused=True)
    except _TORCH_ERRORS as error:
        advice = "" if str(error) == _BROADCAST else _ONE_NUMBER
        raise ValueError(f"{shapes}{advice} {error}") from error


def _require_single_item(model: nn.Module, x: Tensor) -> None:
    if not any("BatchNorm" in type(layer).__name__ for layer in model.modules()):
        return
    spare = {name: buffer.clone() for name, buffer in model.named_buffers()}
    try:
        functional_call(model.train(), spare, (x,))
    except ValueError as error:
        raise ValueError(
            "The last batch would hold one item, and BatchNorm needs at least two. "
            "Choose another batch_size."
        ) from error
