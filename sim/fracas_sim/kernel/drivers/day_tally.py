"""Adds what the party has after each step of a day to integer sums."""

from fracas_sim.kernel.compiler.intrinsics import lowest_bit, u64
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.drivers.fight_tally import add_row, add_wide, current_row
from fracas_sim.kernel.model import day
from fracas_sim.kernel.model.day import Currency, Resource
from fracas_sim.kernel.model.setup import ARMOUR
from fracas_sim.kernel.model.state import Fight
from fracas_sim.kernel.model.tally import MEASURE_COUNT, Measure
from fracas_sim.kernel.rules.day.party import carried_by, party_of


@noinline
def tally_step(fight: Fight) -> None:
    step, party, sums = fight.step, party_of(fight), fight.step.sums
    sums.days += u64(1)
    sums.survived += u64(party.continues)
    sums.won += u64(party.may_loot)
    sums.went_short += u64(party.went_short)
    run_out = 0
    for resource in range(day.PERSONAL_RESOURCES):
        step.amounts[resource] = 0
    step.amounts[Resource.BULLETS] = party.stores[Currency.BULLETS]
    step.amounts[Resource.ENERGY] = party.stores[Currency.ENERGY]
    for index in range(step.member_count):
        member, carried = step.party_members[index], carried_by(fight, index)
        sums.members[index].dead += u64(carried.dead)
        resources = member.resource_mask
        while resources:
            resource, resources = lowest_bit(resources), resources & (resources - 1)
            amount = _personal_amount(member, carried, resource)
            _add_stock(sums.members[index].stocks[resource], amount)
            step.amounts[resource] += amount
            run_out |= (amount == 0) << resource
    resources = step.resource_mask
    while resources:
        resource, resources = lowest_bit(resources), resources & (resources - 1)
        amount = step.amounts[resource] if resource < day.PERSONAL_RESOURCES else _shared_amount(party, resource)
        _add_stock(sums.stocks[resource], amount)
        sums.stocks[resource].anyone_run_out += u64((run_out >> resource) & 1)


@inline
def _personal_amount(member: day.PartyMember, carried: day.CarriedState, resource: int) -> int:
    if resource == Resource.HEALTH:
        return carried.health
    if resource == Resource.BULLETS:
        return carried.goods[Currency.BULLETS]
    if resource == Resource.ARMOUR:
        return carried.durability[ARMOUR]
    if resource == Resource.GRIT:
        return carried.grit
    if resource == Resource.ENERGY:
        return carried.goods[Currency.ENERGY]
    amount, is_shots = 0, resource == Resource.SHOTS
    slots = member.shots_mask if is_shots else member.stim_mask if resource == Resource.DOSES else member.daily_mask
    while slots:
        amount += carried.shots[lowest_bit(slots)] if is_shots else carried.uses[lowest_bit(slots)]
        slots &= slots - 1
    return amount


@inline
def _shared_amount(party: day.PartyState, resource: int) -> int:
    return party.tokens if resource == Resource.LUCK else party.stores[resource - Resource.CHIPS + Currency.CHIPS]


@inline
def _add_stock(sums: day.StockSums, amount: int) -> None:
    add_wide(sums.left, amount)
    sums.run_out += u64(amount == 0)


@noinline
def tally_day(fight: Fight) -> None:
    """Called at the last step for every day, including those that ended earlier."""
    party, sums = party_of(fight), fight.step.sums
    for part in range(1, day.PROFIT_PARTS):
        party.profit[day.ProfitPart.TOTAL] += party.profit[part]
    sums.has_dead += u64(party.has_dead)
    _add_profit(sums.profit, party)
    if party.continues:
        _add_profit(sums.profit_if_survived, party)
    if len(fight.rows) > 0:
        _record_row(fight, party)


@inline
def _record_row(fight: Fight, party: day.PartyState) -> None:
    row = current_row(fight)
    for measure in range(MEASURE_COUNT):
        row.values[measure] = party.measures.values[measure]
    row.values[Measure.WIN], row.values[Measure.ANYONE_DIES] = party.continues, party.has_dead
    row.values[Measure.LOSE_ANYONE], row.values[Measure.LUCK_SPENT] = row.values[Measure.DOWN] > 0, party.tokens_spent
    add_row(fight, row)


@noinline
def _add_profit(sums: day.ProfitSums, party: day.PartyState) -> None:
    for part in range(day.PROFIT_PARTS):
        chips = party.profit[part]
        add_wide(sums.gains[part] if chips > 0 else sums.losses[part], abs(chips))
