"""Dice notation: `2d6+1`, `d8`, `1d6+1d4-1`, `1d6!`, `5`, and Dallaire's damage words (D4)."""

import functools
import re
from typing import NamedTuple

from fracas_sim import limits
from fracas_sim.errors import ParseError, quote
from fracas_sim.formats.scalars import normalise, parse_word, reject_dotted_thousands

DAMAGE_WORDS = {"light": ("1d6", "3"), "medium": ("1d6+2", "5"), "heavy": ("2d6", "7"), "extreme": ("2d6+2", "9")}

_MAX_LENGTH = 2_000  # Characters: room for a hundred different dice.
_RANGE = re.compile(r"[0-9]++\s*+-\s*+[0-9]++")
_DICE_PREFIX = re.compile(r"[\s(+-]*+(?:[0-9]++\s*+(?:[-+*.]|d(?![a-z]{2})|$)|d[0-9%])", re.IGNORECASE)
_HARMS = {"w": "wounds", "s": "stun", "b": "basic"}
_WITH_HARM = re.compile(r"([0-9d!+ -]*[0-9]!?) ?\(?(w|wounds?|s|stun|b|basic)\)?", re.IGNORECASE | re.ASCII)
_TERM = re.compile(
    r"\s*+(?P<signs>(?:[+-]\s*+){0,2})"  # Virtual tabletops write a negative modifier as 1d20+-5.
    r"(?:(?P<count>[0-9]*+)\s*+d\s*+(?P<faces>[0-9]*)(?P<bang>!?)|(?P<flat>[0-9]+(?:\.0+\b)?))",
    re.IGNORECASE,
)


class Dice(NamedTuple):
    number: int
    faces: int
    explodes: bool
    subtracted: bool


class Expression(NamedTuple):
    dice: tuple[Dice, ...]
    bonus: int


def looks_like_dice(text: str) -> bool:
    """Whether text that could be a name is meant as dice, even if malformed."""
    return bool(_DICE_PREFIX.match(normalise(text))) or text.strip().lower() in DAMAGE_WORDS


def parse_damage(text: str, *, exploding: bool, fixed: bool) -> Expression:
    """A weapon's damage, under the `exploding_dice` and `fixed_damage` switches."""
    if text.strip().isalpha() and len(text.strip()) > 2:
        text = parse_word(text, "damage word", DAMAGE_WORDS)[fixed]
    if typed := _WITH_HARM.fullmatch(normalise(text)):
        keys = f"damage: {quote(typed[1])} and harm: {_HARMS[typed[2][0].lower()]}"
        raise ParseError(f"{quote(text)} has Serenity's kind of damage in it; write {keys}")
    return parse(text, exploding=exploding)


@functools.lru_cache(maxsize=1_024)
def parse(text: str, *, exploding: bool = False) -> Expression:
    """Parse the whole text, or raise a `ParseError` that names the unsupported part."""
    if len(text) > _MAX_LENGTH:
        raise ParseError(f"a roll is written in at most {_MAX_LENGTH:,} characters")
    typed = normalise(text)
    dice: list[Dice] = []
    bonus = position = 0
    while position < len(typed) or position == 0:
        term = _TERM.match(typed, position)
        if term is None or (position > 0 and not term["signs"]):
            rest = typed[position:].strip()
            part = "a bracket in " if rest.lstrip("+- ").startswith("(") else f"{quote(rest)} in " if position else ""
            raise ParseError(f"{part}{quote(text)} is not supported; write dice like 2d6+1, d8, 1d6+1d4-1 or 1d6!")
        subtracted = term["signs"].count("-") == 1
        if term["flat"]:
            reject_dotted_thousands(term["flat"])
            bonus += int(term["flat"].partition(".")[0]) * (-1 if subtracted else 1)
        elif (rolled := _parse_term(term, exploding, subtracted)).number:
            dice.append(rolled)
        position = term.end()
    if _RANGE.fullmatch(typed):
        raise ParseError(f"{quote(text)} looks like a range; write the dice, such as 1d6, or a single number")
    if sum(term.number for term in dice) > limits.DICE:
        raise ParseError(f"{quote(text)} is over the limit of {limits.DICE} dice in a roll")
    if abs(bonus) > limits.FIGURE:
        raise ParseError(f"the flat part of {quote(text)} is over the limit of {limits.FIGURE:,}")
    return Expression(tuple(dice), bonus)


def _parse_term(term: re.Match[str], exploding: bool, subtracted: bool) -> Dice:
    typed = quote(term[0].lstrip("+- "))
    if not term["faces"]:
        rest = term.string[term.end() :].strip()
        unsupported = f", and {quote(rest)} is not supported" if rest and rest[0] not in "+-" else ""
        raise ParseError(f"{typed} does not say how many faces the dice have{unsupported}")
    count, faces, explodes = int(term["count"] or 1), int(term["faces"]), exploding or bool(term["bang"])
    if faces == 0:
        raise ParseError(f"{typed} cannot be rolled: a die needs at least one face")
    if faces > limits.FACES:
        raise ParseError(f"{typed} is over the limit of {limits.FACES:,} faces")
    if faces == 1 and explodes:
        raise ParseError(f"{typed} would explode for ever, since a d1 always shows its top face; write a flat number")
    return Dice(count, faces, explodes, subtracted)


def mean_and_variance(expression: Expression) -> tuple[float, float]:
    mean, variance = float(expression.bonus), 0.0
    for count, faces, explodes, subtracted in expression.dice:
        if explodes:
            # A geometric number of top faces, and then one of the other faces.
            one_mean = faces / (faces - 1) + faces / 2
            one_variance = faces**3 / (faces - 1) ** 2 + ((faces - 1) ** 2 - 1) / 12
        else:
            one_mean, one_variance = (faces + 1) / 2, (faces**2 - 1) / 12
        mean += count * (-one_mean if subtracted else one_mean)
        variance += count * one_variance
    return mean, variance
