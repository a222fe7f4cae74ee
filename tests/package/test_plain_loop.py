"""fit and fit_many give the plain loop's result, whatever they are handed."""

from copy import deepcopy

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import nn
from torch.nn import functional as F
from torch.utils.data import ConcatDataset, Subset, TensorDataset, default_collate

from ai4mat.training import fit, fit_many

OPTIMIZERS = {
    "adam": torch.optim.Adam,
    "adamw": torch.optim.AdamW,
    "sgd": torch.optim.SGD,
}
ROWS = 22


class Custom(nn.Module):
    def __init__(self, outputs, activation=torch.tanh, in_place=False):
        super().__init__()
        self.first, self.last = nn.Linear(4, 5), nn.Linear(5, outputs)
        self.activation, self.in_place = activation, in_place

    def forward(self, x):
        if self.in_place:
            x /= 2
        hidden = self.activation(self.first(x))
        return self.last(hidden if hidden.sum() > 0 else -hidden)


class Tokens(nn.Module):
    def __init__(self, outputs):
        super().__init__()
        self.table = nn.Embedding(3, outputs, padding_idx=0)

    def forward(self, x):
        return self.table(x.sign().long() + 1).sum(dim=1)


def dense(outputs, *middle):
    return nn.Sequential(nn.Linear(4, 4), *middle, nn.Linear(4, outputs))


class Detour(nn.Sequential):
    def forward(self, x):
        """Skips its last layer for a short batch, which then has no gradient."""
        return (
            super().forward(x) if len(x) > 6 else self[0](x)[:, : self[2].out_features]
        )


def altered(change):
    def build(outputs, i):
        model = dense(outputs, nn.ReLU()).double()
        change(model[0], i)
        return model

    return build


def sliced(layer, i):
    layer.weight.data = torch.linalg.svd(torch.randn(9, 6).double()).Vh[:4, :4]


MODELS = {
    "linear": lambda k, i: nn.Linear(4, k, bias=False),
    "dense": lambda k, i: dense(k, nn.ReLU()),
    "in-place layer": lambda k, i: nn.Sequential(nn.ReLU(True), nn.Linear(4, k)),
    "dropout": lambda k, i: dense(k, nn.Dropout(0.3)),
    "ReLU and dropout": lambda k, i: dense(k, nn.ReLU(), nn.Dropout(0.3)),
    "all dropped": lambda k, i: dense(k, nn.ReLU(), nn.Dropout(1.0)),
    "ReLU layer used twice": lambda k, i: dense(
        k, nn.ReLU(), *[nn.Linear(4, 4), nn.ReLU()] * 2
    ),
    "layer skipped": lambda k, i: Detour(*dense(k, nn.ReLU())),
    "batch norm": lambda k, i: dense(k, nn.Tanh(), nn.BatchNorm1d(4)),
    "layer used twice": lambda k, i: dense(k, *[nn.Linear(4, 4), nn.Tanh()] * 2),
    "activations differ": lambda k, i: Custom(k, [torch.tanh, torch.sin][i % 2]),
    "in-place forward": lambda k, i: Custom(k, in_place=True),
    "padding_idx": lambda k, i: Tokens(k),
    "slice": altered(sliced),
    "last is frozen": altered(lambda layer, i: layer.requires_grad_(i == 0)),
    "hook": altered(lambda m, i: m.register_forward_hook(lambda *a: a[2] * (i + 2))),
    "gradient hook": altered(lambda m, i: m.weight.register_hook(torch.tril)),
}


def penalized(models):
    return lambda outputs, y: (
        F.mse_loss(outputs, y)
        + 0.1 * sum(p.square().sum() for m in models for p in m.parameters())
    )


def halving(outputs, y):
    y /= 2
    return F.mse_loss(outputs, y)


# The model's outputs, the targets for inputs X, and the loss for a list of models.
TASKS = {
    "classes": (2, lambda X: (X[:, 0] > 0).long(), lambda models: None),
    "values": (2, lambda X: X[:, :2] ** 2, lambda models: None),
    "summed": (2, lambda X: X[:, :2], lambda models: nn.MSELoss(reduction="sum")),
    "class weights": (
        2,
        lambda X: (X[:, 0] > 0).long(),
        lambda models: nn.CrossEntropyLoss(torch.tensor([1.0, 9.0]).double()),
    ),
    "reads the parameters": (2, lambda X: X[:, :2], penalized),
    "in-place loss": (2, lambda X: X[:, :2].clone(), lambda models: halving),
    "mean and variance": (
        2,
        lambda X: X[:, 0],
        lambda models: lambda o, y: F.gaussian_nll_loss(o[:, 0], y, o[:, 1] ** 2 + 1),
    ),
    "counts": (
        1,
        lambda X: (3 * X[:, :1].abs()).long(),
        lambda models: nn.PoissonNLLLoss(),
    ),
    "one logit": (
        1,
        lambda X: X[:, 0] > 0,
        lambda models: lambda o, y: F.softplus(torch.where(y, -1, 1) * o[:, 0]).mean(),
    ),
}


class Jittered(TensorDataset):
    def __getitem__(self, i):
        x, y = super().__getitem__(i)
        return x + 0.1 * torch.randn_like(x), y


DATA = {
    "tensors": TensorDataset,
    "subset": lambda X, y: Subset(TensorDataset(X, y), np.arange(ROWS)[::-1]),
    "joined": lambda X, y: ConcatDataset([TensorDataset(X[:11], y[:11])] * 2),
    "random transform": Jittered,
}
AUGMENTS = [None, lambda X: X.add_(0.1 * torch.randn_like(X))]


def plain_loop(model, data, loss_fn, seed, *, epochs, batch_size, augment, **options):
    torch.manual_seed(seed)
    shuffler = torch.Generator().manual_seed(seed)
    optimizer = OPTIMIZERS[options.pop("optimizer")](model.parameters(), **options)
    losses = []
    for _ in range(epochs):
        X, y = default_collate([data[i] for i in range(len(data))])
        score = loss_fn or (F.mse_loss if y.is_floating_point() else F.cross_entropy)
        inputs = augment(X.clone()) if augment else X
        model.train()
        for rows in torch.randperm(len(y), generator=shuffler).split(batch_size):
            optimizer.zero_grad()
            score(model(inputs[rows]), y[rows]).backward()
            optimizer.step()
        losses.append(score(model.eval()(X), y).item())
    return losses


def assert_agrees(model, task, data="tensors", count=3, seed=0, **options):
    """In float64, so that any difference beyond rounding shows."""
    options = {
        "epochs": 2,
        "batch_size": 8,
        "augment": None,
        "optimizer": "adam",
        "lr": 0.003,
        "weight_decay": 0.0,
    } | options
    outputs, targets, loss_for = TASKS[task]
    torch.manual_seed(seed)
    X = torch.randn(ROWS, 4).double()
    y = targets(X)
    before, train_set = deepcopy((X, y)), DATA[data](X, y)

    def build():
        torch.manual_seed(seed)
        return [MODELS[model](outputs, i).double() for i in range(count)]

    fast, plain = build(), build()
    histories = fit_many(fast, train_set, loss_fn=loss_for(fast), seed=seed, **options)
    torch.testing.assert_close((X, y), before, rtol=0, atol=0)
    for i, history in enumerate(histories):
        losses = plain_loop(plain[i], train_set, loss_for(plain), seed + i, **options)
        assert history.train_loss == pytest.approx(losses, rel=1e-6)
    for ours, theirs in zip(fast, plain, strict=True):
        torch.testing.assert_close(ours.state_dict(), theirs.state_dict())
        assert not ours.training


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(
    model=st.sampled_from(list(MODELS)),
    task=st.sampled_from(list(TASKS)),
    data=st.sampled_from(list(DATA)),
    count=st.integers(1, 3),
    seed=st.integers(0, 1000),
    options=st.fixed_dictionaries(
        {
            "batch_size": st.sampled_from([6, 11, 64]),
            "optimizer": st.sampled_from(list(OPTIMIZERS)),
            "weight_decay": st.sampled_from([0.0, 0.1]),
            "augment": st.sampled_from(AUGMENTS),
        }
    ),
)
def test_any_combination(model, task, data, count, seed, options):
    assert_agrees(model, task, data, count, seed, **options)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("task", TASKS)
def test_every_model_with_every_loss(model, task):
    assert_agrees(model, task)


def test_a_sliced_parameter_converges():
    torch.manual_seed(0)
    X, layer = torch.randn(200, 6), nn.Linear(6, 2, bias=False)
    layer.weight.data = torch.linalg.svd(X).Vh[:2]
    history = fit(layer, TensorDataset(X, X[:, :2]), optimizer="sgd", lr=0.3)
    assert history.train_loss[-1] < 1e-8
