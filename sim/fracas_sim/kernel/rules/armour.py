"""Armour (A1) and its sacrifice (A3)."""

from fracas_sim.kernel.codes import ArmourOrder
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.jit import rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.machine import pick, unlikely
from fracas_sim.kernel.rules.threshold import health_cost, most_survivable, would_drop
from fracas_sim.kernel.sheets import ARMOUR
from fracas_sim.kernel.state import Body, Fight


@rule
def armour_reduction(wearer: Body) -> int:
    """Unbroken armour takes its reduction off every hit."""
    return pick(wearer.durability[ARMOUR] != 0, wearer.reduction, 0)


@rule
def points_to_sacrifice(fight: Fight, wearer: Body, damage: int) -> int:
    """How much of a hit the wearer's orders move onto its armour."""
    order = wearer.orders.armour
    durability = max(0, wearer.durability[ARMOUR])  # Armour that never wears has nothing to give (A7).
    if unlikely(order == ArmourOrder.ALWAYS):
        return min(damage, durability)
    if order == ArmourOrder.NEVER:
        return 0
    if would_drop(fight, wearer, damage):
        excess = damage - most_survivable(fight, wearer)
        return pick(excess <= durability, excess, 0)
    if order == ArmourOrder.TO_SAVE_HEALTH:
        crossed, left_over = health_cost(fight, wearer, damage)
        points = left_over + 1
        return pick((crossed > 0) & (points <= min(durability, wearer.orders.armour_per_health)), points, 0)
    return 0


@rule
def soak(fight: Fight, wearer: Body, damage: int, points: int) -> int:
    """Move damage onto the armour, point for point, and return the rest. At 0 it is broken from the next hit on."""
    wearer.durability[ARMOUR] -= points
    if points > 0:
        report(fight, Event.ARMOUR_SACRIFICED, wearer, points, wearer.durability[ARMOUR])
    return damage - points
