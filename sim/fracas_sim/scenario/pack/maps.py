"""Packs a map, or the empty one on which an open field with `blocking` is played."""

import threading
from collections import OrderedDict
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fracas_sim import rulesets
from fracas_sim.kernel.compiler.structs import WIDTH, bytes_of, resize
from fracas_sim.kernel.model.enums import GroundKind
from fracas_sim.kernel.model.maps.map import DOOR_AP, MAX_DOORWAY_WIDTH, MAX_OBSTACLE_METRES, DoorState, Map
from fracas_sim.kernel.model.maps.map_tables import TablesByThread
from fracas_sim.kernel.model.maps.segments import BUCKET_METRES, DIRECTIONS, STEP_X, STEP_Y
from fracas_sim.kernel.model.setup import FISTS, NONE, Setup
from fracas_sim.kernel.model.state import Fight
from fracas_sim.scenario.maps.layout import Arena, Layout
from fracas_sim.scenario.pack.parts import PartPacker
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import checks

MAX_SHARED_TABLES = 4  # Maps whose tables are kept for the next scenario, such as the next variant of a study.

_shared: OrderedDict[tuple[int, bytes], tuple[Layout, TablesByThread]] = OrderedDict()
_lock = threading.Lock()


def pack_map(fight: Fight, encounter: Encounter, arena: Arena, parts: PartPacker) -> None:
    """Call after packing the members and the ground."""
    packed, layout, rules, bounds = fight.map, arena.layout, encounter.rules, fight.setup.bounds
    packed.left, packed.top, packed.width, packed.height = layout.left, layout.top, layout.width, layout.height
    fight.setup.has_bounds, bounds.west, bounds.south = True, layout.left, layout.top
    bounds.east, bounds.north = layout.left + layout.width - 1, layout.top + layout.height - 1
    packed.blocking, packed.is_real = rules.blocking, arena.map is not None
    packed.door_cost = DOOR_AP if rulesets.has_ap(rules) else 1
    packed.hide = parts.resolved_check(checks.hiding(rules))
    ranges = [w.range for s in fight.stat_blocks for w in (*s.weapons[: s.weapon_count], s.weapons[FISTS])]
    packed.longest_range = max(ranges + [max(ability.range, ability.radius) for ability in fight.abilities])
    _pack_cells(packed, layout, fight.setup)
    _pack_doors(packed, arena, parts)
    _pack_bodies(fight, arena)


def share_tables(fight: Fight, layout: Layout) -> None:
    """Call after packing the obstacles. Scenarios share tables if all that those are filled from is the same."""
    setup, best = fight.setup, len(fight.obstacles) // (fight.setup.count + 1)
    parts = [bytes_of(setup.ground, setup.ground_count), *map(bytes_of, fight.obstacles[len(fight.obstacles) - best :])]
    key, has_locks = (id(layout), b"".join(parts)), any(door.state == DoorState.LOCKED for door in fight.map.doors)
    with _lock:
        if key not in _shared:  # The entry holds the layout, so that no other can have its id.
            _shared[key] = layout, TablesByThread(len(layout.steps), has_locks)
        _shared.move_to_end(key)
        fight.map.tables = _shared[key][1]
        if len(_shared) > MAX_SHARED_TABLES:
            _shared.popitem(last=False)


def _array(owner: Any, name: str, length: int) -> NDArray[Any]:
    """Give the record's array that length, and return a view of it."""
    resize(owner, **{name: length})
    return np.frombuffer(bytes_of(getattr(owner, name)), np.dtype(cast(Any, getattr(owner, name))._type_))


def _fill(owner: Any, name: str, values: ArrayLike, dtype: type) -> None:
    """Each row of `values` is one element, with all its fields of that type."""
    rows = np.asarray(values)
    _array(owner, name, len(rows)).view(dtype)[:] = rows.ravel()


def _pack_cells(packed: Map, layout: Layout, setup: Setup) -> None:
    count, (door_cells, directions, _doors) = len(layout.steps), layout.door_steps.T
    packed.offsets[:] = offsets = [dy * layout.width + dx for dx, dy in zip(STEP_X, STEP_Y, strict=True)]
    cells, (rows, columns) = _array(packed, "cells", count + 1), np.divmod(np.arange(count), layout.width)
    cells["first_door_step"], cells = np.searchsorted(door_cells, np.arange(count + 1)), cells[:-1]
    cells["x"], cells["y"], cells["steps"] = columns + layout.left, rows + layout.top, layout.steps
    is_slow, special = np.zeros(count, np.uint8), np.zeros(count, np.uint8)
    for rect in setup.ground[: setup.ground_count]:
        edges, x, y = rect.bounds, cells["x"], cells["y"]
        is_inside = (edges.west <= x) & (x <= edges.east) & (edges.south <= y) & (y <= edges.north)
        is_slow |= is_inside & (rect.kind != GroundKind.COVER)
    for direction, offset in enumerate(offsets):
        special |= np.roll(is_slow, -offset) << direction
    np.bitwise_or.at(special, door_cells, (1 << directions).astype(np.uint8))
    cells["special"], cells["doorways"] = special, _doorways(layout, offsets) * (len(layout.segments) > 0)
    packed.bucket_columns = -(-layout.width // BUCKET_METRES)
    _fill(packed, "centres", layout.centres - (layout.left, layout.top), np.float64)
    _fill(packed, "segments", layout.segments, np.float64)
    _fill(packed, "door_steps", layout.door_steps[:, 1:], np.uint16)
    _fill(packed, "bucket_starts", layout.bucket_starts, np.int32)
    _fill(packed, "bucket_segments", layout.bucket_segments, np.int32)


def _doorways(layout: Layout, offsets: list[int]) -> NDArray[np.uint8]:
    """An opening is as wide as the row of squares, joined on both its sides, that can step through it abreast."""
    is_open = [(layout.steps >> direction & 1).astype(np.bool_) for direction in range(DIRECTIONS)]
    doorways = np.zeros(len(layout.steps), np.uint8)
    for ahead in range(0, DIRECTIONS, 2):
        width = is_open[ahead].astype(np.uint8)
        for aside in (ahead + 2) % DIRECTIONS, (ahead + 6) % DIRECTIONS:
            widens = (
                is_open[aside] & np.roll(is_open[aside], -offsets[ahead]) & np.roll(is_open[ahead], -offsets[aside])
            )
            goes_on = is_open[ahead]
            for distance in range(MAX_DOORWAY_WIDTH):
                goes_on = goes_on & np.roll(widens, -distance * offsets[aside])
                width += goes_on
        doorways |= width * (width <= MAX_DOORWAY_WIDTH) << ahead
    return doorways


def _pack_doors(packed: Map, arena: Arena, parts: PartPacker) -> None:
    door_cells = np.unique(arena.layout.door_steps[:, [2, 0]], axis=0)
    starts = np.searchsorted(door_cells[:, 0], np.arange(len(arena.door_objects) + 1)).tolist()
    _fill(packed, "door_cells", door_cells[:, 1], np.int32)
    resize(packed, doors=len(arena.door_objects))
    for number, given in enumerate(arena.map.doors if arena.map else ()):
        door, who = packed.doors[number], arena.door_objects[number]
        door.state, door.object, door.lock = given.state, NONE if who is None else who, parts.check(given.lock)
        door.first_cell, door.cell_count = starts[number], starts[number + 1] - starts[number]


def _pack_bodies(fight: Fight, arena: Arena) -> None:
    packed, cells, sizes = fight.map, len(arena.layout.steps), list(arena.footprints)
    footprints = _array(packed, "footprints", cells * len(sizes)).reshape(len(sizes), cells)
    for rows, (taken, squeezes) in zip(footprints, arena.footprints.values(), strict=True):
        rows["taken"], rows["squeezes"] = taken, squeezes
    resize(packed, bodies=len(arena.sizes))
    for who, (size, (x, y)) in enumerate(zip(arena.sizes, arena.squares, strict=True)):
        body, stats = packed.bodies[who], fight.stat_blocks[who]
        packed.extents[who], body.door = size - 1, arena.door_objects.index(who) if who in arena.door_objects else NONE
        body.is_plain, body.first_footprint = (
            size == 1 and body.door == NONE,
            cells * sizes.index(size) if size > 1 else 0,
        )
        body.door_metres = min(
            MAX_OBSTACLE_METRES, max(1, (1 if fight.fresh[who].has_actions else packed.door_cost) * stats.stride)
        )
        packed.door_bits[who // WIDTH] |= (body.door != NONE) << who % WIDTH
        stats.placed, stats.x, stats.y = x is not None, x or 0, y
