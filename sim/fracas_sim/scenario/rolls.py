"""What is rolled for each check, under each value of the `rolls` switch (F6, F9, D1, D3, P1, P3, S4, C10, G1, G2)."""

from typing import NamedTuple

from fracas.v1.abilities_pb2 import Check
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Weapon
from fracas_sim import limits
from fracas_sim.scenario import attributes, notation, spelling
from fracas_sim.scenario.attributes import AVERAGE, DERIVED_ROLLS
from fracas_sim.scenario.problems import Unreadable, quote

DEFENCE = ("defence",)


class Attempt(NamedTuple):
    """A check, with its words read."""

    attributes: tuple[str, ...]  # Of two, step dice roll both, and the other rolls take the better.
    skill: int = 0  # A number, or under step dice a step.
    advantage: int = 0
    difficulty: int = 0  # With an attribute in `against`, what is added to that one's modifier.
    against: tuple[str, ...] = ()  # Attributes of the other party, or DEFENCE.


class System(NamedTuple):
    """One game's way to roll, and the attributes that it uses for each job."""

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


SYSTEMS = {
    HouseRules.ROLLS_D12: System(10, 7, (), (), ("vigor",), ("vigor",), ("speed",), (), "vigor", "vigor", "1d4"),
    HouseRules.ROLLS_THREE_D6: System(
        13, 11, ("might",), ("deft",), ("might",), ("deft", "might"), ("deft",), ("deft",), "might", "might", "1d3"
    ),
    HouseRules.ROLLS_D20: System(
        10, 10, ("muscles",), ("hands",), ("muscles",), ("muscles",), ("feet",), ("feet",), "meat", "guts", "1d3"
    ),
    HouseRules.ROLLS_STEP_DICE: System(
        difficulty=7,
        contest=0,
        melee=("strength",),
        ranged=("agility",),
        grapple=("strength",),
        climb=("strength", "agility"),
        hide=("agility", "alertness"),
        dive=DERIVED_ROLLS["get_out_of_harms_way"],
        endure="resistance",
        rally="endurance",
        fists="0",
    ),
}


def read_skill(text: str, rules: HouseRules) -> int:
    if not text or text.lower() == "none":
        return 0
    if rules.rolls == HouseRules.ROLLS_STEP_DICE:
        return attributes.read_step(text)
    if "d" in text.lower() and notation.looks_like_dice(text):
        raise Unreadable(f"{quote(text)} is not a number; a skill is dice only under rolls: step_dice")
    if abs(skill := spelling.read_whole(text)) > limits.FIGURE:
        raise Unreadable(f"this is over the limit of {limits.FIGURE:,}")
    return skill


def read_against(text: str, rules: HouseRules) -> tuple[str, ...]:
    if spelling.fold(text) != "defence":
        return attributes.read_attribute(text, rules, derived=True) if text else ()
    if rules.rolls == HouseRules.ROLLS_D12:
        raise Unreadable("nobody has a defence under rolls: d12, where attacks always hit; name an attribute")
    return DEFENCE


def attempt_of(check: Check, rules: HouseRules) -> Attempt:
    """Raises `Unreadable`."""
    system, against = SYSTEMS[rules.rolls], read_against(check.against, rules)
    rolled = (AVERAGE,) * (2 if rules.rolls == HouseRules.ROLLS_STEP_DICE and not check.skill else 1)
    if check.attribute:
        rolled = attributes.read_attribute(check.attribute, rules, derived=True)
    difficulty = system.contest if against else check.difficulty if check.HasField("difficulty") else system.difficulty
    return Attempt(rolled, read_skill(check.skill, rules), _advantage(check.advantage, rules), difficulty, against)


def attack_attempt(weapon: Weapon, rules: HouseRules) -> Attempt:
    """A weapon's roll to hit. Where attacks always hit, its attribute and its advantage go to the damage instead."""
    system = SYSTEMS[rules.rolls]
    rolled = system.ranged if weapon.HasField("range") else system.melee
    if weapon.attribute:
        rolled = attributes.read_attribute(weapon.attribute, rules)
    against = read_against(weapon.against, rules) if rules.rolls == HouseRules.ROLLS_D20 else ()
    skill = 0 if rules.rolls == HouseRules.ROLLS_D12 else read_skill(weapon.skill, rules)
    return Attempt(rolled, skill, _advantage(weapon.advantage, rules), system.contest, against or DEFENCE)


def _advantage(given: int, rules: HouseRules) -> int:
    return given if rules.rolls in (HouseRules.ROLLS_D12, HouseRules.ROLLS_D20) else 0
