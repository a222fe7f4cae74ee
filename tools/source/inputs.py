"""The files beside a lecture that its code reads: data, images and local modules.

They are found in the code, because the student notebook must list them before any
run. A page runs in a folder that holds only these, so one that is missed is an error.
"""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache

from tools.files import LECTURES
from tools.source.lecture import Cell, syntax_tree

_FOLDERS = ("data", "images")
_HIDDEN = re.compile(r"(^|/)(\.|__pycache__)")


def inputs(cells: list[Cell], anywhere: bool = False) -> list[str]:
    """Paths from lectures/. `anywhere` adds data that a longer path leads to."""
    found: set[str] = set()
    sources = [cell.source for cell in cells]
    for source in sources:  # which grows by each local module
        paths, modules = named_in(source)
        for path in paths:
            found.update(_files(re.sub(".*/(?=data/)", "", path) if anywhere else path))
        for module in modules:
            package = [] if module in _FOLDERS else _files_under(module)
            for name in {f"{module}.py", *package} - found:
                if (file := LECTURES / name).is_file():
                    found.add(name)
                    if file.suffix == ".py":
                        sources.append(file.read_text("utf-8-sig", "replace"))
    return sorted(found)


@lru_cache(maxsize=4096)
def named_in(source: str) -> tuple[set[str], set[str]]:
    """The strings that may be paths, and the modules that it imports."""
    tree = syntax_tree(source)
    paths = {path for path in _paths(tree) if any(name in path for name in _FOLDERS)}
    return paths, set(_imported(tree))


def _imported(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]


def _paths(node: ast.AST) -> Iterator[str]:
    if path := _constant_path(node):
        yield path
        return
    # The word "data" as a label or a key is no folder.
    words: list[ast.expr | None] = []
    if isinstance(node, ast.keyword):
        words = [node.value]
    elif isinstance(node, ast.Subscript):
        words = [node.slice]
    elif isinstance(node, ast.Dict):
        words = node.keys
    for child in ast.iter_child_nodes(node):
        if child not in words or _constant_path(child) not in _FOLDERS:
            yield from _paths(child)


def _constant_path(node: ast.AST) -> str:
    """The value of "a/b", Path("a") / "b" or join("a", "b")."""
    parts: list[ast.expr] = []
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value.removeprefix("./")
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
        parts = [node.left, node.right]
    elif isinstance(node, ast.Call):
        parts = node.args if re.search("(Path|join)$", ast.unparse(node.func)) else []
    texts = [_constant_path(part).rstrip("/") for part in parts]
    return "/".join(texts) if all(texts) else ""


def _files(path: str) -> list[str]:
    """One file, or all that a folder, a pattern or the start of a name could mean."""
    folder = path.partition("/")[0]
    names = _files_under(folder) if folder in _FOLDERS else []
    start = re.split(r"[*?\[{%]", path)[0]
    return [path] if path in names else [n for n in names if n.startswith(start)]


def _files_under(folder: str) -> list[str]:
    files = (file for file in (LECTURES / folder).rglob("*") if file.is_file())
    names = (file.relative_to(LECTURES).as_posix() for file in files)
    return [name for name in names if not _HIDDEN.search(name)]
