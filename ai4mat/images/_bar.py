"""Find the data bar in an image whose tags do not give it."""

import numpy as np

from ai4mat.images._pixels import Pixels

_TALLEST = 0.45  # of the image's height


def bar_height(pixels: Pixels) -> int:
    """The rows from a straight edge down, if most of them is one flat colour.

    A picture can be flat too, where it is saturated or shows resin. But such a region
    has no straight edge across the whole width, or it has noise.
    """
    sample = pixels[:, :: 1 + pixels.shape[1] // 2000]
    if len(sample) < 16 or not (span := np.ptp(sample)):
        return 0
    sample = sample / span
    first = round((1 - _TALLEST) * len(sample))
    rows, above = sample[first:-2], sample[first - 1 : -3]
    levels = np.median(rows, axis=1, keepdims=True)
    smear = np.quantile(np.abs(rows - levels), 0.75, axis=1)  # 0, except in a JPEG
    changed = (np.abs(above - levels) > 3 * smear[:, None]).mean(axis=1)
    for top in first + np.flatnonzero((smear < 0.04) & (changed > 0.4)):
        if _is_bar(sample[top:], sample[:top]):
            return int(len(sample) - top)
    return 0


def _is_bar(band: Pixels, picture: Pixels) -> bool:
    colour = np.median(band)
    away = np.abs(band - colour)
    # Apart from a frame, the colour starts at the edge.
    starts = np.quantile(away[: max(4, len(band) // 16)], 0.75, axis=1).min() < 0.06
    if not (starts and np.median(away) <= 0.04 and (away < 0.1).mean() > 0.6):
        return False
    noise, texture = (np.median(np.abs(np.diff(part))) for part in (band, picture))
    is_new = (np.abs(picture - colour) < 0.01).mean() < 0.2
    if (away > 0.35).mean() < 0.002:  # without text, only padding counts
        is_black = not noise and abs(colour) < 0.01
        return bool(is_new and (is_black or not away.any()))
    # A mask is flat everywhere, and a quiet picture as quiet as the band.
    is_framed = min(np.median(away[0]), np.median(away[-1])) > 0.35
    return bool(noise < texture / 3 or is_new and not noise or is_framed)
