"""The grid of 1 m squares (C1): positions, directions, the field's bounds and the rectangles of ground."""

from typing import Final

from fracas_sim import limits
from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.compiler.intrinsics import build_features, select
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.structs import WIDTH
from fracas_sim.kernel.model import distance
from fracas_sim.kernel.model.enums import Feature, GroundKind, ObjectiveKind
from fracas_sim.kernel.model.maps.map import Obstacle
from fracas_sim.kernel.model.setup import NONE, Rect, TerrainRect
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rng import random_below

MARGIN: Final = 12  # Metres of field beyond the outermost start.


metres_between = inline(distance.metres_between)


@inline
def square_of(fight: Fight, combatant: Combatant) -> tuple[int, int]:
    return fight.positions.x[combatant.index], fight.positions.y[combatant.index]


@inline
def step_toward(fight: Fight, combatant: Combatant, to_x: int, to_y: int, metres: int) -> tuple[int, int]:
    """The square that it would reach by moving `metres` toward (to_x, to_y)."""
    x, y = square_of(fight, combatant)
    return toward(x, to_x, metres), toward(y, to_y, metres)


@inline
def set_square(fight: Fight, combatant: Combatant, x: int, y: int) -> None:
    fight.positions.x[combatant.index], fight.positions.y[combatant.index] = x, y
    fight.now.changes += uses(fight, Feature.MANOEUVRES)
    if caches_ranges():
        ranges = fight.positions.ranges
        _fill_range_row(fight, combatant.index)
        for other in range(fight.setup.count):
            ranges[other].metres[combatant.index] = ranges[combatant.index].metres[other]


@inline
def caches_ranges() -> bool:
    """Whether the build keeps `positions.ranges`. For one group in the open, that is quicker than computing them."""
    return build_features() & (Feature.CROWD | Feature.MAP) == 0


@inline
def fill_ranges(fight: Fight) -> None:
    for index in range(fight.setup.count if caches_ranges() else 0):
        _fill_range_row(fight, index)


@inline
def _fill_range_row(fight: Fight, index: int) -> None:
    positions = fight.positions
    x, y = positions.x[index], positions.y[index]
    for other in range(WIDTH):
        positions.ranges[index].metres[other] = metres_between(x, y, positions.x[other], positions.y[other])


@inline
def toward(start: int, goal: int, metres: int) -> int:
    """One coordinate after moving `metres`: it steps toward the goal, and stays once level (C2)."""
    return start + max(-metres, min(metres, goal - start))


@inline
def is_inside(bounds: Rect, x: int, y: int) -> bool:
    return (bounds.west <= x) & (x <= bounds.east) & (bounds.south <= y) & (y <= bounds.north)


@inline
def nearest_square(bounds: Rect, x: int, y: int) -> tuple[int, int]:
    return max(bounds.west, min(bounds.east, x)), max(bounds.south, min(bounds.north, y))


@inline
def away_from(fight: Fight, combatant: Combatant, other: Combatant) -> tuple[int, int]:
    """The square where moving straight away from `other` meets the field's edge. East, if they share a square."""
    (x, y), (from_x, from_y), bounds = square_of(fight, combatant), square_of(fight, other), fight.now.bounds
    if uses(fight, Feature.MAP):  # Large bodies are level with each other wherever their blocks overlap.
        extent, other_extent = fight.map.extents[combatant.index], fight.map.extents[other.index]
        from_x = x if from_x - extent <= x <= from_x + other_extent else from_x
        from_y = y if from_y - extent <= y <= from_y + other_extent else from_y
    to_x = select(x < from_x, bounds.west, select((x > from_x) | (y == from_y), bounds.east, x))
    to_y = select(y < from_y, bounds.south, select(y > from_y, bounds.north, y))
    if uses(fight, Feature.MAP) and fight.map.is_real and x != from_x and y != from_y:
        metres = min(abs(to_x - x), abs(to_y - y))  # On a map it does not go on along the edge (M2).
        return toward(x, to_x, metres), toward(y, to_y, metres)
    return to_x, to_y


@inline
def place_combatants(fight: Fight) -> None:
    """Put each side in a column, `distance` from the last, and set the field's bounds around them and any tasks."""
    setup, positions, bounds = fight.setup, fight.positions, fight.now.bounds
    distance = setup.min_distance + random_below(fight, setup.max_distance - setup.min_distance + 1)
    west = south = 1 << 30
    east = north = -west
    for index in range(setup.count):
        stats = fight.stat_blocks[index]
        x, y = stats.x if stats.placed else fight.combatants[index].side * distance, stats.y
        positions.x[index], positions.y[index] = x, y
        west, south, east, north = min(west, x), min(south, y), max(east, x), max(north, y)
    fill_ranges(fight)
    for number in range(setup.objective_count if uses(fight, Feature.OBJECTIVES) else 0):
        task = setup.objectives[number]
        if task.kind != ObjectiveKind.ROUNDS:
            west, south, east, north = min(west, task.x), min(south, task.y), max(east, task.x), max(north, task.y)
    bounds.west, bounds.south = max(west - MARGIN, -limits.COORDINATE), max(south - MARGIN, -limits.COORDINATE)
    bounds.east, bounds.north = min(east + MARGIN, limits.COORDINATE), min(north + MARGIN, limits.COORDINATE)
    if setup.has_bounds:
        fight.now.bounds = setup.bounds


@inline
def is_on_border(bounds: Rect, x: int, y: int) -> bool:
    return (x == bounds.west) | (x == bounds.east) | (y == bounds.south) | (y == bounds.north)


@noinline
def nearest_edge(fight: Fight, actor: Combatant) -> tuple[int, int]:
    (x, y), bounds = square_of(fight, actor), fight.now.bounds
    to_x = bounds.west if x - bounds.west <= bounds.east - x else bounds.east
    to_y = bounds.south if y - bounds.south <= bounds.north - y else bounds.north
    return (to_x, y) if abs(to_x - x) <= abs(to_y - y) else (x, to_y)


@noinline
def ground_at(fight: Fight, x: int, y: int, kind: GroundKind) -> int:
    """The index of the first rectangle of that kind that contains the square, or NONE."""
    for number in range(fight.setup.ground_count):
        rect = fight.setup.ground[number]
        if rect.kind == kind and is_inside(rect.bounds, x, y) and is_intact(fight, rect):
            return number
    return NONE


@inline
def step_cost(fight: Fight, x: int, y: int) -> int:
    """The metres of movement that it takes to enter a square: two on difficult ground (G2)."""
    return 1 + (uses(fight, Feature.GROUND) and ground_at(fight, x, y, GroundKind.DIFFICULT) != NONE)


@inline
def obstacle_for(fight: Fight, who: int, number: int) -> Obstacle:
    """The rectangles of ground are numbered first, and then the doors."""
    return fight.obstacles[who * (fight.setup.ground_count + len(fight.map.doors)) + number]


@inline
def is_intact(fight: Fight, rect: TerrainRect) -> bool:
    return rect.object == NONE or fight.combatants[rect.object].health > 0
