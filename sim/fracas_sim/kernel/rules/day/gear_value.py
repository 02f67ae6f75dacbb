"""Gear is worth its recipe (F10) until it breaks or fires its last shot, and then nothing."""

from fracas_sim.kernel.compiler.intrinsics import lowest_bit
from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.model.day import CarriedState, PartyMember
from fracas_sim.kernel.model.state import Fight


@noinline
def spent_gear(member: PartyMember, carried: CarriedState) -> int:
    """A bit for each item that is broken or has no shots left."""
    spent, slots = 0, member.durability_mask | member.shots_mask
    while slots:
        slot, slots = lowest_bit(slots), slots & (slots - 1)
        is_empty = (member.shots_mask >> slot) & 1 != 0 and carried.shots[slot] == 0
        spent |= (is_empty | ((member.durability_mask >> slot) & (carried.durability[slot] == 0))) << slot
    return spent


@noinline
def value_of_gear(fight: Fight, member: PartyMember, slots: int) -> int:
    chips = 0
    while slots:
        chips += fight.stat_blocks[member.combatant].chips[lowest_bit(slots)]
        slots &= slots - 1
    return chips
