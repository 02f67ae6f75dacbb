"""From a checked day to the kernel's records, one for dawn and one for each step."""

from fracas.v1.day_pb2 import Day, DayStop, Goods
from fracas.v1.rules_pb2 import HouseRules
from fracas_sim.cancelling import Cancel
from fracas_sim.kernel.codes import Feature
from fracas_sim.kernel.records import resize
from fracas_sim.kernel.state import Fight
from fracas_sim.kernel.travel import Good, Price, Resource
from fracas_sim.scenario import spelling
from fracas_sim.scenario.encounter import Encounter
from fracas_sim.scenario.pack import pack
from fracas_sim.scenario.pack_parts import PartPacker
from fracas_sim.studies.day import party
from fracas_sim.studies.day.market import Market, amounts


def member_resources(camp: Encounter) -> list[list[Resource]]:
    return [party.resources_of(seat.member, has_grit(camp)) for _who, seat in party.travellers_in(camp)]


def party_resources(day: Day, camp: Encounter) -> list[Resource]:
    """What any member counts, its luck, and each good that it has at dawn or can come by."""
    counted, side = {resource for own in member_resources(camp) for resource in own}, camp.scenario.sides[0]
    if camp.rules.luck_pool and (side.luck_tokens if side.HasField("luck_tokens") else side.HasField("missions")):
        counted.add(Resource.LUCK)
    stops, stores = [step.stop for step in day.steps], Market(day, camp).stores
    found = {field.name for stop in stops for field, _value in stop.loot.ListFields()}
    found |= {spelling.fold(wish.item) for stop in stops for wish in [*stop.buy, *stop.craft]}
    counted |= {Resource[good.name] for good in Good if stores[good] or good.name.lower() in found}
    return sorted(counted)


def has_grit(camp: Encounter) -> bool:
    return camp.rules.harm == HouseRules.HARM_HEALTH_AND_GRIT


class Packer:
    def __init__(self, day: Day, camp: Encounter, cancel: Cancel) -> None:
        self._camp, self._cancel, self._market = camp, cancel, Market(day, camp)
        self._counted = party.bits_for(party_resources(day, camp))

    def fight(self, encounter: Encounter) -> Fight:
        fight = self._step(encounter)
        fight.setup.carries = True
        return fight

    def dawn(self) -> Fight:
        fight = self.stop(DayStop())
        fight.step.stop.is_dawn, fight.step.stop.stores[:] = True, self._market.stores
        return fight

    def stop(self, stop: DayStop) -> Fight:
        fight, market = self._step(self._camp), self._market
        fight.setup.features |= Feature.STOP
        packed, parts = fight.step.stop, PartPacker(fight, self._camp)
        packed.hours, packed.repair, packed.recovers = stop.rest, stop.repair, stop.recover
        packed.patch_up = parts.amount(stop.patch_up)
        for good in Good:
            packed.loot[good] = parts.amount(getattr(stop.loot, good.name.lower()))
        for service in "rest", "patch_up", "repair":
            self._price(getattr(packed, f"{service}_price"), market.price_of(service))
        bought = [order for wish in stop.buy for order in market.orders(wish, crafted=False)]
        crafted = [order for wish in stop.craft for order in market.orders(wish, crafted=True)]
        packed.purchases, packed.order_count = len(bought), len(bought) + len(crafted)
        resize(packed, orders=packed.order_count)
        for number, wanted in enumerate([*bought, *crafted]):
            order = packed.orders[number]
            order.ware, order.member, order.slot, order.tech, order.up_to, order.chips, price = wanted
            self._price(order.price, price)
        parts.store_terms()
        return fight

    def _step(self, encounter: Encounter) -> Fight:
        fight, travellers = pack(encounter, self._cancel), party.travellers_in(encounter)
        step = fight.step
        step.members, step.counted, step.worth[:] = len(travellers), self._counted, self._market.worth
        resize(step, travellers=step.members)
        for number, (who, _seat) in enumerate(travellers):
            traveller = step.travellers[number]
            traveller.seat, traveller.full_health = who, self._camp.starts[number].full_health
            party.pack_traveller(traveller, self._camp.seats[number].member, encounter.scenario, has_grit(self._camp))
        return fight

    def _price(self, packed: Price, price: Goods) -> None:
        packed.goods[:], packed.chips = amounts(price), self._market.value_of(price)
