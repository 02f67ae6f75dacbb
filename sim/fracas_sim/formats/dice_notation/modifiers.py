"""Parses one group of like dice with its modifiers, such as `4d6r1!kh3`."""

import re

from fracas_sim import limits
from fracas_sim.errors import ParseError, quote
from fracas_sim.formats.dice_notation.expression import Dice

_MODIFIER = re.compile(r"(rr|ro|r|kh|kl|k|dh|dl|x|!)(?:(<=|>=|<|>|=)?([0-9]++))?", re.IGNORECASE | re.ASCII)
DICE = re.compile(
    rf"(?P<count>[0-9]*+)\s*+d(?![a-z]{{2}})\s*+(?:(?P<faces>[0-9]++|%)(?P<modifiers>(?:{_MODIFIER.pattern})*+))?",
    re.IGNORECASE | re.ASCII,
)
_KINDS = {"r": "reroll", "k": "keep or drop", "d": "keep or drop", "x": "explosion", "!": "explosion"}


def parse_dice(term: re.Match[str], exploding: bool) -> Dice:
    """The dice in a match of `DICE`."""
    typed = quote(term[0].strip())
    if not term["faces"]:
        rest = term.string[term.end() :].strip()
        unsupported = f", and {quote(rest)} is not supported" if rest and rest[0] not in "+-" else ""
        raise ParseError(f"{typed} does not say how many faces the dice have{unsupported}")
    dice = Dice(int(term["count"] or 1), 100 if term["faces"] == "%" else int(term["faces"]), exploding)
    if dice.faces == 0:
        raise ParseError(f"{typed} cannot be rolled: a die needs at least one face")
    if dice.faces > limits.FACES:
        raise ParseError(f"{typed} is over the limit of {limits.FACES:,} faces")
    seen = set()
    for name, comparison, digits in _MODIFIER.findall(term["modifiers"].lower()):
        if (kind := _KINDS[name[0]]) in seen:
            advice = "; for several faces, write a comparison such as r<3" * (kind == "reroll")
            raise ParseError(f"{typed} has more than one {kind}, which is not supported{advice}")
        seen.add(kind)
        apply = _reroll if kind == "reroll" else _explode if kind == "explosion" else _keep
        dice = apply(dice, name, comparison, int(digits) if digits else None, typed)
    if dice.faces == 1 and dice.explodes:
        raise ParseError(f"{typed} would explode for ever, since a d1 always shows its top face; write a flat number")
    return dice


def _face_range(dice: Dice, comparison: str, face: int) -> tuple[int, int]:
    low = 1 if "<" in comparison else face + (comparison == ">")
    high = dice.faces if ">" in comparison else face - (comparison == "<")
    return max(1, low), min(dice.faces, high)


def _reroll(dice: Dice, name: str, comparison: str, face: int | None, typed: str) -> Dice:
    low, high = _face_range(dice, comparison, 1 if face is None else face)
    if low > high:
        raise ParseError(f"{typed} rerolls no face that a d{dice.faces} has")
    if name == "rr" and (low, high) == (1, dice.faces):
        raise ParseError(f"{typed} would be rerolled for ever, since it rerolls every face")
    return dice._replace(reroll_low=low, reroll_high=high, rerolls_again=name == "rr")


def _explode(dice: Dice, name: str, comparison: str, face: int | None, typed: str) -> Dice:
    if face is not None and name == "x" and not comparison and face != dice.faces:
        raise ParseError(
            f"{typed} may mean multiplying, or exploding on that face as in Foundry; to multiply, write * in place of "
            "x. Dice explode only on their top face"
        )
    if face is not None and (comparison in ("<", ">") or _face_range(dice, comparison, face) != (dice.faces,) * 2):
        raise ParseError(f"{typed} is not supported; dice explode only on their top face, as in 1d6! or 1d6x")
    return dice._replace(explodes=True)


def _keep(dice: Dice, name: str, comparison: str, count: int | None, typed: str) -> Dice:
    if comparison:
        raise ParseError(f"{typed} is not supported; say how many dice to keep or drop, as in 4d6kh3 or 4d6dl1")
    count = 1 if count is None else count
    kept = dice.number - count if name[0] == "d" else count
    if kept <= 0:
        raise ParseError(f"{typed} keeps no dice")
    if kept > dice.number:
        raise ParseError(f"{typed} keeps more dice than it rolls")
    return dice._replace(keep=0 if kept == dice.number else -kept if name in ("kl", "dh") else kept)
