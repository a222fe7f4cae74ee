"""The table that lists a folder's micrographs."""

from os import PathLike
from pathlib import Path, PureWindowsPath
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from ai4mat import tables
from ai4mat.images._tiff import microns_in

_TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xls")
_PICTURES = (".tif", ".tiff", ".png", ".jpg", ".jpeg", ".bmp")


def catalogue(
    folder: str | PathLike[str],
    target: str,
    *,
    classes: bool = False,
    **keywords: Any,  # noqa: ANN401
) -> tuple[pd.DataFrame, str]:
    """Read a folder's table ``labels``, which has a row for each image.

    Its columns are ``file``, ``specimen``, the target and, unless the images' tags
    give it, ``pixel_size``. That is in µm, if the table names no other unit.

    Args:
        folder: It holds ``labels.csv``, ``labels.xlsx`` or the like.
        target: The column to predict.
        classes: True if that column holds names, False if it holds a quantity.
        **keywords: For ``ai4mat.tables.read``.

    Returns:
        A DataFrame with the columns ``file``, ``specimen``, ``pixel_size`` (µm or
        None) and ``target``, and a few lines that say what was read and left out.

    Raises:
        ValueError: If there is not just one such table, a cell is unfit, or an image
            is listed twice.
    """
    files = tables.files_in(folder)
    found = [name for name in files if name.lower() in ("labels" + s for s in _TABLES)]
    if len(found) != 1:
        raise ValueError(
            f"{str(folder)!r} must be a folder with one table, such as labels.csv or "
            f"labels.xlsx. It has {', '.join(found or list(files)[:8])}."
        )
    table = tables.read(files[found[0]], **keywords)

    # A Mac may store an accent in a file's name as a character of its own.
    on_disk = {normalize("NFC", name): name for name in files}
    typed = [PureWindowsPath(name).as_posix() for name in tables.labels(table, "file")]
    names = pd.Series([on_disk.get(name, name) for name in typed])
    if len(twice := names[names.duplicated()]):
        raise ValueError(f"{twice.iloc[0]} needs just one row in {found[0]}.")

    written = tables.labels(table, target, gaps=True)
    if "" in written:
        raise ValueError(f"{names[written.index('')]} has no value for {target!r}.")
    if not classes and all(text[0].isalpha() for text in written):
        raise ValueError(f"The column {target!r} holds names. Set CLASSES = True.")
    listed = pd.DataFrame(
        {
            "file": names,
            "specimen": tables.labels(table, "specimen"),
            "pixel_size": pd.Series(_pixel_sizes(table), dtype=object),
            "target": written if classes else tables.column(table, target),
        }
    )
    report = tables.summary(table)
    unlisted = sorted(set(files) - set(names))
    if unused := [name for name in unlisted if Path(name).suffix.lower() in _PICTURES]:
        first = ", ".join(unused[:5])
        report += f"\n  left out {len(unused)} unlisted image(s): {first}"
    return listed, report


def _pixel_sizes(table: pd.DataFrame) -> list[float | None]:
    name = "pixel_size"
    has_column = tables.has_column(table, name)
    if not has_column or not any(tables.labels(table, name, gaps=True)):
        return [None] * len(table)
    unit = tables.unit(table, name).strip("-") or "µm"
    if not (scale := microns_in(unit.removesuffix("/px").removesuffix("/pixel"))):
        raise ValueError(f"The unit of {name!r} must be nm, µm or mm, not {unit!r}.")
    sizes = scale * tables.column(table, name, gaps=True)
    return [None if np.isnan(size) else float(size) for size in sizes]
