"""Works out a `Layout` from a map's segments (M1, M2)."""

import hashlib
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from fracas.v1.scenario_pb2 import Map, Segment
from fracas_sim.cancellation import Cancel
from fracas_sim.kernel.model.maps.segments import BUCKET_METRES, DIRECTIONS, STEP_X, STEP_Y, TOLERANCE
from fracas_sim.scenario.maps import geometry_cache, rectangles
from fracas_sim.scenario.maps.components import label_components
from fracas_sim.scenario.maps.layout import Layout
from fracas_sim.scenario.maps.lines import lines_meet
from fracas_sim.scenario.maps.raster import Floats, Ints, cells_near

NUDGE = (0.05, 0.02)  # How far a centre that meets a segment is moved, in x and y.
BUCKET_MARGIN = 0.01

_FORWARD = DIRECTIONS // 2  # The first four directions. The others are the same steps from their other ends.
_STEP_X, _STEP_Y = np.array(STEP_X), np.array(STEP_Y)


def map_layout(resolved: Map, cancel: Cancel) -> Layout:
    """Maps with the same geometry share one, whatever their areas and the states of their doors."""
    doors = _as_array(door.line for door in resolved.doors)
    solid = rectangles.mark(resolved.solid, resolved.width, resolved.height)
    return _cached_layout(0, 0, solid, doors, _as_array(resolved.walls), _as_array(resolved.windows), cancel)


def field_layout(left: int, top: int, width: int, height: int, cancel: Cancel) -> Layout:
    none = _as_array([])
    return _cached_layout(left, top, np.zeros((height, width), np.bool_), none, none, none, cancel)


def _as_array(segments: Iterable[Segment]) -> Floats:
    return np.array([(line.x1, line.y1, line.x2, line.y2) for line in segments], np.float64).reshape(-1, 4)


def _cached_layout(
    left: int, top: int, solid: NDArray[np.bool_], doors: Floats, walls: Floats, windows: Floats, cancel: Cancel
) -> Layout:
    height, width = solid.shape
    shape = np.array([left, top, width, height, len(doors), len(walls)])
    key = hashlib.sha256(b"".join(part.tobytes() for part in (shape, solid, doors, walls, windows))).digest()

    def build() -> Layout:
        centres = _centres(np.concatenate([doors, walls, windows]), width, height, cancel)
        is_open = _steps_on_grid(width, height)
        for _, squares, directions in _steps_met(np.concatenate([walls, windows]), centres, is_open, width, cancel):
            is_open[squares, directions] = False
        door_steps = _door_steps(doors, centres, is_open, width, cancel)
        starts, directions = np.nonzero(is_open[:, :_FORWARD])
        ends = _step_ends(starts, directions, width)
        is_open[ends, directions + _FORWARD] = True
        steps, segments = np.packbits(is_open, axis=1, bitorder="little").ravel(), np.concatenate([doors, walls])
        bucket_starts, bucket_segments = _bucket_index(segments, width, height, cancel)
        return Layout(
            left=left,
            top=top,
            width=width,
            height=height,
            centres=centres + np.array([left, top]),
            steps=steps,
            door_steps=door_steps,
            segments=segments,
            door_count=len(doors),
            bucket_starts=bucket_starts,
            bucket_segments=bucket_segments,
            walled=solid.ravel() | (steps == 0),
            regions=label_components(width * height, starts, ends),
            key=key,
        )

    return geometry_cache.cached(key, build)


def _centres(segments: Floats, width: int, height: int, cancel: Cancel) -> Floats:
    ys, xs = np.divmod(np.arange(width * height), width)
    centres, is_moved = np.stack([xs, ys], axis=1) + 0.5, np.zeros(width * height, np.bool_)
    for near, columns, rows in cells_near(segments, width, height, 0, cancel):
        squares = rows * width + columns
        near, squares = near[~is_moved[squares]], squares[~is_moved[squares]]
        is_moved[squares[lines_meet(centres[squares], centres[squares], segments[near])]] = True
    centres[is_moved] += NUDGE
    return np.asarray(centres, np.float64)


def _steps_on_grid(width: int, height: int) -> NDArray[np.bool_]:
    """By square and direction, the forward steps that stay on the grid."""
    ys, xs = np.divmod(np.arange(width * height)[:, None], width)
    is_on_grid = (xs + _STEP_X < width) & (ys + _STEP_Y >= 0) & (ys + _STEP_Y < height)
    is_forward: NDArray[np.bool_] = is_on_grid & (np.arange(DIRECTIONS) < _FORWARD)
    return is_forward


def _step_ends(squares: Ints, directions: Ints, width: int) -> Ints:
    ends: Ints = squares + (_STEP_Y * width + _STEP_X)[directions]
    return ends


def _steps_met(
    segments: Floats, centres: Floats, is_open: NDArray[np.bool_], width: int, cancel: Cancel
) -> Iterator[tuple[Ints, Ints, Ints]]:
    """Yield (segment, square, direction) in chunks, for the forward steps that are still open and meet a segment.

    The cell between four centres holds the forward steps of its first corner, except that the one toward lesser y
    starts a row further on.
    """
    height, margin = len(centres) // width, max(NUDGE) + 2 * TOLERANCE
    for near, columns, rows in cells_near(segments - 0.5, width, height, margin, cancel):
        starts = (rows[:, None] + (_STEP_Y[:_FORWARD] < 0)) % height * width + columns[:, None]
        is_tried = is_open[starts, np.arange(_FORWARD)]  # The last row wraps to row 0, which has no step to lesser y.
        pairs, directions = np.nonzero(is_tried)
        near, squares = near[pairs], starts[is_tried]
        met = lines_meet(centres[squares], centres[_step_ends(squares, directions, width)], segments[near])
        yield near[met], squares[met], directions[met]


def _door_steps(doors: Floats, centres: Floats, is_open: NDArray[np.bool_], width: int, cancel: Cancel) -> Ints:
    rows = []
    for met, squares, directions in _steps_met(doors, centres, is_open, width, cancel):
        rows.append(np.stack([squares, directions, met], axis=1))
        rows.append(np.stack([_step_ends(squares, directions, width), directions + _FORWARD, met], axis=1))
    steps = np.concatenate(rows)
    return steps[np.argsort((steps[:, 0] * DIRECTIONS + steps[:, 1]) * len(doors) + steps[:, 2])]


def _bucket_index(segments: Floats, width: int, height: int, cancel: Cancel) -> tuple[Ints, Ints]:
    """Each bucket lists its segments in order, so its doors come first."""
    across, down = -(-width // BUCKET_METRES), -(-height // BUCKET_METRES)
    found = cells_near(segments, width, height, BUCKET_MARGIN + 1e-6, cancel, BUCKET_METRES)
    keys = np.concatenate([(rows * across + columns) * len(segments) + near for near, columns, rows in found])
    keys.sort()
    starts = np.searchsorted(keys, np.arange(across * down + 1) * len(segments))
    return starts, np.remainder(keys, max(1, len(segments)), out=keys)
