"""Parses words, numbers and distances as people type them."""

import difflib
import functools
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from decimal import ROUND_HALF_UP, Decimal
from typing import TypeVar

from google.protobuf.descriptor import EnumDescriptor

from fracas_sim import limits
from fracas_sim.errors import ParseError, escape_unprintable, quote

T = TypeVar("T")

ALTERNATIVE_SPELLINGS = {"armor": "armour", "defense": "defence", "maximize": "maximise", "vigour": "vigor"}
ALTERNATIVE_SPELLINGS["memorise"] = "memorize"
SWITCH_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False, "1": True, "0": False}
RANGE_WORDS = {"touch": 1, "close": 2, "near": 6, "far": 12, "very_far": 24}
COMMA_ADVICE = "write decimals with a point, and thousands with nothing between"
NOTHING_WORDS = ("none", "no", "off", "false")
UNLIMITED_WORDS = ("unlimited", "infinite", "endless", "nolimit", "∞")
DEFENCE_WORDS = {"easy": 11, "normal": 13, "medium": 15, "tough": 17}
MAX_HINTS = 10  # The unknown names of one kind that get a suggestion. Finding the closest of many names is slow.
MISSPELLING_CUTOFF = 0.75  # For `closest_match`: two letters swapped in a word of four.

_MAX_WORD_LENGTH = 1_000  # Far longer than any name. One character can fold to eighteen, so a megabyte takes seconds.
_SEPARATORS = re.compile(r"[\s_\-\u2010-\u2015]+")
_ALTERNATIVE_SPELLING = re.compile("|".join(ALTERNATIVE_SPELLINGS))
_TO_ASCII = {wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}
_TO_ASCII |= str.maketrans({"½": " 1/2", "⅓": " 1/3", "¼": " 1/4", "⅛": " 1/8", "\u2044": "/"})
_SPACES = re.compile(r"\s")
_DASHES = re.compile("[\u2010-\u2015\u2212]")
_NUMBER = re.compile(r"[+-]? ?([0-9]+(_[0-9]+)*\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]{1,3})?", re.IGNORECASE)
_FRACTION = re.compile(r"1/([2-9]|[1-9][0-9])")  # Only 1/n, since 6/6 more likely means "6 of 6".
_WITH_UNIT = re.compile(r"([^a-z'’′]{1,40}?) ?([a-z]++\.?|['’′])", re.IGNORECASE)
_RANGE = re.compile(r"([0-9.][^-]{0,40}?) ?(?:-|\.\.\.?|…|to) ?([0-9.].{0,40})", re.IGNORECASE)
_DOTTED_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}(\.[0-9]{3})+")
_METRES = {"m", "metre", "metres", "meter", "meters", "yd", "yard", "yards", "square", "squares"}
_FEET = {"ft", "foot", "feet", "'", "’", "′"}
_METRES_IN_A_FOOT = Decimal("0.3")  # As tabletop games convert it: a square of 5 ft is 1.5 m.
_THOUSANDS = re.compile(r"[0-9]{1,3}([, ][0-9]{3})+")
_MULTIPLIERS = {"k": 10**3, "m": 10**6}
_CONDITIONAL = re.compile(r"\s*(?:if|when)\s+(\S.*?)(?:,?\s(?:then do|then|do)\s(.*))?", re.IGNORECASE | re.DOTALL)


class UnknownName(ParseError):
    """A name is none of the known ones. Finding a suggestion is slow, so that waits until the message is needed."""

    def __init__(self, what: str, name: str, known: Collection[str]) -> None:
        self.what, self.name, self.known = what, name, known

    def __str__(self) -> str:
        return format_unknown(self.what, self.name, self.known)


def fold(word: str) -> str:
    """The form in which `Round Limit`, `round-limit` and `roundLimit` are all the same."""
    if len(word) > _MAX_WORD_LENGTH:
        return word
    word = word if word.isascii() else unicodedata.normalize("NFKC", word)
    word = _SEPARATORS.sub("", word).casefold()
    return _ALTERNATIVE_SPELLING.sub(lambda match: ALTERNATIVE_SPELLINGS[match[0]], word)


def normalise(text: str) -> str:
    """Convert typographic minus signs, full-width forms and unusual spaces to ASCII. A superscript ² stays."""
    if not text.isascii():
        text = _DASHES.sub("-", _SPACES.sub(" ", text.translate(_TO_ASCII)))
    return text.strip()


def format_unknown(what: str, word: str, known: Iterable[str]) -> str:
    """The message for an unknown word, with the closest known word or else the choices."""
    choices, message = list(known), f"unknown {what} {quote(word)}"
    if suggestion := closest_match(word, choices):
        return f"{message}; did you mean {quote(suggestion)}?"
    listed = ", ".join(map(quote, choices[:12])) + (" and others" if len(choices) > 12 else "")
    return f"{message}; the choices are {listed}" if choices else message


def closest_match(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_fold = {fold(choice[:40]): choice for choice in known}
    matches = difflib.get_close_matches(fold(word[:40]), by_fold, 1, cutoff)
    return by_fold[matches[0]] if matches else None


def misplaced_when_hint(text: str) -> str | None:
    """The correct form of a script line, if the text is a sentence such as "if hp < 2 then flee"."""
    if not (match := _CONDITIONAL.fullmatch(" ".join(text[: limits.SCRIPT_TEXT_LENGTH].split()))):
        return None
    parts = match[1], match[2] or "..."
    when, do = (quote(part) if set(part) & set(",:[]{}#") else escape_unprintable(part) for part in parts)
    return f"a line with a test has two keys; write {{when: {when}, do: {do}}}"


def parse_word(text: str, what: str, words: Mapping[str, T]) -> T:
    if text in words:
        return words[text]
    folded = fold(text)
    for word, value in words.items():
        if fold(word) == folded:
            return value
    raise UnknownName(what, text, words)


@functools.cache
def enum_words(enum: EnumDescriptor) -> dict[str, int]:
    """An enum's values as a file spells them: `SACRIFICE_ARMOUR_ALWAYS` is `always`."""
    prefix = enum.values[0].name.removesuffix("UNSPECIFIED")
    return {value.name.removeprefix(prefix).lower(): value.number for value in enum.values[1:]}


@functools.lru_cache(maxsize=256)
def enum_word(enum: EnumDescriptor, number: int) -> str:
    return next((word for word, value in enum_words(enum).items() if value == number), str(number))


def parse_number(text: str) -> Decimal:
    typed = normalise(text)
    if fraction := _FRACTION.fullmatch(typed):
        return 1 / Decimal(fraction[1])
    if len(typed) > 40 or not _NUMBER.fullmatch(typed):
        raise ParseError(f"{quote(text)} is not a number{_number_hint(typed[:40])}")
    return Decimal(typed.replace(" ", ""))


def _number_hint(typed: str) -> str:
    if re.fullmatch(r"[+-]?[0-9]+(,[0-9]+)+", typed):
        return f"; {COMMA_ADVICE}"
    if re.fullmatch(r"[0-9]+/[0-9]+", typed):
        return "; only a fraction such as 1/4 is read, so write one number, or a decimal"
    if re.match(r"[0-9]*d[0-9]", typed, re.IGNORECASE):
        return "; dice are not allowed here"
    return "; only a member's bullets can be unlimited, so give a large number" * (fold(typed) in UNLIMITED_WORDS)


def parse_proportion(text: str) -> float:
    """A number, or a percentage."""
    if not (typed := normalise(text)).endswith("%"):
        return float(parse_number(text))
    if (proportion := parse_number(typed[:-1]) / 100) > 1:
        raise ParseError("a percentage is from 0% to 100%")
    return float(proportion)


def parse_int(text: str) -> int:
    if text.isascii() and text.isdigit() and len(text) < 10:
        return int(text)
    reject_dotted_thousands(text)
    return _to_int(parse_number(text), text)


def reject_dotted_thousands(text: str) -> None:
    """1.000 is ambiguous: it is a thousand in some countries, and 1 in others."""
    if _DOTTED_THOUSANDS.fullmatch(typed := normalise(text)):
        decimal = f", or {Decimal(typed).normalize():f}" if typed.count(".") == 1 else ""
        whole = typed.replace(".", "")
        raise ParseError(f"the point in {quote(text)} may mark thousands or decimals; write {whole}{decimal}")


def parse_metres(text: str) -> int:
    """Whole metres, a range word (C3), or any number with its unit, which is rounded to whole metres."""
    if text[:1].isalpha():
        return parse_word(text, "distance", RANGE_WORDS)
    if not _split_unit(text)[1]:
        return parse_int(text)
    return int(_to_metres(text).to_integral_value(ROUND_HALF_UP))


def parse_length(text: str) -> float:
    """Metres, or a number with its unit. It may be a fraction of a metre."""
    return float(_to_metres(text) if _split_unit(text)[1] else parse_number(text))


def _to_metres(text: str) -> Decimal:
    number, unit = _split_unit(text)
    if unit not in _METRES | _FEET:
        raise ParseError(f"the unit {quote(unit)} is not known; write metres or feet, as in 12 m or 40 ft")
    reject_dotted_thousands(number)
    return parse_number(number) * (_METRES_IN_A_FOOT if unit in _FEET else 1)


def is_in_feet(text: str) -> bool:
    return _split_unit(text)[1] in _FEET


def split_range(text: str) -> tuple[str, str] | None:
    """The two distances of `6-24` or `20 to 60 ft`, each with its unit."""
    if not (match := _RANGE.fullmatch(normalise(text))):
        return None
    return match[1] if _split_unit(match[1])[1] else f"{match[1]} {_split_unit(match[2])[1]}".strip(), match[2]


def _split_unit(text: str) -> tuple[str, str]:
    parts = _WITH_UNIT.fullmatch(normalise(text))
    return (parts[1], parts[2].lower().removesuffix(".")) if parts else (text, "")


def parse_target_number(text: str) -> int:
    return parse_word(text, "target number", DEFENCE_WORDS) if text[:1].isalpha() else parse_int(text)


def parse_count(text: str) -> int:
    """A large count: `1_000_000`, `1,000,000`, `1e6`, `1M` or `250k`."""
    typed = normalise(text)
    if _THOUSANDS.fullmatch(typed):
        return parse_int(re.sub("[, ]", "", typed))
    if multiplier := _MULTIPLIERS.get(typed[-1:].lower()):
        return _to_int(parse_number(typed[:-1]) * multiplier, text)
    return parse_int(typed)


def _to_int(number: Decimal, text: str) -> int:
    if number != number.to_integral_value():
        raise ParseError(f"{quote(text)} is not a whole number")
    return int(number)
