"""Fleeing from the edge of the field (C14)."""

from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition, no_cost, not_valued
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.geometry.reach import is_at_edge
from fracas_sim.kernel.model.enums import ExitKind
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.attack.grapple import is_held
from fracas_sim.kernel.rules.turn.flee import leave_fight


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    return is_at_edge(fight, actor) and not is_held(fight, actor)


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    leave_fight(fight, actor, ExitKind.FLED)


DEFINITION = ActionDefinition(no_cost, is_allowed, perform, not_valued)
