"""The squares that `tactical` tries on a map: along its route, and nearby ones that are safer or give it a shot."""

from typing import Final

from fracas_sim.kernel.accessors import group_of, is_fighting, uses, weights_of
from fracas_sim.kernel.ai.tactical.doorways import (
    doorway_on_route,
    doorway_value,
    may_hold_doorway,
    swap_value,
    walk_to_front,
)
from fracas_sim.kernel.ai.tactical.exposure import could_be_caught, is_under_attack
from fracas_sim.kernel.ai.tactical.routes import note_queue, route_to
from fracas_sim.kernel.ai.tactical.squares import FIRST_AWAY, INTO_RANGE, SPARE_TOWARD, Candidates, spare_metres
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.struct_types import pointer_address
from fracas_sim.kernel.compiler.structs import WIDTH, Vector
from fracas_sim.kernel.compiler.vectors import at, lane_numbers, load_integers, where
from fracas_sim.kernel.geometry.maps.bodies import is_free, range_between, update_occupants
from fracas_sim.kernel.geometry.maps.cells import cell_of, neighbour, square_of_cell
from fracas_sim.kernel.geometry.maps.distances import near_walk, pin_table, walk_between
from fracas_sim.kernel.geometry.maps.places import doorway_width, is_place
from fracas_sim.kernel.geometry.maps.routes import last_stop
from fracas_sim.kernel.geometry.maps.search import cost_to, nth_cell, search_from
from fracas_sim.kernel.geometry.maps.separation import MAX_REACH
from fracas_sim.kernel.geometry.reach import in_range
from fracas_sim.kernel.geometry.squares import Squares
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.map import DoorState
from fracas_sim.kernel.model.pathfinding import NEAR_METRES, PathSearch, Place, Route
from fracas_sim.kernel.model.plans import Stance
from fracas_sim.kernel.model.setup import NONE, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.terrain.movement import cost_of_metres, metres_left

# The lanes from `FIRST_AWAY` on. That one and the next two are retreats.
RETREATS: Final = 3
OUT_OF_SIGHT, SHOT, COVER, DOORWAY = range(FIRST_AWAY + RETREATS, WIDTH)
MAX_SHOOTERS: Final = 4  # It breaks the sight of only the first few enemies that could shoot it.


@noinline
def squares_on_map(fight: Fight, actor: Combatant, target: Combatant, weapon: Weapon, nearest: Combatant) -> Candidates:
    stops, limit = fight.paths.stops, 0 if fight.intent.stands_still else metres_left(fight, actor)
    (spare, left_over), is_in_range = spare_metres(fight, actor, weapon), in_range(fight, actor, target, weapon.range)
    update_occupants(fight)
    cost = 0 if is_in_range else route_to(fight, actor, target, weapon.range).cost
    for lane in range(WIDTH):
        _set_lane(fight, lane, cell_of(fight, actor), 0, cost)
    lane, bonus = 0, 0.0
    if not is_in_range and not fight.intent.stands_still:
        lane, bonus = _along_route(fight, actor, target, limit, spare)
    note_queue(fight, actor, not is_in_range and weapon.melee and (fight.paths.route.is_blocked | (lane == NONE)))
    is_fleeing = fight.intent.stance >= Stance.GIVE_GROUND
    is_fleeing = is_fleeing or (not weapon.melee and could_be_caught(fight, actor, weapon.range))
    radius = limit if is_fleeing else min(limit, max(left_over, int(weights_of(fight, actor).sidestep_metres)))
    if limit > 0 and (is_fleeing or not weapon.melee or not is_under_attack(fight, actor)):
        search = search_from(fight, actor, False, radius)
        _add_retreats(fight, actor, search, cell_of(fight, nearest), min(left_over, radius), cost)
        _add_shelter(fight, actor, search, cost)
        _add_shot(fight, actor, search, target, NONE if is_in_range or weapon.melee else weapon.range, cost)
    if limit > 0 and lane == 0 and bonus == 0:
        if is_in_range & weapon.melee:
            bonus = swap_value(fight, actor)
            lane = _add_swap(fight, actor, target, limit) if bonus > 0 else NONE
        elif not is_under_attack(fight, actor) and may_hold_doorway(fight, actor):
            lane, bonus = _add_doorway(fight, actor, nearest, limit, cost)
    squares, bonuses = Squares(_load(stops.x), _load(stops.y)), where(lane_numbers() == lane, bonus, 0)
    return Candidates(squares, _load(stops.metres), _load(stops.points), _load(stops.remaining), bonuses)


@inline
def _load(lanes: list[int]) -> Vector:
    return load_integers(pointer_address(lanes))


@inline
def _set_lane(fight: Fight, lane: int, cell: int, metres: int, remaining: int) -> None:
    stops = fight.paths.stops
    stops.x[lane], stops.y[lane] = square_of_cell(fight, cell)
    stops.metres[lane], stops.points[lane], stops.remaining[lane], stops.step[lane] = metres, 0, remaining, NONE


@inline
def _set_nearby(fight: Fight, lane: int, cell: int, remaining: int) -> None:
    """Its way to the target is at worst back by where it stands."""
    metres = cost_to(fight.paths.search, cell)
    _set_lane(fight, lane, cell, metres, remaining + metres)


@inline
def _along_route(fight: Fight, actor: Combatant, target: Combatant, limit: int, spare: int) -> tuple[int, float]:
    """Returns the lane of a doorway to hold and its value. The lane is NONE if it must wait behind that."""
    route, (doorway, value) = fight.paths.route, (NONE, 0.0)
    if may_hold_doorway(fight, actor):
        doorway, value = doorway_on_route(fight, actor, target, route)
    last = last_stop(fight, actor, _last_affordable(fight, actor, route) if doorway == NONE else doorway, limit)
    for lane in range(INTO_RANGE, FIRST_AWAY):
        number = last if lane == INTO_RANGE else (last * (lane - SPARE_TOWARD)) // (FIRST_AWAY - SPARE_TOWARD)
        number = (
            last_stop(fight, actor, last, spare) if lane == SPARE_TOWARD else last_stop(fight, actor, number, limit)
        )
        step = route.steps[number]
        is_locked = step.door != NONE and fight.door_states[step.door] == DoorState.LOCKED
        _set_lane(fight, lane, step.cell, step.metres, max(route.cost - step.cost, is_locked))
        fight.paths.stops.points[lane], fight.paths.stops.step[lane] = step.doors * fight.map.door_cost, number
    return (0, 0.0) if doorway == NONE else (INTO_RANGE if last == doorway else NONE, value)


@inline
def _last_affordable(fight: Fight, actor: Combatant, route: Route) -> int:
    """It counts on nothing past a lock."""
    for number in range(route.last_open + 1, route.last + 1):
        step = route.steps[number]
        if cost_of_metres(fight, actor, step.metres) + step.doors * fight.map.door_cost > actor.ap_left:
            return number - 1
        if step.door != NONE and fight.door_states[step.door] == DoorState.LOCKED:
            return number
    return route.last


@inline
def _next_nearby(fight: Fight, actor: Combatant, search: PathSearch, number: int) -> tuple[int, int]:
    """The next free cell within the search's limit, or NONE, and the number to go on from."""
    while True:
        cell, number = nth_cell(fight, search, number), number + 1
        if cell == NONE or cost_to(search, cell) > search.limit:
            return NONE, number
        if is_free(fight, actor, cell):
            return cell, number


@inline
def _add_retreats(fight: Fight, actor: Combatant, search: PathSearch, enemy: int, left_over: int, cost: int) -> None:
    """The farthest from the enemy with what its attacks leave, with half of the search's limit, and with all of it."""
    table, (cell, number), best = pin_table(fight, enemy), _next_nearby(fight, actor, search, 0), 0
    while cell != NONE and best <= NEAR_METRES:
        walk = near_walk(fight, table, enemy, cell)
        if walk > best or walk == NONE:
            best, metres = NEAR_METRES + 1 if walk == NONE else walk, cost_to(search, cell)
            for lane in range(RETREATS):
                if metres <= (left_over if lane == 0 else (search.limit * lane + 1) >> 1):
                    _set_nearby(fight, FIRST_AWAY + lane, cell, cost)
        cell, number = _next_nearby(fight, actor, search, number)


@inline
def _add_shelter(fight: Fight, actor: Combatant, search: PathSearch, cost: int) -> None:
    """The nearest square that the fewest shooters see, and the nearest in cover."""
    shooters, count = fight.paths.costs, 0
    for index in range(actor.first_enemy, actor.last_enemy + 1):
        enemy, reach = fight.combatants[index], int(at(group_of(fight, fight.combatants[index]).longest_range, index))
        if (enemy.side != actor.side) & is_fighting(fight, enemy) & (reach > MAX_REACH) & (count < MAX_SHOOTERS):
            shooters[count], fight.paths.ranges[count], count = index, reach, count + 1
    fewest, needs_cover = count + (count > 0), count > 0 and uses(fight, Feature.GROUND)
    cell, number = _next_nearby(fight, actor, search, 0)
    while cell != NONE and (fewest > 0 or needs_cover):
        seen = 0
        for n in range(count):
            source, reach = cell_of(fight, fight.combatants[shooters[n]]), fight.paths.ranges[n] + search.limit
            seen += seen < fewest and range_between(fight, actor.index, cell, shooters[n], source, reach) <= reach
        if seen < fewest:
            fewest = seen
            _set_nearby(fight, OUT_OF_SIGHT, cell, cost)
        if needs_cover and is_place(fight, actor, cell, Place.COVER.value, 0):
            needs_cover = False
            _set_nearby(fight, COVER, cell, cost)
        cell, number = _next_nearby(fight, actor, search, number)


@inline
def _add_shot(fight: Fight, actor: Combatant, search: PathSearch, target: Combatant, within: int, cost: int) -> None:
    """A step aside may bring the target into sight sooner than walking toward it would."""
    goal, (cell, number) = cell_of(fight, target), _next_nearby(fight, actor, search, 0)
    while cell != NONE and within != NONE and cost_to(search, cell) < cost:
        if range_between(fight, actor.index, cell, target.index, goal, within) <= within:
            _set_lane(fight, SHOT, cell, cost_to(search, cell), 0)
            return
        cell, number = _next_nearby(fight, actor, search, number)


@noinline
def _add_swap(fight: Fight, actor: Combatant, target: Combatant, limit: int) -> int:
    """The nearest free square behind it."""
    search, goal = search_from(fight, actor, False, limit), cell_of(fight, target)
    cell, number = _next_nearby(fight, actor, search, 1)
    while cell != NONE and walk_between(fight, goal, cell) <= walk_between(fight, goal, cell_of(fight, actor)):
        cell, number = _next_nearby(fight, actor, search, number)
    if cell != NONE:
        _set_nearby(fight, DOORWAY, cell, 0)
    return NONE if cell == NONE else DOORWAY


@noinline
def _add_doorway(fight: Fight, actor: Combatant, enemy: Combatant, limit: int, cost: int) -> tuple[int, float]:
    """Before the fighting starts it may fall back to the nearest narrow doorway, or behind whoever holds that."""
    value, goal = doorway_value(fight, actor, 1), cell_of(fight, enemy)
    if value <= 0 or walk_to_front(fight, actor, enemy) <= MAX_REACH:
        return NONE, 0.0
    search = search_from(fight, actor, False, limit)
    cell, number = _next_nearby(fight, actor, search, 0)
    while cell != NONE:
        behind = cell
        while doorway_width(fight, behind, goal) != 1 and cost_to(search, behind) > 0:
            behind = neighbour(fight, behind, search.nodes[behind].direction ^ 4)
            if is_free(fight, actor, behind):
                break
        is_held = behind == cell or not is_free(fight, actor, behind)
        is_held = is_held and doorway_width(fight, behind, goal) == 1
        if is_held and walk_between(fight, goal, cell) >= walk_between(fight, goal, behind):
            _set_nearby(fight, DOORWAY, cell, cost)
            return DOORWAY, value
        cell, number = _next_nearby(fight, actor, search, number)
    return NONE, 0.0
