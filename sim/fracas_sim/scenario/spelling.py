"""Words and numbers as people type them."""

import difflib
import functools
import re
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import TypeVar

from google.protobuf.descriptor import EnumDescriptor

from fracas_sim.scenario.problems import Unreadable, quote

T = TypeVar("T")

OTHER_SPELLINGS = {"armor": "armour", "defense": "defence", "maximize": "maximise", "vigour": "vigor"}
OTHER_SPELLINGS["memorise"] = "memorize"
SWITCH_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False, "1": True, "0": False}
RANGE_WORDS = {"touch": 1, "close": 2, "near": 6, "far": 12, "very_far": 24}
DEFENCE_WORDS = {"easy": 11, "normal": 13, "medium": 15, "tough": 17}

_LONGEST_WORD = 1_000  # Far longer than any name. One character can fold to eighteen, so a megabyte takes seconds.
_SEPARATORS = re.compile(r"[\s_\-\u2010-\u2015]+")
_OTHER_SPELLING = re.compile("|".join(OTHER_SPELLINGS))
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
_SPACES = re.compile(r"\s")
_DASHES = re.compile("[\u2010-\u2015\u2212]")
_NUMBER = re.compile(r"[+-]? ?([0-9]+(_[0-9]+)*\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]{1,3})?", re.IGNORECASE)
_METRES = re.compile(r" ?(m|metres?|meters?|yd|yards?|squares?)$", re.IGNORECASE)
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
        text = _DASHES.sub("-", _SPACES.sub(" ", text.replace("½", " 1/2").translate(_NARROW))).replace("\u2044", "/")
    return text.strip()


def unknown(what: str, word: str, known: Iterable[str]) -> str:
    """Says that a word is unknown, and which known word is nearest."""
    choices = list(known)
    if near := nearest(word, choices):
        return f"unknown {what} {quote(word)}; did you mean {quote(near)}?"
    listed = ", ".join(map(quote, choices[:12])) + (" and others" if len(choices) > 12 else "")
    return f"unknown {what} {quote(word)}; the choices are {listed}"


def nearest(word: str, known: Iterable[str]) -> str | None:
    by_fold = {fold(choice[:40]): choice for choice in known}
    return next((by_fold[near] for near in difflib.get_close_matches(fold(word[:40]), by_fold, n=1)), None)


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
    if typed == "1/2":
        return Decimal("0.5")
    if len(typed) > 40 or not _NUMBER.fullmatch(typed):
        raise Unreadable(f"{quote(text)} is not a number")
    return Decimal(typed.replace(" ", ""))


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
    return _whole(read_number(text), text)


def read_metres(text: str) -> int:
    """A whole number with or without its unit, or a range word (C3)."""
    if text[:1].isalpha():
        return read_word(text, "distance", RANGE_WORDS)
    return read_whole(_METRES.sub("", tidy(text)))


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
