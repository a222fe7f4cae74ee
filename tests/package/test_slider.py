import re
from base64 import b64decode
from io import BytesIO

import matplotlib.pyplot as plt
import numpy as np
import pytest
import torch

from ai4mat.plots import slider

IMAGE = np.eye(3)


def pictures(result):
    found = re.findall(r"data:image/png;base64,([\w+/=]+)", result._repr_html_())
    return [plt.imread(BytesIO(b64decode(data))) for data in found]


def test_embeds_every_frame_and_fetches_nothing():
    figure, ax = plt.subplots()
    result = slider(figure, ax.axhline, [1, 2, 3], label="height")
    html = result._repr_html_()
    assert len({picture.tobytes() for picture in pictures(result)}) == 3
    assert "height = 3" in html and "https://" not in html
    assert "data-lm-suppress-shortcuts" in html


@pytest.mark.parametrize(
    ("values", "shown"),
    [(["ReLU"], "ReLU"), ([(8, 8)], "(8, 8)"), ([None], "None"), (torch.ones(1), "1")],
)
def test_any_value_has_a_title(values, shown):
    html = slider(plt.figure(), lambda _: None, values, label="kind")._repr_html_()
    assert f'aria-valuetext="kind = {shown}"' in html


@pytest.mark.parametrize("layout", [None, "constrained"])
@pytest.mark.parametrize(
    "add",
    [
        lambda figure, ax, spare: figure.colorbar(ax.images[0]),
        lambda figure, ax, spare: figure.colorbar(ax.images[0], spare, extend="both"),
        lambda figure, ax, spare: spare.twinx().plot([1, 2]),
        lambda figure, ax, spare: figure.legend(spare.plot([1, 2]), ["line"]),
        lambda figure, ax, spare: figure.text(0, 0, "note"),
    ],
    ids=["colour bar", "colour bar in given axes", "twin", "legend", "text"],
)
def test_nothing_piles_up(layout, add):
    figure, (ax, spare) = plt.subplots(1, 2, layout=layout)

    def draw(_):
        ax.imshow(IMAGE)
        add(figure, ax, spare)

    first, *later = pictures(slider(figure, draw, [1, 1, 1], label="same"))
    assert all(np.array_equal(first, picture) for picture in later)


def test_a_label_for_the_whole_figure_stays():
    figure = plt.figure()
    result = slider(figure, lambda _: figure.supxlabel("x"), [1, 1], label="same")
    assert np.array_equal(*pictures(result))


def test_a_colour_bar_made_beforehand_stays():
    figure, ax = plt.subplots()
    figure.colorbar(ax.imshow(IMAGE))
    for picture in pictures(slider(figure, ax.axhline, [1, 2], label="height")):
        red, _, blue, _ = np.moveaxis(picture, 2, 0)
        assert (red - blue > 0.5).sum() > 100  # the yellow end of the bar


@pytest.mark.parametrize("twin", ["twinx", "twiny"])
def test_a_twin_made_beforehand_looks_as_one_made_in_the_frame(twin):
    def picture(beforehand):
        figure, ax = plt.subplots()
        made = getattr(ax, twin)() if beforehand else None

        def draw(_):
            ax.plot([1, 2])
            other = made or getattr(ax, twin)()
            other.plot([0, 1] if twin == "twinx" else [0, 3e9], [2e9, 1e9])
            other.set(**{"ylabel" if twin == "twinx" else "xlabel": "strain"})

        return pictures(slider(figure, draw, [1, 1], label="same"))[1]

    assert np.array_equal(picture(True), picture(False))


def test_a_colour_bar_made_beforehand_in_given_axes_stays():
    figure, (ax, spare) = plt.subplots(1, 2)
    figure.colorbar(plt.cm.ScalarMappable(), spare)
    slider(figure, ax.axhline, [1, 2], label="height")
    assert spare.collections
