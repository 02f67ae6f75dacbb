"""Gear is worth its recipe (F10) until it breaks or fires its last shot, and then nothing."""

from fracas_sim.kernel.jit import rare
from fracas_sim.kernel.machine import lowest_bit
from fracas_sim.kernel.state import Fight
from fracas_sim.kernel.travel import Kit, Traveller


@rare
def spent_gear(traveller: Traveller, kit: Kit) -> int:
    """A bit for each item that is broken or has no shots left."""
    spent, slots = 0, traveller.wearing | traveller.loaded
    while slots:
        slot, slots = lowest_bit(slots), slots & (slots - 1)
        is_empty = (traveller.loaded >> slot) & 1 != 0 and kit.shots[slot] == 0
        spent |= (is_empty | ((traveller.wearing >> slot) & (kit.durability[slot] == 0))) << slot
    return spent


@rare
def value_of_gear(fight: Fight, traveller: Traveller, slots: int) -> int:
    chips = 0
    while slots:
        chips += fight.sheets[traveller.seat].chips[lowest_bit(slots)]
        slots &= slots - 1
    return chips
