"""Routes to a combatant or a square. There is one route at a time, in `fight.paths.route`."""

from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.maps.bodies import is_door, is_free, part_count, part_of, range_between
from fracas_sim.kernel.geometry.maps.cells import (
    cell_of,
    cell_range,
    door_steps_of,
    is_beside_door,
    is_shut,
    neighbour,
    shut_door_on_step,
)
from fracas_sim.kernel.geometry.maps.distances import guide_toward
from fracas_sim.kernel.geometry.maps.search import cost_to, guided_estimate, nth_cell, search_from, start_search
from fracas_sim.kernel.geometry.maps.sight import trace
from fracas_sim.kernel.geometry.maps.step_costs import door_cost, metres_to_enter
from fracas_sim.kernel.model.pathfinding import UNREACHABLE, Route
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight


@noinline
def find_route(fight: Fight, mover: Combatant, target: int, goal: int, within: int, slack: int, horizon: int) -> Route:
    """To a free square from which the target, whose cell is `goal`, is in sight and `within` range.

    The target may be NONE, for that cell alone. With a `slack` of NONE the route is a cheapest one. Otherwise it is
    found much sooner, by A*, and may be up to that many metres longer than the tables say. It may then also stop once
    it is `horizon` metres long.
    """
    search, start = fight.paths.search, cell_of(fight, mover)
    guide_toward(fight, goal, start)
    nearest = guided_estimate(fight, goal, start)
    is_guided, bound = (slack != NONE) & (nearest < UNREACHABLE), nearest + slack
    if is_guided:
        start_search(fight, search, mover.index, start, True, UNREACHABLE, goal)
    else:
        search_from(fight, mover, True, UNREACHABLE)
    best, end, door, is_blocked, number = UNREACHABLE, start, NONE, True, 0
    cell = nth_cell(fight, search, 0)
    while cell != NONE and cost_to(search, cell) < best and not (is_guided and search.priority > bound):
        if is_free(fight, mover, cell):
            extra, needed = cost_of_sight(fight, mover, cell, target, goal, within)
            if cost_to(search, cell) + extra < best:
                best, end, door, is_blocked = cost_to(search, cell) + extra, cell, needed, False
            elif is_blocked and guided_estimate(fight, goal, cell) < nearest:
                end, nearest = cell, guided_estimate(fight, goal, cell)
                is_blocked = not (is_guided and cost_to(search, cell) >= horizon)
            if is_guided and not is_blocked:
                break
        number += 1
        cell = nth_cell(fight, search, number)
    route = trace_route(fight, mover, end, door)
    route.arrives, route.is_blocked = best < UNREACHABLE, is_blocked
    route.cost += 0 if route.arrives else max(1, min(UNREACHABLE >> 8, nearest) - within)
    return route


@inline
def cost_of_sight(fight: Fight, mover: Combatant, cell: int, target: int, goal: int, within: int) -> tuple[int, int]:
    """What doors it must open from that cell, to have the target in sight and range: their cost, and one of them."""
    if range_between(fight, mover.index, cell, target, goal, within) <= within:
        return 0, NONE
    first, last = door_steps_of(fight, cell)
    if first == last or is_door(fight, target):
        return UNREACHABLE, NONE
    return _cost_of_doors_to_see(fight, mover, cell, target, goal, within)


@noinline
def _cost_of_doors_to_see(
    fight: Fight, mover: Combatant, cell: int, target: int, goal: int, within: int
) -> tuple[int, int]:
    best, first = UNREACHABLE, NONE
    for number in range(part_count(fight, target)):
        part, cost, opened = part_of(fight, target, goal, number), 0, NONE
        count = trace(fight, cell, part) if part != NONE and cell_range(fight, cell, part) <= within else NONE
        for met in range(count):
            door = fight.paths.doors_met[met]
            if is_shut(fight, door):
                metres = door_cost(fight, mover, door) if is_beside_door(fight, cell, door) else NONE
                cost, opened = cost + (UNREACHABLE if metres == NONE else metres), door
        if opened != NONE and cost < best:
            best, first = cost, opened
    return best, first


@noinline
def trace_route(fight: Fight, mover: Combatant, end: int, last_door: int) -> Route:
    """The way by which the mover's last search reached `end`, and then the opening of `last_door` unless it is NONE."""
    search, route, cell, last = fight.paths.search, fight.paths.route, end, 0
    while cost_to(search, cell) > 0:
        direction = search.nodes[cell].direction
        cell = neighbour(fight, cell, direction ^ 4)
        last += 1 + (_door_on_step(fight, cell, direction) != NONE)
    route.last, cell = last + (last_door != NONE), end
    if last_door != NONE:
        _set_step(route, route.last, end, last_door, cost_to(search, end) + door_cost(fight, mover, last_door))
    while last > 0:
        _set_step(route, last, cell, NONE, cost_to(search, cell))
        direction, cost = search.nodes[cell].direction, cost_to(search, cell) - metres_to_enter(fight, mover, cell)
        cell, last = neighbour(fight, cell, direction ^ 4), last - 1
        if _door_on_step(fight, cell, direction) != NONE:
            _set_step(route, last, cell, _door_on_step(fight, cell, direction), cost)
            last -= 1
    _set_step(route, 0, cell, NONE, 0)
    route.steps[0].metres = route.steps[0].doors = route.last_open = 0
    for number in range(1, route.last + 1):
        step, previous = route.steps[number], route.steps[number - 1]
        step.metres = previous.metres + (metres_to_enter(fight, mover, step.cell) if step.door == NONE else 0)
        step.doors = previous.doors + (step.door != NONE)
        route.last_open += step.doors == 0
    route.version, route.mover, route.target = fight.paths.version, mover.index, NONE
    route.cost, route.arrives, route.is_blocked = route.steps[route.last].cost, True, False
    return route


@inline
def _door_on_step(fight: Fight, cell: int, direction: int) -> int:
    return shut_door_on_step(fight, cell, direction) if fight.map.cells[cell].special >> direction & 1 else NONE


@inline
def _set_step(route: Route, number: int, cell: int, door: int, cost: int) -> None:
    step = route.steps[number]
    step.cell, step.door, step.cost = cell, door, cost


@inline
def last_stop(fight: Fight, mover: Combatant, last: int, metres: int) -> int:
    """The last of the route's steps up to that one which is within that much movement, and on which it may stop."""
    steps = fight.paths.route.steps
    while last > 0 and (steps[last].metres > metres or not is_free(fight, mover, steps[last].cell)):
        last -= 1
    return last


@noinline
def steps_to_cell(fight: Fight, mover: Combatant, cell: int) -> int:
    """Make the route one that passes no shut door on its way there, and return how many steps that takes, or 0."""
    route = fight.paths.route
    is_current = route.version == fight.paths.version and route.mover == mover.index
    for number in range(route.last_open + 1 if is_current else 0):
        if route.steps[number].cell == cell:
            return number
    search, number = search_from(fight, mover, False, UNREACHABLE), 0
    reached = nth_cell(fight, search, 0)
    while reached != NONE and reached != cell:
        number += 1
        reached = nth_cell(fight, search, number)
    return trace_route(fight, mover, cell_of(fight, mover) if reached == NONE else cell, NONE).last
