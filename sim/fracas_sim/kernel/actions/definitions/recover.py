"""Spending 1 grit to heal (P6)."""

from fracas_sim.kernel.accessors import extra_of, uses
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition, default_cost
from fracas_sim.kernel.ai.evaluation.effect_values import healing_value
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.compiler.vectors import at
from fracas_sim.kernel.model.action_kinds import ActionKind
from fracas_sim.kernel.model.enums import Feature, RecoverOrder
from fracas_sim.kernel.model.groups import Group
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


@inline
def value(fight: Fight, actor: Combatant, action: Action, targets: Group) -> float:
    return at(healing_value(fight, targets, float(recovery_amount(fight, actor))), actor.index)


@inline
def might_pay(fight: Fight, actor: Combatant) -> bool:
    """Only when hurt, since grit is also what keeps it alive if it goes down."""
    extra = extra_of(fight, actor)
    is_hurt = (2 * actor.health <= extra.full_health) & (extra.grit > 0)
    return uses(fight, Feature.GRIT) and is_hurt & (actor.orders.recover == RecoverOrder.BY_VALUE)


DEFINITION = ActionDefinition(default_cost, is_allowed, perform, value, might_pay=might_pay)
