"""A TIFF file's picture, and what the instrument's tags say of it."""

from math import isclose
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np

from ai4mat.images._pixels import Pixels, from_pillow, grey, require_single

Tags = dict[str, Any]

_MICRONS = {"pm": 1e-6, "å": 1e-4, "nm": 1e-3, "mm": 1e3, "cm": 1e4, "m": 1e6}
_MICRONS |= dict.fromkeys(["μm", "um", "micron", "microns"], 1.0)
_MICRONS |= {r"\u00c5": 1e-4, r"\u00b5m": 1.0}  # Å and µm, as ImageJ escapes them
_DPI = (72, 96, 150, 300, 600)  # of screens and printers
_WHITE_IS_ZERO, _GREY, _RGB, _PALETTE = range(4)


def microns_in(unit: object) -> float | None:
    return _MICRONS.get(normalize("NFKC", str(unit)).lower())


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
        fei = _fei_tags(tiff.fei_metadata or {}, page.imagewidth)
        return pixels, _pixel_size(tiff, page, fei), _bar_rows(fei, page.imagelength)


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


def _fei_tags(tags: Tags, width: int) -> Tags:
    """None of them holds once another program has changed the image's width."""
    return tags if tags.get("Image", {}).get("ResolutionX", width) == width else {}


def _bar_rows(fei: Tags, height: int) -> int | None:
    if (scanned := fei.get("Image", {}).get("ResolutionY")) is not None:
        return max(0, int(height - scanned))
    rows = fei.get("PrivateFei", {}).get("DatabarHeight")
    return None if rows is None else int(rows)


def _pixel_size(tiff: Any, page: Any, fei: Tags) -> float | None:  # noqa: ANN401
    # ImageJ's first: it may keep older tags, while its own scale follows a resize.
    scale = microns_in((tiff.imagej_metadata or {}).get("unit"))
    if scale and all(page.resolution):
        across, down = (scale / pixels for pixels in page.resolution)
        for_print = any(isclose(25_400 / across, dpi, rel_tol=1e-3) for dpi in _DPI)
        return None if for_print and scale >= 1e3 else _square(across, down)
    if across := (scan := fei.get("Scan", {})).get("PixelWidth"):
        return _square(1e6 * across, 1e6 * scan.get("PixelHeight", across))
    return _zeiss_size(tiff.sem_metadata or {}, page.imagewidth, page.imagelength)


def _zeiss_size(tags: Tags, width: int, height: int) -> float | None:
    microns = {
        tag: float(entry[1] * scale)
        for tag, entry in tags.items()
        if tag and len(entry) == 3 and (scale := microns_in(entry[2]))
    }
    if "ap_width" in microns and "ap_height" in microns:
        aspect = microns["ap_width"] / microns["ap_height"]
        if not isclose(aspect, width / height, rel_tol=0.02):
            return None  # it was cropped
    # Zeiss's "Pixel Size" is that of an image 1,024 pixels wide.
    per_width = {"ap_image_pixel_size": width, "ap_width": 1, "ap_pixel_size": 1024}
    for tag, count in per_width.items():
        if tag in microns:
            return microns[tag] * (count / width)
    return None


def _square(across: float, down: float) -> float:
    if not isclose(across, down, rel_tol=0.02):
        raise ValueError(
            f"its pixels are {across:.4g} by {down:.4g} µm. Resample it to square ones."
        )
    return float(across)
