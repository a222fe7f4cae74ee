"""Where the address of a link or a picture leads."""

import re
from pathlib import Path
from urllib.parse import unquote

from tools.files import LECTURES, ROOT


class Unshowable(Exception):
    """Why a construct cannot go into a page or a notebook."""


def is_external(address: str) -> bool:
    return bool(re.match(r"(?!project:|path:)[a-zA-Z][\w+.-]*:", address))


def local_file(address: str) -> Path:
    path = unquote(address.removeprefix("path:"))
    file = (ROOT / path[1:] if path.startswith("/") else LECTURES / path).resolve()
    # By listing, because some systems ignore capitals and a web server does not.
    if not file.is_file() or file.name not in [f.name for f in file.parent.iterdir()]:
        raise Unshowable(f"there is no file {path!r}. Paths start from lectures/.")
    if not file.is_relative_to(ROOT):
        raise Unshowable(f"{path!r} lies outside the book. Copy it into lectures/.")
    return file
