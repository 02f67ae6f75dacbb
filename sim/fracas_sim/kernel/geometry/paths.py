"""Routes around difficult ground and climbs."""

from typing import Final

from fracas_sim.kernel.compiler.intrinsics import i64
from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.geometry.grid import ground_at, is_inside, metres_between, square_of, toward
from fracas_sim.kernel.model.enums import GroundKind
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight

MAX_METRES_EXAMINED: Final = 32  # Of each leg of a route.
CLIMB_COST: Final = 2  # The extra metres that a metre of climbing is estimated to cost, with its failed checks.


@noinline
def next_waypoint(fight: Fight, mover: Combatant, to_x: int, to_y: int, within: int) -> tuple[int, int]:
    """The next square to head for: the goal, or if cheaper, a corner of the first difficult ground in the way."""
    (x, y), waypoint = square_of(fight, mover), (to_x, to_y)
    lowest, obstacle = _leg_cost(fight, x, y, to_x, to_y, within)
    for corner in range(0 if obstacle == NONE else 4):
        bounds = fight.setup.ground[obstacle].bounds
        by_x = bounds.east + 1 if corner & 1 else bounds.west - 1
        by_y = bounds.north + 1 if corner & 2 else bounds.south - 1
        cost = _leg_cost(fight, x, y, by_x, by_y, 0)[0] + _leg_cost(fight, by_x, by_y, to_x, to_y, within)[0]
        if (by_x != x or by_y != y) and cost < lowest and is_inside(fight.now.bounds, by_x, by_y):
            lowest, waypoint = cost, (by_x, by_y)
    return waypoint


@noinline
def _leg_cost(fight: Fight, from_x: int, from_y: int, to_x: int, to_y: int, within: int) -> tuple[int, int]:
    """The cost in metres of going straight until `within` range, and the first difficult ground on the way."""
    metres = max(0, i64(metres_between(from_x, from_y, to_x, to_y)) - within)
    cost, obstacle = metres, NONE
    for step in range(1, min(metres, MAX_METRES_EXAMINED) + 1):
        x, y = toward(from_x, to_x, step), toward(from_y, to_y, step)
        difficult, climb = ground_at(fight, x, y, GroundKind.DIFFICULT), ground_at(fight, x, y, GroundKind.CLIMB)
        cost += (difficult != NONE) + CLIMB_COST * (climb != NONE)
        obstacle = max(difficult, climb) if obstacle == NONE else obstacle
    return cost, obstacle
