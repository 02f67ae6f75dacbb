"""Words and numbers as people type them."""

import difflib
import functools
import re
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import ROUND_HALF_UP, Decimal
from typing import TypeVar

from google.protobuf.descriptor import EnumDescriptor

from fracas_sim.scenario.problems import Unreadable, quote

T = TypeVar("T")

OTHER_SPELLINGS = {"armor": "armour", "defense": "defence", "maximize": "maximise", "vigour": "vigor"}
OTHER_SPELLINGS["memorise"] = "memorize"
SWITCH_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False, "1": True, "0": False}
RANGE_WORDS = {"touch": 1, "close": 2, "near": 6, "far": 12, "very_far": 24}
COMMA_ADVICE = "write decimals with a point, and thousands with nothing between"
NOTHING_WORDS = ("none", "no", "off", "false")
UNLIMITED_WORDS = ("unlimited", "infinite", "endless", "nolimit", "∞")
DEFENCE_WORDS = {"easy": 11, "normal": 13, "medium": 15, "tough": 17}

_LONGEST_WORD = 1_000  # Far longer than any name. One character can fold to eighteen, so a megabyte takes seconds.
_SEPARATORS = re.compile(r"[\s_\-\u2010-\u2015]+")
_OTHER_SPELLING = re.compile("|".join(OTHER_SPELLINGS))
_PLAIN = {wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}
_PLAIN |= str.maketrans({"½": " 1/2", "⅓": " 1/3", "¼": " 1/4", "⅛": " 1/8", "\u2044": "/"})
_SPACES = re.compile(r"\s")
_DASHES = re.compile("[\u2010-\u2015\u2212]")
_NUMBER = re.compile(r"[+-]? ?([0-9]+(_[0-9]+)*\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]{1,3})?", re.IGNORECASE)
_FRACTION = re.compile(r"1/([2-9]|[1-9][0-9])")  # No other, since 6/6 is more likely "6 of 6".
_WITH_UNIT = re.compile(r"([^a-z'’′]{1,40}?) ?([a-z]++\.?|['’′])", re.IGNORECASE)
_SPAN = re.compile(r"([0-9.][^-]{0,40}?) ?(?:-|\.\.\.?|…|to) ?([0-9.].{0,40})", re.IGNORECASE)
_POINTED_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}(\.[0-9]{3})+")
_METRES = {"m", "metre", "metres", "meter", "meters", "yd", "yard", "yards", "square", "squares"}
_FEET = {"ft", "foot", "feet", "'", "’", "′"}
_METRES_IN_A_FOOT = Decimal("0.3")  # As tabletop games convert it: a square of 5 ft is 1.5 m.
_THOUSANDS = re.compile(r"[0-9]{1,3}([, ][0-9]{3})+")
_MULTIPLIERS = {"k": 10**3, "m": 10**6}


def fold(word: str) -> str:
    """The form in which `Round Limit`, `round-limit` and `roundLimit` are all the same."""
    if len(word) > _LONGEST_WORD:
        return word
    word = word if word.isascii() else unicodedata.normalize("NFKC", word)
    return _OTHER_SPELLING.sub(lambda found: OTHER_SPELLINGS[found[0]], _SEPARATORS.sub("", word).casefold())


def tidy(text: str) -> str:
    """Typographic minus signs, wide forms and odd spaces as plain ones. A raised ² is not a 2, so it stays."""
    if not text.isascii():
        text = _DASHES.sub("-", _SPACES.sub(" ", text.translate(_PLAIN)))
    return text.strip()


def unknown(what: str, word: str, known: Iterable[str]) -> str:
    """Says that a word is unknown, and which known word is nearest."""
    choices = list(known)
    if near := nearest(word, choices):
        return f"unknown {what} {quote(word)}; did you mean {quote(near)}?"
    listed = ", ".join(map(quote, choices[:12])) + (" and others" if len(choices) > 12 else "")
    return f"unknown {what} {quote(word)}; the choices are {listed}"


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_fold = {fold(choice[:40]): choice for choice in known}
    return next((by_fold[near] for near in difflib.get_close_matches(fold(word[:40]), by_fold, 1, cutoff)), None)


def read_word(text: str, what: str, words: Mapping[str, T]) -> T:
    if text in words:
        return words[text]
    folded = fold(text)
    for word, meaning in words.items():
        if fold(word) == folded:
            return meaning
    raise Unreadable(unknown(what, text, words))


@functools.cache
def enum_words(enum: EnumDescriptor) -> dict[str, int]:
    """An enum's values as a file spells them: `SACRIFICE_ARMOUR_ALWAYS` is `always`."""
    prefix = enum.values[0].name.removesuffix("UNSPECIFIED")
    return {value.name.removeprefix(prefix).lower(): value.number for value in enum.values[1:]}


def enum_word(enum: EnumDescriptor, number: int) -> str:
    return next((word for word, value in enum_words(enum).items() if value == number), str(number))


def read_number(text: str) -> Decimal:
    typed = tidy(text)
    if fraction := _FRACTION.fullmatch(typed):
        return 1 / Decimal(fraction[1])
    if len(typed) > 40 or not _NUMBER.fullmatch(typed):
        raise Unreadable(f"{quote(text)} is not a number{_why_no_number(typed[:40])}")
    return Decimal(typed.replace(" ", ""))


def _why_no_number(typed: str) -> str:
    if re.fullmatch(r"[+-]?[0-9]+(,[0-9]+)+", typed):
        return f"; {COMMA_ADVICE}"
    if re.fullmatch(r"[0-9]+/[0-9]+", typed):
        return "; only a fraction such as 1/4 is read, so write one figure, or a decimal"
    if re.match(r"[0-9]*d[0-9]", typed, re.IGNORECASE):
        return "; dice cannot stand here"
    return "; only a member's bullets can be unlimited, so give a large number" * (fold(typed) in UNLIMITED_WORDS)


def read_share(text: str) -> float:
    """A number, or a percentage."""
    if not (typed := tidy(text)).endswith("%"):
        return float(read_number(text))
    if (share := read_number(typed[:-1]) / 100) > 1:
        raise Unreadable("a percentage is from 0% to 100%")
    return float(share)


def read_whole(text: str) -> int:
    if text.isascii() and text.isdigit() and len(text) < 10:
        return int(text)
    check_thousands(text)
    return _whole(read_number(text), text)


def check_thousands(text: str) -> None:
    """Half the world writes a thousand as 1.000, and the other half means 1 by it."""
    if _POINTED_THOUSANDS.fullmatch(typed := tidy(text)):
        decimal = f", or {Decimal(typed).normalize():f}" if typed.count(".") == 1 else ""
        raise Unreadable(
            f"the point in {quote(text)} may mark thousands or decimals; write {typed.replace('.', '')}{decimal}"
        )


def read_metres(text: str) -> int:
    """Whole metres, a range word (C3), or any number with its unit, which is rounded to whole metres."""
    if text[:1].isalpha():
        return read_word(text, "distance", RANGE_WORDS)
    number, unit = _split_unit(text)
    if not unit:
        return read_whole(text)
    if unit not in _METRES | _FEET:
        raise Unreadable(f"the unit {quote(unit)} is not known; write metres or feet, as in 12 m or 40 ft")
    check_thousands(number)
    return int((read_number(number) * (_METRES_IN_A_FOOT if unit in _FEET else 1)).to_integral_value(ROUND_HALF_UP))


def is_in_feet(text: str) -> bool:
    return _split_unit(text)[1] in _FEET


def split_span(text: str) -> tuple[str, str] | None:
    """The two distances of `6-24` or `20 to 60 ft`, each with its unit."""
    if not (span := _SPAN.fullmatch(tidy(text))):
        return None
    return span[1] if _split_unit(span[1])[1] else f"{span[1]} {_split_unit(span[2])[1]}".strip(), span[2]


def _split_unit(text: str) -> tuple[str, str]:
    parts = _WITH_UNIT.fullmatch(tidy(text))
    return (parts[1], parts[2].lower().removesuffix(".")) if parts else (text, "")


def read_defence(text: str) -> int:
    return read_word(text, "target number", DEFENCE_WORDS) if text[:1].isalpha() else read_whole(text)


def read_count(text: str) -> int:
    """A large count: `1_000_000`, `1,000,000`, `1e6`, `1M` or `250k`."""
    typed = tidy(text)
    if _THOUSANDS.fullmatch(typed):
        return read_whole(re.sub("[, ]", "", typed))
    if multiplier := _MULTIPLIERS.get(typed[-1:].lower()):
        return _whole(read_number(typed[:-1]) * multiplier, text)
    return read_whole(typed)


def _whole(number: Decimal, text: str) -> int:
    if number != number.to_integral_value():
        raise Unreadable(f"{quote(text)} is not a whole number")
    return int(number)
