"""Using an ability, a stim, a prism or a mutation (G3)."""

from fracas_sim.kernel.accessors import extra_of, weights_of
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition
from fracas_sim.kernel.ai.evaluation.effect_values import ability_value, turn_value
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.enums import TargetKind
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.abilities.abilities import ability_of, can_aim_at, use_ability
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


@noinline
def value(fight: Fight, actor: Combatant, action: Action) -> float:
    """A limited use is worth something in reserve too."""
    ability = ability_of(fight, actor, action.slot)
    is_limited = (extra_of(fight, actor).uses[action.slot] > 0) | ability.prism
    reserve = weights_of(fight, actor).limited_use_reserve * turn_value(fight, actor) * is_limited
    return ability_value(fight, actor, ability, fight.combatants[action.target]) - reserve


DEFINITION = ActionDefinition(cost, is_allowed, perform, value, reach=reach)
