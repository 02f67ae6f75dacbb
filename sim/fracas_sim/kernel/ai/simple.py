"""The `simple` style (T). Exact answers and the speed benchmark depend on it, so it never changes."""

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.actions.action import Action, act, attack, end_turn
from fracas_sim.kernel.actions.legal import is_legal_inline
from fracas_sim.kernel.actions.moves import approach, move_or_door
from fracas_sim.kernel.actions.registry import cost_of
from fracas_sim.kernel.ai.map_targeting import ordered_target_on_map
from fracas_sim.kernel.ai.targeting import first_safe_weapon, nearest_hidden, needs_target, ordered_target
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.maps.cells import cell_of
from fracas_sim.kernel.geometry.maps.routes import find_route
from fracas_sim.kernel.geometry.reach import in_range
from fracas_sim.kernel.model.action_kinds import NO_ACTION, ActionKind
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.weapons import first_usable, is_empty, weapon_of
from fracas_sim.kernel.rules.terrain.hiding import NOTICED_WITHIN


@inline
def choose_simple(fight: Fight, actor: Combatant) -> Action:
    """With each new target or weapon, close in. Then attack while it can pay."""
    intent, slot = fight.intent, first_usable(actor)
    if uses(fight, Feature.MOVE_AND_ACTION) and actor.ap_left == 0:
        return (
            _use_free_move(fight, actor) if uses(fight, Feature.WEAPON_LIMITS) and intent.has_reloaded else end_turn()
        )
    if uses(fight, Feature.MAP):
        return _choose_on_map(fight, actor)
    if uses(fight, Feature.GROUND | Feature.BLASTS | Feature.ARRIVALS):
        if needs_target(fight):
            intent.target = ordered_target(fight, actor)
        if needs_target(fight):
            return approach_hidden(fight, actor)
        slot = first_safe_weapon(fight, actor, fight.combatants[intent.target])
    weapon = weapon_of(fight, actor, slot)
    if is_empty(fight, actor, slot):
        if needs_target(fight):
            intent.target = ordered_target(fight, actor)
        return _reload(fight, actor, slot)
    if intent.weapon != slot:
        if needs_target(fight):
            intent.target = ordered_target(fight, actor)
        intent.weapon = slot
        step = approach(fight, actor, fight.combatants[intent.target], weapon.range)
        if step.metres > 0 or uses(fight, Feature.SCRIPTS):  # After a move of 0 m, a script is read from the top.
            return step
    action = attack(intent.target, slot)
    if uses(fight, Feature.ANY) and not _can_attack(fight, actor, action):
        return escape_or_approach(fight, actor, fight.combatants[intent.target], weapon.range)
    if cost_of(fight, actor, action) <= actor.ap_left:
        return attack(intent.target, slot)  # Returning `action` compiles to a conditional move, which is slower.
    return end_turn()


@noinline
def _choose_on_map(fight: Fight, actor: Combatant) -> Action:
    intent = fight.intent
    if needs_target(fight) or intent.weapon != first_usable(actor):  # With another weapon, it may not get at it.
        intent.target, intent.weapon = _target_on_map(fight, actor), first_usable(actor)
    if needs_target(fight):
        return approach_hidden(fight, actor)
    target = fight.combatants[intent.target]
    action = attack(intent.target, first_safe_weapon(fight, actor, target))
    if is_empty(fight, actor, action.slot):
        return _reload(fight, actor, action.slot)
    if _can_attack(fight, actor, action):
        return action
    return escape_or_approach(fight, actor, target, weapon_of(fight, actor, action.slot).range)


@inline
def _can_attack(fight: Fight, actor: Combatant, action: Action) -> bool:
    """For an attack: it never shoots at long range."""
    weapon, target = weapon_of(fight, actor, action.slot), fight.combatants[action.target]
    return is_legal_inline(fight, actor, action) and (
        weapon.long_range == weapon.range or in_range(fight, actor, target, weapon.range)
    )


@noinline
def _reload(fight: Fight, actor: Combatant, slot: int) -> Action:
    """If it cannot pay for that, the turn ends."""
    cost = weapon_of(fight, actor, slot).reload
    fight.intent.has_reloaded = cost == actor.ap_left
    return act(ActionKind.RELOAD.value, 0, slot) if cost <= actor.ap_left else end_turn()


@noinline
def _use_free_move(fight: Fight, actor: Combatant) -> Action:
    fight.intent.has_reloaded = False
    if needs_target(fight):
        return end_turn()
    target = fight.combatants[fight.intent.target]
    return escape_or_approach(
        fight, actor, target, weapon_of(fight, actor, first_safe_weapon(fight, actor, target)).range
    )


@inline
def _target_on_map(fight: Fight, actor: Combatant) -> int:
    """It keeps the one that it has, if it can still get at that."""
    if not needs_target(fight):
        target = fight.combatants[fight.intent.target]
        within = weapon_of(fight, actor, first_safe_weapon(fight, actor, target)).range
        if find_route(fight, actor, target.index, cell_of(fight, target), within, NONE).arrives:
            return target.index
    return ordered_target_on_map(fight, actor)


@noinline
def escape_or_approach(fight: Fight, actor: Combatant, target: Combatant, within: int) -> Action:
    """For when it cannot attack: try to escape a hold, or else get nearer, or else end the turn."""
    escape = act(ActionKind.ESCAPE.value, 0, 0)
    if is_legal_inline(fight, actor, escape):
        return escape
    action = move_or_door(fight, actor, approach(fight, actor, target, within))
    return end_turn() if action.kind == NO_ACTION else action


@noinline
def approach_hidden(fight: Fight, actor: Combatant) -> Action:
    """For when it has no enemy to go for: walk toward the nearest hidden one, if there is one."""
    index = nearest_hidden(fight, actor)
    return end_turn() if index == NONE else escape_or_approach(fight, actor, fight.combatants[index], NOTICED_WITHIN)
