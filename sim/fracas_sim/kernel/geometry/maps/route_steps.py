"""Builds a `Route` a step at a time, and finds where along it someone can stop."""

from fracas_sim.kernel.compiler.intrinsics import unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.maps.bodies import is_free, is_plain, update_occupants
from fracas_sim.kernel.geometry.maps.cells import cell_of, neighbour, shut_door_on_step
from fracas_sim.kernel.geometry.maps.step_costs import metres_to_enter
from fracas_sim.kernel.model.maps.pathfinding import FAR_METRES, Route
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight


@inline
def start_route(fight: Fight, route: Route, mover: Combatant) -> None:
    update_occupants(fight)
    route.version, route.mover, route.target = fight.paths.version, mover.index, NONE
    route.last, route.last_open, route.cost, route.arrives, route.is_blocked = 0, 0, 0, True, False
    step = route.steps[0]
    step.cell, step.door, step.metres, step.doors, step.cost = cell_of(fight, mover), NONE, 0, 0, 0


@inline
def add_step(fight: Fight, route: Route, mover: Combatant, direction: int, cost: int) -> None:
    """With the opening of any door that bars it. `cost` is its `route_cost`."""
    cell, metres = route.steps[route.last].cell, 1
    if unlikely((cost != 1) | (not is_plain(fight, mover.index))):
        metres, cost = _pass_obstacles(fight, route, mover, direction, cost)
    _append(route, neighbour(fight, cell, direction), NONE, metres, cost)


@noinline
def _pass_obstacles(fight: Fight, route: Route, mover: Combatant, direction: int, cost: int) -> tuple[int, int]:
    """Returns the step's metres, and what is left of its cost."""
    cell = route.steps[route.last].cell
    door, metres = (
        shut_door_on_step(fight, cell, direction),
        metres_to_enter(fight, mover, neighbour(fight, cell, direction)),
    )
    if door == NONE:
        return metres, cost
    add_door(route, door, cost - metres)
    return metres, metres


@inline
def add_door(route: Route, door: int, cost: int) -> None:
    _append(route, route.steps[route.last].cell, door, 0, cost)


@inline
def _append(route: Route, cell: int, door: int, metres: int, cost: int) -> None:
    previous, step = route.steps[route.last], route.steps[route.last + 1]
    step.cell, step.door, step.metres, step.cost = cell, door, previous.metres + metres, previous.cost + cost
    step.doors, route.cost, route.last = previous.doors + (door != NONE), step.cost, route.last + 1
    route.last_open += step.doors == 0


@inline
def mark_blocked(route: Route, metres_short: int) -> None:
    route.cost = route.steps[route.last].cost + max(1, min(FAR_METRES, metres_short))
    route.arrives, route.is_blocked = False, True


@inline
def last_stop(fight: Fight, route: Route, mover: Combatant, last: int, metres: int) -> int:
    """The last of the route's steps up to that one which is within that much movement, and on which it may stop."""
    while last > 0 and (route.steps[last].metres > metres or not is_free(fight, mover, route.steps[last].cell)):
        last -= 1
    return last
