"""Spending 1 grit to heal (P6)."""

from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition, default_cost
from fracas_sim.kernel.ai.evaluation.effect_values import healing_value
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.action_kinds import ActionKind
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.damage.grit import can_recover, recover, recovery_amount


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    return can_recover(fight, actor)


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    """A recovery that a standing order forced also ends the turn (T)."""
    recover(fight, actor)
    if fight.turn.forced_action == ActionKind.RECOVER:
        fight.turn.forced_action = ActionKind.END_TURN.value


@noinline
def value(fight: Fight, actor: Combatant, action: Action) -> float:
    return healing_value(fight, actor, float(recovery_amount(fight, actor)))


DEFINITION = ActionDefinition(default_cost, is_allowed, perform, value)
