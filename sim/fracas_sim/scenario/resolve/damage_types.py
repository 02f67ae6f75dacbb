"""Types of damage (N4)."""

from fracas.v1.abilities_pb2 import Ability, Condition
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Weapon
from fracas_sim.scenario.resolve import defaults


def type_of(part: Weapon | Ability | Condition) -> str:
    """As it was written, or "" for none. Raises `ParseError` for dice that cannot be read."""
    return part.type or (defaults.amount(part.damage, HouseRules()).type if part.damage else "")
