"""The way to its target that `tactical` takes on a map, and whether bodies make another target the better one."""

from fracas_sim.kernel.accessors import extra_of, group_count, weights_of
from fracas_sim.kernel.ai.tactical.stances import is_stalled
from fracas_sim.kernel.ai.tactical.targets import NO_CEILING, choose_target
from fracas_sim.kernel.compiler.intrinsics import unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.structs import WIDTH
from fracas_sim.kernel.compiler.vectors import broadcast, lane_numbers, where
from fracas_sim.kernel.geometry.maps.cells import cell_of
from fracas_sim.kernel.geometry.maps.quick_routes import quick_route
from fracas_sim.kernel.geometry.maps.routes import find_route
from fracas_sim.kernel.geometry.maps.separation import survey_of
from fracas_sim.kernel.geometry.reach import metres_to_reach
from fracas_sim.kernel.geometry.visibility import nearest_enemy
from fracas_sim.kernel.model.maps.path_search import UNREACHABLE
from fracas_sim.kernel.model.maps.pathfinding import FAR_METRES, Route
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.terrain.movement import metres_left


@inline
def route_to(fight: Fight, actor: Combatant, target: Combatant, within: int) -> Route:
    route = fight.paths.route
    is_current = (route.version == fight.paths.version) & (route.mover == actor.index)
    if not is_current & (route.target == target.index) & (route.within == within):
        _plan_route(fight, actor, target, within)
    return route


@noinline
def _plan_route(fight: Fight, actor: Combatant, target: Combatant, within: int) -> None:
    """Far from its target it plans only this turn's walk. Once the fight has long stalled, it takes any way."""
    weights, goal, horizon = weights_of(fight, actor), cell_of(fight, target), metres_left(fight, actor) + 1
    is_far = metres_to_reach(fight, actor, target, within) > horizon + weights.detour_metres
    route = quick_route(fight, actor, target.index, goal, within, horizon if is_far else UNREACHABLE)
    if unlikely(route.is_blocked | is_far) and is_stalled(fight, actor, weights.careful_rounds):
        find_route(fight, actor, target.index, goal, within, NONE)
    elif unlikely(route.is_blocked & (fight.now.round >= extra_of(fight, actor).next_search)):
        _look_for_way_round(fight, actor, target, within)
    route.target, route.within = target.index, within


@noinline
def _look_for_way_round(fight: Fight, actor: Combatant, target: Combatant, within: int) -> None:
    """At first only a short one. If it is still held up a round later, it looks farther, and then only now and then.

    It does not look farther while it has someone else to attack from where it stands.
    """
    extra, weights = extra_of(fight, actor), weights_of(fight, actor)
    is_first = extra.next_search == 0
    if not is_first and fight.ai.fallback_value > 0:
        return
    slack = int(weights.short_detour_metres if is_first else weights.detour_metres)
    if find_route(fight, actor, target.index, cell_of(fight, target), within, slack).is_blocked:
        extra.next_search = fight.now.round + (1 if is_first else int(weights.search_rounds))


@noinline
def choose_target_on_map(fight: Fight, actor: Combatant) -> None:
    """Choose by the tables, which ignore bodies. If the real way turns out longer, choose again with that known.

    The same detour is assumed for all who are nearer to that target than to the actor, but for the nearest enemy.
    """
    intent = fight.intent
    for number in range(group_count(fight)):
        survey_of(fight, actor.index, number).detour = broadcast(0)
    choose_target(fight, actor, NO_CEILING)
    if intent.target == NONE:
        return
    target, within = intent.target, weapon_of(fight, actor, intent.weapon).range
    detour = _detour_to(fight, actor, fight.combatants[target], within)
    if unlikely(detour > 1):
        nearest, route = nearest_enemy(fight, actor), fight.paths.route
        is_blocked = route.is_blocked
        to_nearest = detour if nearest == target else _detour_to(fight, actor, fight.combatants[nearest], within)
        if is_blocked & (not route.is_blocked) & (route.last_open == 0) & (route.last > 0):
            detour = FAR_METRES  # It stands at a shut door, where waiting would clear nobody out of its way.
        for number in range(group_count(fight)):
            survey = survey_of(fight, actor.index, number)
            survey.detour = where(survey_of(fight, target, number).walk < survey.walk, detour, 0)
            survey.detour = where(lane_numbers() == nearest - WIDTH * number, to_nearest, survey.detour)
        choose_target(fight, actor, NO_CEILING)


@noinline
def _detour_to(fight: Fight, actor: Combatant, target: Combatant, within: int) -> int:
    """The metres by which its real way is longer than it looks, doors aside, and for a blocked one a wait."""
    estimate = metres_to_reach(fight, actor, target, within)
    if estimate == 0:
        return 0
    route = route_to(fight, actor, target, within)
    if route.is_blocked:
        return int(weights_of(fight, actor).queue_turns * max(1, actor.ap) * actor.stride)
    return max(0, route.steps[route.last].metres - estimate) * route.arrives
