"""Spending grit to heal (P6)."""

from fracas_sim.kernel.accessors import extra_of, uses
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.damage.health import can_be_healed, heal


@inline
def can_recover(fight: Fight, actor: Combatant) -> bool:
    return uses(fight, Feature.GRIT) and extra_of(fight, actor).grit > 0 and can_be_healed(fight, actor)


@inline
def recovery_amount(fight: Fight, actor: Combatant) -> int:
    """1 grit heals a quarter of Health, and at least 1."""
    return max(1, extra_of(fight, actor).full_health >> 2)


@noinline
def recover(fight: Fight, combatant: Combatant) -> None:
    extra_of(fight, combatant).grit -= 1
    heal(fight, combatant, recovery_amount(fight, combatant))
