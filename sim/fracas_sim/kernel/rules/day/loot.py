"""What the party finds, and how it shares out bullets and energy."""

from fracas_sim.kernel.compiler.intrinsics import unsigned_div
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.dice import roll_amount
from fracas_sim.kernel.model.day import CURRENCIES, MAX_HELD, PERSONAL_CURRENCIES, ProfitPart
from fracas_sim.kernel.model.enums import RollPurpose
from fracas_sim.kernel.model.state import Fight
from fracas_sim.kernel.rules.day.party import carried_by, party_of


@noinline
def take_loot(fight: Fight) -> None:
    """There is none after a fight that the party did not win."""
    party, loot = party_of(fight), fight.step.stop.loot
    for currency in range(CURRENCIES):
        if party.may_loot and loot[currency].given:
            rolled = roll_amount(fight, fight.combatants[0], loot[currency], RollPurpose.EFFORT)
            found = max(0, min(rolled, MAX_HELD - party.stores[currency]))
            party.stores[currency] += found
            party.profit[ProfitPart.LOOT] += found * fight.step.worth[currency]


@noinline
def share_out(fight: Fight) -> None:
    """Divide the stores evenly among the living who have a use for them. The first listed get any remainder."""
    stores = party_of(fight).stores
    for currency in range(PERSONAL_CURRENCIES):
        takers = 0
        for index in range(fight.step.member_count):
            takers += _takes_share(fight, index, currency)
        for index in range(fight.step.member_count):
            if _takes_share(fight, index, currency):
                goods = carried_by(fight, index).goods
                share = min(unsigned_div(stores[currency] + takers - 1, takers), MAX_HELD - goods[currency])
                goods[currency], stores[currency] = goods[currency] + share, stores[currency] - share
                takers -= 1


@inline
def _takes_share(fight: Fight, index: int, currency: int) -> bool:
    return (fight.step.party_members[index].needs_mask >> currency) & 1 != 0 and not carried_by(fight, index).dead
