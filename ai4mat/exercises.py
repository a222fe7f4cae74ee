"""Feedback on the answer to an exercise, or to a task of the homework."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

__all__ = ["check_answer", "check_example", "require_close"]

_Range = tuple[float, float]


def check_answer(
    answer: Any,  # noqa: ANN401
    right: _Range,
    hints: Mapping[_Range, str],
    otherwise: str,
) -> None:
    """Print whether an answer is right, not attempted yet, or what is probably wrong.

    It never raises, so Run All gets past an unfinished exercise.

    Args:
        answer: A number or a tensor of one number. None means not attempted.
        right: The lowest and highest answer to accept.
        hints: For ranges of wrong answers, the mistake that leads there.
        otherwise: The hint for any other wrong answer.
    """
    if answer is None or answer is ...:
        print("Not attempted yet.")
        return
    try:
        number = answer.item() if hasattr(answer, "item") else answer
        value = float(number)
    except (TypeError, ValueError, RuntimeError):
        shape = tuple(getattr(answer, "shape", ()))
        given = type(answer).__name__ + f" of shape {shape}" * bool(shape)
        print(f"Not quite. Give a single number, not a {given}.")
        return
    if isinstance(number, bool):
        print(f"Not quite. Give a number, not {number}.")
    elif math.isnan(value):
        print("Not quite. The answer is NaN: did the training diverge?")
    elif right[0] <= value <= right[1]:
        print("Right.")
    else:
        fitting = (hint for (low, high), hint in hints.items() if low <= value <= high)
        print(f"Not quite. {next(fitting, otherwise)}")


def check_example(
    compute: Callable[[], object], expected: object, tolerance: float = 1e-3
) -> None:
    """Print whether a homework's function gives the result of a worked example.

    Args:
        compute: Calls the function. ``NotImplementedError`` means not attempted.
            Any other error shows with its traceback.
        expected: The example's result.
        tolerance: As in :func:`require_close`.
    """
    try:
        result = compute()
    except NotImplementedError:
        print("Not attempted yet.")
        return
    try:
        require_close(result, expected, tolerance)
    except AssertionError as difference:
        print(f"Not quite. {difference}")
    else:
        print("The example agrees. The grader will use other inputs.")


def require_close(result: object, expected: object, tolerance: float = 1e-3) -> None:
    """Compare a result with the expected one, in its shape and its values.

    Args:
        result: A number, list, array or tensor.
        expected: The same, or a tuple of them for a function with several results.
        tolerance: The largest difference, as a share of the largest expected value.

    Raises:
        AssertionError: If they differ. The message says how.
    """
    if isinstance(expected, tuple):
        if not isinstance(result, tuple | list) or len(result) != len(expected):
            raise AssertionError(f"Return {len(expected)} results.")
        for pair in zip(result, expected, strict=True):
            require_close(*pair, tolerance)
        return
    got, wanted = _numbers(result), _numbers(expected)
    if got.shape != wanted.shape:
        raise AssertionError(f"The shape is {got.shape}, and should be {wanted.shape}.")
    scale = np.abs(wanted[np.isfinite(wanted)]).max(initial=0) or 1
    if not np.allclose(got, wanted, rtol=0, atol=tolerance * scale):
        raise AssertionError(f"The result is\n{got}\nand should be\n{wanted}")


def _numbers(value: Any) -> np.ndarray[Any, Any]:  # noqa: ANN401
    if isinstance(value, tuple | list) and value and hasattr(value[0], "tolist"):
        value = [_numbers(part) for part in value]
    try:
        numbers = np.array(value.tolist() if hasattr(value, "tolist") else value)
        return numbers.astype(float, casting="safe")
    except (TypeError, ValueError):
        raise AssertionError(f"Return numbers, not {type(value).__name__}.") from None
