"""Destroying a melee weapon to roll its damage again (A5)."""

from fracas_sim.kernel.codes import Event, WeaponOrder
from fracas_sim.kernel.dice import roll_damage
from fracas_sim.kernel.jit import rare
from fracas_sim.kernel.log import report
from fracas_sim.kernel.rules.ending import is_last_enemy
from fracas_sim.kernel.rules.hit import reduced
from fracas_sim.kernel.rules.threshold import health_cost, most_survivable
from fracas_sim.kernel.rules.weapons import rearm, weapon_of
from fracas_sim.kernel.state import Body, Fight


@rare
def will_reroll(fight: Fight, attacker: Body, target: Body, slot: int, rolled: int) -> bool:
    """Whether an order other than `never` gives up the weapon, having seen the roll."""
    order, weapon = attacker.orders.weapon, weapon_of(fight, attacker, slot)
    if not (fight.setup.armour_sacrifice and weapon.melee and attacker.durability[slot] > 0):
        return False
    damage = reduced(fight, target, weapon, rolled)
    if order == WeaponOrder.ON_MISS:
        return health_cost(fight, target, damage)[0] == 0
    average = reduced(fight, target, weapon, int(weapon.average))
    last_attack, has_spare = fight.now.ap < weapon.ap, attacker.usable != 1 << slot
    would_finish = damage <= most_survivable(fight, target) < average
    return would_finish and last_attack and (has_spare or is_last_enemy(fight, target))


@rare
def reroll(fight: Fight, attacker: Body, slot: int) -> int:
    """It costs no action. The new roll stands, and still uses that weapon's damage."""
    attacker.durability[slot] = 0
    rearm(fight, attacker)
    rolled = roll_damage(fight, attacker, weapon_of(fight, attacker, slot))
    report(fight, Event.WEAPON_SACRIFICED, attacker, slot, rolled)
    return rolled
