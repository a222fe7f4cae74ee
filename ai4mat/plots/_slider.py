"""One picture and a range input that swaps it, with every frame drawn in advance."""

import json
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from io import BytesIO
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# autocomplete: after Back, a browser would restore the thumb but not the picture.
# data-lm-suppress-shortcuts: JupyterLab would keep the arrow keys for itself.
_HTML = """<div class="animation">
<img alt="Plot for the chosen {label}" src="{picture}" style="max-width: 100%">
<label style="display: block">{label} <input type="range" min="0" max="{last}"
 value="{start}" aria-valuetext="{title}" data-frames="{frames}" autocomplete="off"
 data-lm-suppress-shortcuts="true"
 style="width: 70%; height: 2em; vertical-align: middle" oninput="
  const image = this.closest('.animation').querySelector('img');
  this.frames ??= JSON.parse(this.dataset.frames).map(([t, p]) => [t, p ?? image.src]);
  const [title, picture] = this.frames[this.value];
  image.src = picture;
  this.setAttribute('aria-valuetext', title);"></label>
<style>@media print {{ .animation label {{ display: none !important; }} }}</style>
</div>"""


@dataclass
class _Slider:
    label: str
    html: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return f"<figure with a slider over the {self.label}>"


def slider(
    figure: Figure,
    draw: Callable[[Any], None],
    values: Sequence[Any],
    *,
    label: str,
    start: int = 0,
) -> object:
    """Turn a figure into one with a slider. Put the call on a cell's last line.

    Every frame is drawn now, so the slider needs no running Python.

    Args:
        figure: Its axes are cleared before each frame. A colour bar may be made
            beforehand, or in ``draw``.
        draw: Draws the frame for one value on the figure's axes.
        values: The numbers or names that the slider steps through.
        label: What the values are, such as ``"learning rate"``.
        start: The index of the value that shows first.

    Returns:
        An object that a notebook shows as the picture and its slider.
    """
    if not 0 <= start < len(values):
        raise ValueError(f"start must index the {len(values)} values, not be {start}.")
    values = list(values)
    titles = [f"{label} = {_as_text(value)}" for value in values]
    # A colour bar made beforehand serves all frames. It alone has an outline.
    plots = [ax for ax in figure.axes if "outline" not in ax.spines]
    heading = figure.suptitle(titles[start], fontweight="bold")
    pictures: dict[int, str] = {}
    try:
        for i in dict.fromkeys([start, *range(len(values))]):
            for ax in plots:
                _clear(ax)
            with _undoing_additions(figure):
                draw(values[i])
                heading.set_text(titles[i])
                if i == start:  # lay out once, or the axes would jump
                    figure.draw_without_rendering()
                    figure.set_layout_engine("none")
                    places = [ax.get_position(original=True) for ax in figure.axes]
                for ax, place in zip(figure.axes, places, strict=False):
                    ax.set_position(place)
                pictures[i] = _as_png(figure)
    finally:
        plt.close(figure)

    html = _HTML.format(
        label=escape(label),
        picture=pictures.pop(start),  # the script takes this one from the image
        last=len(values) - 1,
        start=start,
        title=escape(titles[start]),
        frames=escape(json.dumps([(t, pictures.get(i)) for i, t in enumerate(titles)])),
    )
    return _Slider(label, html)


def _clear(ax: Axes) -> None:
    """Clearing alone would move a twin's labels to the other axes' side."""
    sides: set[str] = {ax.xaxis.get_label_position(), ax.yaxis.get_label_position()}
    ax.clear()
    if "top" in sides:
        ax.xaxis.set(label_position="top", ticks_position="top")
    if "right" in sides:
        ax.yaxis.set(label_position="right", offset_position="right")


def _as_text(value: object) -> str:
    try:
        return f"{value:g}"
    except (TypeError, ValueError):
        return str(value)


def _as_png(figure: Figure) -> str:
    file = BytesIO()
    with plt.rc_context({"savefig.bbox": "standard"}):  # one size for all frames
        figure.savefig(file, format="png")
    return f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"


@contextmanager
def _undoing_additions(figure: Figure) -> Iterator[None]:
    """Remove a frame's own colour bars, twin axes, legends and texts afterwards."""
    before = figure.get_children()
    locators: dict[Any, Any] = {ax: ax.get_axes_locator() for ax in figure.axes}
    yield
    reused = (figure.get_supxlabel(), figure.get_supylabel())
    texts = [text for text in figure.texts if text.get_text() not in reused]
    for part in (*figure.axes, *figure.legends, *texts):
        if part not in before:
            part.remove()
    for ax, locator in locators.items():
        ax.set_axes_locator(locator)
