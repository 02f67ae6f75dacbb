"""How a case writes dice, distances and defences (docs/scenarios.md)."""

import re

from tools.exact.case import Rules
from tools.exact.dice import Dice, Die
from tools.exact.parsing.yaml_fields import Fields

MAX_DICE, MAX_FACES = 12, 20

DISTANCES = {"touch": 1, "close": 2, "near": 6, "far": 12, "very far": 24}
TARGET_NUMBERS = {"easy": 11, "normal": 13, "medium": 15, "tough": 17}  # D1
ROLLED_DAMAGE = {"light": "1d6", "medium": "1d6+2", "heavy": "2d6", "extreme": "2d6+2"}  # D4
FIXED_DAMAGE = {"light": "3", "medium": "5", "heavy": "7", "extreme": "9"}  # D4

# S1: each step of the ladder, with the sum of its top faces.
_SINGLE_STEPS = {f"d{faces}": faces for faces in range(2, 13, 2)}
STEPS = _SINGLE_STEPS | {f"d12+{name}": 12 + faces for name, faces in _SINGLE_STEPS.items()}

_TERM = re.compile(r"(?P<sign>[+-])(?:(?P<count>[1-9]\d?)?d(?P<faces>\d{1,4})(?P<explodes>!)?|(?P<flat>\d{1,5}))")


def read_damage(weapon: Fields, rules: Rules) -> Dice:
    written = weapon.value("damage")
    if written is None:
        raise weapon.error("damage", "is required")
    text = (FIXED_DAMAGE if rules.fixed_damage else ROLLED_DAMAGE).get(str(written), str(written))
    text = text if text.startswith(("+", "-")) else f"+{text}"
    if _TERM.sub("", text):
        raise weapon.error("damage", f"{written!r} must be dice such as 2d6+1, or one of {', '.join(ROLLED_DAMAGE)}")
    dice, bonus = [], 0
    for term in _TERM.finditer(text):
        if term["flat"]:
            bonus += int(term[0])
        else:
            explodes = rules.exploding_dice or bool(term["explodes"])
            dice += [Die(int(term["faces"]), explodes, subtracted=term["sign"] == "-")] * int(term["count"] or 1)
    if len(dice) > MAX_DICE or not all(2 <= die.faces <= MAX_FACES for die in dice):
        raise weapon.error("damage", f"the solver takes at most {MAX_DICE} dice, each of 2 to {MAX_FACES} faces")
    return Dice(tuple(dice), bonus)
