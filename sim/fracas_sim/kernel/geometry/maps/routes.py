"""Routes to a combatant or a square. There is one route at a time, in `fight.paths.route`."""

from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.maps.bodies import first_part, is_door, is_free, is_plain, parts_of, range_between
from fracas_sim.kernel.geometry.maps.cells import (
    cell_of,
    cell_range,
    door_steps_of,
    is_beside_door,
    is_shut,
    neighbour,
)
from fracas_sim.kernel.geometry.maps.distances import guide_toward
from fracas_sim.kernel.geometry.maps.route_steps import add_door, add_step, mark_blocked, start_route
from fracas_sim.kernel.geometry.maps.search import aim_at, cost_to, guided_estimate, nth_cell, search_from, start_search
from fracas_sim.kernel.geometry.maps.sight import doors_between
from fracas_sim.kernel.geometry.maps.step_costs import door_cost, is_at_impassable_door
from fracas_sim.kernel.model.maps.path_search import UNREACHABLE
from fracas_sim.kernel.model.maps.pathfinding import Route
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight


@noinline
def find_route(fight: Fight, mover: Combatant, target: int, goal: int, within: int, slack: int) -> Route:
    """To a free square from which the target, whose cell is `goal`, is in sight and `within` range.

    The target may be NONE, for that cell alone. With a `slack` of NONE the route is a cheapest one. Otherwise the
    tables guide the search, which is quicker indoors, and it gives up on ways that many metres longer than they say.
    """
    search, start, bound = fight.paths.search, cell_of(fight, mover), UNREACHABLE
    aim_at(fight, mover, target, goal, within, True)
    if slack != NONE:
        guide_toward(fight, goal, start)
        bound = guided_estimate(fight, goal, start) + slack
        search.uses_tables = bound < UNREACHABLE
    start_search(fight, search, mover.index, start, True, UNREACHABLE, goal)
    cell, number, best, end, door = nth_cell(fight, search, 0), 0, UNREACHABLE, NONE, NONE
    while cell != NONE and search.priority <= bound:
        if is_free(fight, mover, cell):
            extra, needed = cost_of_sight(fight, mover, cell, target, goal, within)
            if cost_to(search, cell) + extra < best:
                best, end, door = cost_to(search, cell) + extra, cell, needed
        if best <= search.priority or (end != NONE and search.uses_tables):
            break
        number += 1
        cell = nth_cell(fight, search, number)
    return _route_to_nearest(fight, mover, goal, within) if end == NONE else trace_route(fight, mover, end, door)


@noinline
def find_exact_route(fight: Fight, mover: Combatant, goal: int) -> bool:
    """To stand with its `at` on that cell, where `find_route` stops once any part of it is. Returns whether it can."""
    if not is_free(fight, mover, goal):
        return False
    search = fight.paths.search
    aim_at(fight, mover, NONE, goal, 0, True)
    start_search(fight, search, mover.index, cell_of(fight, mover), True, UNREACHABLE, goal)
    cell, number = nth_cell(fight, search, 0), 0
    while cell != NONE and cell != goal:
        number += 1
        cell = nth_cell(fight, search, number)
    if cell == goal:
        trace_route(fight, mover, goal, NONE)
    return cell == goal


@noinline
def _route_to_nearest(fight: Fight, mover: Combatant, goal: int, within: int) -> Route:
    """To the free square that is nearest to the goal, of those that the last search reached."""
    search, end = fight.paths.search, cell_of(fight, mover)
    guide_toward(fight, goal, end)
    nearest = UNREACHABLE if is_at_impassable_door(fight, mover, end) else guided_estimate(fight, goal, end)
    for number in range(search.settled_count):
        cell = search.settled[number]
        is_nearer = guided_estimate(fight, goal, cell) < nearest and is_free(fight, mover, cell)
        if is_nearer and not is_at_impassable_door(fight, mover, cell):
            end, nearest = cell, guided_estimate(fight, goal, cell)
    route = trace_route(fight, mover, end, NONE)
    mark_blocked(route, nearest - within)
    return route


@inline
def cost_of_sight(fight: Fight, mover: Combatant, cell: int, target: int, goal: int, within: int) -> tuple[int, int]:
    """What doors it must open from that cell, to have the target in sight and range: their cost, and one of them."""
    if range_between(fight, mover.index, cell, target, goal, within) <= within:
        return 0, NONE
    first, last = door_steps_of(fight, cell)
    if first == last or is_door(fight, target) or (is_plain(fight, target) and cell_range(fight, cell, goal) > within):
        return UNREACHABLE, NONE
    return _cost_of_doors_to_see(fight, mover, cell, target, goal, within)


@noinline
def _cost_of_doors_to_see(
    fight: Fight, mover: Combatant, cell: int, target: int, goal: int, within: int
) -> tuple[int, int]:
    best, first, parts = UNREACHABLE, NONE, parts_of(fight, target, goal)
    while parts:
        part, parts, cost, opened = first_part(fight, goal, parts), parts & parts - 1, 0, NONE
        count = doors_between(fight, part, cell) if cell_range(fight, cell, part) <= within else NONE
        for met in range(count):
            door = fight.paths.doors_met[met]
            if is_shut(fight, door):
                metres = door_cost(fight, mover, door) if is_beside_door(fight, cell, door) else NONE
                cost, opened = cost + (UNREACHABLE if metres == NONE else metres), max(opened, door)
        if opened != NONE and cost < best:
            best, first = cost, opened
    return best, first


@noinline
def trace_route(fight: Fight, mover: Combatant, end: int, last_door: int) -> Route:
    """The way by which the mover's last search reached `end`, and then the opening of `last_door` unless it is NONE."""
    search, route, cells, count = fight.paths.search, fight.paths.route, fight.paths.side_route.steps, 0
    while cost_to(search, end) > 0:
        cells[count].cell, count = end, count + 1
        end = neighbour(fight, end, search.nodes[end].direction ^ 4)
    start_route(fight, route, mover)
    for number in range(count - 1, -1, -1):
        cell = cells[number].cell
        add_step(fight, route, mover, search.nodes[cell].direction, cost_to(search, cell) - route.cost)
    if last_door != NONE:
        add_door(route, last_door, door_cost(fight, mover, last_door))
    return route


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
