"""A TIFF file's picture, and what the instrument's tags say of it."""

from math import isclose
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np

from ai4mat.images._pixels import Pixels, from_pillow, grey, require_single

MICRONS = {
    "pm": 1e-6,
    "å": 1e-4,
    r"\u00c5": 1e-4,
    "nm": 1e-3,
    "mm": 1e3,
    "cm": 1e4,
    "m": 1e6,
}
MICRONS |= dict.fromkeys(["μm", "um", "micron", "microns", r"\u00b5m"], 1.0)
_PRINTERS_DPI = (72, 96, 150, 300, 600)
_WHITE_IS_ZERO, _GREY, _RGB, _PALETTE = range(4)


def microns_in(unit: object) -> float | None:
    return MICRONS.get(normalize("NFKC", str(unit)).lower())


def is_tiff(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(4) in (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")


def from_tiff(file: Path) -> tuple[Pixels, float | None, int | None]:
    """The pixels, their size in µm, and the rows of the data bar."""
    from tifffile import TiffFile  # on use, so that the lectures run without it

    with TiffFile(file) as tiff:
        # The others are thumbnails, or an 8-bit copy with the scale bar drawn in.
        pages = [page.aspage() for page in tiff.pages]
        ranks = [(p.imagewidth * p.imagelength, p.bitspersample) for p in pages]
        if not ranks:
            raise ValueError("it holds no picture, or was cut short.")
        number = ranks.index(max(ranks))
        page = pages[number]
        images = (tiff.imagej_metadata or {}).get("images", ranks.count(max(ranks)))
        require_single(page.imagewidth, page.imagelength, images * page.imagedepth)
        pixels = from_pillow(file, number) if _suits_pillow(page) else _decode(page)
        return pixels, _pixel_size(tiff, page), _bar_rows(tiff, page)


def _suits_pillow(page: Any) -> bool:  # noqa: ANN401
    """Without imagecodecs, which Colab lacks, tifffile cannot unpack LZW or JPEG."""
    is_simple = page.compression in (1, 8, 32773, 32946)  # none, Deflate, PackBits
    is_plain = page.photometric <= _PALETTE
    is_grey = page.photometric == _GREY and page.samplesperpixel == 1
    is_safe = page.bitspersample <= 8 or page.bitspersample == 16 and is_grey
    return not (is_simple and is_plain) and is_safe and page.sampleformat == 1


def _decode(page: Any) -> Pixels:  # noqa: ANN401
    if page.photometric > _PALETTE or page.dtype is None or page.dtype.kind == "c":
        raise ValueError("its kind of pixel is unusual. Save it as grey or RGB.")
    try:
        levels = page.asarray()
    except (ValueError, ImportError, NotImplementedError, AttributeError) as error:
        advice = ". Run: %pip install imagecodecs" * ("imagecodecs" in str(error))
        raise ValueError(f"{error}{advice}") from None
    if "S" in page.axes:
        levels = np.moveaxis(levels, page.axes.index("S"), -1)
    if page.photometric == _PALETTE:
        pixels = grey(page.colormap.T[None])[0][levels.astype(np.intp)] / 257
    else:
        pixels = grey(levels)
    if page.photometric == _WHITE_IS_ZERO:
        pixels = (2**page.bitspersample - 1) * (levels.dtype.kind in "ub") - pixels

    orientation = int(page.tags.valueof("Orientation", 1)) - 1
    pixels = pixels.T if orientation >= 4 else pixels
    flips = [(), (1,), (0, 1), (0,)][orientation % 4] if 0 < orientation < 8 else ()
    return np.ascontiguousarray(np.flip(pixels, flips))


def _fei_tags(tiff: Any, page: Any) -> dict[str, Any]:  # noqa: ANN401
    """None of them holds once another program has changed the image's width."""
    tags: dict[str, Any] = tiff.fei_metadata or {}
    width = tags.get("Image", {}).get("ResolutionX", page.imagewidth)
    return tags if width == page.imagewidth else {}


def _bar_rows(tiff: Any, page: Any) -> int | None:  # noqa: ANN401
    tags = _fei_tags(tiff, page)
    height = tags.get("Image", {}).get("ResolutionY")
    if height is not None:
        return max(0, int(page.imagelength - height))
    rows = tags.get("PrivateFei", {}).get("DatabarHeight")
    return None if rows is None else int(rows)


def _pixel_size(tiff: Any, page: Any) -> float | None:  # noqa: ANN401
    # ImageJ's first: it may keep older tags, while its own scale follows a resize.
    scale = microns_in((tiff.imagej_metadata or {}).get("unit"))
    if scale and all(page.resolution):
        across, down = (scale / pixels for pixels in page.resolution)
        if scale >= 1e3 and any(
            isclose(25_400 / across, d, rel_tol=1e-3) for d in _PRINTERS_DPI
        ):
            return None
        return _square(across, down)
    if across := (scan := _fei_tags(tiff, page).get("Scan", {})).get("PixelWidth"):
        return _square(1e6 * across, 1e6 * scan.get("PixelHeight", across))

    # Zeiss's "Pixel Size" is that of an image 1,024 pixels wide.
    zeiss, width = tiff.sem_metadata or {}, page.imagewidth
    sides = [zeiss.get(tag, ()) for tag in ("ap_width", "ap_height")]
    if all(len(side) == 3 and microns_in(side[2]) for side in sides):
        across, down = (side[1] * microns_in(side[2]) for side in sides)
        if not isclose(across / down, width / page.imagelength, rel_tol=0.02):
            return None  # it was cropped
    shares = {
        "ap_image_pixel_size": 1,
        "ap_width": 1 / width,
        "ap_pixel_size": 1024 / width,
    }
    for tag, share in shares.items():
        if len(entry := zeiss.get(tag, ())) == 3 and (scale := microns_in(entry[2])):
            return float(entry[1] * scale * share)
    return None


def _square(across: float, down: float) -> float:
    if not isclose(across, down, rel_tol=0.02):
        raise ValueError(
            f"its pixels are {across:.4g} by {down:.4g} µm. Resample it to square ones."
        )
    return float(across)
