"""Shields (A2) and their sacrifice (A4)."""

from fracas_sim.kernel.compiler.intrinsics import i64
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event
from fracas_sim.kernel.model.setup import SHIELD
from fracas_sim.kernel.model.state import Combatant, Fight


@inline
def shield_reduction(fight: Fight, bearer: Combatant, melee: bool) -> int:
    """An unbroken shield takes 1 off every melee hit (A2)."""
    return i64(fight.setup.armour_sacrifice & melee & (bearer.durability[SHIELD] != 0))


@inline
def can_block(bearer: Combatant, melee: bool) -> bool:
    """Only a melee hit can be blocked (A4), and not with a shield that has no durability (A7)."""
    return melee & (bearer.durability[SHIELD] > 0)


@inline
def sacrifice_shield(fight: Fight, bearer: Combatant, damage: int) -> int:
    """Destroy the shield to block one whole hit (A4), and return the damage that is left."""
    bearer.durability[SHIELD] = 0
    log_event(fight, Event.SHIELD_SACRIFICED, bearer, damage)
    return 0
