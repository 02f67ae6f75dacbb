"""Shields (A2) and their sacrifice (A4)."""

from fracas_sim.kernel.codes import ShieldOrder
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.jit import rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.machine import long
from fracas_sim.kernel.rules.threshold import would_drop
from fracas_sim.kernel.sheets import SHIELD
from fracas_sim.kernel.state import Body, Fight


@rule
def shield_reduction(fight: Fight, bearer: Body, melee: bool) -> int:
    """An unbroken shield takes 1 off every melee hit."""
    return long(fight.setup.armour_sacrifice & melee & (bearer.durability[SHIELD] != 0))


@rule
def will_block(fight: Fight, bearer: Body, melee: bool, damage: int, armour_points: int) -> bool:
    """Whether the bearer's orders give up the shield, having seen the damage and what its armour would take."""
    order = bearer.orders.shield
    drops = would_drop(fight, bearer, damage - armour_points)
    wanted = ((order == ShieldOrder.TO_SURVIVE) & drops) | ((order == ShieldOrder.ALWAYS) & (damage > 0))
    return wanted & melee & (bearer.durability[SHIELD] > 0)


@rule
def block(fight: Fight, bearer: Body, damage: int) -> int:
    """Destroy the shield to stop one whole hit, and return the damage that is left."""
    bearer.durability[SHIELD] = 0
    report(fight, Event.SHIELD_SACRIFICED, bearer, damage)
    return 0
