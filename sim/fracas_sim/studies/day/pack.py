"""Packs a validated day into the kernel's records: one for dawn and one for each step."""

from fracas.v1.day_pb2 import Day, DayStop, Goods
from fracas_sim.cancellation import Cancel
from fracas_sim.formats import scalars
from fracas_sim.kernel.compiler.structs import resize
from fracas_sim.kernel.model.day import Currency, Price, Resource
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.state import Fight
from fracas_sim.scenario.pack.parts import PartPacker
from fracas_sim.scenario.pack.scenario import pack
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.studies.day import party
from fracas_sim.studies.day.market import Market, amounts


def member_resources(dawn: Encounter) -> list[list[Resource]]:
    return [party.resources_of(entry.member, dawn.rules) for _index, entry in party.roster_entries(dawn)]


def party_resources(day: Day, dawn: Encounter) -> list[Resource]:
    """The resources to track: any that a member has, luck, and goods held at dawn, looted, bought or crafted."""
    tracked, side = {resource for own in member_resources(dawn) for resource in own}, dawn.scenario.sides[0]
    if dawn.rules.luck_pool and (side.luck_tokens if side.HasField("luck_tokens") else side.HasField("missions")):
        tracked.add(Resource.LUCK)
    stops, stores = [step.stop for step in day.steps], Market(day, dawn).stores
    found = {field.name for stop in stops for field, _value in stop.loot.ListFields()}
    found |= {scalars.fold(restock.item) for stop in stops for restock in [*stop.buy, *stop.craft]}
    tracked |= {Resource[good.name] for good in Currency if stores[good] or good.name.lower() in found}
    return sorted(tracked)


class DayPacker:
    def __init__(self, day: Day, dawn: Encounter, cancel: Cancel) -> None:
        self._dawn, self._cancel, self._market = dawn, cancel, Market(day, dawn)
        self._resource_mask = party.bitmask(party_resources(day, dawn))

    def fight(self, encounter: Encounter) -> Fight:
        fight = self._step(encounter)
        fight.setup.in_day = True
        return fight

    def dawn(self) -> Fight:
        fight = self.stop(DayStop())
        fight.step.stop.is_dawn, fight.step.stop.stores[:] = True, self._market.stores
        return fight

    def stop(self, stop: DayStop) -> Fight:
        fight, market = self._step(self._dawn), self._market
        fight.setup.features |= Feature.STOP
        packed, parts = fight.step.stop, PartPacker(fight, self._dawn)
        packed.hours, packed.repair, packed.recovers = stop.rest, stop.repair, stop.recover
        packed.patch_up = parts.amount(stop.patch_up)
        for good in Currency:
            packed.loot[good] = parts.amount(getattr(stop.loot, good.name.lower()))
        for service, price in market.service_prices(stop).items():
            self._price(getattr(packed, f"{service}_price"), price)
        bought = [order for restock in stop.buy for order in market.orders(restock, crafted=False)]
        crafted = [order for restock in stop.craft for order in market.orders(restock, crafted=True)]
        packed.purchases, packed.order_count = len(bought), len(bought) + len(crafted)
        resize(packed, orders=packed.order_count)
        for number, purchase in enumerate([*bought, *crafted]):
            order = packed.orders[number]
            order.kind, order.member, order.slot = purchase.kind, purchase.member, purchase.slot
            order.tech, order.up_to, order.chips = purchase.tech, purchase.up_to, purchase.chips
            self._price(order.price, purchase.price)
        parts.store_terms()
        return fight

    def _step(self, encounter: Encounter) -> Fight:
        fight, entries = pack(encounter, self._cancel), party.roster_entries(encounter)
        step = fight.step
        step.member_count, step.resource_mask, step.worth[:] = len(entries), self._resource_mask, self._market.worth
        resize(step, party_members=step.member_count)
        for number, (index, _entry) in enumerate(entries):
            packed_member = step.party_members[number]
            packed_member.combatant, packed_member.full_health = index, self._dawn.initial_states[number].full_health
            member = self._dawn.combatants[number].member
            party.pack_party_member(packed_member, member, encounter.scenario, self._dawn.rules)
        return fight

    def _price(self, packed: Price, price: Goods) -> None:
        packed.goods[:] = goods = amounts(price)
        packed.chips = sum(amount * worth for amount, worth in zip(goods, self._market.worth, strict=True))
