"""What is rolled for each check, under each value of the `rolls` switch (F6, F9, D1, D3, P1, P3, S4, C10, G1, G2)."""

from typing import Any, NamedTuple

from fracas.v1.abilities_pb2 import Check
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Weapon
from fracas_sim import limits
from fracas_sim.errors import ParseError, quote
from fracas_sim.formats import dice_notation, scalars
from fracas_sim.scenario.resolve import attributes
from fracas_sim.scenario.resolve.attributes import AVERAGE, DERIVED_ROLLS

DEFENCE = ("defence",)


class ResolvedCheck(NamedTuple):
    """A check, with its attribute names and skill parsed."""

    attributes: tuple[str, ...]  # Of two, step dice roll both, and the other rolls take the better.
    skill: int = 0  # A number, or under step dice a step.
    advantage: int = 0
    difficulty: int = 0  # With an attribute in `against`, what is added to that one's modifier.
    against: tuple[str, ...] = ()  # Attributes of the other party, or DEFENCE.


class DiceSystem(NamedTuple):
    """One game's default difficulties, and the attributes that it rolls for each kind of check."""

    difficulty: int
    contest: int  # A roll against someone's attribute must reach this plus its modifier. Step dice are rolled instead.
    melee: tuple[str, ...]
    ranged: tuple[str, ...]
    grapple: tuple[str, ...]
    climb: tuple[str, ...]
    hide: tuple[str, ...]
    dive: tuple[str, ...]  # Away from a blast.
    endure: str  # Poison and sickness.
    rally: str  # From being stunned, and from dying.
    fists: str


_ROLLS = (HouseRules.ROLLS_D12, HouseRules.ROLLS_THREE_D6, HouseRules.ROLLS_D20, HouseRules.ROLLS_STEP_DICE)
_SYSTEM_TABLE: dict[str, tuple[Any, ...]] = {  # A column for each of _ROLLS.
    "difficulty": (10, 13, 10, 7),
    "contest": (7, 11, 10, 0),
    "melee": (("vigor",), ("might",), ("muscles",), ("strength",)),
    "ranged": ((), ("deft",), ("hands",), ("agility",)),
    "grapple": (("vigor",), ("might",), ("muscles",), ("strength",)),
    "climb": (("vigor",), ("deft", "might"), ("muscles",), ("strength", "agility")),
    "hide": (("speed",), ("deft",), ("feet",), ("agility", "alertness")),
    "dive": ((), ("deft",), ("feet",), DERIVED_ROLLS["get_out_of_harms_way"]),
    "endure": ("vigor", "might", "meat", "resistance"),
    "rally": ("vigor", "might", "guts", "endurance"),
    "fists": ("1d4", "1d3", "1", "0"),
}
SYSTEMS = {rolls: DiceSystem(**{name: row[n] for name, row in _SYSTEM_TABLE.items()}) for n, rolls in enumerate(_ROLLS)}


def parse_skill(text: str, rules: HouseRules) -> int:
    if not text or text.lower() == "none":
        return 0
    if rules.rolls == HouseRules.ROLLS_STEP_DICE:
        return attributes.parse_step(text)
    if "d" in text.lower() and dice_notation.looks_like_dice(text):
        raise ParseError(f"{quote(text)} is not a number; a skill is dice only under rolls: step_dice")
    if abs(skill := scalars.parse_int(text)) > limits.FIGURE:
        raise ParseError(f"this is over the limit of {limits.FIGURE:,}")
    return skill


def parse_against(text: str, rules: HouseRules) -> tuple[str, ...]:
    if scalars.fold(text) != "defence":
        return attributes.parse_attribute(text, rules, derived=True) if text else ()
    if rules.rolls == HouseRules.ROLLS_D12:
        raise ParseError("nobody has a defence under rolls: d12, where attacks always hit; name an attribute")
    return DEFENCE


def resolve_check(check: Check, rules: HouseRules) -> ResolvedCheck:
    system, against = SYSTEMS[rules.rolls], parse_against(check.against, rules)
    rolled = (AVERAGE,) * (2 if rules.rolls == HouseRules.ROLLS_STEP_DICE and not check.skill else 1)
    if check.attribute:
        rolled = attributes.parse_attribute(check.attribute, rules, derived=True)
    difficulty = system.contest if against else check.difficulty if check.HasField("difficulty") else system.difficulty
    skill = parse_skill(check.skill, rules)
    return ResolvedCheck(rolled, skill, advantage(check.advantage, rules), difficulty, against)


def parse_weapon_attribute(text: str, rules: HouseRules) -> tuple[str, ...]:
    """Where attacks always hit, it may be `none` (F3)."""
    is_none = rules.rolls == HouseRules.ROLLS_D12 and scalars.fold(text) == "none"
    return () if is_none else attributes.parse_attribute(text, rules)


def resolve_attack(weapon: Weapon, rules: HouseRules) -> ResolvedCheck:
    """A weapon's roll to hit. Where attacks always hit, its attribute and its advantage go to the damage instead."""
    system = SYSTEMS[rules.rolls]
    takes_muscle = not weapon.HasField("range") or (weapon.thrown and rules.rolls == HouseRules.ROLLS_D20)
    rolled = system.melee if takes_muscle else system.ranged
    if weapon.attribute:
        rolled = parse_weapon_attribute(weapon.attribute, rules)
    against = parse_against(weapon.against, rules) if rules.rolls == HouseRules.ROLLS_D20 else ()
    skill = 0 if rules.rolls == HouseRules.ROLLS_D12 else parse_skill(weapon.skill, rules)
    return ResolvedCheck(rolled, skill, advantage(weapon.advantage, rules), system.contest, against or DEFENCE)


def hiding(rules: HouseRules, difficulty: int | None = None) -> ResolvedCheck:
    """Under d20 rolls it is against the best Eyes among the enemies, unless a difficulty is given."""
    system = SYSTEMS[rules.rolls]
    if difficulty is None and rules.rolls == HouseRules.ROLLS_D20:
        return ResolvedCheck(system.hide, difficulty=system.contest, against=("eyes",))
    return ResolvedCheck(system.hide, difficulty=system.difficulty if difficulty is None else difficulty)


def advantage(given: int, rules: HouseRules) -> int:
    """Only d12 and d20 rolls have any."""
    return given if rules.rolls in (HouseRules.ROLLS_D12, HouseRules.ROLLS_D20) else 0
