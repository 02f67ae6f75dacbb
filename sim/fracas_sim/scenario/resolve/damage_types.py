"""Types of damage (N4)."""

from fracas.v1.abilities_pb2 import Ability, Condition
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Scenario, Weapon
from fracas_sim.formats import scalars
from fracas_sim.scenario.resolve import defaults
from fracas_sim.scenario.resolve.roster import members_of


def type_of(part: Weapon | Ability | Condition) -> str:
    """As it was written, or "" for none. Raises `ParseError` for dice that cannot be read."""
    return part.type or (defaults.amount(part.damage, HouseRules()).type if part.damage else "")


def listed_types(scenario: Scenario) -> dict[str, str]:
    """The words that anyone resists, or is vulnerable or immune to, in their first spelling, by their folded form."""
    listed: dict[str, str] = {}
    for _path, _side, member in members_of(scenario):
        if member.resists or member.vulnerable or member.immune:
            for word in *member.resists, *member.vulnerable, *member.immune:
                listed.setdefault(scalars.fold(word), word)
    return listed
