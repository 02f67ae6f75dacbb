"""Armour (A1, N5) and its sacrifice (A3)."""

from fracas_sim.kernel.accessors import stat_block_of, uses
from fracas_sim.kernel.compiler.intrinsics import select
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event, Feature
from fracas_sim.kernel.model.setup import ARMOUR
from fracas_sim.kernel.model.state import Combatant, Fight


@inline
def armour_reduction(wearer: Combatant) -> int:
    """Unbroken armour takes its reduction off every hit (A1)."""
    return select(wearer.durability[ARMOUR] != 0, wearer.reduction, 0)


@inline
def armour_defence(fight: Fight, wearer: Combatant) -> int:
    """Unbroken armour adds to its wearer's defence (N5). `damage/threshold.py` adds to its threshold."""
    is_worn = uses(fight, Feature.ARMOUR_BONUS) and wearer.durability[ARMOUR] != 0
    return stat_block_of(fight, wearer).armour_defence if is_worn else 0


@inline
def sacrifice_armour(fight: Fight, wearer: Combatant, damage: int, points: int) -> int:
    """Move `points` of damage onto its durability (A3), and return the rest. At 0 it is broken for later hits."""
    wearer.durability[ARMOUR] -= points
    if points > 0:
        log_event(fight, Event.ARMOUR_SACRIFICED, wearer, points, wearer.durability[ARMOUR])
    return damage - points
