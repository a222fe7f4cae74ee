"""Where the book's files are, and how to read and write them."""

from pathlib import Path
from typing import Any
from uuid import uuid4

import yaml

ROOT = Path(__file__).resolve().parents[1]
LECTURES = ROOT / "lectures"
REFERENCES = ROOT / "tests" / "reference"
BUILD = ROOT / "_build"


def read_yaml(name: str) -> Any:  # noqa: ANN401
    return yaml.safe_load((ROOT / name).read_bytes())


def write_whole(path: Path, text: str) -> None:
    """Replace a file in one step, so that an interruption leaves the old one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid4().hex[:8]}.draft")
    try:
        draft.write_bytes(text.encode())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
