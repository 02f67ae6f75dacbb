"""Paying at a stop: from the stores first, and then, for bullets (D10) and energy, from whoever has most."""

from fracas_sim.kernel.jit import rare
from fracas_sim.kernel.machine import quotient
from fracas_sim.kernel.rules.day.party import kit_of, party_of
from fracas_sim.kernel.state import Fight
from fracas_sim.kernel.travel import GOODS, OWN_GOODS, Price


@rare
def pay_for(fight: Fight, price: Price, wanted: int, part: int) -> int:
    """Pay for as many as the party can, and say how many. It counts toward that part of the profit."""
    party, bought = party_of(fight), wanted
    for good in range(GOODS):
        if price.goods[good] > 0:
            bought = min(bought, quotient(_held(fight, good), price.goods[good]))
    for good in range(GOODS):
        _spend(fight, good, bought * price.goods[good])
    party.went_short |= bought < wanted
    party.profit[part] -= bought * price.chips
    fight.now.budget -= 1
    return bought


@rare
def _held(fight: Fight, good: int) -> int:
    held = party_of(fight).stores[good]
    for member in range(fight.step.members if good < OWN_GOODS else 0):
        held += kit_of(fight, member).goods[good]
    return held


@rare
def _spend(fight: Fight, good: int, due: int) -> None:
    stores = party_of(fight).stores
    stores[good], due = max(0, stores[good] - due), due - stores[good]
    while due > 0:
        richest = kit_of(fight, 0)
        for member in range(fight.step.members):
            if kit_of(fight, member).goods[good] > richest.goods[good]:
                richest = kit_of(fight, member)
        share = min(richest.goods[good], (due + 1) >> 1)  # By halves, so that a large price is spread in few steps.
        richest.goods[good], due = richest.goods[good] - share, due - share
        fight.now.budget -= 1
