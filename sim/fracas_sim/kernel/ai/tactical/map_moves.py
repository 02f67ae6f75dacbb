"""Turns what `tactical` has chosen on a map into its next action: a move, or getting past a door."""

from typing import Final

from fracas_sim.kernel.actions.action import Action, end_turn, no_action
from fracas_sim.kernel.actions.moves import blow_at_door, move_along_route, move_or_door
from fracas_sim.kernel.ai.evaluation.expected_damage import chance_of
from fracas_sim.kernel.ai.tactical.doorways import doorway_on_route, may_hold_doorway
from fracas_sim.kernel.ai.tactical.map_squares import SWAP_METRES, follow_lane
from fracas_sim.kernel.ai.tactical.routes import route_to
from fracas_sim.kernel.ai.tactical.whole_options import WholeOption
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.maps.cells import cell_of
from fracas_sim.kernel.geometry.maps.quick_routes import follow_way
from fracas_sim.kernel.model.action_kinds import NO_ACTION, ActionKind
from fracas_sim.kernel.model.maps.map import DoorState
from fracas_sim.kernel.model.maps.map_tables import Way
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.terrain.movement import cost_of_metres, metres_left

HOPELESS_CHANCE: Final = 0.04


@noinline
def follow_option(fight: Fight, actor: Combatant, option: WholeOption) -> Action:
    """It decides again at a door."""
    follow_lane(fight, actor, option.lane, option.metres)
    if option.opens_door:
        fight.intent.weapon, fight.intent.stands_still, fight.intent.tried_options = NONE, False, False
    action = move_or_door(fight, actor, move_along_route(fight, actor, option.metres))
    if is_hopeless_lock(fight, actor, action):
        action = _instead_of_lock(fight, actor, action)
    return end_turn() if action.kind == NO_ACTION else action


@inline
def is_hopeless_lock(fight: Fight, actor: Combatant, action: Action) -> bool:
    is_lock = action.kind == ActionKind.OPEN and fight.door_states[action.slot] == DoorState.LOCKED
    return is_lock and chance_of(fight, actor, fight.map.doors[action.slot].lock, actor) < HOPELESS_CHANCE


@inline
def _instead_of_lock(fight: Fight, actor: Combatant, opening: Action) -> Action:
    """Routes count on its chance as the fight began, which wounds may have taken away.

    It breaks the door if it can. Otherwise, in every other round it steps back, so that an ally can try.
    """
    blow = blow_at_door(fight, actor, opening.slot)
    if blow.kind != NO_ACTION:
        return blow
    metres = min(SWAP_METRES, metres_left(fight, actor)) * (fight.now.round & 1)
    follow_way(
        fight, actor, fight.paths.route, cell_of(fight, fight.combatants[fight.intent.target]), Way.AWAY.value, metres
    )
    step = move_along_route(fight, actor, metres)
    fight.intent.stands_still = step.metres > 0
    return step if step.metres > 0 else opening


@noinline
def charge_on_map(fight: Fight, actor: Combatant) -> Action:
    """The move up to its target, if it can then strike and has no doorway to hold instead. Otherwise no action."""
    target, weapon = fight.combatants[fight.intent.target], weapon_of(fight, actor, fight.intent.weapon)
    route = route_to(fight, actor, target, weapon.range)
    is_clear = route.arrives & (route.last == route.last_open) & (route.last > 0)
    if not is_clear or cost_of_metres(fight, actor, route.cost) + weapon.cost > actor.ap_left:
        return no_action()
    if may_hold_doorway(fight) and doorway_on_route(fight, actor, target, route)[0] != NONE:
        return no_action()
    return move_along_route(fight, actor, route.cost)
