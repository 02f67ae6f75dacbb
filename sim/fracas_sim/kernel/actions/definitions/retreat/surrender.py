"""Surrendering (C14)."""

from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition, always_allowed, no_cost, not_valued
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.model.enums import ExitKind
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.turn.flee import leave_fight


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    leave_fight(fight, actor, ExitKind.SURRENDERED)


DEFINITION = ActionDefinition(no_cost, always_allowed, perform, not_valued)
