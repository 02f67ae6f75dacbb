"""Using an ability, a stim, a prism or a mutation (G3)."""

from fracas_sim.kernel.accessors import extra_of, uses, weights_of
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition
from fracas_sim.kernel.ai.evaluation.effect_values import ability_value
from fracas_sim.kernel.ai.evaluation.threat import balance_of, threat_of
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.compiler.structs import Vector
from fracas_sim.kernel.compiler.vectors import broadcast
from fracas_sim.kernel.model.enums import Feature, TargetKind
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.plans import FIRST_ABILITY
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.abilities.abilities import can_aim_at, use_ability
from fracas_sim.kernel.rules.abilities.attack_weapons import ability_range, weapon_for
from fracas_sim.kernel.rules.abilities.availability import (
    ability_cost,
    ability_of,
    choosable_abilities,
)
from fracas_sim.kernel.rules.attack.grapple import is_held
from fracas_sim.kernel.rules.triggers.events import raise_harm_events
from fracas_sim.kernel.rules.triggers.granted_attacks import make_granted_attack
from fracas_sim.kernel.rules.turn.extra_actions import has_skill_for


@inline
def cost(fight: Fight, actor: Combatant, action: Action) -> int:
    return ability_cost(fight, actor, ability_of(fight, actor, action.slot))


@inline
def reach(fight: Fight, actor: Combatant, action: Action) -> int:
    return max(0, ability_range(fight, actor, ability_of(fight, actor, action.slot)))


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    """The held cannot use a ranged ability on an enemy (G1)."""
    ability = ability_of(fight, actor, action.slot)
    is_hindered = ability.ranged and ability.target_kind == TargetKind.ENEMY and is_held(fight, actor)
    is_possible = not is_hindered and has_skill_for(fight, ability.roll)
    return is_possible and can_aim_at(fight, actor, ability, fight.combatants[action.target], action.target)


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    ability, target = ability_of(fight, actor, action.slot), fight.combatants[action.target]
    weapon = NONE if ability.attack == NONE else weapon_for(fight, actor, ability, target)
    if use_ability(fight, actor, action.slot, target, cost(fight, actor, action)) and weapon != NONE:
        raise_harm_events(fight)
        make_granted_attack(fight, actor, target, weapon)


@inline
def value(fight: Fight, actor: Combatant, action: Action, targets: Group) -> Vector:
    """A limited use is worth something in reserve too."""
    ability, extra = ability_of(fight, actor, action.slot), extra_of(fight, actor)
    is_limited = (extra.uses[action.slot] > 0) | ability.prism
    turn_value = threat_of(fight, actor) * balance_of(fight, actor).exchange_rate
    reserve = weights_of(fight, actor).limited_use_reserve * turn_value * is_limited
    factor = extra.preferences.use_factors[FIRST_ABILITY + action.slot]
    return factor * ability_value(fight, actor, action.slot, targets) - reserve if factor > 0 else broadcast(0)


@inline
def might_pay(fight: Fight, actor: Combatant) -> bool:
    return uses(fight, Feature.ABILITIES) and choosable_abilities(fight, actor) != 0


DEFINITION = ActionDefinition(cost, is_allowed, perform, value, reach=reach, might_pay=might_pay)
