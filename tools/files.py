"""Where the book's files are, and how to read and write them."""

from pathlib import Path
from typing import Any
from uuid import uuid4

import yaml

from tools.problems import BookError

ROOT = Path(__file__).resolve().parents[1]
LECTURES = ROOT / "lectures"
HOMEWORK = ROOT / "homework"
REFERENCES = ROOT / "tests" / "reference"
BUILD = ROOT / "_build"


def read_yaml(name: str) -> Any:  # noqa: ANN401
    try:
        return yaml.safe_load((ROOT / name).read_bytes())
    except yaml.YAMLError as error:
        raise BookError(f"{name} cannot be read: {error}") from None


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that an interruption leaves the old one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid4().hex[:8]}.draft")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
