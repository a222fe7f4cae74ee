"""Small files of the kinds that instruments write give the picture that went in."""

import io
import struct

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image, ImageDraw

from ai4mat.images import read

Y, X = np.mgrid[:120, :160]
NOISE = np.random.default_rng(0).normal(0, 0.03, X.shape)
GRAINS = (0.5 + 0.3 * np.sin(X / 5 + Y / 9) * np.cos(Y / 7) + NOISE).clip(0, 1)
BYTES, TEN_BITS = np.uint8(255 * GRAINS), np.uint16(1023 * GRAINS)
COLOUR = np.stack([TEN_BITS] * 3, axis=-1)
SHUFFLED = np.random.default_rng(0).permutation(256).astype("uint8")
PALETTE = np.tile(257 * SHUFFLED.argsort().astype("uint16"), (3, 1))


@pytest.fixture
def tiff(tmp_path):
    def tiff(levels, **options):
        tifffile.imwrite(tmp_path / "a.tif", levels, **options)
        return tmp_path / "a.tif"

    return tiff


# What is stored, how, and what it shows
KINDS = {
    "16 bits": (TEN_BITS, {}, TEN_BITS),
    "white is zero": (65535 - TEN_BITS, {"photometric": "miniswhite"}, TEN_BITS),
    "white is zero, 8 bits": (255 - BYTES, {"photometric": "miniswhite"}, BYTES),
    "48 bits": (COLOUR, {"photometric": "rgb"}, TEN_BITS),
    "planar": (
        np.moveaxis(COLOUR, -1, 0),
        {"photometric": "rgb", "planarconfig": "separate"},
        TEN_BITS,
    ),
    "signed": (TEN_BITS.astype("int16") - 500, {}, TEN_BITS - 500.0),
    "32 bits": (TEN_BITS.astype("int32") << 20, {}, TEN_BITS * 2.0**20),
    "float64": (1e6 + GRAINS, {}, 1e6 + GRAINS),
    "palette": (
        SHUFFLED[BYTES],
        {"photometric": "palette", "colormap": PALETTE},
        BYTES,
    ),
    "tiles": (TEN_BITS, {"tile": (32, 32)}, TEN_BITS),
}


@pytest.mark.parametrize("byteorder", "<>")
@pytest.mark.parametrize("compression", [None, "zlib", "packbits", "lzw"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_tiff_keeps_every_grey_level(tiff, kind, compression, byteorder):
    stored, options, shown = KINDS[kind]
    file = tiff(stored, compression=compression, byteorder=byteorder, **options)
    pixels, pixel_size = read(file)
    assert pixels.dtype.kind == "f" and pixel_size is None
    np.testing.assert_allclose(pixels, shown, rtol=0, atol=1e-3)


@pytest.mark.parametrize("compression", [None, "lzw"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_turned_tiff_reads_as_a_turned_png(tiff, tmp_path, orientation, compression):
    exif = Image.Exif()
    exif[274] = orientation
    Image.fromarray(BYTES).save(tmp_path / "a.png", exif=exif)
    file = tiff(BYTES, extratags=[(274, "H", 1, orientation)], compression=compression)
    assert np.array_equal(read(file).pixels, read(tmp_path / "a.png").pixels)


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_a_png_keeps_16_bits(tmp_path, channels):
    levels = np.stack([TEN_BITS] * channels, axis=-1)
    (tmp_path / "a.png").write_bytes(imagecodecs.png_encode(levels))
    np.testing.assert_allclose(read(tmp_path / "a.png").pixels, TEN_BITS, atol=1e-3)


def test_a_thumbnail_is_ignored_and_a_stack_is_refused(tiff):
    tiff(BYTES[::8, ::8], subfiletype=1)
    assert np.array_equal(read(tiff(BYTES, append=True)).pixels, BYTES)
    with pytest.raises(ValueError, match="a.tif: it holds 2 images"):
        read(tiff(BYTES, append=True))
    with pytest.raises(ValueError, match="it holds 5 images"):
        read(tiff(np.stack([BYTES] * 5), imagej=True))


def fei(width=160):
    text = (
        "[Scan]\r\nPixelWidth=2.5e-007\r\nPixelHeight=2.5e-007\r\n"
        f"[Image]\r\nResolutionX={width}\r\nResolutionY=100\r\n"
        "[PrivateFei]\r\nDatabarHeight=20\r\n"
    )
    return {"extratags": [(34682, "s", 0, text)]}


def zeiss(*lines):
    return {"extratags": [(34118, "s", 0, "\r\n".join(["0", *lines, ""]))]}


def imagej(unit, pixels):
    return {"imagej": True, "resolution": (pixels, pixels), "metadata": {"unit": unit}}


@pytest.mark.parametrize(
    ("tags", "microns"),
    [
        (fei(), 0.25),
        (fei(width=320), None),
        (zeiss("AP_PIXEL_SIZE", "Pixel Size = 5.0 nm"), 0.032),
        (zeiss("AP_IMAGE_PIXEL_SIZE", "Image Pixel Size = 32 nm"), 0.032),
        (zeiss("AP_WIDTH", "Width = 1.6 mm"), 10),
        (zeiss("AP_WIDTH", "Width = 8 mm", "AP_HEIGHT", "Height = 3 mm"), None),
        (imagej("micron", 4), 0.25),
        (imagej("\\u00B5m", 4), 0.25),
        (imagej("nm", 0.5), 0.002),
        (imagej("pixel", 1), None),
        (imagej("inch", 300), None),
        (imagej("cm", 300 / 2.54), None),
        ({"resolution": (72, 72), "resolutionunit": "INCH"}, None),
    ],
)
def test_the_pixel_size_comes_from_the_tags(tiff, tags, microns):
    assert read(tiff(BYTES, **tags)).pixel_size == (microns and pytest.approx(microns))


def test_a_given_pixel_size_must_agree_with_the_tags(tiff):
    assert read(tiff(BYTES), pixel_size=3).pixel_size == 3
    assert read(tiff(BYTES, **fei()), pixel_size=0.26).pixel_size == 0.25
    with pytest.raises(ValueError, match="a.tif give .* 0.25 µm, but you gave 250"):
        read(tiff(BYTES, **fei()), pixel_size=250)
    with pytest.raises(ValueError, match="0.25 by 0.5 µm"):
        read(tiff(BYTES, **imagej("um", 4) | {"resolution": (4, 2)}))


def test_the_tags_or_a_share_say_what_to_cut(tiff):
    file = tiff(BYTES, **fei())
    assert np.array_equal(read(file).pixels, BYTES[:100])
    assert np.array_equal(read(file).bar, BYTES[100:])
    assert [len(read(file, bar=share).pixels) for share in (0, 0.25)] == [120, 90]


def data_bar(rows, colour, framed=False):
    bar, ink = Image.new("L", (160, rows), colour), 255 * (colour < 200)
    draw = ImageDraw.Draw(bar)
    draw.text((4, 2), "15 kV  x500  SE", fill=ink)
    draw.rectangle((120, 7, 150, 9), fill=ink)
    if framed:
        draw.rectangle((0, 0, 159, rows - 1), outline=ink)
    return np.array(bar)


@pytest.mark.parametrize("suffix", ["png", "jpg"])
@pytest.mark.parametrize("rows", [18, 37, 80])
@pytest.mark.parametrize(
    ("colour", "framed"), [(0, False), (0, True), (255, True), (40, False)]
)
def test_a_data_bar_is_found(tmp_path, suffix, rows, colour, framed):
    file = tmp_path / f"a.{suffix}"
    whole = np.vstack([BYTES, data_bar(rows, colour, framed)])
    Image.fromarray(whole).save(file, quality=85)
    assert len(read(file).pixels) == pytest.approx(120, abs=suffix == "jpg")


WITHOUT_BAR = {
    "grains": GRAINS,
    "resin below a rough edge": np.where(90 + 6 * np.sin(X / 9) < Y, 0, GRAINS),
    "a substrate below a straight edge": np.where(Y > 90, 0.1 + NOISE, GRAINS),
    "a saturated layer": np.where(Y > 90 + X / 40, 1, GRAINS),
    "a mask of layers": (Y // 20 % 2).astype(float),
    "a lost scan line": np.where(Y == 100, 0, GRAINS),
    "blank": 0 * GRAINS,
}


@pytest.mark.parametrize("kind", WITHOUT_BAR)
def test_an_image_without_a_bar_loses_nothing(tiff, kind):
    assert np.array_equal(read(tiff(WITHOUT_BAR[kind])).pixels, WITHOUT_BAR[kind])


@pytest.mark.parametrize("compression", [None, "zlib", "lzw"])
@pytest.mark.parametrize("kept", [4, 8, 100, 5000])
def test_a_file_that_was_cut_short_is_named(tiff, compression, kept):
    file = tiff(BYTES, compression=compression)
    file.write_bytes(file.read_bytes()[:kept])
    with pytest.raises(ValueError, match="Cannot read .*a.tif"):
        read(file)


def test_too_large_an_image_is_refused_before_it_is_read(tiff, tmp_path):
    with pytest.raises(ValueError, match="9000 × 9000 pixels, and the limit"):
        read(tiff(None, shape=(9000, 9000), dtype="uint8"))
    stream = io.BytesIO()
    Image.fromarray(BYTES).save(stream, "BMP")
    header = stream.getvalue()
    (tmp_path / "a.bmp").write_bytes(
        header[:18] + struct.pack("<2i", 9000, 9000) + header[26:]
    )
    with pytest.raises(ValueError, match="9000 × 9000 pixels, and the limit"):
        read(tmp_path / "a.bmp")
