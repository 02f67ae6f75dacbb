"""The money of each ruleset's own game, and the words for what a day gains and spends."""

from fracas.v1 import rules_pb2
from fracas.v1.day_pb2 import Day, Money, Stock
from fracas.v1.scenario_pb2 import Scenario
from fracas_sim import rulesets
from fracas_sim.formats.scalars import enum_word

_PAY_IN_BULLETS = rules_pb2.RULESET_DALLAIRE, rules_pb2.RULESET_PUNKAPOCALYPTIC
PROFIT_WORDS = {
    "loot": "loot",
    "bullets": "bullets fired",
    "gear": "gear broken or spent",
    "consumables": "stims and energy",
    "care": "rest and patching up",
    "repairs": "repairs",
    "restocking": "buying and crafting",
}


def money_of(day: Day, scenario: Scenario) -> Money:
    """A credit stands for a chip. Bullets that `prices` makes worthless cannot serve as money."""
    ruleset, bullet = rulesets.ruleset_of(scenario), day.prices.bullet if day.prices.HasField("bullet") else 1
    if ruleset in _PAY_IN_BULLETS and bullet:
        return Money(name="bullets", chips=bullet)
    return Money(name="credits" if ruleset == rules_pb2.RULESET_SERENITY else "chips", chips=1)


def resource_words(resource: Stock.Resource.ValueType, money: Money) -> str:
    if resource == Stock.RESOURCE_CHIPS and money.name == "credits":
        return money.name
    return enum_word(Stock.Resource.DESCRIPTOR, resource).replace("_", " ")
