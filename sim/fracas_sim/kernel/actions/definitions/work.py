"""Working on a task (G6)."""

from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition, not_valued
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.turn.action_points import action_cost
from fracas_sim.kernel.rules.turn.extra_actions import has_skill_for
from fracas_sim.kernel.rules.turn.objectives import attempt_objective, is_at_task


@inline
def cost(fight: Fight, actor: Combatant, action: Action) -> int:
    return action_cost(fight, actor, fight.setup.objectives[action.slot].cost)


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    return is_at_task(fight, actor, action.slot) and has_skill_for(fight, fight.setup.objectives[action.slot].test)


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    attempt_objective(fight, actor, action.slot)


DEFINITION = ActionDefinition(cost, is_allowed, perform, not_valued)
