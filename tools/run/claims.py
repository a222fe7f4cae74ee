"""The function that check cells call. It runs in the lecture's kernel."""

import ast
import inspect
from collections.abc import Iterator, Mapping
from types import FrameType
from typing import Any

from executing import Source
from IPython.display import display

from tools.run.compare import NOTE
from tools.source.numbers import numbers


def claim(words: str, *measured: object, this_seed: bool = False) -> None:
    """Hold words of the prose to what was measured.

    Give one value for each number in the words, or one comparison if they hold none.
    Of a list, tensor, table or dict, every entry must fit. `this_seed` marks words
    about the run on the page, which other seeds need not repeat.
    """
    values = [list(_entries(value)) for value in measured]
    if not values or not all(values):
        raise ValueError(f"The claim {words!r} was given nothing to check.")
    stated = numbers(words)
    truths = any(isinstance(entry, bool) for value in values for entry in value)
    if truths or len(stated) != len(values):
        stated = [number for number in stated if not number.casual]

    if unsure := [words[n.start : n.end] for n in stated if n.unsure]:
        raise ValueError(f"In {words!r}, write {unsure[0]!r} in digits.")

    if truths and not stated and len(values) == 1:
        if not all(entry is True for entry in values[0]):
            here = inspect.currentframe()
            sides = _sides_as_text(here.f_back) if here and here.f_back else ""
            raise AssertionError(f"{words!r} does not hold{sides}.")
        return
    if truths or len(stated) != len(values):
        wanted = ", ".join(repr(words[n.start : n.end]) for n in stated)
        raise ValueError(
            f"The claim {words!r} needs one measured value for each of: {wanted}."
            if stated
            else f"The claim {words!r} holds no number, so it needs one comparison."
        )
    if any(number.unclear for number in stated):
        raise ValueError(
            f"In {words!r}, a negation may turn the bound round. Say it directly, as "
            "in 'all are at least 3', or quote only the words after the negation."
        )
    wrong = [
        f"needs {number.band}, but {_show(value)} was measured"
        for number, value in zip(stated, values, strict=True)
        if not all(map(number.allows, value))
    ]
    if wrong:
        raise AssertionError(f"{words!r} {', and '.join(wrong)}.")
    for number, value in zip(stated, values, strict=True):
        if number.is_loose(value):
            note = f"{words!r} is more than twice off the measured {_show(value)}."
            display({NOTE: {"words": words, "note": note}}, raw=True)


def _entries(value: Any) -> Iterator[Any]:  # noqa: ANN401
    value = value.to_numpy() if hasattr(value, "to_numpy") else value  # not its labels
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, str) or not hasattr(value, "__iter__"):
        yield value
        return
    for part in value.values() if isinstance(value, Mapping) else value:
        yield from _entries(part)


def _show(value: object) -> str:
    entries = list(_entries(value))
    if len(entries) > 8 and all(isinstance(e, int | float) for e in entries):
        return f"{min(entries):.4g} to {max(entries):.4g} in {len(entries)} values"
    texts = [f"{e:.6g}" if isinstance(e, float) else repr(e) for e in entries[:8]]
    return texts[0] if len(texts) == 1 else f"[{', '.join(texts)}]"


def _sides(node: ast.expr) -> Iterator[ast.expr]:
    """The expressions that a condition compares."""
    if isinstance(node, ast.Compare):
        yield from (node.left, *node.comparators)
    elif isinstance(node, ast.ListComp | ast.GeneratorExp):
        for side in _sides(node.elt):
            if not isinstance(side, ast.Constant):
                yield ast.ListComp(side, node.generators)
    elif isinstance(node, ast.Call):  # all(...), torch.equal(a, b), (a < b).all()
        owner = [node.func.value] if isinstance(node.func, ast.Attribute) else []
        for part in node.args or owner:
            yield from _sides(part)
    elif isinstance(node, ast.BoolOp | ast.UnaryOp):
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                yield from _sides(child)
    else:
        yield node


def _sides_as_text(caller: FrameType) -> str:
    call = Source.executing(caller).node
    if not isinstance(call, ast.Call) or isinstance(call.args[-1], ast.Starred):
        return ""
    names = caller.f_globals | caller.f_locals
    sides = [s for s in _sides(call.args[-1]) if not isinstance(s, ast.Constant)]
    texts = (
        f"{code} is {_show(eval(code, names))}" for code in map(ast.unparse, sides)
    )
    return f": {', and '.join(texts)}"
