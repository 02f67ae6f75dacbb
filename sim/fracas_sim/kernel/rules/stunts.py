"""Stunts (D5)."""

from fracas_sim.kernel.codes import StuntOrder
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.features import extra_of
from fracas_sim.kernel.jit import rare
from fracas_sim.kernel.log import report
from fracas_sim.kernel.rules.hit import reduced
from fracas_sim.kernel.rules.threshold import most_survivable
from fracas_sim.kernel.sheets import ARMOUR, Weapon
from fracas_sim.kernel.state import Body, Fight


@rare
def spend_stunt(fight: Fight, attacker: Body, target: Body, weapon: Weapon, stunt: int, damage: int) -> int:
    """Spend it on metres, on defence against the next attack, or on damage. Returns the damage that it adds."""
    use = attacker.orders.stunt
    if use == StuntOrder.JUDGED:
        gear = max(0, target.durability[ARMOUR]) * fight.setup.armour_sacrifice
        if reduced(fight, target, weapon.melee, damage) - gear <= most_survivable(fight, target):
            use = StuntOrder.DAMAGE.value
        else:
            use = StuntOrder.MOVE.value if weapon.melee and fight.now.ap > 0 else StuntOrder.DEFENCE.value
    report(fight, Event.STUNT_SPENT, attacker, use, stunt)
    if use == StuntOrder.MOVE:
        fight.now.free_metres += stunt
    elif use == StuntOrder.DEFENCE:
        extra_of(fight, attacker).guard = max(stunt, extra_of(fight, attacker).guard)
    return stunt * (use == StuntOrder.DAMAGE)
