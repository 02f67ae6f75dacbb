"""Buying, and crafting (F10). The dead get nothing."""

from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.rules.day.party import kit_of, party_of
from fracas_sim.kernel.rules.day.paying import pay_for
from fracas_sim.kernel.rules.day.value import spent_gear
from fracas_sim.kernel.state import Fight
from fracas_sim.kernel.travel import Order, Part, Ware


@rare
def restock(fight: Fight, first: int, last: int) -> None:
    """Those of the stop's orders. Crafting takes someone standing who has the tech level."""
    party, tech = party_of(fight), 0
    fight.now.budget -= (last - first) >> 4  # Looking is work too.
    for member in range(fight.step.members):
        tech = max(tech, fight.step.travellers[member].tech * (fight.bodies[member].health > 0))
    for number in range(first, last):
        order = fight.step.stop.orders[number]
        wanted = _lacking(fight, order)
        if wanted > 0 and order.tech > tech:
            party.went_short = True
        elif wanted > 0:
            got = pay_for(fight, order.price, wanted, Part.RESTOCKING.value)
            party.profit[Part.RESTOCKING] += got * order.chips
            _hand_over(fight, order, got)


@rule
def _lacking(fight: Fight, order: Order) -> int:
    kit = kit_of(fight, order.member)
    if order.ware == Ware.STORES:
        return order.up_to - party_of(fight).stores[order.slot]
    if kit.dead:
        return 0
    if order.ware == Ware.GEAR:
        return (spent_gear(fight.step.travellers[order.member], kit) >> order.slot) & 1
    return order.up_to - (kit.uses[order.slot] if order.ware == Ware.DOSES else kit.goods[order.slot])


@rule
def _hand_over(fight: Fight, order: Order, got: int) -> None:
    kit, slot = kit_of(fight, order.member), order.slot
    if order.ware == Ware.STORES:
        party_of(fight).stores[slot] += got
    elif order.ware == Ware.OWN_GOODS:
        kit.goods[slot] += got
    elif order.ware == Ware.DOSES:
        kit.uses[slot] += got
    elif got > 0:
        traveller, at_dawn = fight.step.travellers[order.member], fight.fresh[order.member]
        if (traveller.wearing >> slot) & 1:
            kit.durability[slot] = at_dawn.durability[slot]
        if (traveller.loaded >> slot) & 1:
            kit.shots[slot] = at_dawn.ammunition[slot]
