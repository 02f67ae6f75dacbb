"""The turn orders that a scenario can have (C6, F5). Each fight draws one of them."""

from fracas.v1.rules_pb2 import HouseRules
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import attributes, roster

_BY_SPEED = (HouseRules.ORDER_SPEED, HouseRules.ORDER_SPEED_THEN_RANDOM)
_RANDOM_FIRST_SIDE = (HouseRules.ORDER_SPEED_THEN_RANDOM, HouseRules.ORDER_RANDOM_SIDE)


def possible_orders(encounter: Encounter) -> list[list[int]]:
    scenario, rules, combatants, *_ = encounter
    sides = len(scenario.sides)

    def led_by(side: int) -> list[int]:
        """That side, then the following sides, wrapping round, each in listed order."""
        return sorted(range(len(combatants)), key=lambda who: (combatants[who].side - side) % sides)

    if scenario.progress.order:
        index = roster.combatant_index(combatants)
        stated = [index.find(name) for name in scenario.progress.order[:]]
        return [stated + sorted(set(range(len(combatants))) - set(stated))]
    if scenario.HasField("first"):
        return [led_by(roster.side_index(scenario).find(scenario.first))]
    orders = [led_by(side) for side in range(sides if rules.order in _RANDOM_FIRST_SIDE else 1)]
    if rules.order in _BY_SPEED:
        sort_keys = [-attributes.speed(entry.member, rules) for entry in combatants]
        orders = [sorted(order, key=sort_keys.__getitem__) for order in orders]
    return orders


def rolls_initiative(encounter: Encounter) -> bool:
    """Whether each fight rolls its own order (S2)."""
    is_stated = encounter.scenario.progress.order or encounter.scenario.HasField("first")
    return encounter.rules.order == HouseRules.ORDER_INITIATIVE and not is_stated
