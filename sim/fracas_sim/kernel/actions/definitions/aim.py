"""Aiming the next attack of this turn (D2)."""

from typing import Final

from fracas_sim.kernel.accessors import group_of, uses
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition, default_cost
from fracas_sim.kernel.ai.evaluation.expected_damage import damage_per_attack
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.compiler.vectors import at
from fracas_sim.kernel.geometry.reach import in_range
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.setup import AIM, NONE, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.weapons import weapon_of

UNLIKELY_SHARE: Final = 0.25  # An aim can double an attack only if that deals less than this share of its dice.


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    return uses(fight, Feature.TWO_ACTIONS) & (actor.aim == 0)


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    actor.aim = AIM


@inline
def value(fight: Fight, actor: Combatant, action: Action, targets: Group) -> float:
    """What it adds to the intended attack, and the price of the action if there is no ammunition to use that."""
    intent = fight.intent
    target, weapon = fight.combatants[intent.target], weapon_of(fight, actor, intent.weapon)
    if actor.ap_left <= weapon.cost or weapon.blast != NONE or not in_range(fight, actor, target, weapon.range):
        return 0.0
    aimed = at(damage_per_attack(fight, actor, weapon, group_of(fight, target), AIM), target.index)
    plain = at(damage_per_attack(fight, actor, weapon, group_of(fight, target), 0), target.index)
    return (aimed / (plain + 1e-6) - 1) * intent.point_value + fight.ai.price * _is_last_shot(actor, weapon)


@inline
def might_pay(fight: Fight, actor: Combatant) -> bool:
    intent = fight.intent
    if not uses(fight, Feature.TWO_ACTIONS) or intent.weapon == NONE:
        return False
    weapon = weapon_of(fight, actor, intent.weapon)
    return _is_last_shot(actor, weapon) | (intent.per_point < UNLIKELY_SHARE * weapon.damage.average)


@inline
def _is_last_shot(actor: Combatant, weapon: Weapon) -> bool:
    """With no other weapon to go on with."""
    return (actor.ammunition[weapon.stock] == 1) & (actor.usable & (actor.usable - 1) == 0)


DEFINITION = ActionDefinition(default_cost, is_allowed, perform, value, might_pay=might_pay)
