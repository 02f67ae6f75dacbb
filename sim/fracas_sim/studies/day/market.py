"""Prices at a stop, and the party's orders to buy and craft there (F10, F11, F16, D10)."""

from collections.abc import Iterator
from typing import NamedTuple

from fracas.v1.abilities_pb2 import Ability
from fracas.v1.crafting_pb2 import Recipe
from fracas.v1.day_pb2 import Day, DayStop, Goods, Restock
from fracas.v1.rules_pb2 import HouseRules
from fracas_sim.errors import ParseError, quote
from fracas_sim.formats import scalars
from fracas_sim.kernel.model.day import LONG_REST_HOURS, PERSONAL_CURRENCIES, Currency, RestockKind
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import abilities, crafting
from fracas_sim.studies.day.party import gear_of, given_fields, has_durability, has_shots, needs, roster_entries

_LONG_REST_PRICE = Goods(biomass=10)
_FLARE_FALL_PRICES = {"rest": Goods(biomass=5), "patch_up": Goods(chemicals=1), "repair": Goods(scrap=1)}
_OTHER_PRICES = {"rest": Goods(), "patch_up": Goods(), "repair": Goods(bullets=1)}
_GOODS = {good.name.lower(): good for good in Currency if good != Currency.CHIPS} | {"bullet": Currency.BULLETS}


class Purchase(NamedTuple):
    """An order for one member, or for the party's stores. It is packed as the kernel's `RestockOrder`."""

    kind: RestockKind
    member: int
    slot: int
    at_dawn: int
    chips: int
    recipe: Recipe | None = None
    up_to: int = 0  # This and the fields below are filled in from a `Restock`.
    tech: int = 0
    price: Goods = Goods()


def amounts(goods: Goods) -> list[int]:
    return [getattr(goods, good.name.lower()) for good in Currency]


class Market:
    def __init__(self, day: Day, dawn: Encounter) -> None:
        self._members = [entry.member for _index, entry in roster_entries(dawn)]
        self._has_thresholds, self._prices = dawn.rules.harm == HouseRules.HARM_THRESHOLD, day.prices
        bullet, ingredient = (getattr(day.prices, n) if day.prices.HasField(n) else 1 for n in ("bullet", "ingredient"))
        self.worth = [{Currency.BULLETS: bullet, Currency.CHIPS: 1}.get(good, ingredient) for good in Currency]
        self.stores = amounts(day.stores)  # At dawn. Members pool all their ingredients except energy.
        for good in Currency:
            if good > Currency.CHIPS:
                self.stores[good] += sum(getattr(member.supplies, good.name.lower()) for member in self._members)

    def service_prices(self, stop: DayStop) -> dict[str, Goods]:
        usual = _FLARE_FALL_PRICES if self._has_thresholds else _OTHER_PRICES
        if self._has_thresholds and stop.rest >= LONG_REST_HOURS:
            usual = usual | {"rest": _LONG_REST_PRICE}
        return usual | given_fields(self._prices, usual)

    def orders(self, restock: Restock, crafted: bool) -> list[Purchase]:
        """One order for each member who uses the item, or one for the party's stores. Raises `ParseError`."""
        if not restock.item:
            raise ParseError("say which item")
        found = list(self._items(restock.item)) or list(self._goods(restock.item))
        if not found:
            names = [name for m in self._members for name, item in crafting.items_of(m) if _is_restockable(item)]
            goods = [name for name in _GOODS if name != "bullet"]
            raise ParseError(scalars.format_unknown("item", restock.item, dict.fromkeys([*goods, *names])))
        if not restock.HasField("up_to") and not any(m.at_dawn or m.kind == RestockKind.GEAR for m in found):
            raise ParseError(f"the party has no {quote(restock.item)} at dawn, so say how many it wants, with up_to")
        return [self._order(restock, match, crafted) for match in found]

    def _order(self, restock: Restock, found: Purchase, crafted: bool) -> Purchase:
        name, recipe = quote(restock.item), found.recipe
        if found.kind == RestockKind.GEAR and restock.HasField("up_to"):
            raise ParseError(f"{name} is replaced when it is broken or has no shots left, so it takes no up_to")
        if found.kind == RestockKind.GEAR and not found.at_dawn:
            raise ParseError(f"{name} is already spent at dawn, so its durability or shots when new are unknown")
        if restock.HasField("price"):
            price = restock.price
        elif recipe is None and (crafted or found.kind in (RestockKind.GEAR, RestockKind.DOSES)):
            raise ParseError(f"{name} has no recipe, so give it a price")
        elif crafted:
            price = Goods(**{ingredient: getattr(recipe, ingredient) for ingredient in crafting.INGREDIENTS})
        else:
            price = Goods(chips=found.chips)
        tech = crafting.tech_level(recipe or Recipe()) if crafted else 0
        if crafted and not any(crafting.can_craft(member, recipe or Recipe()) for member in self._members):
            why = "cannot be crafted" if tech > crafting.MAX_CRAFTED_LEVEL else "nobody in the party can craft"
            raise ParseError(f"{name} is of tech level {tech}, which {why}")
        up_to = restock.up_to if restock.HasField("up_to") else found.at_dawn
        return found._replace(up_to=up_to, tech=tech, price=price)

    def _items(self, wanted: str) -> Iterator[Purchase]:
        """Raises `ParseError` if the party has items of that name, but none that can be used up."""
        is_known = is_found = False
        for number, member in enumerate(self._members):
            named_abilities = [(slot, abilities.name(a, slot), a) for slot, a in enumerate(member.abilities.items)]
            for slot, name, item in [*gear_of(member), *named_abilities]:
                if scalars.fold(name) == scalars.fold(wanted):
                    is_known, is_found = True, is_found or _is_restockable(item)
                    if _is_restockable(item):
                        kind = RestockKind.DOSES if isinstance(item, Ability) else RestockKind.GEAR
                        recipe = item.recipe if item.HasField("recipe") else None
                        yield Purchase(kind, number, slot, _initial_stock(item), crafting.chips(item.recipe), recipe)
        if is_known and not is_found:
            raise ParseError(f"{quote(wanted)} is never used up: only stims and gear with durability or shots are")

    def _goods(self, wanted: str) -> Iterator[Purchase]:
        if (good := _GOODS.get(scalars.fold(wanted))) is None:
            return
        users = [n for n, member in enumerate(self._members) if good < PERSONAL_CURRENCIES and needs(member, good)]
        for rank, number in enumerate(users):
            member, share = self._members[number], (self.stores[good] + len(users) - 1 - rank) // len(users)
            own = member.bullets if good == Currency.BULLETS else member.supplies.energy
            yield Purchase(RestockKind.OWN_GOODS, number, good, own + share, self.worth[good])
        if not users:
            yield Purchase(RestockKind.STORES, 0, good, self.stores[good], self.worth[good])


def _is_restockable(item: crafting.Item) -> bool:
    return item.use == Ability.USE_STIM if isinstance(item, Ability) else has_durability(item) or has_shots(item)


def _initial_stock(item: crafting.Item) -> int:
    """A stim's doses. For gear, 0 if it is broken or has no shots, and otherwise 1."""
    if isinstance(item, Ability):
        return abilities.uses(item) or 0
    return int(all([not has_durability(item) or item.durability, not has_shots(item) or getattr(item, "shots", 0)]))
