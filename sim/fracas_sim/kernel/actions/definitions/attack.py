"""Attacking with a weapon or with fists (C3)."""

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition
from fracas_sim.kernel.ai.evaluation.attack_values import AttackValues, attack_values, target_stakes
from fracas_sim.kernel.compiler.intrinsics import unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.structs import Vector
from fracas_sim.kernel.compiler.vectors import where
from fracas_sim.kernel.geometry.squares import are_in_range
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.attack.attack import resolve_attack
from fracas_sim.kernel.rules.attack.grapple import is_held
from fracas_sim.kernel.rules.attack.several_attacks import blocked_weapons, count_attack, is_further_attack
from fracas_sim.kernel.rules.gear.weapons import is_empty, weapon_of
from fracas_sim.kernel.rules.triggers.granted_attacks import resolve_triggers


@inline
def cost(fight: Fight, actor: Combatant, action: Action) -> int:
    return 0 if is_further_attack(fight, action.slot) else weapon_of(fight, actor, action.slot).cost


@inline
def reach(fight: Fight, actor: Combatant, action: Action) -> int:
    return weapon_of(fight, actor, action.slot).range


@inline
def long_reach(fight: Fight, actor: Combatant, action: Action) -> int:
    return weapon_of(fight, actor, action.slot).long_range


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    """The held cannot make ranged attacks (G1). An attack that has been paid for needs only its clip."""
    is_blocked = blocked_weapons(fight, actor) >> action.slot & 1 != 0
    if is_blocked and (is_empty(fight, actor, action.slot) or not is_further_attack(fight, action.slot)):
        return False
    return weapon_of(fight, actor, action.slot).melee or not is_held(fight, actor)


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    if uses(fight, Feature.WEAPON_LIMITS):
        count_attack(fight, actor, action.target, action.slot)
    resolve_attack(fight, actor, fight.combatants[action.target], action.slot, False)
    resolve_triggers(fight)


@inline
def values_with(fight: Fight, actor: Combatant, slot: int, targets: Group, stake: Vector) -> AttackValues:
    """What `tactical` needs to know about attacking each of the group. The held can attack only what is in reach."""
    weapon = weapon_of(fight, actor, slot)
    if unlikely(is_held(fight, actor)):
        stake = where(are_in_range(fight, targets, actor.index, weapon.range) & weapon.melee, stake, 0)
    return attack_values(fight, actor, slot, targets, stake)


@noinline
def value(fight: Fight, actor: Combatant, action: Action, targets: Group) -> Vector:
    stakes = target_stakes(fight, actor, targets)
    return values_with(fight, actor, action.slot, targets, stakes).point_value * cost(fight, actor, action)


DEFINITION = ActionDefinition(cost, is_allowed, perform, value, reach=reach, long_reach=long_reach)
