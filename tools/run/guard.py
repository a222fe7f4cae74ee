"""Show in one run that checks and solutions leave no trace. It runs in the kernel.

The student notebook has neither. So each of its cells runs here with the random state
that it has there, and without the variables that other cells have set or changed.
"""

import random
import sys
from collections.abc import Callable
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
        if part is tuple:
            return NotImplemented
        if (
            isclass(part)
            or ismodule(part)
            or isroutine(part)
            or hasattr(part, "get_zorder")
        ):
            return tuple, ([id(part)],)  # the last is any part of a figure
        if hasattr(part, "is_leaf"):  # a tensor
            return tuple, (
                [part.detach().numpy(), part.grad if part.is_leaf else None],
            )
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


def _random_states() -> dict[Callable[[Any], None], object]:
    """Each global generator's state, under the function that sets it."""
    states = {
        random.setstate: random.getstate(),
        np.random.set_state: np.random.get_state(),
    }
    if torch := sys.modules.get("torch"):
        states[torch.set_rng_state] = torch.get_rng_state()
    return states


class Guard:
    def __init__(self, shell: InteractiveShell, given: list[str]) -> None:
        """`given` is the code of the student notebook's cells, in order."""
        self.shell, self.waiting = (
            shell,
            [code for code in map(str.strip, given) if code],
        )
        self.is_given, self.may_seed = True, False
        self.contents: dict[str, object] = {}  # as the last given cell left them
        self.changed: dict[str, object] = {}
        self.own_states = self.other_states = _random_states()
        shell.events.register("pre_run_cell", self._before)
        shell.events.register("post_run_cell", self._after)

    def _contents(self) -> dict[str, object]:
        names = self.shell.user_ns.keys() - self.shell.user_ns_hidden.keys()
        return {name: _content(self.shell.user_ns[name]) for name in names}

    def _before(self, cell: ExecutionInfo) -> None:
        was_given, variables = self.is_given, self.shell.user_ns
        self.is_given = self.waiting[:1] == [str(cell.raw_cell).strip()]
        if not self.is_given:
            if was_given and self.waiting:
                self.contents = self._contents()
            return
        self.may_seed = "seed" in self.waiting.pop(0)
        now = {} if was_given else self._contents()
        names = {*self.changed, *(n for n in now if now[n] != self.contents.get(n))}
        self.changed = {name: variables.pop(name) for name in names & variables.keys()}
        self.other_states = _random_states()
        for put_back, state in self.own_states.items():
            put_back(state)

    def _after(self, _: object) -> None:
        if not self.is_given:
            return
        self.changed = {
            n: v for n, v in self.changed.items() if n not in self.shell.user_ns
        }
        self.shell.user_ns.update(self.changed)
        before, self.own_states = self.own_states, _random_states()
        # If this cell drew nothing, the solutions go on where they left off.
        for put_back, state in self.other_states.items():
            if (
                _content(before.get(put_back)) == _content(self.own_states[put_back])
                and not self.may_seed
            ):
                put_back(state)
