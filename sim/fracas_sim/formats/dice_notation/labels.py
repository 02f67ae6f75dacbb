"""Tells a damage type after dice, as in `1d6[fire]` or `1d8 slashing`, from words that would change the roll."""

import re
import unicodedata

from fracas.v1.scenario_pb2 import Attributes
from fracas_sim import limits
from fracas_sim.errors import ParseError, quote
from fracas_sim.formats.scalars import fold

HARMS = {"w": "wounds", "s": "stun", "b": "basic"}
HARM_WORDS = "w|wounds?|s|stun|b|basic"
NUMBER_ADVICE = "dice cannot name an attribute or a bonus, so write its number"
MULTIPLY_ADVICE = "to multiply, write * as in 1d6*2"
DIVIDE_ADVICE = "dice cannot be divided"
MODIFIER_ADVICE = "a modifier follows its dice with no space, as in 2d6kh, 4d6dl1, 2d6r1 or 1d6!"
TYPES_ADVICE = "one roll has one type, so give the weapon `effects` for a second"

_RESERVED = {
    "write + or - and then a number or dice": "plus minus add added less more extra and with without",
    MULTIPLY_ADVICE: "x times twice thrice double doubled triple tripled multiplied squared",
    DIVIDE_ADVICE: "half halved quarter divided over rounded",
    MODIFIER_ADVICE: "keep kept drop dropped high higher highest low lower lowest best worst reroll rerolls rerolled "
    "explode explodes exploding exploded ace aces acing open",
    "give the weapon `advantage`, or keep dice as in 2d6kh": "adv dis disadv advantage disadvantage",
    NUMBER_ADVICE: "str dex con int wis cha agi dexterity constitution wisdom charisma intellect mod modifier bonus "
    "prof proficiency level lvl rank skill stat margin stunt " + " ".join(Attributes.DESCRIPTOR.fields_by_name),
    "write one roll, and only its damage type after it": "or to per each every apiece all if on vs versus against "
    "not no none max maximum maximised min minimum avg average flat total crit critical ongoing persistent round "
    "rounds turn turns hour hours minutes ft feet metres meters yards die dice sides sided successes even odd",
}
_ADVICE = {word: advice for advice, words in _RESERVED.items() for word in words.split()}
_MODIFIERS = re.compile(r"[kdrxhl]+|[rx]+o|c[sf]|s[adf]|ms")  # Those of virtual tabletops, and slips in typing them.
_UNITS = ("damage", "dmg", "hp", "point", "points")
_SEPARATORS = re.compile(r"[\s_-]+")


def parse_label(label: str, text: str, *, bracketed: bool) -> str:
    """The type that a label in `text` names. It is empty for the word "damage" alone."""
    words = label.split()
    if words and fold(words[-1]) in _UNITS:
        words.pop()
    elif not words:
        raise ParseError(f"{quote(text)} has an empty label; write a damage type, as in 1d6[fire]")
    name = " ".join(words)
    if len(name) > limits.NAME_LENGTH:
        raise ParseError(f"a damage type is at most {limits.NAME_LENGTH} characters long")
    if re.fullmatch(HARM_WORDS, name.lower()):
        raise ParseError(f"{quote(text)} has Serenity's kind of damage in it; write harm: {HARMS[name[0].lower()]}")
    for word in _SEPARATORS.split(name) if name else ():
        if advice := _objection(word, bracketed):
            raise ParseError(f"{quote(word or name)} in {quote(text)} is not supported; {advice}")
    if len(words) > 1 and not bracketed:
        advice = f"{TYPES_ADVICE}. A type of several words goes in square brackets"
        raise ParseError(f"{quote(name)} in {quote(text)} is not supported; {advice}")
    return name


def _objection(word: str, bracketed: bool) -> str | None:
    folded = fold(word)
    if not word or any(unicodedata.category(character)[0] not in "LM" for character in word):
        return "a label is one damage type, in letters, as in 1d6[fire]"
    if folded in _ADVICE:
        return _ADVICE[folded]
    if _MODIFIERS.fullmatch(folded):
        return MODIFIER_ADVICE
    if len(word) <= 2 and word.lower() != word.upper() and not bracketed:
        return "if so short a word is a damage type, put it in square brackets"
    return None
