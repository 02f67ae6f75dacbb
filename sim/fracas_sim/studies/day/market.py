"""What things cost at a stop, and what the party means to buy and craft there (F10, F11, D10)."""

from collections.abc import Iterator
from typing import NamedTuple

from fracas.v1.abilities_pb2 import Ability
from fracas.v1.crafting_pb2 import Recipe
from fracas.v1.day_pb2 import Day, Goods, Restock
from fracas.v1.rules_pb2 import HouseRules
from fracas_sim.kernel.travel import OWN_GOODS, Good, Ware
from fracas_sim.scenario import abilities, crafting, spelling
from fracas_sim.scenario.encounter import Encounter
from fracas_sim.scenario.problems import Unreadable, quote
from fracas_sim.studies.day import party

_FLARE_FALL = {"rest": Goods(biomass=1), "patch_up": Goods(chemicals=1), "repair": Goods(scrap=1)}
_ELSEWHERE = {"rest": Goods(), "patch_up": Goods(), "repair": Goods(bullets=1)}
_GOODS = {good.name.lower(): good for good in Good if good != Good.CHIPS} | {"bullet": Good.BULLETS}


class Wanted(NamedTuple):
    """As the kernel's `Order`."""

    ware: Ware
    member: int
    slot: int
    tech: int
    up_to: int
    chips: int
    price: Goods


class _Found(NamedTuple):
    ware: Ware
    member: int
    slot: int
    at_dawn: int
    chips: int
    recipe: Recipe | None


def amounts(goods: Goods) -> list[int]:
    return [getattr(goods, good.name.lower()) for good in Good]


class Market:
    def __init__(self, day: Day, camp: Encounter) -> None:
        self._prices, self._members = day.prices, [seat.member for _who, seat in party.travellers_in(camp)]
        self._usual = _FLARE_FALL if camp.rules.harm == HouseRules.HARM_THRESHOLD else _ELSEWHERE
        bullet, ingredient = (getattr(day.prices, n) if day.prices.HasField(n) else 1 for n in ("bullet", "ingredient"))
        self.worth = [{Good.BULLETS: bullet, Good.CHIPS: 1}.get(good, ingredient) for good in Good]
        self.stores = amounts(day.stores)  # At dawn. Members pool their ingredients, but for energy.
        for good in Good:
            if good > Good.CHIPS:
                self.stores[good] += sum(getattr(member.supplies, good.name.lower()) for member in self._members)

    def price_of(self, service: str) -> Goods:
        """Of `rest`, `patch_up` or `repair`."""
        given = {field.name: value for field, value in self._prices.ListFields()}
        return given.get(service, self._usual[service])  # type: ignore[no-any-return]

    def value_of(self, goods: Goods) -> int:
        return sum(amount * worth for amount, worth in zip(amounts(goods), self.worth, strict=True))

    def orders(self, wish: Restock, crafted: bool) -> list[Wanted]:
        """One for each who has a use for the item. Raises `Unreadable`."""
        if not wish.item:
            raise Unreadable("say which item")
        found = list(self._items(wish.item)) or list(self._goods(wish.item))
        if not found:
            names = [name for member in self._members for name, item in crafting.items_of(member) if _is_ware(item)]
            goods = [name for name in _GOODS if name != "bullet"]
            raise Unreadable(spelling.unknown("item", wish.item, dict.fromkeys([*goods, *names])))
        if not wish.HasField("up_to") and not any(one.at_dawn or one.ware == Ware.GEAR for one in found):
            raise Unreadable(f"the party has no {quote(wish.item)} at dawn, so say how many it wants, with up_to")
        return [self._order(wish, one, crafted) for one in found]

    def _order(self, wish: Restock, found: _Found, crafted: bool) -> Wanted:
        name, recipe = quote(wish.item), found.recipe
        if found.ware == Ware.GEAR and wish.HasField("up_to"):
            raise Unreadable(f"{name} is replaced when it is broken or has no shots left, so it takes no up_to")
        if found.ware == Ware.GEAR and not found.at_dawn:
            raise Unreadable(f"{name} is spent at dawn, so there is no telling what a new one is like")
        if wish.HasField("price"):
            price = wish.price
        elif recipe is None and (crafted or found.ware in (Ware.GEAR, Ware.DOSES)):
            raise Unreadable(f"{name} has no recipe, so give it a price")
        elif crafted:
            price = Goods(**{ingredient: getattr(recipe, ingredient) for ingredient in crafting.INGREDIENTS})
        else:
            price = Goods(chips=found.chips)
        if crafted and not any(crafting.can_craft(member, recipe or Recipe()) for member in self._members):
            level = crafting.tech_level(recipe or Recipe())
            why = (
                "which cannot be crafted" if level > crafting.HIGHEST_CRAFTED else "and nobody in the party crafts that"
            )
            raise Unreadable(f"{name} is of tech level {level}, {why}")
        tech = crafting.tech_level(recipe or Recipe()) if crafted else 0
        up_to = wish.up_to if wish.HasField("up_to") else found.at_dawn
        return Wanted(found.ware, found.member, found.slot, tech, up_to, found.chips, price)

    def _items(self, wanted: str) -> Iterator[_Found]:
        """Raises `Unreadable` if the party has such an item, and none that can be used up."""
        is_known = is_found = False
        for number, member in enumerate(self._members):
            powers = [(slot, abilities.name(a, slot), a) for slot, a in enumerate(member.abilities.items)]
            for slot, name, item in [*party.gear_of(member), *powers]:
                if spelling.fold(name) == spelling.fold(wanted):
                    is_known, is_found = True, is_found or _is_ware(item)
                    if _is_ware(item):
                        ware = Ware.DOSES if isinstance(item, Ability) else Ware.GEAR
                        recipe = item.recipe if item.HasField("recipe") else None
                        yield _Found(ware, number, slot, _at_dawn(item), crafting.chips(item.recipe), recipe)
        if is_known and not is_found:
            raise Unreadable(f"{quote(wanted)} is never used up: only stims and gear with durability or shots are")

    def _goods(self, wanted: str) -> Iterator[_Found]:
        if (good := _GOODS.get(spelling.fold(wanted))) is None:
            return
        users = [n for n, member in enumerate(self._members) if good < OWN_GOODS and party.needs(member, good)]
        for place, number in enumerate(users):
            member, share = self._members[number], (self.stores[good] + len(users) - 1 - place) // len(users)
            own = member.bullets if good == Good.BULLETS else member.supplies.energy
            yield _Found(Ware.OWN_GOODS, number, good, own + share, self.worth[good], None)
        if not users:
            yield _Found(Ware.STORES, 0, good, self.stores[good], self.worth[good], None)


def _is_ware(item: crafting.Item) -> bool:
    return item.use == Ability.USE_STIM if isinstance(item, Ability) else party.wears(item) or party.has_shots(item)


def _at_dawn(item: crafting.Item) -> int:
    """A stim's doses. For gear, 0 if it is spent."""
    if isinstance(item, Ability):
        return abilities.uses(item) or 0
    return int(all([not party.wears(item) or item.durability, not party.has_shots(item) or getattr(item, "shots", 0)]))
