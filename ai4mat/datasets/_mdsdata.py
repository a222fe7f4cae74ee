"""Reach the package mdsdata, and the image archives inside it."""

from importlib import import_module
from inspect import getfile
from io import BytesIO
from pathlib import Path
from types import ModuleType
from zipfile import ZipFile

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from PIL import Image


def mdsdata() -> ModuleType:
    try:
        return import_module("mdsdata")
    except ModuleNotFoundError as error:
        if error.name != "mdsdata":
            raise
        raise ModuleNotFoundError(
            "The data comes from the package mdsdata, which is not installed. "
            "Run: python -m pip install --no-deps mdsdata",
            name="mdsdata",
        ) from None


def read_archive(
    loader: type, images: str, labels: str, every: int = 1
) -> tuple[NDArray[np.uint8], pd.DataFrame]:
    """The images and their rows of labels, from two files beside a loader of mdsdata.

    The loader itself searches its whole table for each image, which takes seconds.
    """
    folder = Path(getfile(loader)).parent
    if missing := [name for name in (images, labels) if not (folder / name).is_file()]:
        raise FileNotFoundError(
            f"This version of mdsdata has no {folder / missing[0]}. "
            "Run: python -m pip install --no-deps mdsdata==0.1.5"
        )
    table = pd.read_csv(folder / labels, index_col="filenames")
    with ZipFile(folder / images) as archive:
        names = archive.namelist()[::every]
        pixels = [np.asarray(Image.open(BytesIO(archive.read(n)))) for n in names]
    return np.stack(pixels), table.loc[names]
