"""Keep each page's outputs until something that it used has changed."""

import ast
import hashlib
import json
import os
import re
import sys
from contextlib import suppress
from functools import cache, lru_cache
from importlib import metadata
from pathlib import Path

import nbformat

from tools.files import BUILD, LECTURES, ROOT, write_whole
from tools.run.kernel import Outputs, Run
from tools.source.inputs import inputs, named_in
from tools.source.lecture import Lecture, syntax_tree

CACHE = BUILD / "executed"
Snapshot = tuple[list[Path], dict[Path, object]]  # a page's inputs, and files' marks
# Code that may show a docstring or a comment
_READS_SOURCE = re.compile(
    r"\bhelp\(|__doc__|\b(import|from) inspect\b|^[\w.]+\?+$|^\?|%p(info|doc|source)",
    re.M,
)
_packages_by_module = cache(metadata.packages_distributions)


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()


@lru_cache(maxsize=4096)
def _without_remarks(source: str) -> str:
    """What code does, whatever its docstrings, comments and layout."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return source
    for node in ast.walk(tree):
        documented = ast.Module | ast.ClassDef | ast.FunctionDef
        if isinstance(node, documented) and ast.get_docstring(node) is not None:
            del node.body[0]
    return _digest(ast.dump(tree))


def _cell_code(source: str, verbatim: bool) -> str:
    # In a cell, a last semicolon hides the result, and a lone string is one.
    shows_more = ";" in source or ast.get_docstring(syntax_tree(source))
    return source if verbatim or shows_more else _without_remarks(source)


def _files(lecture: Lecture, own: list[str]) -> list[Path]:
    """Those that a page reads, and those of its modules in the repository."""
    paths = [LECTURES / name for name in inputs(lecture.code, anywhere=True)]
    for name in own:
        paths += [ROOT / name, *sorted((ROOT / name).rglob("*"))]
    return [p for p in paths if p.is_file() and "__pycache__" not in p.parts]


def _fingerprint(file: Path, verbatim: bool) -> str:
    content = file.read_bytes()
    if file.suffix == ".py" and not verbatim and b"__doc__" not in content:
        content = _without_remarks(content.decode("utf-8-sig", "replace")).encode()
    return hashlib.sha256(content).hexdigest()


def _version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def _state(lecture: Lecture, files: list[str], packages: list[str]) -> str:
    """A digest of all that the outputs depend on."""
    verbatim = any(_READS_SOURCE.search(cell.source) for cell in lecture.code)
    return _digest(
        [
            sys.version,
            [_cell_code(cell.source, verbatim) for cell in lecture.code],
            [(cell.role, "raises-exception" in cell.tags) for cell in lecture.code],
            [cell in lecture.given for cell in lecture.code],
            [(f.name, _fingerprint(f, verbatim)) for f in _files(lecture, files)],
            list(map(_version, packages)),
        ]
    )


def _own_files(modules: dict[str, str]) -> list[str]:
    """The repository's modules among these. A package counts whole, with its data."""
    found = set()
    for name, file in modules.items():
        path, top = Path(file), name.partition(".")[0]
        if path.is_relative_to(ROOT) and "site-packages" not in path.parts:
            whole = top != "tools" and path.is_relative_to(ROOT / top)
            found.add(top if whole else path.relative_to(ROOT).as_posix())
    return sorted(found)


def _file(name: str) -> Path:
    return CACHE / f"{name}.json"


def snapshot(lecture: Lecture) -> Snapshot:
    """Of the whole repository, since only the run tells which modules it imports."""
    marks: dict[Path, object] = {}
    for folder, inner, names in os.walk(ROOT):
        is_ours = "pyvenv.cfg" not in names and Path(folder) != BUILD
        inner[:] = [name for name in inner if is_ours and name[0] != "."]
        marks |= {Path(folder, name): _mark(Path(folder, name)) for name in names}
    used = _files(lecture, [])
    return used, marks | {file: _mark(file) for file in used}


def _mark(file: Path) -> object:
    """It differs for another file in this place, even for an older one."""
    with suppress(OSError):
        status = file.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None


def store(lecture: Lecture, run: Run, before: Snapshot) -> None:
    files, (read, marks) = _own_files(run.modules), before
    used = read + _files(lecture, files)
    if not run.modules or any(_mark(file) != marks.get(file) for file in used):
        return  # changed during the run, so the outputs may be those of the old file
    modules = {name.partition(".")[0] for name in run.modules}
    modules.update(*(named_in(cell.source)[1] for cell in lecture.code))
    packages = sorted({p for m in modules for p in _packages_by_module().get(m, [])})
    state = _state(lecture, files, packages)
    entry = {"state": state, "files": files, "packages": packages}
    text = json.dumps(entry | {"outputs": run.outputs})
    write_whole(_file(lecture.name), json.dumps([_digest(text), text]))


def stored_outputs(lecture: Lecture) -> Outputs | None:
    """None if they are missing, damaged or out of date."""
    try:
        checksum, text = json.loads(_file(lecture.name).read_bytes())
    except (OSError, ValueError, TypeError):
        return None
    kept = json.loads(text) if checksum == _digest(text) else None
    if not kept or kept["state"] != _state(lecture, kept["files"], kept["packages"]):
        return None
    return [list(map(nbformat.from_dict, cell)) for cell in kept["outputs"]]


def prune() -> None:
    """Forget the pages that no longer exist."""
    for file in CACHE.glob("*.json"):
        if not (LECTURES / f"{file.stem}.md").exists():
            file.unlink(missing_ok=True)
