"""Routes around difficult ground and climbs, on an open field."""

from typing import Final

from fracas_sim.kernel.compiler.intrinsics import i64
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.grid import ground_at, is_inside, metres_between, obstacle_for, square_of, toward
from fracas_sim.kernel.model.enums import GroundKind
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight

MAX_METRES_EXAMINED: Final = 32  # Of each leg of a route.
IMPASSABLE: Final = 1 << 24  # The cost of a metre of a climb that it cannot make.


@noinline
def next_waypoint(fight: Fight, mover: Combatant, to_x: int, to_y: int, within: int) -> tuple[int, int]:
    """The next square to head for: the goal, or if cheaper, a corner of the first difficult ground in the way."""
    (x, y), waypoint = square_of(fight, mover), (to_x, to_y)
    lowest, obstacle = _leg_cost(fight, mover, x, y, to_x, to_y, within)
    for corner in range(4 * obstacle, 4 * obstacle + 4 * (obstacle != NONE)):
        by_x, by_y = _corner(fight, corner)
        cost = _leg_cost(fight, mover, x, y, by_x, by_y, 0)[0]
        cost += _leg_cost(fight, mover, by_x, by_y, to_x, to_y, within)[0]
        if (by_x != x or by_y != y) and cost < lowest and is_inside(fight.now.bounds, by_x, by_y):
            lowest, waypoint = cost, (by_x, by_y)
    return waypoint if lowest < IMPASSABLE else _way_round_climbs(fight, mover, to_x, to_y, within)


@noinline
def _way_round_climbs(fight: Fight, mover: Combatant, to_x: int, to_y: int, within: int) -> tuple[int, int]:
    """Dijkstra's search over the corners of all the ground, back from the goal. A settled corner costs -1."""
    (x, y), waypoint, costs, corners = (
        square_of(fight, mover),
        (to_x, to_y),
        fight.paths.costs,
        4 * fight.setup.ground_count,
    )
    for corner in range(corners):
        by_x, by_y = _corner(fight, corner)
        cost = min(IMPASSABLE, _leg_cost(fight, mover, by_x, by_y, to_x, to_y, within)[0])
        costs[corner] = cost if is_inside(fight.now.bounds, by_x, by_y) else -1
    lowest = IMPASSABLE
    while True:
        nearest, rest = NONE, lowest
        for corner in range(corners):
            nearest, rest = (corner, costs[corner]) if 0 <= costs[corner] < rest else (nearest, rest)
        if nearest == NONE:
            return waypoint
        (by_x, by_y), costs[nearest] = _corner(fight, nearest), -1
        cost = rest + _leg_cost(fight, mover, x, y, by_x, by_y, 0)[0]
        if (by_x != x or by_y != y) and cost < lowest:
            lowest, waypoint = cost, (by_x, by_y)
        for corner in range(corners):
            from_x, from_y = _corner(fight, corner)
            if costs[corner] > rest + metres_between(from_x, from_y, by_x, by_y):
                costs[corner] = min(costs[corner], rest + _leg_cost(fight, mover, from_x, from_y, by_x, by_y, 0)[0])


@inline
def _corner(fight: Fight, number: int) -> tuple[int, int]:
    """Each rectangle has four, just outside it."""
    bounds = fight.setup.ground[number >> 2].bounds
    return bounds.east + 1 if number & 1 else bounds.west - 1, bounds.north + 1 if number & 2 else bounds.south - 1


@noinline
def _leg_cost(
    fight: Fight, mover: Combatant, from_x: int, from_y: int, to_x: int, to_y: int, within: int
) -> tuple[int, int]:
    """The cost in metres of going straight until `within` range, and the first difficult ground on the way."""
    metres = max(0, i64(metres_between(from_x, from_y, to_x, to_y)) - within)
    cost, obstacle = metres, NONE
    for step in range(1, min(metres, MAX_METRES_EXAMINED) + 1):
        x, y = toward(from_x, to_x, step), toward(from_y, to_y, step)
        difficult, climb = ground_at(fight, x, y, GroundKind.DIFFICULT), ground_at(fight, x, y, GroundKind.CLIMB)
        extra = 0 if climb == NONE else obstacle_for(fight, mover.index, climb).metres
        cost += (difficult != NONE) + (IMPASSABLE if extra == NONE else extra)
        obstacle = max(difficult, climb) if obstacle == NONE else obstacle
    return cost, obstacle
