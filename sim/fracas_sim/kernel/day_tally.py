"""Adds what the party has after each step of a day to integer sums."""

from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.machine import bits, lowest_bit
from fracas_sim.kernel.rules.day.party import kit_of, party_of
from fracas_sim.kernel.sheets import ARMOUR
from fracas_sim.kernel.state import Fight
from fracas_sim.kernel.tally import add_wide
from fracas_sim.kernel.travel import (
    OWN_RESOURCES,
    PARTS,
    Good,
    Kit,
    Part,
    Party,
    ProfitSums,
    Resource,
    StockSums,
    Traveller,
)


@rare
def take_stock(fight: Fight) -> None:
    step, party, sums = fight.step, party_of(fight), fight.step.sums
    sums.days += bits(1)
    sums.survived += bits(party.goes_on)
    sums.won += bits(party.may_loot)
    sums.went_short += bits(party.went_short)
    run_out = 0
    for resource in range(OWN_RESOURCES):
        step.amounts[resource] = 0
    step.amounts[Resource.BULLETS], step.amounts[Resource.ENERGY] = (
        party.stores[Good.BULLETS],
        party.stores[Good.ENERGY],
    )
    for member in range(step.members):
        traveller, kit = step.travellers[member], kit_of(fight, member)
        sums.members[member].dead += bits(kit.dead)
        counted = traveller.counted
        while counted:
            resource, counted = lowest_bit(counted), counted & (counted - 1)
            amount = _amount(traveller, kit, resource)
            _add_stock(sums.members[member].stocks[resource], amount)
            step.amounts[resource] += amount
            run_out |= (amount == 0) << resource
    counted = step.counted
    while counted:
        resource, counted = lowest_bit(counted), counted & (counted - 1)
        _add_stock(
            sums.stocks[resource], step.amounts[resource] if resource < OWN_RESOURCES else _pooled(party, resource)
        )
        sums.stocks[resource].anyone_run_out += bits((run_out >> resource) & 1)


@rule
def _amount(traveller: Traveller, kit: Kit, resource: int) -> int:
    if resource == Resource.HEALTH:
        return kit.health
    if resource == Resource.BULLETS:
        return kit.goods[Good.BULLETS]
    if resource == Resource.ARMOUR:
        return kit.durability[ARMOUR]
    if resource == Resource.GRIT:
        return kit.grit
    if resource == Resource.ENERGY:
        return kit.goods[Good.ENERGY]
    amount, is_shots = 0, resource == Resource.SHOTS
    slots = traveller.loaded if is_shots else traveller.doses if resource == Resource.DOSES else traveller.dailies
    while slots:
        amount += kit.shots[lowest_bit(slots)] if is_shots else kit.uses[lowest_bit(slots)]
        slots &= slots - 1
    return amount


@rule
def _pooled(party: Party, resource: int) -> int:
    return party.tokens if resource == Resource.LUCK else party.stores[resource - Resource.CHIPS + Good.CHIPS]


@rule
def _add_stock(sums: StockSums, amount: int) -> None:
    add_wide(sums.left, amount)
    sums.run_out += bits(amount == 0)


@rare
def close_the_books(fight: Fight) -> None:
    """At the last step, for every day, wherever it ended."""
    party, sums = party_of(fight), fight.step.sums
    for part in range(1, PARTS):
        party.profit[Part.TOTAL] += party.profit[part]
    sums.has_dead += bits(party.has_dead)
    _add_profit(sums.profit, party)
    if party.goes_on:
        _add_profit(sums.profit_if_survived, party)


@rare
def _add_profit(sums: ProfitSums, party: Party) -> None:
    for part in range(PARTS):
        chips = party.profit[part]
        add_wide(sums.gains[part] if chips > 0 else sums.losses[part], abs(chips))
