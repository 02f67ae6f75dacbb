"""Paying at a stop: from the stores first, and then, for bullets (D10) and energy, from whoever has most."""

from fracas_sim.kernel.compiler.intrinsics import unsigned_div
from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.model.day import CURRENCIES, PERSONAL_CURRENCIES, Price
from fracas_sim.kernel.model.state import Fight
from fracas_sim.kernel.rules.day.party import carried_by, party_of


@noinline
def pay_for(fight: Fight, price: Price, wanted: int, part: int) -> int:
    """Buy up to `wanted` units, and return how many the party could afford. The cost goes to that `ProfitPart`."""
    party, bought = party_of(fight), wanted
    for currency in range(CURRENCIES):
        if price.goods[currency] > 0:
            bought = min(bought, unsigned_div(_held(fight, currency), price.goods[currency]))
    for currency in range(CURRENCIES):
        _spend(fight, currency, bought * price.goods[currency])
    party.went_short |= bought < wanted
    party.profit[part] -= bought * price.chips
    fight.now.budget -= 1
    return bought


@noinline
def _held(fight: Fight, currency: int) -> int:
    held = party_of(fight).stores[currency]
    for index in range(fight.step.member_count if currency < PERSONAL_CURRENCIES else 0):
        held += carried_by(fight, index).goods[currency]
    return held


@noinline
def _spend(fight: Fight, currency: int, due: int) -> None:
    stores = party_of(fight).stores
    stores[currency], due = max(0, stores[currency] - due), due - stores[currency]
    while due > 0:
        richest = carried_by(fight, 0)
        for index in range(fight.step.member_count):
            if carried_by(fight, index).goods[currency] > richest.goods[currency]:
                richest = carried_by(fight, index)
        share = min(richest.goods[currency], (due + 1) >> 1)  # By halves, so that a large price is spread in few steps.
        richest.goods[currency], due = richest.goods[currency] - share, due - share
        fight.now.budget -= 1
