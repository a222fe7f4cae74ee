from collections import Counter
from copy import deepcopy

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn.modules.module import register_module_forward_hook
from torch.optim.optimizer import register_optimizer_step_post_hook
from torch.utils.data import DataLoader, Dataset, Subset, TensorDataset

from ai4mat.datasets import TensileTestDataset
from ai4mat.models import mlp
from ai4mat.training import History, fit, fit_many

GENERATOR = torch.Generator().manual_seed(0)
X = torch.randn(75, 6, generator=GENERATOR)  # ten batches of 8, the last one short
CLASSES = TensorDataset(X, (X[:, 0] * X[:, 1] > 0).long())
VALUES = TensorDataset(X, X[:, :2] ** 2)
MASK = X[:, 0] > 0
OPTIMIZERS = {
    "adam": torch.optim.Adam,
    "adamw": torch.optim.AdamW,
    "sgd": torch.optim.SGD,
}


def weights(model):
    return nn.utils.parameters_to_vector(model.parameters())


def plain_epoch(model, data, optimizer, seed):
    order = torch.randperm(len(data), generator=torch.Generator().manual_seed(seed))
    loss_fn = nn.CrossEntropyLoss() if data is CLASSES else nn.MSELoss()
    stepper = OPTIMIZERS[optimizer](model.parameters(), lr=0.01, weight_decay=0.1)
    for x, y in DataLoader(data, batch_size=8, sampler=order.tolist()):
        stepper.zero_grad()
        loss_fn(model(x), y).backward()
        stepper.step()
    return loss_fn(model(X), data.tensors[1]).item()


@pytest.mark.parametrize("data", [CLASSES, VALUES], ids=["classes", "values"])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("count", [1, 3])
def test_ten_fast_steps_agree_with_the_plain_loop(data, optimizer, count):
    fast = [mlp(6, [16, 16], 2, seed=i) for i in range(count)]
    plain = deepcopy(fast)
    options = dict(epochs=1, batch_size=8, lr=0.01, weight_decay=0.1, seed=5)
    if count == 1:
        histories = [fit(fast[0], data, data, optimizer=optimizer, **options)]
    else:
        histories = fit_many(fast, data, data, optimizer=optimizer, **options)
    for i, history in enumerate(histories):
        loss = plain_epoch(plain[i], data, optimizer, seed=5 + i)
        torch.testing.assert_close(weights(fast[i]), weights(plain[i]))
        assert history.train_loss == pytest.approx([loss], rel=1e-5)


def test_history_measures_each_set_with_dropout_off():
    model, validation = mlp(6, [16], 2, dropout=0.5), Subset(CLASSES, range(20))
    history = fit(model, CLASSES, validation, epochs=3)
    right = (model(X).argmax(dim=1) == CLASSES.tensors[1]).float()
    assert len(history.val_loss) == 3 and not model.training
    assert history.train_accuracy[-1] == pytest.approx(right.mean().item())
    assert history.val_accuracy[-1] == pytest.approx(right[:20].mean().item())


def test_dropout_acts_in_every_epoch():
    modes = []
    model = mlp(6, [4], 2, dropout=0.5)
    model.register_forward_hook(lambda module, *_: modes.append(module.training))
    fit(model, CLASSES, CLASSES, epochs=3, batch_size=75)
    assert modes.count(True) == 3


class ItemByItem(Dataset):
    def __len__(self):
        return len(CLASSES)

    def __getitem__(self, i):
        return X[i].numpy(), int(CLASSES[i][1])


def test_any_dataset_and_nested_subsets_train_alike():
    first, second = (
        fit(mlp(6, [4], 2), Subset(Subset(d, range(9, 70)), [5, 1, 40]), d, epochs=2)
        for d in (CLASSES, ItemByItem())
    )
    assert first == second


def test_transforms_under_a_subset_are_applied():
    data = TensileTestDataset(transform=torch.neg, target_transform=lambda y: y[None])
    by_hand = TensorDataset(-data.X[:50], data.y[:50, None])
    first, second = (
        fit(mlp(1, [4], 1), d, d, epochs=2) for d in (Subset(data, range(50)), by_hand)
    )
    assert first == second and first.train_accuracy == []


def test_augmentation_feeds_the_training_and_leaves_the_data():
    model, before = mlp(6, [], 2), X.clone()
    fit(model, CLASSES, CLASSES, epochs=2, augment=lambda x: x.zero_())
    assert torch.equal(model[1].weight, mlp(6, [], 2)[1].weight)
    assert torch.equal(X, before)


@pytest.mark.parametrize("count", [1, 2])
def test_seed_repeats_a_run_and_the_callers_random_state_is_kept(count):
    def run(seed):
        models = [mlp(6, [8], 2, dropout=0.5, seed=i) for i in range(count)]
        return fit_many(models, CLASSES, CLASSES, epochs=2, seed=seed)

    state = torch.get_rng_state()
    assert run(1) == run(1) != run(2)
    assert torch.equal(state, torch.get_rng_state())


@pytest.mark.parametrize(("setting", "shown"), [("0", False), ("", True)])
def test_progress_bar(monkeypatch, capsys, setting, shown):
    monkeypatch.setenv("AI4MAT_PROGRESS", setting)
    fit(mlp(6, [], 2), CLASSES, CLASSES, epochs=1)
    assert ("epoch" in capsys.readouterr().out) == shown


@pytest.mark.parametrize(
    ("outputs", "data", "message"),
    [
        (2, Subset(CLASSES, []), "train_set is empty"),
        (2, Subset(ItemByItem(), []), "train_set is empty"),
        (1, TensorDataset(X, X[:, 0]), r"shape \(64, 1\).*would broadcast"),
        (1, CLASSES, "one output per class"),
        (2, TensorDataset(X.log(), X[:, :2]), "holds NaN"),
        (2, DataLoader(CLASSES), "must be a Dataset, not a DataLoader"),
    ],
)
def test_unusable_data_names_the_cause(outputs, data, message):
    with pytest.raises(ValueError, match=message):
        fit(mlp(6, [], outputs), data, data)


@pytest.mark.parametrize("count", [1, 2])
def test_divergence_names_the_learning_rate(count):
    models = [mlp(6, [8], 2, seed=i) for i in range(count)]
    with pytest.raises(FloatingPointError, match=r"NaN.*learning rate \(lr=1000"):
        fit_many(models, VALUES, VALUES, optimizer="sgd", lr=1000)


@pytest.mark.parametrize(
    ("models", "options", "message"),
    [
        ([mlp(6, [], 2)], {"optimizer": "Adam"}, "'adam', 'adamw', 'sgd'"),
        ([mlp(6, [], 2)], {"epochs": 0}, "epochs must be a whole number"),
        ([mlp(6, [], 2)] * 2, {}, "one model twice"),
        ([mlp(6, [], 2), mlp(6, [3], 2)], {}, "one architecture"),
    ],
)
def test_wrong_arguments(models, options, message):
    with pytest.raises(ValueError, match=message):
        fit_many(models, CLASSES, CLASSES, **options)


@pytest.mark.parametrize("threads", [1, 2])
def test_every_step_goes_through_the_model_autograd_and_the_optimizer(threads):
    calls, before = Counter(), torch.get_num_threads()
    models = [mlp(6, [8], 2, seed=i) for i in range(3)]
    for model in models:
        model[1].weight.register_post_accumulate_grad_hook(lambda _: calls.update("b"))
    with (
        register_module_forward_hook(
            lambda module, *_: calls.update("f" * (module in models) * module.training)
        ),
        register_optimizer_step_post_hook(lambda *_: calls.update("s")),
    ):
        torch.set_num_threads(threads)
        fit_many(models, CLASSES, epochs=2, batch_size=8)
        torch.set_num_threads(before)
    assert calls == dict.fromkeys("fbs", 3 * 2 * 10)


def test_models_that_share_a_layer_are_refused_unless_it_is_frozen():
    shared = nn.Linear(6, 6)
    models = [nn.Sequential(shared, nn.Linear(6, 2)) for _ in range(2)]
    with pytest.raises(ValueError, match="share a layer"):
        fit_many(models, CLASSES)
    shared.requires_grad_(False)
    assert len(fit_many(models, CLASSES, epochs=1)) == 2


@pytest.mark.parametrize("whole", [CLASSES, ItemByItem()], ids=["stored", "fetched"])
@pytest.mark.parametrize(
    "indices",
    [MASK, MASK.numpy(), MASK.tolist(), MASK.nonzero(), torch.where(MASK), [0.5, 1.5]],
)
def test_a_subset_needs_row_numbers(whole, indices):
    subset = Subset(whole, indices)
    for data in (subset, Subset(subset, [0]), subset + CLASSES):
        with pytest.raises(ValueError, match=r"row numbers.*torch.where\(mask\)\[0\]"):
            fit(mlp(6, [], 2), CLASSES, data)


@pytest.mark.parametrize("dtype", [torch.int32, torch.uint8, torch.bool])
def test_label_types_and_numpy_integers_train_alike(dtype):
    data = TensorDataset(X, CLASSES.tensors[1].to(dtype))
    options = {"epochs": 2, "batch_size": 8, "seed": 3}
    as_numpy = {name: np.int64(value) for name, value in options.items()}
    history = fit(mlp(6, [], 2, seed=np.int64(0)), data, data, **as_numpy)
    assert history == fit(mlp(6, [], 2), CLASSES, CLASSES, **options)


def test_no_validation_set():
    history = fit(mlp(6, [], 2), CLASSES, epochs=2)
    both = fit(mlp(6, [], 2), CLASSES, CLASSES, epochs=2)
    assert history == History(both.train_loss, [], both.train_accuracy, [])


def test_a_model_may_return_a_distribution():
    class Noisy(nn.Linear):
        def forward(self, x):
            mean, log_std = super().forward(x).unbind(dim=1)
            return torch.distributions.Normal(mean, log_std.exp())

    def loss_fn(normal, y):
        return -normal.log_prob(y).mean()

    model, many = Noisy(6, 2), X.repeat(20, 1)  # more than is evaluated at once
    history = fit(model, TensorDataset(many, many[:, 0]), loss_fn=loss_fn, epochs=1)
    assert history.train_loss == pytest.approx([loss_fn(model(X), X[:, 0]).item()])


def test_counts_have_no_accuracy():
    counts = TensorDataset(X, X[:, :1].abs().long())
    history = fit(mlp(6, [], 1), counts, counts, loss_fn=nn.PoissonNLLLoss(), epochs=1)
    assert history.val_loss and history.train_accuracy == history.val_accuracy == []


@pytest.mark.parametrize(
    "loss_fn",
    [
        nn.MSELoss(),
        nn.PoissonNLLLoss(),
        lambda outputs, y: ((outputs - y) ** 2).mean(),
        lambda outputs, y: (outputs.exp() - y * outputs).mean(),
    ],
)
def test_a_loss_that_broadcasts_is_refused(loss_fn):
    with pytest.raises(ValueError, match="would broadcast"):
        fit(mlp(6, [], 1), TensorDataset(X, X[:, 0]), loss_fn=loss_fn)


@pytest.mark.parametrize(
    ("layers", "options", "message"),
    [
        ([], {"train_set": TensorDataset(X.double(), X)}, r"float64.*X.float\(\)"),
        ([], {"train_set": TensorDataset(X[:, :3], X)}, r"shape \(64, 3\)"),
        ([], {"augment": lambda x: torch.cat([x, -x])}, "each of the 75 targets"),
        ([], {"augment": lambda x: None}, "must return a tensor"),
        ([], {"loss_fn": nn.BCEWithLogitsLoss()}, r"outputs' shape.*y.float\(\)"),
        ([], {"loss_fn": nn.CrossEntropyLoss(reduction="none")}, "one differentiable"),
        ([], {"seed": 0.5}, "seed must be a whole number"),
        ([nn.BatchNorm1d(2)], {"batch_size": 37}, "BatchNorm.*another batch_size"),
    ],
)
def test_a_refusal_gives_advice_and_leaves_the_model(layers, options, message):
    model = nn.Sequential(nn.Linear(6, 2), *layers)
    before = deepcopy(model.state_dict())
    with pytest.raises(ValueError, match=message):
        fit(model, **{"train_set": CLASSES} | options)
    torch.testing.assert_close(model.state_dict(), before, rtol=0, atol=0)


def test_a_model_on_another_device_is_refused():
    with pytest.raises(ValueError, match=r"on 'meta'. Call model.cpu\(\)"):
        fit(mlp(6, [], 2).to("meta"), CLASSES)


def test_a_diverged_model_must_be_built_anew():
    model = mlp(6, [8], 2)
    with pytest.raises(FloatingPointError, match="Build the model anew"):
        fit(model, VALUES, optimizer="sgd", lr=1000, batch_size=4)
    with pytest.raises(ValueError, match="diverged. Build the model anew"):
        fit(model, VALUES, optimizer="sgd", lr=0.001)


@pytest.mark.parametrize("dropout", [0.0, 0.5])
def test_without_every_epoch_only_the_last_values_are_kept(dropout):
    whole, last = (
        [mlp(6, [8], 2, dropout=dropout, seed=i) for i in range(2)] for _ in range(2)
    )
    curves = fit_many(whole, CLASSES, CLASSES, epochs=3)
    ends = fit_many(last, CLASSES, CLASSES, epochs=3, every_epoch=False)
    assert ends == [History(*(v[-1:] for v in vars(h).values())) for h in curves]
    for first, second in zip(whole, last, strict=True):
        assert torch.equal(weights(first), weights(second)) and not second.training


def test_divergence_is_noticed_without_every_epoch():
    with pytest.raises(FloatingPointError, match="by epoch 50"):
        fit(mlp(6, [8], 2), VALUES, optimizer="sgd", lr=1000, every_epoch=False)


@pytest.mark.parametrize("option", ["lr", "weight_decay"])
def test_a_negative_rate_is_refused(option):
    with pytest.raises(ValueError, match="Invalid"):
        fit(mlp(6, [], 2), CLASSES, **{option: -0.1})


def test_a_trained_model_can_be_trained_on_in_a_plain_loop():
    model = mlp(6, [8], 2)
    fit(model, CLASSES, epochs=1)
    assert plain_epoch(model, CLASSES, "adam", seed=0) > 0
