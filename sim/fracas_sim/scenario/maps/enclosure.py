"""Proves that walls seal one point off from another, without trying every line of sight.

Walls that touch form a graph. A closed loop of it has one point inside and the other outside exactly when the line
between them crosses the loop an odd number of times. It then bars all sight between their regions.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fracas_sim.cancellation import Cancel
from fracas_sim.scenario.maps.components import label_components
from fracas_sim.scenario.maps.layout import Layout
from fracas_sim.scenario.maps.lines import lines_meet
from fracas_sim.scenario.maps.raster import CHUNK, Floats, Ints, expand_ranges

MAX_PAIRS = 500_000  # Of segments that share a bucket.

_BORDER_INSET = 0.4  # No line between centres comes nearer to the map's edge than this, so a wall there bars none.


class WallGraph(NamedTuple):
    """A node for each wall, and an edge for each two that touch."""

    anchors: Floats  # One end of each wall.
    firsts: Ints
    seconds: Ints
    joints: Floats  # Where each two touch.


def build_wall_graph(layout: Layout, cancel: Cancel) -> WallGraph | None:
    """None if the walls are too dense."""
    entries = np.arange(len(layout.bucket_segments))
    counts = np.diff(layout.bucket_starts)
    if (counts * (counts - 1) // 2).sum() > MAX_PAIRS:
        return None
    left, top, right, bottom = _BORDER_INSET, _BORDER_INSET, layout.width - _BORDER_INSET, layout.height - _BORDER_INSET
    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    segments = np.concatenate([layout.segments, np.hstack([corners, np.roll(corners, 1, axis=0)])])
    owners, later = expand_ranges(entries + 1, np.repeat(layout.bucket_starts[1:], counts))
    everything, border = np.divmod(np.arange(4 * len(segments)), 4)
    firsts = np.concatenate([layout.bucket_segments[owners], everything])
    seconds = np.concatenate([layout.bucket_segments[later], border + len(layout.segments)])
    pairs = np.stack([firsts, seconds], axis=1)[firsts >= layout.door_count]  # The first has the lower index.
    touching, joints = [], []
    for chunk in np.split(pairs, range(CHUNK, len(pairs), CHUNK)):
        cancel.check()
        near = chunk[lines_meet(segments[chunk[:, 0], :2], segments[chunk[:, 0], 2:], segments[chunk[:, 1]])]
        is_found, points = _joints(segments[near[:, 0]], segments[near[:, 1]])
        touching.append(near[is_found])
        joints.append(points[is_found])
    firsts, seconds = np.concatenate(touching).T
    return WallGraph(segments[:, :2], firsts, seconds, np.concatenate(joints))


def _joints(first: Floats, second: Floats) -> tuple[NDArray[np.bool_], Floats]:
    """Row by row, whether there is a point that meets both segments, and that point: an end, or their crossing."""
    along, other = first[:, 2:] - first[:, :2], second[:, 2:] - second[:, :2]
    turn = _cross(along, other)
    share = (_cross(second[:, :2] - first[:, :2], other) / np.where(np.abs(turn) < 1e-12, 1, turn)).clip(0, 1)
    crossing = first[:, :2] + share[:, None] * along
    candidates = np.stack([first[:, :2], first[:, 2:], second[:, :2], second[:, 2:], crossing])
    points = candidates.reshape(-1, 2)
    on_first, on_second = (lines_meet(points, points, np.tile(part, (len(candidates), 1))) for part in (first, second))
    on_both = (on_first & on_second).reshape(candidates.shape[:2])
    return np.asarray(on_both.any(axis=0)), candidates[on_both.argmax(axis=0), np.arange(len(first))]


def are_sealed_apart(graph: WallGraph, start: Floats, end: Floats) -> bool:
    """Each wall has two nodes, for an even and an odd number of crossings. Only an odd loop connects them."""
    is_odd = _crosses(graph.anchors[graph.firsts], graph.joints, start, end)
    is_odd ^= _crosses(graph.joints, graph.anchors[graph.seconds], start, end)
    sources = np.concatenate([2 * graph.firsts, 2 * graph.firsts + 1])
    targets = np.concatenate([2 * graph.seconds + is_odd, 2 * graph.seconds + ~is_odd])
    labels = label_components(2 * len(graph.anchors), sources, targets)
    return bool((labels[::2] == labels[1::2]).any())


def _crosses(froms: Floats, tos: Floats, start: Floats, end: Floats) -> NDArray[np.bool_]:
    """A point on the line from `start` to `end` counts as on one side of it, so a loop's count has the right parity."""
    line = end - start
    from_side, to_side = _cross(line, froms - start), _cross(line, tos - start)
    changes_side = (from_side > 0) != (to_side > 0)
    share = from_side / np.where(changes_side, from_side - to_side, 1)
    along = ((froms + share[:, None] * (tos - froms) - start) * line).sum(axis=1)
    crosses: NDArray[np.bool_] = changes_side & (along > 0) & (along < (line * line).sum())
    return crosses


def _cross(first: Floats, second: Floats) -> Floats:
    product: Floats = first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]
    return product
