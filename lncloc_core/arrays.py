"""Type names shared across the package."""

from collections.abc import Callable
from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]
Tensors = dict[str, Array]
Progress = Callable[[str, float | None], None]
"""Told what is being done and, where it is known, the share that is finished."""


def silent(message: str, fraction: float | None) -> None:
    """The progress callback that shows nothing."""


def prefixed(prefix: str, tensors: Tensors) -> Tensors:
    """The tensors whose names start with `prefix`, without it."""
    return {name.removeprefix(prefix): value for name, value in tensors.items() if name.startswith(prefix)}


def slices(count: int, size: int) -> list[slice]:
    """Consecutive slices of at most `size` that cover `count` rows."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]
