"""Find the students' notebooks in a folder or a zip, as Moodle or Canvas gives it."""

import json
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from io import BytesIO
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import IO
from unicodedata import normalize
from zipfile import BadZipFile, ZipFile

from tools.problems import BookError

LARGEST_FILE = 50_000_000  # bytes
LONGEST_CODE = 200_000  # characters
MOST_IN_ZIP = 10  # notebooks, in a student's own zip
_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_")
_CANVAS = re.compile(
    r"(?P<name>[^_]+)_(?P<late>(?i:late)_)?(?P<id>[1-9]\d\d+)_(\d{3,}_|text|link)"
)
_ENDING = re.compile(r"( \(\d+\))?\.(ipynb(\.\w+)?|zip|pdf|html|py|docx)$")
_LITTER = re.compile(
    r"\._.*|\.(DS_Store|ipynb_checkpoints|git\w*|venv|idea|vscode|directory)"
    r"|__pycache__|Thumbs\.db|desktop\.ini"
)
# A zip member with a password, or with an unknown compression, raises a RuntimeError.
_UNREADABLE = (OSError, BadZipFile, zlib.error, RuntimeError, EOFError, ValueError)
Opener = Callable[[], IO[bytes]]
Files = dict[PurePosixPath, Opener]


@dataclass(frozen=True)
class Submission:
    student: str
    number: str  # that of Moodle or Canvas
    file: str
    late: bool = False
    code: list[str] = field(default_factory=list)  # for each cell
    text: list[str] = field(default_factory=list)
    obstacle: str = ""  # why it cannot be graded


def read_submissions(place: Path) -> list[Submission]:
    """In the order of the names. Nothing is unpacked to the disk."""
    if place.is_dir():
        return _read_all(_in_folder(place))
    if place.suffix == ".ipynb" and place.is_file():
        return _read_all({PurePosixPath(place.name): partial(_open, place)})
    try:
        with _open_zip(place) as archive:
            return _read_all(_in_zip(archive))
    except FileNotFoundError:
        cause = "does not exist"
    except BadZipFile:
        cause = "is neither a folder nor a whole zip"
    raise BookError(f"{place} {cause}. Give the download from Moodle or Canvas.")


def _open(file: Path) -> IO[bytes]:
    return file.open("rb")


def _refuse(cause: str) -> IO[bytes]:
    raise OSError(cause)


_EMPTY = partial(_refuse, "the folder is empty")


def _in_folder(folder: Path) -> Files:
    files: Files = {}
    for path in sorted(folder.rglob("*")):
        name = PurePosixPath(path.relative_to(folder).as_posix())
        if path.is_symlink():  # it could lead to a file of the instructor's
            files[name] = partial(_refuse, "it is a link")
        elif path.is_file():
            files[name] = partial(_open, path)
        elif path.is_dir():
            files[name] = _EMPTY
    return _without_litter(files)


def _open_zip(file: Path | BytesIO) -> ZipFile:
    try:  # a Mac writes UTF-8 and does not say so
        return ZipFile(file, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return ZipFile(file)


def _in_zip(archive: ZipFile) -> Files:
    files: Files = {}
    for member in archive.infolist():
        name = PurePosixPath(member.filename.replace("\\", "/").lstrip("/"))
        while name in files and not member.is_dir():  # a zip can hold a name twice
            name = name.with_name(f"{name.name} (again)")
        files[name] = _EMPTY if member.is_dir() else partial(archive.open, member)
    return _without_litter(files)


def _without_litter(files: Files) -> Files:
    """A folder stays only if nothing else is in it, so that its student gets a row."""
    kept: Files = {}
    for name, opener in files.items():
        parts = list(takewhile(lambda part: not _LITTER.fullmatch(part), name.parts))
        if parts and "__MACOSX" not in parts:
            kept[PurePosixPath(*parts)] = opener if parts == [*name.parts] else _EMPTY
    folders = {folder for name in kept for folder in name.parents}
    return {name: opener for name, opener in kept.items() if name not in folders}


def _read_all(files: Files) -> list[Submission]:
    # Folders around the whole class name no student.
    around = set.intersection(*({*name.parents} for name in files)) if files else set()
    depth = max(len(around) - 1 - (len(files) == 1), 0)
    found = []
    for name, opener in files.items():
        inner = name.parts[depth:]
        folder = "/".join(inner if opener is _EMPTY else inner[:-1])
        blank = _blank(str(name), folder or _ENDING.sub("", name.name))
        found += _read(blank, opener)
    return sorted(
        found, key=lambda s: (s.student.casefold(), s.number, bool(s.obstacle), s.file)
    )


def _blank(file: str, otherwise: str) -> Submission:
    """Whose file it is, by the first part of its path that has a platform's pattern."""
    file = normalize("NFC", file)
    for part in file.split("/"):
        if match := _MOODLE.match(part) or _CANVAS.match(part):
            is_late = bool(match.groupdict().get("late"))
            return Submission(match["name"], match["id"], file, is_late)
    return Submission(normalize("NFC", otherwise), "", file)


def _read(blank: Submission, opener: Opener, nested: bool = False) -> list[Submission]:
    try:
        with opener() as stream:
            content = stream.read(LARGEST_FILE + 1)
        if len(content) > LARGEST_FILE:
            raise OSError(f"it has over {LARGEST_FILE // 10**6} MB")
        if not nested and blank.file.lower().endswith(".zip"):
            return _read_own_zip(blank, _in_zip(_open_zip(BytesIO(content))))
    except _UNREADABLE as error:
        return [replace(blank, obstacle=f"unreadable: {error}")]
    try:
        code, text = _cells(content)
    except (ValueError, LookupError, TypeError, RecursionError):
        return [replace(blank, obstacle="not a notebook" if content else "empty file")]
    if sum(map(len, code)) > LONGEST_CODE:
        return [replace(blank, obstacle=f"over {LONGEST_CODE:,} characters of code")]
    return [replace(blank, code=code, text=text)]


def _read_own_zip(blank: Submission, files: Files) -> list[Submission]:
    names = [name for name in files if re.search(r"(?i)\.(ipynb|zip)", name.name)]
    if not 0 < len(names) <= MOST_IN_ZIP:
        return [replace(blank, obstacle=f"a zip with {len(names)} notebooks")]
    blanks = {name: _blank(f"{blank.file}/{name}", blank.student) for name in names}
    return [s for n in names for s in _read(blanks[n], files[n], nested=True)]


def _cells(content: bytes) -> tuple[list[str], list[str]]:
    """Plain JSON, since nbformat objects to much that Colab and editors write."""
    code, text = [], []
    for cell in json.loads(content)["cells"]:
        source = "".join(cell["source"]).encode(errors="replace").decode()
        if cell["cell_type"] == "code":
            code.append(source)
        else:
            text.append(re.sub(r"data:image/[\w+]+;base64,[\w+/=]+", "picture", source))
    return code, text
