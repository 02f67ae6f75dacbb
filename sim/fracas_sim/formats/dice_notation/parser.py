"""Parses a roll by recursive descent: sums, products, brackets and labels."""

import functools
import re

from fracas_sim import limits
from fracas_sim.errors import ParseError, quote
from fracas_sim.formats.dice_notation import labels
from fracas_sim.formats.dice_notation.expression import Expression
from fracas_sim.formats.dice_notation.modifiers import DICE, parse_dice
from fracas_sim.formats.scalars import fold, normalise, parse_word, reject_dotted_thousands

DAMAGE_WORDS = {"light": ("1d6", "3"), "medium": ("1d6+2", "5"), "heavy": ("2d6", "7"), "extreme": ("2d6+2", "9")}

_MAX_LENGTH = 2_000  # Characters: room for a hundred different dice.
_MAX_NESTING = 8
_MAX_DICE_TOTAL = limits.DICE * limits.FACES
_TIMES = "*\u00d7"
_RANGE = re.compile(r"[\s(]*+[0-9]++\s*+-\s*+[0-9]++[^0-9]*+")
_DICE_PREFIX = re.compile(rf"[\s(+-]*+(?:[0-9]++\s*+(?:[-+.{_TIMES}]|d(?![a-z]{{2}})|$)|d[0-9%])", re.IGNORECASE)
_WITH_HARM = re.compile(rf"([0-9d!+ -]*[0-9]!?) ?\(?({labels.HARM_WORDS})\)?", re.IGNORECASE | re.ASCII)
_DAMAGE_WORD = re.compile(rf"({'|'.join(DAMAGE_WORDS)})(?=[\s\[])", re.IGNORECASE | re.ASCII)
_SPACE = re.compile(r"\s*+")
_SIGNS = re.compile(r"[+-](?:\s*+[+-])?")  # Virtual tabletops write a negative modifier as 1d20+-5.
_MULTIPLY = re.compile(f"[{_TIMES}]")
_OPEN, _CLOSE = re.compile(r"\("), re.compile(r"\)")
_FLAT = re.compile(r"[0-9]++(?:\.0+\b)?")
_WORD = r"[^\W\d_](?:[^\s\x00-\x40\x5b-\x60\x7b-\x7f\u00d7\u00f7]|[_-](?=[^\W\d_]))*+"
_LABEL = re.compile(rf"\[(?P<bracketed>[^\[\]]*+)\]|(?<=\s)(?P<words>{_WORD}(?:\s++{_WORD})*+)")
_UNIT = re.compile(r"(?<=\s)damage\b", re.IGNORECASE)
_CAUSES = {
    re.compile(pattern, re.IGNORECASE): advice
    for pattern, advice in {
        r"[/\u00f7]": labels.DIVIDE_ADVICE,
        r"x\s*[0-9(]": labels.MULTIPLY_ADVICE,
        r"\.[0-9]": "numbers in dice are whole",
        r"\(\s*[0-9]*d[0-9]": f"of an average and its dice, write only the dice; {labels.MULTIPLY_ADVICE}",
        r"\)": "that bracket was never opened",
        r"d[0-9]": "put + between dice, or write dl to drop the lowest, as in 4d6dl1",
        r"(k[hl]?|d[hl]|r[ro]?|x)(?![a-z])|!": labels.MODIFIER_ADVICE,
        r"[+-]\s*(@|[a-z]{3})": labels.NUMBER_ADVICE,
    }.items()
}


def looks_like_dice(text: str) -> bool:
    """Whether text that could be a name is meant as dice, even if malformed."""
    return bool(_DICE_PREFIX.match(normalise(text))) or text.strip().lower() in DAMAGE_WORDS


def looks_like_damage(text: str) -> bool:
    """As `looks_like_dice`, and also "5 fire" or "heavy fire". Use it where "heavy crossbow" cannot be a name."""
    return looks_like_dice(text) or looks_like_dice(re.split(r"[\s\[]", text.strip(), maxsplit=1)[0])


@functools.lru_cache(maxsize=1_024)
def parse_damage(text: str, *, exploding: bool, fixed: bool) -> Expression:
    """A weapon's damage, under the `exploding_dice` and `fixed_damage` switches."""
    _check_length(text)
    if text.strip().isalpha() and len(text.strip()) > 2:
        return parse(parse_word(text, "damage word", DAMAGE_WORDS)[fixed], exploding=exploding)
    if word := _DAMAGE_WORD.match(normalise(text)):
        roll = parse(DAMAGE_WORDS[word[1].lower()][fixed], exploding=exploding)
        return roll._replace(type=_Parser(text, exploding, word.end()).parse_lone_label())
    if typed := _WITH_HARM.fullmatch(normalise(text)):
        keys = f"damage: {quote(typed[1])} and harm: {labels.HARMS[typed[2][0].lower()]}"
        raise ParseError(f"{quote(text)} has Serenity's kind of damage in it; write {keys}")
    return parse(text, exploding=exploding)


@functools.lru_cache(maxsize=1_024)
def parse(text: str, *, exploding: bool = False) -> Expression:
    """Parse the whole text, or raise a `ParseError` that names the unsupported part."""
    _check_length(text)
    roll = _Parser(text, exploding).parse_roll()
    if not roll.dice and _RANGE.fullmatch(normalise(text)):
        raise ParseError(f"{quote(text)} looks like a range; write the dice, such as 1d6, or a single number")
    if sum(dice.number for dice in roll.dice) > limits.DICE:
        raise ParseError(f"{quote(text)} is over the limit of {limits.DICE} dice in a roll")
    if sum(abs(dice.factor) * dice.number * dice.faces for dice in roll.dice) > _MAX_DICE_TOTAL:
        raise ParseError(f"the dice of {quote(text)}, once multiplied, are over the limit of {_MAX_DICE_TOTAL:,}")
    if abs(roll.bonus) > limits.FIGURE:
        raise ParseError(f"the flat part of {quote(text)} is over the limit of {limits.FIGURE:,}")
    return roll


def _check_length(text: str) -> None:
    if len(text) > _MAX_LENGTH:
        raise ParseError(f"a roll is written in at most {_MAX_LENGTH:,} characters")


def _times(part: Expression, factor: int) -> Expression:
    if factor == 1:
        return part
    return Expression(tuple(dice._replace(factor=dice.factor * factor) for dice in part.dice), part.bonus * factor)


class _Parser:
    def __init__(self, text: str, exploding: bool, position: int = 0) -> None:
        self._text, self._typed, self._exploding, self._position = text, normalise(text), exploding, position
        self._type = ""
        self._labelled: list[bool] = []  # For each group of dice so far.
        self._last_dice = 0  # Where the latest dice, or the latest bracket with dice, start in that list.

    def parse_roll(self) -> Expression:
        total = self._sum(0)
        self._expect_end()
        if self._type and not all(self._labelled):
            raise ParseError(
                f"only some of the dice in {quote(self._text)} have a damage type; bracket them all, as in (1d8+1d6) "
                "fire, or give the weapon `effects` for damage of a second type"
            )
        return Expression(tuple(dice for dice in total.dice if dice.number and dice.factor), total.bonus, self._type)

    def parse_lone_label(self) -> str:
        self._label()
        self._expect_end()
        return self._type

    def _sum(self, depth: int) -> Expression:
        total = self._product(depth)
        while self._peek(_SIGNS):
            part = self._product(depth)
            total = Expression(total.dice + part.dice, total.bonus + part.bonus)
        return total

    def _product(self, depth: int) -> Expression:
        product = self._operand(depth, self._position)
        while operator := self._take(_MULTIPLY):
            part = self._operand(depth, operator.start())
            if product.dice and part.dice:
                raise ParseError(f"{quote(self._text)} multiplies dice by dice; multiply only by a whole number")
            product = _times(part, product.bonus) if part.dice else _times(product, part.bonus)
        return product

    def _operand(self, depth: int, start: int) -> Expression:
        """A number, dice or a bracket, with its signs and its label. An error quotes the text from `start`."""
        signs, first = self._take(_SIGNS), len(self._labelled)
        if self._take(_OPEN):
            if depth == _MAX_NESTING:
                raise ParseError(f"{quote(self._text)} is over the limit of {_MAX_NESTING} brackets inside one another")
            part = self._sum(depth + 1)
            if not self._take(_CLOSE):
                self._expect_end()
                raise ParseError(f"a bracket in {quote(self._text)} is never closed")
        elif term := self._take(DICE):
            part = Expression((parse_dice(term, self._exploding),), 0)
            self._labelled.append(False)
        elif flat := self._take(_FLAT):
            reject_dotted_thousands(flat[0])
            part = Expression((), int(flat[0].partition(".")[0]))
        else:
            raise self._unsupported(start)
        if part.dice:
            self._last_dice = first
        self._label()
        return _times(part, -1 if signs and signs[0].count("-") == 1 else 1)

    def _label(self) -> None:
        """A label covers the dice or the bracket before it, even across a flat number, as in `1d8+2 slashing`."""
        if not (label := self._take(_LABEL)):
            return
        bracketed = label["words"] is None
        name = labels.parse_label(label["bracketed" if bracketed else "words"], self._text, bracketed=bracketed)
        self._take(_UNIT)
        if name and self._type and fold(name) != fold(self._type):
            types = f"{quote(self._type)} and {quote(name)}"
            raise ParseError(f"{quote(self._text)} has two damage types, {types}; {labels.TYPES_ADVICE}")
        if name:
            self._type = self._type or name
            self._labelled[self._last_dice :] = [True] * (len(self._labelled) - self._last_dice)

    def _peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        spaces = _SPACE.match(self._typed, self._position)
        return pattern.match(self._typed, spaces.end() if spaces else self._position)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := self._peek(pattern):
            self._position = match.end()
        return match

    def _expect_end(self) -> None:
        if self._position < len(self._typed):
            raise self._unsupported(self._position)

    def _unsupported(self, start: int) -> ParseError:
        rest = self._typed[start:].strip()
        advice = next((advice for pattern, advice in _CAUSES.items() if pattern.match(rest)), None)
        advice = advice or "write dice like 2d6+1, d8, 1d6!, 4d6kh3, 2*(1d6+1) or 1d8 slashing"
        part = f"{quote(rest)} in " if start and rest else ""
        return ParseError(f"{part}{quote(self._text)} is not supported; {advice}")
