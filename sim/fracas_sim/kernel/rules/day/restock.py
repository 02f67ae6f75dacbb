"""Buying, and crafting (F10). The dead get nothing."""

from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.day import ProfitPart, RestockKind, RestockOrder
from fracas_sim.kernel.model.state import Fight
from fracas_sim.kernel.rules.day.gear_value import spent_gear
from fracas_sim.kernel.rules.day.party import carried_by, party_of
from fracas_sim.kernel.rules.day.payment import pay_for


@noinline
def restock(fight: Fight, first: int, last: int) -> None:
    """Fill the stop's orders in `range(first, last)`. Crafting needs someone standing who has the tech level."""
    party, tech = party_of(fight), 0
    fight.now.budget -= (last - first) >> 4  # Charge for scanning the orders.
    for index in range(fight.step.member_count):
        tech = max(tech, fight.step.party_members[index].tech * (fight.combatants[index].health > 0))
    for number in range(first, last):
        order = fight.step.stop.orders[number]
        wanted = _shortfall(fight, order)
        if wanted > 0 and order.tech > tech:
            party.went_short = True
        elif wanted > 0:
            obtained = pay_for(fight, order.price, wanted, ProfitPart.RESTOCKING.value)
            party.profit[ProfitPart.RESTOCKING] += obtained * order.chips
            _deliver(fight, order, obtained)


@inline
def _shortfall(fight: Fight, order: RestockOrder) -> int:
    carried = carried_by(fight, order.member)
    if order.kind == RestockKind.STORES:
        return order.up_to - party_of(fight).stores[order.slot]
    if carried.dead:
        return 0
    if order.kind == RestockKind.GEAR:
        return (spent_gear(fight.step.party_members[order.member], carried) >> order.slot) & 1
    return order.up_to - (carried.uses[order.slot] if order.kind == RestockKind.DOSES else carried.goods[order.slot])


@inline
def _deliver(fight: Fight, order: RestockOrder, obtained: int) -> None:
    carried, slot = carried_by(fight, order.member), order.slot
    if order.kind == RestockKind.STORES:
        party_of(fight).stores[slot] += obtained
    elif order.kind == RestockKind.OWN_GOODS:
        carried.goods[slot] += obtained
    elif order.kind == RestockKind.DOSES:
        carried.uses[slot] += obtained
    elif obtained > 0:
        member, at_dawn = fight.step.party_members[order.member], fight.fresh[order.member]
        if (member.durability_mask >> slot) & 1:
            carried.durability[slot] = at_dawn.durability[slot]
        if (member.shots_mask >> slot) & 1:
            carried.shots[slot] = at_dawn.ammunition[slot]
