"""Read a data set into two tensors, because slicing beats fetching item by item."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import (
    ConcatDataset,
    Dataset,
    IterableDataset,
    Subset,
    TensorDataset,
    default_collate,
)

Pair = tuple[Tensor, Tensor]


def _require_dataset(name: str, data: object) -> None:
    if not isinstance(data, Dataset):
        raise ValueError(
            f"{name} must be a Dataset, not a {type(data).__name__}. "
            "Pass TensorDataset(X, y) for tensors, or loader.dataset for a DataLoader."
        )
    parts: list[object] = [data]
    for part in parts:  # which grows as we unwrap
        if isinstance(part, ConcatDataset):
            parts += part.datasets
        elif isinstance(part, Subset):
            parts.append(part.dataset)
            rows = np.asarray(part.indices)
            if rows.size and (rows.dtype.kind not in "iu" or rows.ndim != 1):
                raise ValueError(
                    f"A Subset needs a list of row numbers, but the one in {name} has "
                    f"indices of type {rows.dtype} and shape {rows.shape}. For a "
                    "boolean mask, pass torch.where(mask)[0]."
                )


def _stored_pair(data: Any) -> Pair | None:  # noqa: ANN401
    """The data set's own tensors, if fetching an item would change nothing."""
    # Of PyTorch's types, exact ones only: a subclass may override __getitem__.
    if type(data) is Subset and (whole := _stored_pair(data.dataset)):
        rows = torch.from_numpy(np.asarray(data.indices).astype(np.int64))
        return whole[0][rows], whole[1][rows]
    if type(data) is TensorDataset and len(data.tensors) == 2:
        return data.tensors[0].detach(), data.tensors[1].detach()
    if hasattr(data, "serves_its_tensors") and data.serves_its_tensors():
        return data.X, data.y
    return None


def may_change(*sets: object) -> bool:
    """Whether reading these again could give other items, as a transform may."""
    return any(data is not None and not _stored_pair(data) for data in sets)


def _fetched_pair(name: str, data: Any) -> Pair:  # noqa: ANN401
    streamed = isinstance(data, IterableDataset)
    items = [item for item in data] if streamed else [data[i] for i in range(len(data))]
    if not items:
        return torch.empty(0), torch.empty(0)
    if isinstance(items[0], tuple | list) and len(items[0]) == 2:
        X, y = default_collate(items)
        if isinstance(X, Tensor) and isinstance(y, Tensor):
            return X.detach(), y.detach()
    raise ValueError(
        f"Each item of {name} must be a pair (input, target) of tensors, arrays or "
        "numbers."
    )


def as_tensors(train_set: object, val_set: object) -> dict[str, Pair]:
    """All inputs and all targets of the sets that are given."""
    given = {"train_set": train_set} | ({} if val_set is None else {"val_set": val_set})
    pairs = {}
    for name, data in given.items():
        _require_dataset(name, data)
        pairs[name] = _stored_pair(data) or _fetched_pair(name, data)
        if len(pairs[name][1]) == 0:
            raise ValueError(f"{name} is empty. Check the sizes of your split.")
    return pairs


def augmented(X: Tensor, augment: Callable[[Tensor], Tensor] | None) -> Tensor:
    inputs = X if augment is None else augment(X.clone())
    if not isinstance(inputs, Tensor) or inputs.shape[:1] != X.shape[:1]:
        got = tuple(inputs.shape) if isinstance(inputs, Tensor) else type(inputs)
        raise ValueError(
            f"augment must return a tensor with one row for each of the {len(X)} "
            f"targets, not {got}. To train on more rows, add them to train_set."
        )
    return inputs
