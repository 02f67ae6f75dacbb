"""Generators that yield the fraction of their work that is done, and return its result."""

import contextlib
import time
from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")


def rescaled(
    steps: Generator[float, None, T], low: float, high: float, *, min_seconds: float = 0
) -> Generator[float, None, T]:
    """The same steps, with their progress from 0 to 1 moved to that range, and at least `min_seconds` apart."""
    due = time.monotonic() + min_seconds
    with contextlib.closing(steps):
        while True:
            try:
                fraction = next(steps)
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]
            if time.monotonic() >= due:
                yield low + (high - low) * fraction
                due = time.monotonic() + min_seconds


def finish(steps: Generator[object, None, T]) -> T:
    """Run the steps to their end, for a caller that shows no progress."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]
