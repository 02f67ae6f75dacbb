"""Attributes, in whichever game the `rolls` switch names (F12, D1, P1, S1, S8)."""

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member
from fracas_sim import rulesets
from fracas_sim.errors import ParseError, quote
from fracas_sim.formats import dice_notation, scalars

NAMES = {
    HouseRules.ROLLS_D12: ("speed", "vigor", "luck", "technique", "presence"),
    HouseRules.ROLLS_THREE_D6: ("might", "deft", "clever", "social"),
    HouseRules.ROLLS_D20: ("muscles", "meat", "hands", "feet", "brains", "eyes", "mouth", "guts"),
    HouseRules.ROLLS_STEP_DICE: ("agility", "strength", "vitality", "alertness", "intelligence", "willpower"),
}
DERIVED_ROLLS = {
    "burst_of_strength": ("strength", "strength"),
    "endurance": ("vitality", "willpower"),
    "get_out_of_harms_way": ("agility", "alertness"),
    "long_haul": ("strength", "vitality"),
    "memorize": ("intelligence", "alertness"),
    "recall": ("intelligence", "willpower"),
    "resistance": ("vitality", "vitality"),
}
AVERAGE = "average"  # Used where a check names no attribute.
AVERAGE_SCORE, AVERAGE_STEP, MAX_STEP = 10, 3, 12

_STEPS_PER_DIE = 6


def step_faces(step: int) -> tuple[int, ...]:
    """The dice of a step on the ladder: none, d2, d4 ... d12, d12+d2 ... d12+d12."""
    return tuple(2 * part for part in (min(step, _STEPS_PER_DIE), step - _STEPS_PER_DIE) if part > 0)


_STEPS = {step_faces(step): step for step in range(MAX_STEP + 1)}


def parse_step(text: str) -> int:
    """The step of dice such as `d8` or `d12+d2`. `none` and `0` are step 0."""
    if scalars.fold(text) in ("none", "d0"):
        return 0
    dice, bonus, label = dice_notation.parse(text)
    faces = tuple(sorted((term.faces for term in dice for _ in range(term.number)), reverse=True))
    modified = any(term != dice_notation.Dice(term.number, term.faces, explodes=False) for term in dice)
    if bonus or label or modified or faces not in _STEPS:
        raise ParseError(f"{quote(text)} is not on the ladder of step dice: none, d2, d4 ... d12, d12+d2 ... d12+d12")
    return _STEPS[faces]


def parse_attribute(text: str, rules: HouseRules, *, derived: bool = False) -> tuple[str, ...]:
    """The attribute that a word names, or the two of a derived roll."""
    words: dict[str, tuple[str, ...]] = {name: (name,) for name in NAMES[rules.rolls]}
    if derived and rules.rolls == HouseRules.ROLLS_STEP_DICE:
        words |= DERIVED_ROLLS
    return scalars.parse_word(text.replace("'", "").replace("\u2019", ""), "attribute under these rules", words)


def speed(member: Member, rules: HouseRules) -> int:
    """Flare Fall's Speed, which action points and the orders by speed read under any rolls."""
    return member.speed if member.HasField("speed") and rulesets.has_ap(rules) else member.attributes.speed


def score(member: Member, name: str) -> int:
    """One of PunkApocalyptic's scores."""
    return int(getattr(member.attributes, name)) if member.attributes.HasField(name) else AVERAGE_SCORE  # type: ignore[arg-type]


def modifier(member: Member, name: str, rules: HouseRules) -> int:
    """What an attribute adds to a roll, or under step dice its step. Raises `ParseError` for dice off the ladder."""
    if rules.rolls == HouseRules.ROLLS_STEP_DICE:
        dice = "" if name == AVERAGE else getattr(member.attributes, name)
        return parse_step(dice) if dice else AVERAGE_STEP
    if name == AVERAGE:
        return 0
    if rules.rolls == HouseRules.ROLLS_D20:
        return score(member, name) - AVERAGE_SCORE
    return speed(member, rules) if name == "speed" else int(getattr(member.attributes, name))
