"""Attacking with a weapon or with fists (C3)."""

from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition, not_valued
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.attack.attack import resolve_attack
from fracas_sim.kernel.rules.attack.grapple import is_held
from fracas_sim.kernel.rules.gear.weapons import weapon_of


@inline
def cost(fight: Fight, actor: Combatant, action: Action) -> int:
    return weapon_of(fight, actor, action.slot).cost


@inline
def reach(fight: Fight, actor: Combatant, action: Action) -> int:
    return weapon_of(fight, actor, action.slot).range


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    """The held cannot make ranged attacks (G1)."""
    return weapon_of(fight, actor, action.slot).melee or not is_held(fight, actor)


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    resolve_attack(fight, actor, fight.combatants[action.target], action.slot)


DEFINITION = ActionDefinition(cost, is_allowed, perform, not_valued, reach=reach)
