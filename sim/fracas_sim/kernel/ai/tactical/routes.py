"""The way to its target that `tactical` takes on a map, and whether bodies make another target the better one."""

from fracas_sim.kernel.accessors import extra_of, group_count, weights_of
from fracas_sim.kernel.ai.tactical.stances import is_stalled
from fracas_sim.kernel.ai.tactical.targets import NO_CEILING, choose_target
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.structs import WIDTH
from fracas_sim.kernel.compiler.vectors import broadcast, lane_numbers, where
from fracas_sim.kernel.geometry.maps.bodies import is_free, is_plain
from fracas_sim.kernel.geometry.maps.cells import cell_of, neighbour
from fracas_sim.kernel.geometry.maps.routes import find_route
from fracas_sim.kernel.geometry.maps.search import cost_to
from fracas_sim.kernel.geometry.maps.separation import MAX_REACH, survey_of
from fracas_sim.kernel.geometry.reach import in_range, is_known_enemy, metres_to_reach
from fracas_sim.kernel.model.pathfinding import UNREACHABLE, Route
from fracas_sim.kernel.model.segments import DIRECTIONS
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.terrain.movement import metres_left


@noinline
def route_to(fight: Fight, actor: Combatant, target: Combatant, within: int) -> Route:
    """It looks for a way round bodies only so far, unless the fight has stalled."""
    route, slack = fight.paths.route, int(weights_of(fight, actor).detour_metres)
    is_current = (route.version == fight.paths.version) & (route.mover == actor.index)
    if not is_current & (route.target == target.index) & (route.within == within):
        horizon = metres_left(fight, actor) + 1
        horizon = horizon if metres_to_reach(fight, actor, target, within) > horizon + slack else UNREACHABLE
        slack = NONE if is_stalled(fight, actor) else slack
        find_route(fight, actor, target.index, cell_of(fight, target), within, slack, horizon)
        route.target, route.within = target.index, within
    return route


@noinline
def choose_target_on_map(fight: Fight, actor: Combatant) -> None:
    """Choose by the tables, which ignore bodies. If the real way turns out longer, choose again with that known."""
    intent = fight.intent
    for number in range(group_count(fight)):
        survey_of(fight, actor.index, number).detour = broadcast(0)
    choose_target(fight, actor, NO_CEILING)
    if intent.target == NONE:
        return
    target, within = fight.combatants[intent.target], weapon_of(fight, actor, intent.weapon).range
    if in_range(fight, actor, target, within):
        return
    fight.paths.route.target = NONE  # So that the search is made now, for `_cost_to_stand_beside`.
    estimate, route = metres_to_reach(fight, actor, target, within), route_to(fight, actor, target, within)
    doors = route.steps[route.last].cost - route.steps[route.last].metres
    wait = int(weights_of(fight, actor).queue_turns * max(1, actor.ap) * actor.stride) * route.is_blocked
    if route.is_blocked or (route.arrives and route.cost - doors > estimate + 1):
        detour = max(estimate, route.cost) + wait - estimate
        for index in range(actor.first_enemy, actor.last_enemy + 1):
            if index == target.index:
                _set_detour(fight, actor, index, detour)
            elif within <= MAX_REACH and is_known_enemy(fight, actor, index):
                enemy = fight.combatants[index]
                known = _cost_to_stand_beside(fight, actor, enemy) - metres_to_reach(fight, actor, enemy, 1)
                _set_detour(fight, actor, index, max(0, min(detour, known)))
        choose_target(fight, actor, NO_CEILING)
    elif doors > 0:
        _set_detour(fight, actor, target.index, route.cost - estimate)


@inline
def _set_detour(fight: Fight, actor: Combatant, index: int, metres: int) -> None:
    survey = survey_of(fight, actor.index, index // WIDTH)
    survey.detour = where(lane_numbers() == index % WIDTH, metres, survey.detour)


@inline
def _cost_to_stand_beside(fight: Fight, actor: Combatant, enemy: Combatant) -> int:
    """As far as the last search went. It cannot tell for a large one, which it takes to be no harder than it looks."""
    cell, lowest = cell_of(fight, enemy), UNREACHABLE if is_plain(fight, enemy.index) else 0
    for direction in range(DIRECTIONS):
        if fight.map.cells[cell].steps >> direction & 1 and is_free(fight, actor, neighbour(fight, cell, direction)):
            lowest = min(lowest, cost_to(fight.paths.search, neighbour(fight, cell, direction)))
    return lowest


@inline
def note_queue(fight: Fight, actor: Combatant, is_waiting: bool) -> None:
    extra_of(fight, actor).queued_in = fight.now.round * is_waiting
