"""The plots that several lectures share."""

from collections.abc import Sequence
from itertools import pairwise, product
from typing import TYPE_CHECKING

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

from ai4mat._arguments import require_count
from ai4mat.plots._style import TRAIN, VALIDATION

if TYPE_CHECKING:
    from torch import Tensor

    from ai4mat.training import History


def plot_losses(
    ax: Axes, history: "History", *, label: str = "", linestyle: str = "-"
) -> None:
    """Draw the training and validation loss over the epochs.

    Args:
        ax: The axes to draw on.
        history: From ``fit``, or filled by a loop of your own.
        label: Added to both legend entries, to tell runs apart.
        linestyle: A matplotlib line style, to tell runs apart.
    """
    for name, losses, colour in (
        ("training", history.train_loss, TRAIN),
        ("validation", history.val_loss, VALIDATION),
    ):
        if len(losses) == 0:
            continue
        epochs = range(1, len(losses) + 1)
        entry = f"{name}, {label}" if label else name
        ax.plot(epochs, losses, color=colour, linestyle=linestyle, label=entry)
    ax.set_xlabel("epoch")


def show_spins(images: "Tensor", titles: Sequence[str], *, columns: int = 6) -> None:
    """Show spin lattices in a grid, with up white and down black.

    Args:
        images: Of shape (n, 1, height, width), as pixels of 0 and 1 or spins of ±1.
        titles: One for each image.
        columns: Images in a row.
    """
    if len(images) != len(titles):
        raise ValueError(f"Got {len(images)} images and {len(titles)} titles.")
    rows = -(-len(images) // columns)
    size = (6.4, rows * (6.4 / columns + 0.45))
    _, axes = plt.subplots(rows, columns, figsize=size, squeeze=False)
    for ax in axes.flat[len(images) :]:
        ax.remove()
    for ax, image, title in zip(axes.flat, images, titles, strict=False):
        # Fixed limits keep an all-up lattice white and an all-down one black.
        ax.imshow(image[0].tolist(), cmap="gray", vmin=0, vmax=1)
        ax.set(xticks=[], yticks=[], title=title)
        ax.spines[:].set_visible(True)
    plt.show()


def draw_network(ax: Axes, widths: Sequence[int], labels: Sequence[str]) -> None:
    """Draw a dense network from left to right: circles are units, lines are weights.

    Args:
        ax: The axes to draw on.
        widths: The units in each layer. Of more than six, four and dots are drawn.
        labels: The text under each layer.
    """
    if len(widths) != len(labels):
        raise ValueError(f"Got {len(widths)} widths and {len(labels)} labels.")
    for width in widths:
        require_count("A layer's width", width)
    heights = [
        [i - (width - 1) / 2 for i in range(width)]
        if width <= 6
        else [-2.5, -1.5, 1.5, 2.5]
        for width in widths
    ]
    for x, layers in enumerate(pairwise(heights)):
        for ends in product(*layers):
            ax.plot([x, x + 1], ends, color="0.65", linewidth=0.8)
    for x, (width, ys, label) in enumerate(zip(widths, heights, labels, strict=True)):
        fill = "#009E73" if 0 < x < len(widths) - 1 else "white"
        ax.plot([x] * len(ys), ys, "ko", markersize=15, markerfacecolor=fill)
        if width > len(ys):
            ax.plot([x] * 3, [-0.4, 0, 0.4], "k.")
        ax.text(x, -3.2, label, ha="center", va="top", fontsize=11)
    ax.set(xlim=(-0.4, len(widths) - 0.6), ylim=(-3.3, 3))
    ax.set_axis_off()
