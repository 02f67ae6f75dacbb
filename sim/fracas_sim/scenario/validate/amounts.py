"""Validates dice together with their label: damage may have a type, and no other amount may."""

from fracas.v1.abilities_pb2 import Ability, Condition
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Weapon
from fracas_sim.errors import ParseError, Problems, quote
from fracas_sim.formats import scalars
from fracas_sim.formats.dice_notation import Expression
from fracas_sim.scenario.resolve import defaults

_ANY_RULES = HouseRules()


def validate_damage(
    part: Weapon | Ability | Condition, rules: HouseRules | None, path: str, problems: Problems
) -> None:
    if part.HasField("type"):
        problems.attempt(f"{path}.type", validate_type, part.type)
    if not part.HasField("damage"):
        return
    parse = defaults.amount if isinstance(part, Condition) else defaults.damage
    roll = problems.attempt(f"{path}.damage", parse, part.damage, rules or _ANY_RULES)
    if roll and roll.type and part.type and scalars.fold(roll.type) != scalars.fold(part.type):
        cause = f"this is {quote(part.type)}, and the damage is labelled {quote(roll.type)}"
        problems.add_error(f"{path}.type", f"{cause}; one roll has one type")


def validate_type(word: str) -> None:
    if not scalars.fold(word):
        raise ParseError("a type of damage is a word, such as fire")
    if "," in word:
        raise ParseError(f"{quote(word)} is several types; a roll has only one, and a list has one in each item")


def parse_amount(text: str, rules: HouseRules | None) -> Expression:
    """Dice that are not damage, such as healing. Raises `ParseError`."""
    return without_label(defaults.amount(text, rules or _ANY_RULES))


def parse_extra_damage(text: str, rules: HouseRules | None) -> Expression:
    """The damage of a `modify`. Raises `ParseError`."""
    if (roll := defaults.damage(text, rules or _ANY_RULES)).type:
        advice = f"for {quote(roll.type)} damage, give the weapon an effect"
        raise ParseError(f"this adds to the weapon's damage, and has that type; {advice}")
    return roll


def without_label(roll: Expression) -> Expression:
    if roll.type:
        raise ParseError(f"these dice have no type of damage; leave out {quote(roll.type)}")
    return roll
