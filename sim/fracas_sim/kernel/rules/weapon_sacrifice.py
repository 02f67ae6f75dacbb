"""Destroying a melee weapon to roll an attack again (A5). It costs no action, and the new roll stands."""

from fracas_sim.kernel.codes import WeaponOrder
from fracas_sim.kernel.dice import roll_damage
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.machine import as_one, unlikely
from fracas_sim.kernel.rules.hit import reduced
from fracas_sim.kernel.rules.standing import is_last_enemy
from fracas_sim.kernel.rules.threshold import health_cost, most_survivable
from fracas_sim.kernel.rules.weapons import destroy, weapon_of
from fracas_sim.kernel.sheets import Weapon
from fracas_sim.kernel.state import Body, Fight


@rule
def might_reroll(fight: Fight, attacker: Body, weapon: Weapon) -> bool:
    """`to_finish` is only for the turn's last attack."""
    order = attacker.orders.weapon
    if not unlikely(order != WeaponOrder.NEVER):
        return False
    is_due = (order == WeaponOrder.ON_MISS) | (fight.now.ap < weapon.cost)
    return as_one(fight.setup.armour_sacrifice & weapon.melee & is_due)


@rare
def will_reroll(fight: Fight, attacker: Body, target: Body, slot: int, rolled: int) -> bool:
    """Whether one that might gives up the weapon, having seen the damage. A miss is no damage."""
    order, weapon = attacker.orders.weapon, weapon_of(fight, attacker, slot)
    if attacker.durability[slot] <= 0:
        return False
    damage = reduced(fight, target, weapon.melee, rolled)
    if order == WeaponOrder.ON_MISS:
        return health_cost(fight, target, damage)[0] == 0
    average = reduced(fight, target, weapon.melee, int(weapon.damage.average))
    has_spare, survivable = attacker.usable != 1 << slot, most_survivable(fight, target)
    would_finish = as_one((damage <= survivable) & (survivable < average))
    return would_finish and (has_spare or is_last_enemy(fight, target))


@rare
def reroll_damage(fight: Fight, attacker: Body, slot: int, bonus: int, advantage: int) -> int:
    """Where attacks always hit."""
    destroy(fight, attacker, slot)
    rolled = roll_damage(fight, attacker, weapon_of(fight, attacker, slot).damage, bonus, advantage)
    report(fight, Event.WEAPON_SACRIFICED, attacker, slot, rolled)
    return rolled
