"""Recipes and values (F10), and electronics in sunlight (F11)."""

from fracas.v1.abilities_pb2 import Ability
from fracas.v1.crafting_pb2 import Recipe, Supplies
from fracas.v1.scenario_pb2 import Armour, Member, Scenario, Shield, Weapon
from fracas_sim.scenario.resolve import abilities, defaults

Item = Weapon | Armour | Shield | Ability

INGREDIENTS = [field.name for field in Supplies.DESCRIPTOR.fields]
MAX_CRAFTED_LEVEL = 3


def tech_level(recipe: Recipe) -> int:
    return recipe.tech or 1


def chips(recipe: Recipe) -> int:
    """An item's value: its number of ingredients times its tech level."""
    return sum(int(getattr(recipe, name)) for name in INGREDIENTS) * tech_level(recipe)


def quantity(item: Item, owner: Member) -> int:
    """One for each of its owner's `count`, times a stim's doses."""
    doses = abilities.uses(item) or 0 if isinstance(item, Ability) and item.use == Ability.USE_STIM else 1
    return max(1, owner.count) * doses


def gear_value(member: Member) -> int:
    """In chips, for all of its `count`."""
    return sum(chips(item.recipe) * quantity(item, member) for _name, item in items_of(member))


def can_craft(member: Member, recipe: Recipe) -> bool:
    """Anyone can craft level 1, and each crafting ability adds a level, up to 3."""
    level = 1 + sum(ability.crafting for ability in member.abilities.items)
    return not defaults.is_object(member) and tech_level(recipe) <= min(level, MAX_CRAFTED_LEVEL)


def stopped_by_sunlight(item: Item, scenario: Scenario) -> bool:
    return scenario.sunlight and item.recipe.electronics > 0


def items_of(member: Member) -> list[tuple[str, Item]]:
    """The member's gear and abilities, each with its name."""
    items: list[tuple[str, Item]] = [(defaults.weapon_name(w, slot), w) for slot, w in enumerate(member.weapons.items)]
    if member.HasField("armour"):
        items.append((member.armour.name or "armour", member.armour))
    if member.HasField("shield"):
        items.append((member.shield.name or "shield", member.shield))
    return items + [(abilities.name(ability, slot), ability) for slot, ability in enumerate(member.abilities.items)]
