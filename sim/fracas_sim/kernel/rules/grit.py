"""Spending grit to heal (P6)."""

from fracas_sim.kernel.codes import Feature, RecoverOrder, Verb
from fracas_sim.kernel.features import extra_of, uses
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.rules.health import can_be_healed, heal
from fracas_sim.kernel.state import Body, Fight


@rule
def can_recover(fight: Fight, actor: Body) -> bool:
    return uses(fight, Feature.GRIT) and extra_of(fight, actor).grit > 0 and can_be_healed(fight, actor)


@rule
def recovery(fight: Fight, actor: Body) -> int:
    """1 grit heals a quarter of Health, and at least 1."""
    return max(1, extra_of(fight, actor).full_health >> 2)


@rule
def is_ordered_to_recover(fight: Fight, actor: Body) -> bool:
    """The order `when_hurt`, as a turn starts (T)."""
    is_hurt = 2 * actor.health <= extra_of(fight, actor).full_health
    wanted = is_hurt & (actor.orders.recover == RecoverOrder.WHEN_HURT) & (fight.now.ap >= fight.setup.usual_cost)
    return wanted and can_recover(fight, actor)


@rare
def recover(fight: Fight, actor: Body) -> None:
    extra_of(fight, actor).grit -= 1
    heal(fight, actor, recovery(fight, actor))
    if fight.now.due == Verb.RECOVER:
        fight.now.due = Verb.END_TURN.value
