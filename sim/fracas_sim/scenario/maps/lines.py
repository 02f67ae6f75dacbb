"""M1's test of lines against segments, for many pairs at once."""

import numpy as np
from numpy.typing import NDArray

from fracas_sim.kernel.model.maps.segments import TOLERANCE, meets
from fracas_sim.scenario.maps.raster import Floats


def lines_meet(starts: Floats, ends: Floats, segments: Floats) -> NDArray[np.bool_]:
    """Row by row, whether the line meets the segment. Pairs that are clearly apart are spared the full test."""
    ax, ay, bx, by, cx, cy, dx, dy = parts = (*starts.T, *ends.T, *segments.T)
    along_x, along_y = dx - cx, dy - cy
    start_side, end_side = along_x * (ay - cy) - along_y * (ax - cx), along_x * (by - cy) - along_y * (bx - cx)
    clear = 2 * TOLERANCE * (np.abs(along_x) + np.abs(along_y))
    is_apart = (np.minimum(start_side, end_side) > clear) | (np.maximum(start_side, end_side) < -clear)
    near, result = np.flatnonzero(~is_apart), np.zeros(len(segments), np.bool_)
    result[near] = meets(*(part[near] for part in parts))
    return result
