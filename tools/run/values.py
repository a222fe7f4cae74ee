"""The function that shows the value of an {eval}. It runs in the lecture's kernel."""

import re
from typing import Any


def in_prose(value: Any) -> None:  # noqa: ANN401
    """Print a value. A decimal number that has no format gets four digits."""
    if hasattr(value, "item") and all(n == 1 for n in getattr(value, "shape", ())):
        value = value.item()
    text = str(value)
    if isinstance(value, float):
        text = f"{value:.4g}" if abs(value) < 1000 else f"{value:,.0f}"
    if value is None or re.search(r"^\s*$|\n|tensor\(|\b(nan|inf)\b", text):
        raise ValueError(
            f"{{eval}} needs one line of text or a number, but got {text[:60]!r}. "
            'Format it, as in f"{loss:.2f}".'
        )
    print(text)
