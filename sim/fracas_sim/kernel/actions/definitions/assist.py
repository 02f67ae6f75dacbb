"""Assisting an ally (F8): 2 AP buy it 1 bonus AP."""

from typing import Final

from fracas_sim.kernel.accessors import is_fighting, uses
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition
from fracas_sim.kernel.ai.evaluation.effect_values import are_ours, turn_values, turns_to_engage
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.compiler.structs import Vector
from fracas_sim.kernel.compiler.vectors import maximum, where
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.turn.action_points import action_cost, grant_ap

ASSIST_AP: Final = 2
ASSIST_METRES: Final = 6


@inline
def cost(fight: Fight, actor: Combatant, action: Action) -> int:
    return action_cost(fight, actor, ASSIST_AP)


@inline
def reach(fight: Fight, actor: Combatant, action: Action) -> int:
    return ASSIST_METRES


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    """The ally must be under the cap on bonus AP. For one who has no AP, that cap is 0."""
    ally = fight.combatants[action.target]
    return is_fighting(fight, ally) & (ally.bonus_ap < ally.bonus_ap_cap)


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    grant_ap(fight, fight.combatants[action.target], 1)


@inline
def value(fight: Fight, actor: Combatant, action: Action, targets: Group) -> Vector:
    """What the ally does with one AP, if it is near enough to the intended target to use that."""
    per_ap = targets.fighting * turn_values(fight, targets) / maximum(targets.ap, 1)
    return where(are_ours(fight, targets) & (turns_to_engage(fight, targets) < 1), per_ap, 0)


@inline
def might_pay(fight: Fight, actor: Combatant) -> bool:
    """Only with AP that it can neither use nor bank."""
    return (fight.ai.price == 0) & uses(fight, Feature.ACTION_POINTS)


DEFINITION = ActionDefinition(cost, is_allowed, perform, value, reach, might_pay)
