"""Show in one run that checks and solutions leave no trace. It runs in the kernel.

The student notebook has neither. So each of its cells runs here with the random state
that it has there, and without the variables that other cells have set or changed.
"""

import random
import re
import sys
from contextlib import suppress
from hashlib import sha256
from inspect import isclass, ismodule, isroutine
from io import BytesIO
from pickle import Pickler
from typing import Any

import numpy as np
from IPython.core.interactiveshell import ExecutionInfo, InteractiveShell

_SAMPLE = 50_000  # of a larger array, this many entries count, and the sum of all


class _Summary(Pickler):
    def reducer_override(self, part: Any) -> Any:  # noqa: ANN401
        is_drawn = hasattr(part, "get_zorder")  # any part of a figure
        if isclass(part) or ismodule(part) or isroutine(part) or is_drawn:
            return NotImplemented if part is tuple else (tuple, ([id(part)],))
        if hasattr(part, "is_leaf"):  # a tensor
            gradient = part.grad if part.is_leaf else None
            return tuple, ([part.detach().numpy(), gradient],)
        if isinstance(part, np.ndarray) and part.dtype.kind in "biufc":
            sample = part.flat[:: 1 + part.size // _SAMPLE].tobytes()
            return tuple, ([part.shape, sample, part.sum().tobytes()],)
        return NotImplemented


def _content(value: object) -> object:
    """What changes when the value does. If it cannot be pickled, its identity."""
    with suppress(Exception), np.errstate(all="ignore"):
        _Summary(file := BytesIO()).dump(value)
        return sha256(file.getvalue()).digest()
    return id(value)


def _random_states() -> dict[Any, object]:
    """Each global generator's state, under the function that sets it."""
    states: dict[Any, object] = {random.setstate: random.getstate()}
    states[np.random.set_state] = np.random.get_state()
    if torch := sys.modules.get("torch"):
        states[torch.set_rng_state] = torch.get_rng_state()
    return states


class Guard:
    def __init__(self, shell: InteractiveShell, cells: list[tuple[str, bool]]) -> None:
        """The notebook's cells and any with the same code, which are marked False."""
        self.variables, self.waiting = shell.user_ns, cells
        words = re.findall(r"\w+", " ".join(dict(cells)))
        self.names = set(words) - {*shell.user_ns, "_"}
        self.is_given, self.may_seed = True, False
        self.contents: dict[str, object] = {}  # as the last given cell left them
        self.changed: dict[str, object] = {}
        self.own_states = self.other_states = _random_states()
        shell.events.register("pre_run_cell", self._before)
        shell.events.register("post_run_cell", self._after)

    def _contents(self) -> dict[str, object]:
        return {n: _content(v) for n, v in self.variables.items() if n in self.names}

    def _before(self, cell: ExecutionInfo) -> None:
        was_given, code = self.is_given, str(cell.raw_cell).strip()
        self.is_given = code in dict(self.waiting[:1]) and self.waiting.pop(0)[1]
        if not self.is_given:
            if was_given and self.waiting:
                self.contents = self._contents()
            return
        self.may_seed = "seed" in code
        now = {} if was_given else self._contents()
        names = {*self.changed, *(n for n in now if now[n] != self.contents.get(n))}
        self.changed = {n: self.variables.pop(n) for n in names & self.variables.keys()}
        self.other_states = _random_states()
        for put_back, state in self.own_states.items():
            put_back(state)

    def _after(self, _: object) -> None:
        if not self.is_given:
            return
        unset = self.changed.keys() - self.variables.keys()
        self.changed = {name: self.changed[name] for name in unset}
        self.variables.update(self.changed)
        before, self.own_states = self.own_states, _random_states()
        # If this cell drew nothing, the solutions go on where they left off.
        for put_back, state in self.other_states.items():
            drew = _content(before.get(put_back)) != _content(self.own_states[put_back])
            if not (drew or self.may_seed):
                put_back(state)
