"""Gives the sides of a scenario to players, and checks the standing orders of agents."""

from collections.abc import Mapping
from typing import Any, cast

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.errors import Problems, join_path
from fracas_sim.formats.source import strict_copy
from fracas_sim.scenario.prepare import Encounter, prepare_scenario
from fracas_sim.scenario.validate.members import validate_tactics
from fracas_sim.scenario.validate.ranges import validate_ranges

_ORDERS = (
    "sacrifice_armour",
    "armour_per_health",
    "sacrifice_shield",
    "sacrifice_weapon",
    "luck",
    "stunt",
    "push_luck",
    "react",
    "plot_points",
)


def prepare_with_tactics(
    scenario: Scenario, tactics: Mapping[int, Tactics], problems: Problems, *, warns: bool = True
) -> Encounter:
    """Replace all the tactics of some sides. The scenario has its bestiary entries filled in already."""
    scenario = strict_copy(scenario, "scenario", problems)
    for number, given in tactics.items():
        side = scenario.sides[number]
        side.tactics.CopyFrom(given)
        for member in side.members:
            member.ClearField("tactics")
    return prepare_scenario(scenario, problems, warns=warns)


def read_orders(given: Tactics, rules: HouseRules | None, path: str, problems: Problems) -> Tactics:
    """A validated copy of an agent's standing orders."""
    orders = strict_copy(given, path, problems)
    for field, value in orders.ListFields():
        if field.enum_type is not None and value == 0:
            orders.ClearField(cast(Any, field.name))
        elif field.name not in _ORDERS:
            cause = f"an agent chooses its own actions, so its orders may hold only {', '.join(_ORDERS)}"
            problems.add_error(join_path(path, field.name), cause)
    validate_ranges(orders, path, problems)
    if not problems.has_errors:
        validate_tactics(orders, rules, path, problems)
    return orders
