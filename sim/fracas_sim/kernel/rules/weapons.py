"""Ammunition (C4), and which weapons are usable (C5)."""

from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.machine import lowest_bit, pick, unlikely
from fracas_sim.kernel.sheets import FISTS, Weapon
from fracas_sim.kernel.state import Body, Fight


@rule
def weapon_of(fight: Fight, body: Body, slot: int) -> Weapon:
    return fight.sheets[body.index].weapons[slot]


@rule
def first_usable(body: Body) -> int:
    return lowest_bit(body.usable)


@rule
def is_usable(body: Body, slot: int) -> bool:
    return (body.usable >> slot) & 1 != 0


@rule
def can_wield(body: Body, slot: int) -> bool:
    """A usable weapon, or its fists."""
    return ((body.usable | 1 << FISTS) >> slot) & 1 != 0


@rare
def rearm(fight: Fight, body: Body) -> None:
    """Note the weapons that it still has, unbroken and with ammunition. With none, it uses its fists."""
    usable = 0
    for slot in range(fight.sheets[body.index].weapon_count):
        loaded = body.ammunition[weapon_of(fight, body, slot).stock] != 0
        usable |= (loaded & (body.durability[slot] != 0)) << slot
    usable &= ~body.seized
    body.usable = pick(usable != 0, usable, 1 << FISTS)


@rule
def spend_ammunition(fight: Fight, body: Body, weapon: Weapon) -> None:
    """Spend one of the weapon's own shots, or of its owner's bullets."""
    body.ammunition[weapon.stock] -= 1
    if unlikely(body.ammunition[weapon.stock] == 0):
        rearm(fight, body)


@rule
def destroy(fight: Fight, owner: Body, slot: int) -> None:
    owner.durability[slot] = 0
    rearm(fight, owner)
