"""What the party finds, and how it shares out bullets and energy."""

from fracas_sim.kernel.codes import Amount
from fracas_sim.kernel.dice import roll_amount
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.machine import quotient
from fracas_sim.kernel.rules.day.party import kit_of, party_of
from fracas_sim.kernel.sheets import NOBODY
from fracas_sim.kernel.state import Fight
from fracas_sim.kernel.travel import GOODS, MOST_HELD, OWN_GOODS, Part


@rare
def take_loot(fight: Fight) -> None:
    """There is none after a fight that the party did not win."""
    party, loot = party_of(fight), fight.step.stop.loot
    for good in range(GOODS):
        if party.may_loot and loot[good].given:
            rolled = roll_amount(fight, fight.bodies[0], loot[good], Amount.EFFORT, 0, NOBODY)
            found = max(0, min(rolled, MOST_HELD - party.stores[good]))
            party.stores[good] += found
            party.profit[Part.LOOT] += found * fight.step.worth[good]


@rare
def share_out(fight: Fight) -> None:
    """Evenly among the living who have a use for them, with the odd ones to the first listed."""
    stores = party_of(fight).stores
    for good in range(OWN_GOODS):
        takers = 0
        for member in range(fight.step.members):
            takers += _takes(fight, member, good)
        for member in range(fight.step.members):
            if _takes(fight, member, good):
                goods = kit_of(fight, member).goods
                share = min(quotient(stores[good] + takers - 1, takers), MOST_HELD - goods[good])
                goods[good], stores[good], takers = goods[good] + share, stores[good] - share, takers - 1


@rule
def _takes(fight: Fight, member: int, good: int) -> bool:
    return (fight.step.travellers[member].needs >> good) & 1 != 0 and not kit_of(fight, member).dead
