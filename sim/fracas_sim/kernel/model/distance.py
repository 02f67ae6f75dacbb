"""The distance between two squares, as a plain function, so that Python can call the rule that the kernel compiles."""

import numpy as np


def metres_between(x: int, y: int, to_x: int, to_y: int) -> int:
    """The larger of the differences in x and y (C1). It uses 32 bits, so that a loop can do eight at a time."""
    return max(abs(np.int32(to_x - x)), abs(np.int32(to_y - y)))  # type: ignore[return-value]
