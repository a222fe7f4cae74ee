"""The page's own cells, on lamellae in files as microscopes save them."""

import numpy as np
import pandas as pd
import pytest
import tifffile
import torch
from PIL import Image
from recipes import follow, reading_cell
from table_forms import Table, forms, some_or_all

SETTINGS = {"FOLDER": ".", "TARGET": "spacing", "PIXEL": 2.0}


def lamellae(spacing, seed=0):
    """Grey levels from 0 to 1, above a black strip."""
    random = np.random.default_rng(seed)
    y, x = np.mgrid[: random.integers(100, 120), : random.integers(90, 140)]
    angle = random.uniform(0, np.pi)
    grey = 0.55 + 0.4 * np.sin((x * np.cos(angle) + y * np.sin(angle)) * 6.28 / spacing)
    grey[-15:] = 0
    return grey


def as_bytes(grey):
    return Image.fromarray((255 * grey).round().astype("uint8"))


def write_labels(rows):
    table = pd.DataFrame(rows, columns=["file", "specimen", "pixel_size", "spacing"])
    table.to_csv("labels.csv", index=False)


def read(*rows, **settings):
    write_labels([("plain.png", "A", 1, 20), *rows])
    return follow("own_images", SETTINGS | settings, until="## 3")


@pytest.fixture(autouse=True)
def in_a_folder_with_one_image(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    as_bytes(lamellae(20)).save("plain.png")


def test_every_kind_of_file_gives_the_same_picture(tmp_path):
    grey = lamellae(20)
    plain, upside_down = as_bytes(grey), Image.Exif()
    upside_down[0x0112] = 3
    kinds = {f"{mode}.tif": plain.convert(mode) for mode in ("RGB", "RGBA", "LA", "P")}
    kinds |= {
        "16.png": Image.fromarray((65535 * grey).astype("<u2")),
        "12 in 16.tif": Image.fromarray((4095 * grey).astype(">u2")),
        "float.tif": Image.fromarray(grey.astype("float32") - 3),
        "tinted.jpg": as_bytes(grey[..., None] * [1, 0.8, 0.5]),
    }
    for name, image in kinds.items():
        image.save(name)
    (tmp_path / "sub").mkdir()
    plain.rotate(180).save("sub/turned.jpg", exif=upside_down)
    plain.resize((4 * plain.width, 4 * plain.height), Image.Resampling.NEAREST).save(
        "close.png"
    )
    rows = [(name, "A", 1, 20) for name in [*kinds, r"sub\turned.jpg"]]
    first, *others = read(*rows, ("close.png", "A", 0.25, 20))["pictures"]
    assert len(others) == 10
    for picture in others:
        assert (picture - first).abs().mean() < 0.08


@pytest.mark.parametrize(
    ("row", "told"),
    [
        (("missing.png", "B", 1, 9), "no file .missing.png"),
        (("labels.csv", "B", 1, 9), "Cannot read labels.csv"),
        (("cut.png", "B", 1, 9), "Cannot read cut.png.*truncated"),
        (("stack.tif", "B", 1, 9), "stack.tif: it holds 2 images"),
        (("blank.png", "B", 1, 9), "blank.png is blank"),
        (("./plain.png", "B", 1, 9), "plain.png needs just one row"),
        (("other.png", "B", 0.1, 9), "other.png would have .* pixel_size"),
        (("other.png", "B", 500, 9), "other.png would have .* pixel_size"),
        (("other.png", "B", None, 9), "other.png does not know its pixel_size"),
        (("other.png", "B", 0, 9), "other.png needs a pixel size above 0"),
        (("scaled.tif", "B", 2, 9), "scaled.tif give a pixel size of 1 µm.* gave 2"),
        (("other.png", None, 1, 9), "'specimen' has 1 empty"),
        (("other.png", "a", 1, 9), "'specimen' holds both 'A' and 'a'"),
        (("other.png", "B", 1, None), "other.png has no value for 'spacing'"),
        (("other.png", "B", 1, "?"), "line 3.*'spacing' holds text"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, told):
    image = as_bytes(lamellae(9))
    image.save("other.png")
    image.save("stack.tif", save_all=True, append_images=[image])
    scale = {"resolution": (1, 1), "metadata": {"unit": "um"}}
    tifffile.imwrite("scaled.tif", np.array(image), imagej=True, **scale)
    Image.new("L", image.size, 90).save("blank.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "other.png").read_bytes()[:900])
    with pytest.raises(ValueError, match=told):
        read(row)


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ({"BAR": 20}, "bar is a share"),
        ({"TARGET": "specimen"}, "Set CLASSES = True"),
        ({"TARGET": "hardness"}, "no column 'hardness'"),
    ],
)
def test_a_bad_setting_is_named(settings, told):
    with pytest.raises(ValueError, match=told):
        read(**settings)


@some_or_all
def test_every_form_of_the_table_gives_the_clean_files_data(tmp_path, every):
    rows = [[f"é{i}.png", f"melt {i}", 1.25, 1180.5 + 7 * i] for i in range(6)]
    for name, *_ in rows:
        as_bytes(lamellae(20)[:64, :64]).save(name)
    write_labels(rows)
    page = follow("own_images", SETTINGS, until="## 3")
    clean, cell = page["table"], reading_cell("own_images")
    (tmp_path / "labels.csv").unlink()
    headings = ["file", "specimen", "pixel_size", "spacing"]
    table = Table(headings, ["", "", "µm", "nm"], rows)
    for form, _ in forms(table, tmp_path / "labels", every):
        exec(cell, page)
        assert page["table"].equals(clean), form


def test_a_pixel_size_in_nanometres_is_converted_and_unlisted_files_are_named(capsys):
    as_bytes(lamellae(9)).save("forgotten.png")
    with open("labels.txt", "w") as table:
        table.write("File\tSpecimen\tPixel size (nm)\tSpacing\nplain.png\tA\t1500\t9\n")
    assert follow("own_images", SETTINGS, until="## 3")["table"]["pixel_size"][0] == 1.5
    assert "1 unlisted image(s): forgotten.png" in capsys.readouterr().out


def test_tells_fine_from_coarse_with_only_the_allowed_changes():
    rows = []
    for i, spacing in enumerate([10, 11, 12, 13, *range(24, 32)]):
        as_bytes(lamellae(spacing, i)).save(f"{i}.png")
        rows.append((f"{i}.png", i, 1, "fine" if spacing < 20 else "coarse"))
    write_labels(rows)
    page = follow("own_images", SETTINGS | {"CLASSES": True, "TURN": False})
    scores = {name: np.mean(values) for name, values in page["scores"].items()}
    assert scores["baseline"] == 0.5 and scores["hand_made"] == 1
    assert scores["network"] > 0.8
    for old, new in zip(page["X"], page["augment"](page["X"]), strict=True):
        assert torch.equal(new, old) or torch.equal(new, old.flip(2))
