"""The squares that `tactical` tries on a map: along its route, and nearby ones that are safer or give it a shot."""

from typing import Final

from fracas_sim.kernel.accessors import current_actor, extra_of, group_count, uses, weights_of
from fracas_sim.kernel.ai.evaluation.threat import fighting_enemies
from fracas_sim.kernel.ai.tactical.doorways import doorway_on_route, doorway_value, may_hold_doorway, swap_value
from fracas_sim.kernel.ai.tactical.exposure import is_under_attack
from fracas_sim.kernel.ai.tactical.routes import route_to
from fracas_sim.kernel.ai.tactical.squares import FIRST_AWAY, INTO_RANGE, SPARE_TOWARD, Candidates, spare_metres
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.structs import WIDTH
from fracas_sim.kernel.compiler.vectors import at, best_lane, broadcast, mask_of, set_at, where
from fracas_sim.kernel.geometry.grid import square_of
from fracas_sim.kernel.geometry.maps.cells import cell_at, cell_of, square_of_cell
from fracas_sim.kernel.geometry.maps.places import cell_away
from fracas_sim.kernel.geometry.maps.quick_routes import follow_way
from fracas_sim.kernel.geometry.maps.route_steps import last_stop
from fracas_sim.kernel.geometry.maps.routes import steps_to_cell
from fracas_sim.kernel.geometry.maps.search import cost_to, search_from
from fracas_sim.kernel.geometry.maps.separation import MAX_REACH, survey_of
from fracas_sim.kernel.geometry.reach import in_range, range_to, range_to_square
from fracas_sim.kernel.geometry.squares import Squares
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.maps.map import DoorState
from fracas_sim.kernel.model.maps.map_tables import Way
from fracas_sim.kernel.model.maps.pathfinding import Route
from fracas_sim.kernel.model.plans import Stance
from fracas_sim.kernel.model.setup import NONE, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.terrain.cover import nearest_square_in_cover
from fracas_sim.kernel.rules.terrain.movement import cost_of_metres, metres_left
from fracas_sim.kernel.rules.turn.action_points import action_cost

# The lanes from `FIRST_AWAY` on. That one and the next two are retreats.
RETREATS: Final = 3
OUT_OF_SIGHT, SHOT, COVER, DOORWAY = range(FIRST_AWAY + RETREATS, WIDTH)
SWAP_METRES: Final = 4  # The farthest that it steps back to make way.


@noinline
def squares_on_map(fight: Fight, actor: Combatant, target: Combatant, weapon: Weapon, nearest: Combatant) -> Candidates:
    stops, limit = fight.paths.stops, 0 if fight.intent.stands_still else metres_left(fight, actor)
    (spare, left_over), is_in_range = spare_metres(fight, actor, weapon), in_range(fight, actor, target, weapon.range)
    cost, (x, y) = 0 if is_in_range else route_to(fight, actor, target, weapon.range).cost, square_of(fight, actor)
    stops.x, stops.y, stops.remaining = broadcast(x), broadcast(y), broadcast(cost)
    stops.metres = stops.points = broadcast(0)
    lane, bonus = NONE, 0.0
    if not is_in_range and not fight.intent.stands_still:
        lane, bonus = _add_route(fight, actor, target, limit, spare)
    is_waiting = not is_in_range and (fight.paths.route.is_blocked or (bonus > 0 and lane == NONE))
    extra_of(fight, actor).queued_in = fight.now.round * (is_waiting & weapon.melee)
    is_early = not is_under_attack(fight, actor)
    if limit > 0 and (not weapon.melee or is_early or fight.intent.stance >= Stance.GIVE_GROUND):
        _add_retreats(fight, actor, nearest, min(left_over, limit), limit, cost)
        _add_shelter(fight, actor, limit, cost)
        if fight.intent.stance == Stance.GIVE_GROUND:
            _add_far_retreat(fight, actor, nearest, limit, cost)
        elif not (is_in_range | weapon.melee):
            _add_way(fight, actor, SHOT, cell_of(fight, target), Way.INTO_SIGHT, min(limit, cost), cost)
    if limit > 0 and is_in_range & weapon.melee:
        lane, bonus = DOORWAY, swap_value(fight, actor)
        bonus *= bonus > 0 and _add_swap(fight, actor, target, min(limit, SWAP_METRES))
    elif limit > 0 and bonus == 0 and is_early and may_hold_doorway(fight):
        lane, bonus = DOORWAY, doorway_value(fight, actor, 1, False) * (range_to(fight, actor, nearest) > MAX_REACH)
        bonus *= bonus > 0 and _add_way(fight, actor, DOORWAY, cell_of(fight, nearest), Way.DOORWAY, limit, cost)
    bonuses = where(mask_of((lane != NONE) << (lane & WIDTH - 1)), bonus, 0)
    return Candidates(Squares(stops.x, stops.y), stops.metres, stops.points, stops.remaining, bonuses)


@inline
def follow_lane(fight: Fight, actor: Combatant, lane: int, metres: int) -> None:
    """Make the route the one to that lane's square, which is that far."""
    stops = fight.paths.stops
    if lane >= FIRST_AWAY and stops.ways[lane] == NONE:
        steps_to_cell(fight, actor, cell_at(fight, int(at(stops.x, lane)), int(at(stops.y, lane))))
    elif lane >= FIRST_AWAY:
        follow_way(fight, actor, fight.paths.route, stops.sources[lane], stops.ways[lane], metres)


@inline
def _set_lane(fight: Fight, lane: int, route: Route, number: int, remaining: int) -> None:
    step = route.steps[number]
    _set_square(
        fight,
        lane,
        step.cell,
        step.metres,
        step.doors * action_cost(fight, current_actor(fight), fight.map.door_cost),
        remaining,
    )


@inline
def _set_square(fight: Fight, lane: int, cell: int, metres: int, points: int, remaining: int) -> None:
    stops, (x, y) = fight.paths.stops, square_of_cell(fight, cell)
    set_at(stops.x, lane, x)
    set_at(stops.y, lane, y)
    set_at(stops.metres, lane, metres)
    set_at(stops.points, lane, points)
    set_at(stops.remaining, lane, remaining)


@inline
def _add_route(fight: Fight, actor: Combatant, target: Combatant, limit: int, spare: int) -> tuple[int, float]:
    """Returns the lane of a doorway to hold and its value. The lane is NONE if it cannot get there, as for a queue."""
    route, (doorway, value) = fight.paths.route, (NONE, 0.0)
    if may_hold_doorway(fight):
        doorway, value = doorway_on_route(fight, actor, target, route)
    last = last_stop(fight, route, actor, _last_affordable(fight, actor, route) if doorway == NONE else doorway, limit)
    previous = 0
    for lane in range(INTO_RANGE, FIRST_AWAY if last > 0 else 0):
        number = last if lane <= SPARE_TOWARD else (last * (lane - SPARE_TOWARD)) // (FIRST_AWAY - SPARE_TOWARD)
        number = last_stop(fight, route, actor, number, spare if lane == SPARE_TOWARD else limit)
        if number != previous:
            step, previous = route.steps[number], number
            is_locked = step.door != NONE and fight.door_states[step.door] == DoorState.LOCKED
            _set_lane(fight, lane, route, number, max(route.cost - step.cost, is_locked))
    return min(last, INTO_RANGE) if last == doorway else NONE, value


@inline
def _last_affordable(fight: Fight, actor: Combatant, route: Route) -> int:
    """It counts on nothing past a lock."""
    for number in range(route.last_open + 1, route.last + 1):
        step = route.steps[number]
        if (
            cost_of_metres(fight, actor, step.metres) + step.doors * action_cost(fight, actor, fight.map.door_cost)
            > actor.ap_left
        ):
            return number - 1
        if step.door != NONE and fight.door_states[step.door] == DoorState.LOCKED:
            return number
    return route.last


@inline
def _add_stop(fight: Fight, actor: Combatant, lane: int, source: int, way: Way, metres: int, cost: int) -> int:
    """The last free square of the side route within that far. Its way to the target is at worst back by its own."""
    route, stops = fight.paths.side_route, fight.paths.stops
    number = last_stop(fight, route, actor, route.last, metres)
    stops.sources[lane], stops.ways[lane] = source, way.value
    _set_lane(fight, lane, route, number, cost + route.steps[number].metres)
    return number


@noinline
def _add_way(fight: Fight, actor: Combatant, lane: int, source: int, way: Way, limit: int, cost: int) -> bool:
    """The end of that way, if it can get there and is not there now."""
    has_ended = follow_way(fight, actor, fight.paths.side_route, source, way.value, limit)
    return has_ended and _add_stop(fight, actor, lane, source, way, limit, cost) > 0


@inline
def _add_retreats(fight: Fight, actor: Combatant, enemy: Combatant, left_over: int, limit: int, cost: int) -> None:
    """With what its attacks leave, with half of its movement, and with all of it."""
    follow_way(fight, actor, fight.paths.side_route, cell_of(fight, enemy), Way.AWAY.value, limit)
    for lane in range(RETREATS if fight.paths.side_route.last > 0 else 0):
        metres = left_over if lane == 0 else (limit * lane + 1) >> 1
        _add_stop(fight, actor, FIRST_AWAY + lane, cell_of(fight, enemy), Way.AWAY, metres, cost)


@noinline
def _add_far_retreat(fight: Fight, actor: Combatant, enemy: Combatant, limit: int, cost: int) -> None:
    """By a search, since a flow field never leads out of a corner. It takes the lane of a shot."""
    search = search_from(fight, actor, False, limit)
    cell, stops = (
        cell_away(fight, actor, enemy, limit, int(weights_of(fight, actor).give_ground_metres)),
        fight.paths.stops,
    )
    _set_square(fight, SHOT, cell, cost_to(search, cell), 0, cost + cost_to(search, cell))
    stops.ways[SHOT] = NONE


@inline
def _add_shelter(fight: Fight, actor: Combatant, limit: int, cost: int) -> None:
    """The nearest square out of the sight of the most dangerous shooter that sees it, and the nearest in cover."""
    shooter, worst = NONE, 0.0
    for number in range(group_count(fight)):
        group, is_seen = fight.groups[number], survey_of(fight, actor.index, number).to_sight == 0
        shoots = fighting_enemies(actor, group) & (group.longest_range > MAX_REACH) & is_seen
        threat, lane = best_lane(where(shoots, group.threat, 0))
        shooter, worst = (WIDTH * number + lane, threat) if threat > worst else (shooter, worst)
    if shooter != NONE:
        _add_way(fight, actor, OUT_OF_SIGHT, cell_of(fight, fight.combatants[shooter]), Way.OUT_OF_SIGHT, limit, cost)
    cover, shortest = NONE, limit + 1
    for number in range(fight.setup.ground_count if uses(fight, Feature.GROUND) else 0):
        x, y, is_cover = nearest_square_in_cover(fight, actor, fight.setup.ground[number])
        if is_cover and 0 < range_to_square(fight, actor, x, y) < shortest:
            cover, shortest = cell_at(fight, x, y), range_to_square(fight, actor, x, y)
    if cover != NONE:
        _add_way(fight, actor, COVER, cover, Way.TOWARD, limit, cost)


@noinline
def _add_swap(fight: Fight, actor: Combatant, target: Combatant, limit: int) -> bool:
    """The first free square behind it."""
    follow_way(fight, actor, fight.paths.side_route, cell_of(fight, target), Way.AWAY.value, limit)
    for metres in range(1, limit + 1):
        if _add_stop(fight, actor, DOORWAY, cell_of(fight, target), Way.AWAY, metres, 0) > 0:
            return True
    return False
