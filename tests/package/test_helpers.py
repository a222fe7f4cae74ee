import subprocess
import sys

import matplotlib.pyplot as plt
import pytest
import torch
from torch import nn

from ai4mat import plots
from ai4mat.exercises import check_answer, check_example
from ai4mat.models import mlp
from ai4mat.training import History

GLOBAL_STATE = """
import random, warnings, matplotlib.pyplot as plt, numpy, pandas, torch, tqdm
def state():
    return repr([
        random.getstate(), numpy.random.get_state()[1].tolist(), warnings.filters,
        torch.get_rng_state().tolist(), torch.get_num_threads(), plt.rcParams,
    ])
before = state()
import ai4mat
assert state() == before
"""


def test_import_changes_no_global_state():
    subprocess.run([sys.executable, "-c", GLOBAL_STATE], check=True)


@pytest.mark.parametrize(
    ("hidden", "count"), [([], 514), ([64], 16_578), ([256, 256], 132_098)]
)
def test_week7_model_sizes(hidden, count):
    assert sum(p.numel() for p in mlp(256, hidden, 2).parameters()) == count


def test_dropout_follows_each_relu():
    layers = [type(layer) for layer in mlp(4, [3, 3], 2, dropout=0.5)]
    assert layers == [nn.Flatten, *[nn.Linear, nn.ReLU, nn.Dropout] * 2, nn.Linear]


@pytest.mark.parametrize(("hidden", "dropout"), [(64, 0), ([0], 0), ([4], 1)])
def test_mlp_refuses(hidden, dropout):
    with pytest.raises(ValueError, match="must be"):
        mlp(4, hidden, 2, dropout=dropout)


def test_losses_have_the_books_colours_and_start_at_epoch_one():
    _, ax = plt.subplots()
    plots.plot_losses(ax, History([3, 2], [4, 5]))
    assert {line.get_color(): line.get_xydata().tolist() for line in ax.lines} == {
        plots.TRAIN: [[1, 3], [2, 2]],
        plots.VALIDATION: [[1, 4], [2, 5]],
    }


def test_a_missing_validation_set_gets_no_legend_entry():
    _, ax = plt.subplots()
    plots.plot_losses(ax, History([3, 2]))
    assert [line.get_label() for line in ax.lines] == ["training"]


def test_uniform_lattices_keep_their_colour(monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: None)
    plots.show_spins(torch.ones(1, 1, 4, 4), ["up"])
    (image,) = plt.gca().images
    assert (image.to_rgba(image.get_array()) == 1).all()


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        (None, "Not attempted yet."),
        (1.5, "Right."),
        (torch.tensor([1.5], requires_grad=True), "Right."),
        (15, "Not quite. Wrong unit."),
        (5, "Not quite. Try again."),
        (float("nan"), "Not quite. The answer is NaN"),
        (True, "Not quite. Give a number, not True"),
        (torch.tensor(True), "Not quite. Give a number, not True"),
        (torch.ones(1).numpy().all(), "Not quite. Give a number, not True"),
        (torch.ones(3), "Not quite. Give a single number, not a Tensor of shape (3,)"),
    ],
)
def test_check_answer(capsys, answer, reply):
    check_answer(answer, (1, 2), {(10, 20): "Wrong unit."}, "Try again.")
    assert capsys.readouterr().out.startswith(reply)


def test_a_drawn_network_joins_every_unit_to_the_next_layer():
    _, ax = plt.subplots()
    plots.draw_network(ax, [2, 100, 3], ["in", "hidden", "out"])
    weights = [line for line in ax.lines if line.get_linestyle() == "-"]
    assert len(weights) == 2 * 4 + 4 * 3
    assert [text.get_text() for text in ax.texts] == ["in", "hidden", "out"]
    with pytest.raises(ValueError, match="2 widths and 1 labels"):
        plots.draw_network(ax, [2, 3], ["in"])
    plt.close()


@pytest.mark.parametrize(
    ("result", "expected", "reply"),
    [
        (torch.tensor([1.0, 2.0], requires_grad=True), [1, 2], "The example agrees"),
        ([torch.tensor(1.0), 2.0], [1, 2], "The example agrees"),
        ([torch.ones(1), 2000.5], ([1], 2000), "The example agrees"),
        (float("inf"), float("inf"), "The example agrees"),
        ((1.01, 2000), (1, 2000), "Not quite. The result is"),
        ([1, float("nan")], [1, 2], "Not quite. The result is"),
        (torch.ones(2, 1), [1, 1], "The shape is (2, 1), and should be (2,)"),
        (1.0, (1, 1), "Return 2 results"),
        (None, 0, "Return numbers, not NoneType"),
        ("1", 1, "Return numbers, not str"),
    ],
)
def test_an_example_is_compared_in_shape_and_value(capsys, result, expected, reply):
    check_example(lambda: result, expected)
    assert reply in capsys.readouterr().out
