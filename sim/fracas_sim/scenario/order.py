"""The turn orders that a scenario can have (C6, F5). Each fight draws one of them."""

from fracas.v1.rules_pb2 import HouseRules
from fracas_sim.scenario import attributes, roster
from fracas_sim.scenario.encounter import Encounter

_BY_SPEED = (HouseRules.ORDER_SPEED, HouseRules.ORDER_SPEED_THEN_RANDOM)
_DRAWS_A_SIDE = (HouseRules.ORDER_SPEED_THEN_RANDOM, HouseRules.ORDER_RANDOM_SIDE)


def possible_orders(encounter: Encounter) -> list[list[int]]:
    scenario, rules, seats, *_ = encounter
    sides = len(scenario.sides)

    def led_by(side: int) -> list[int]:
        """That side, then the following sides, wrapping round, each in listed order."""
        return sorted(range(len(seats)), key=lambda who: (seats[who].side - side) % sides)

    if scenario.progress.order:
        directory = roster.seat_directory(seats)
        stated = [directory.find(name) for name in scenario.progress.order]
        return [stated + sorted(set(range(len(seats))) - set(stated))]
    if scenario.HasField("first"):
        return [led_by(roster.side_directory(scenario).find(scenario.first))]
    orders = [led_by(side) for side in range(sides if rules.order in _DRAWS_A_SIDE else 1)]
    if rules.order in _BY_SPEED:
        slowness = [-attributes.speed(seat.member, rules) for seat in seats]
        orders = [sorted(order, key=slowness.__getitem__) for order in orders]
    return orders


def rolls_initiative(encounter: Encounter) -> bool:
    """Then each fight rolls for an order of its own (S2)."""
    is_stated = encounter.scenario.progress.order or encounter.scenario.HasField("first")
    return encounter.rules.order == HouseRules.ORDER_INITIATIVE and not is_stated
