"""Using an ability, a stim, a prism or a mutation (G3)."""

from fracas_sim.kernel.accessors import extra_of, uses, weights_of
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition
from fracas_sim.kernel.ai.evaluation.effect_values import ability_value
from fracas_sim.kernel.ai.evaluation.threat import balance_of, threat_of
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.compiler.structs import Vector
from fracas_sim.kernel.compiler.vectors import broadcast
from fracas_sim.kernel.model.enums import Feature, TargetKind, Trigger
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.plans import FIRST_ABILITY
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.abilities.abilities import can_aim_at, use_ability
from fracas_sim.kernel.rules.abilities.availability import ability_of, ready_abilities
from fracas_sim.kernel.rules.attack.grapple import is_held


@inline
def cost(fight: Fight, actor: Combatant, action: Action) -> int:
    return ability_of(fight, actor, action.slot).cost


@inline
def reach(fight: Fight, actor: Combatant, action: Action) -> int:
    return ability_of(fight, actor, action.slot).range


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    """The held cannot use a ranged ability on an enemy (G1)."""
    ability = ability_of(fight, actor, action.slot)
    is_hindered = ability.ranged and ability.target_kind == TargetKind.ENEMY and is_held(fight, actor)
    return not is_hindered and can_aim_at(fight, actor, ability, fight.combatants[action.target])


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    use_ability(fight, actor, action.slot, fight.combatants[action.target])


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
    return uses(fight, Feature.ABILITIES) and ready_abilities(fight, actor, Trigger.CHOSEN) != 0


DEFINITION = ActionDefinition(cost, is_allowed, perform, value, reach=reach, might_pay=might_pay)
