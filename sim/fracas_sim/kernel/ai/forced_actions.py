"""The actions that a combatant takes whatever its style."""

from fracas_sim import limits
from fracas_sim.kernel.accessors import extra_of, uses
from fracas_sim.kernel.actions.action import Action, act, attack, end_turn, no_action
from fracas_sim.kernel.actions.legal import if_legal, is_legal
from fracas_sim.kernel.actions.moves import move_or_door, move_to_edge, withdraw_before
from fracas_sim.kernel.ai.targeting import NO_TARGET, catches_own_side
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.reach import in_range, is_at_edge, range_to
from fracas_sim.kernel.geometry.visibility import INDEX_BITS, INDEX_MASK
from fracas_sim.kernel.model.action_kinds import FURTHER_ATTACK, NO_ACTION, RUN_AWAY, ActionKind
from fracas_sim.kernel.model.enums import Feature, Style, TargetOrder
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rng import random_below
from fracas_sim.kernel.rules.attack.grapple import is_held
from fracas_sim.kernel.rules.gear.weapons import can_wield, is_empty, weapon_of


@inline
def forced_action(fight: Fight, actor: Combatant) -> Action:
    """No action, if its style is to choose after all."""
    kind = fight.turn.forced_action
    if uses(fight, Feature.WEAPON_LIMITS | Feature.MORALE) and (kind == FURTHER_ATTACK) | (kind == RUN_AWAY):
        return _attack_or_run(fight, actor)
    return act(kind, 0, 0)


@noinline
def _attack_or_run(fight: Fight, actor: Combatant) -> Action:
    turn, is_fleeing = fight.turn, extra_of(fight, actor).fleeing
    action = _further_attack(fight, actor) if turn.forced_action == FURTHER_ATTACK else no_action()
    turn.forced_action = RUN_AWAY if is_fleeing else NO_ACTION
    return _run_away(fight, actor) if is_fleeing and action.kind == NO_ACTION else action


@inline
def _further_attack(fight: Fight, actor: Combatant) -> Action:
    """On the same target while it can. Then an agent chooses, and anyone else goes by its `target` order (N3, T)."""
    turn, weapon = fight.turn, weapon_of(fight, actor, fight.turn.attack_slot)
    within = weapon.range if actor.orders.style == Style.SIMPLE else weapon.long_range
    if _can_attack(fight, actor, turn.attack_target, within):
        return attack(turn.attack_target, turn.attack_slot)
    is_agent = actor.orders.style == Style.EXTERNAL and not (fight.search.in_rollout or extra_of(fight, actor).fleeing)
    if is_agent and can_wield(actor, turn.attack_slot) and not is_empty(fight, actor, turn.attack_slot):
        return no_action()
    best, found, order = NO_TARGET, 0, actor.orders.target
    for index in range(actor.first_enemy, actor.last_enemy + 1):
        enemy = fight.combatants[index]
        if _can_attack(fight, actor, index, weapon.range) and not catches_own_side(fight, actor, enemy, weapon):
            rank = 0 if order == TargetOrder.NEAREST else enemy.health
            rank += (order == TargetOrder.BEST and enemy.is_object) * limits.DAMAGE_TAKEN
            key = rank << 32 | range_to(fight, actor, enemy) * (not uses(fight, Feature.MAP)) << INDEX_BITS | index
            found += 1
            is_better = random_below(fight, found) == 0 if order == TargetOrder.RANDOM else key < best
            best = key if is_better else best
    turn.attacks_left *= best != NO_TARGET
    return no_action() if best == NO_TARGET else attack(best & INDEX_MASK, turn.attack_slot)


@noinline
def _can_attack(fight: Fight, actor: Combatant, index: int, within: int) -> bool:
    is_in_range = in_range(fight, actor, fight.combatants[index], within)
    return is_in_range and is_legal(fight, actor, attack(index, fight.turn.attack_slot))


@noinline
def _run_away(fight: Fight, actor: Combatant) -> Action:
    """Its morale has broken (N10)."""
    if is_held(fight, actor) or is_at_edge(fight, actor):
        kind = ActionKind.ESCAPE.value if is_held(fight, actor) else ActionKind.FLEE.value
        action = if_legal(fight, actor, act(kind, 0, 0))
    else:
        step = move_to_edge(fight, actor)
        if uses(fight, Feature.MAP) and fight.paths.route.last == 0:
            return act(ActionKind.SURRENDER.value, 0, 0)
        action = withdraw_before(fight, actor, if_legal(fight, actor, move_or_door(fight, actor, step)), 0)
    return end_turn() if action.kind == NO_ACTION else action
