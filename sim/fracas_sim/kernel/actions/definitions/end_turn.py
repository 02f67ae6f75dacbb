"""Ending the turn, which banks any AP that are left (F2)."""

from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition, always_allowed, no_cost, not_valued
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.turn.turns import pass_turn


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> Combatant:
    """Returns the next actor, since the fight loop is slower if it must read that back from the record."""
    return pass_turn(fight, actor)


DEFINITION = ActionDefinition(no_cost, always_allowed, perform, not_valued)
