"""Routes that follow the tables' flow fields, stepping round a body or two. They cost far less than a search."""

from typing import Final

from fracas_sim.kernel.compiler.intrinsics import unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.maps.bodies import is_free, is_plain, update_occupants
from fracas_sim.kernel.geometry.maps.cells import cell_of, neighbour
from fracas_sim.kernel.geometry.maps.distances import guide_toward, near_walk, pin_table
from fracas_sim.kernel.geometry.maps.route_steps import add_door, add_step, last_stop, mark_blocked, start_route
from fracas_sim.kernel.geometry.maps.routes import cost_of_sight
from fracas_sim.kernel.geometry.maps.search import guided_estimate
from fracas_sim.kernel.geometry.maps.step_costs import door_cost, is_at_impassable_door, route_cost, table_cost
from fracas_sim.kernel.geometry.maps.tables import tables_of
from fracas_sim.kernel.geometry.maps.ways import fill_way, way_from
from fracas_sim.kernel.model.maps.map_tables import NEAR_METRES, Way
from fracas_sim.kernel.model.maps.path_search import UNREACHABLE
from fracas_sim.kernel.model.maps.pathfinding import Route
from fracas_sim.kernel.model.maps.segments import DIRECTIONS
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight

MAX_SIDESTEPS: Final = 3  # Steps of a route that bring it no nearer.


@noinline
def quick_route(fight: Fight, mover: Combatant, target: int, goal: int, within: int, horizon: int) -> Route:
    """As `find_route`, but it is blocked as soon as the shortest way is. It stops once it is `horizon` metres long."""
    route, tables, cell, previous, sidesteps = fight.paths.route, tables_of(fight), cell_of(fight, mover), NONE, 0
    start_route(fight, route, mover)
    guide_toward(fight, goal, cell)
    walk, route.arrives = guided_estimate(fight, goal, cell), False
    while sidesteps <= MAX_SIDESTEPS and walk < UNREACHABLE and route.last + 3 < len(route.steps):
        if is_free(fight, mover, cell):
            cost, door = cost_of_sight(fight, mover, cell, target, goal, within)
            route.arrives = cost < UNREACHABLE
            if route.arrives and door != NONE:
                add_door(route, door, door_cost(fight, mover, door))
            if route.arrives or route.cost >= horizon:
                route.cost += 0 if route.arrives else max(1, walk - within)
                return route
        if walk <= NEAR_METRES:
            direction = way_from(fight, tables.pinned, goal, cell, Way.TOWARD.value)
        else:
            direction = NONE if tables.guide == NONE else tables.far[tables.guide].ways[cell] - 1
        cost = 1
        if unlikely(direction == NONE or not _is_plain_step(fight, mover, cell, direction, previous)):
            direction, cost = _best_step(fight, mover, goal, cell, direction, previous)
            if direction == NONE:
                break
        add_step(fight, route, mover, direction, cost)
        previous, cell, last_walk = cell, neighbour(fight, cell, direction), walk
        walk = guided_estimate(fight, goal, cell)
        sidesteps += walk >= last_walk
    return _end_nearest(fight, mover, route, goal, within)


@inline
def _is_plain_step(fight: Fight, mover: Combatant, cell: int, direction: int, previous: int) -> bool:
    to = neighbour(fight, cell, direction)
    is_open = (fight.map.cells[cell].special >> direction & 1 == 0) & (fight.paths.occupants[to] == 0)
    return is_open & (to != previous) & is_plain(fight, mover.index)


@noinline
def _best_step(fight: Fight, mover: Combatant, goal: int, cell: int, heading: int, previous: int) -> tuple[int, int]:
    """The direction and cost of the step that looks best, or NONE. It would rather not pass through an ally."""
    best, lowest, best_cost, walk = NONE, 4 * UNREACHABLE, 0, guided_estimate(fight, goal, cell)
    for turn in range(DIRECTIONS):
        direction = heading + ((turn + 1) >> 1 if turn & 1 else -(turn >> 1)) & 7  # The straightest first.
        to = neighbour(fight, cell, direction)
        rest = guided_estimate(fight, goal, to) if fight.map.cells[cell].steps >> direction & 1 else UNREACHABLE
        if rest <= walk and to != previous and 2 * (rest + 1) < lowest:
            is_special = fight.map.cells[cell].special >> direction & 1
            score = 2 * (rest + (table_cost(fight, cell, direction) if is_special else 1))
            score += not is_free(fight, mover, to)
            cost = route_cost(fight, mover, cell, direction, True) if score < lowest else NONE
            if cost != NONE:
                best, lowest, best_cost = direction, score, cost
    return best, best_cost


@noinline
def _end_nearest(fight: Fight, mover: Combatant, route: Route, goal: int, within: int) -> Route:
    """Cut a blocked route at its first free square that is as near as any."""
    end, nearest = 0, guided_estimate(fight, goal, route.steps[0].cell)
    for number in range(1, route.last + 1):
        walk = guided_estimate(fight, goal, route.steps[number].cell)
        is_nearer = walk < nearest and last_stop(fight, route, mover, number, UNREACHABLE) == number
        if is_nearer and not is_at_impassable_door(fight, mover, route.steps[number].cell):
            end, nearest = number, walk
    route.last, route.last_open = end, min(end, route.last_open)
    mark_blocked(route, nearest - within)
    return route


@noinline
def follow_way(fight: Fight, mover: Combatant, route: Route, source: int, way: int, metres: int) -> bool:
    """For up to that far, through no shut door. Returns whether it got to the end. If an ally is there, it goes on."""
    table, cell, previous, has_ended = pin_table(fight, source), cell_of(fight, mover), NONE, False
    start_route(fight, route, mover)
    update_occupants(fight)
    while route.cost < metres and near_walk(fight, table, source, cell) != NONE and route.last + 1 < len(route.steps):
        fill_way(fight, table, source, way)
        direction, cost = way_from(fight, table, source, cell, way), 1
        if direction == NONE or (has_ended and is_free(fight, mover, cell)):
            if has_ended or way == Way.AWAY or is_free(fight, mover, cell):
                return True
            way, has_ended = Way.AWAY.value, True
            continue
        if unlikely(not _is_plain_step(fight, mover, cell, direction, previous)):
            cost = route_cost(fight, mover, cell, direction, False)
            if cost == NONE or neighbour(fight, cell, direction) == previous:
                return has_ended
        add_step(fight, route, mover, direction, cost)
        previous, cell = cell, neighbour(fight, cell, direction)
    return has_ended or (
        near_walk(fight, table, source, cell) != NONE and way_from(fight, table, source, cell, way) == NONE
    )
