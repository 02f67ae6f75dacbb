"""Reads the `when` of a script's line: tests joined by `and`, in groups joined by `or`."""

import math
import re
from typing import NamedTuple

from fracas_sim import limits
from fracas_sim.kernel.scripts import EQUAL, LESS, MORE, Figure, Subject
from fracas_sim.scenario import conditions, spelling
from fracas_sim.scenario.problems import Unreadable, quote
from fracas_sim.scenario.script_words import Words

_SUBJECTS = {subject.name.lower(): subject for subject in Subject}
_OF_THE_FIGHT = {"round": Figure.ROUND, "ap": Figure.AP, "actions": Figure.AP}
_OF_THE_FIGHT |= {"allies": Figure.ALLIES, "enemies": Figure.ENEMIES}
_OF_ANYONE = {"health": Figure.HEALTH, "hp": Figure.HEALTH, "distance": Figure.DISTANCE, "bullets": Figure.BULLETS}
_OF_ANYONE |= {"armour": Figure.ARMOUR, "grit": Figure.GRIT, "ammo": Figure.BULLETS}
_FIGURES = _OF_ANYONE | _OF_THE_FIGHT
_STATES = {"held": Figure.HELD, "hidden": Figure.HIDDEN, "in cover": Figure.IN_COVER, "down": Figure.DOWN}
_STATES |= dict.fromkeys(conditions.BUILT_IN, Figure.CONDITION)
_SIGNS = {"<": LESS, "<=": LESS | EQUAL, "=": EQUAL, "!=": LESS | MORE, ">=": MORE | EQUAL, ">": MORE}
_OTHER_SIGNS = {"≤": "<=", "≥": ">=", "≠": "!=", "<>": "!=", "==": "=", "is not": "!=", "is": "="}
_JOINS = ("and", "or", "&&", "||")
_DOT = re.compile(r"\b(self|target|ally|enemy)(\.|['’]s\b)", re.IGNORECASE)
_END_OF_A_SUBJECT = re.compile(r"\s(?:and|or)\s|[<>=!≤≥≠&|]", re.IGNORECASE)
_NAMED = re.compile(rf"(.+?)(?:\.|['’]s\s|\s)(?:is|has|{'|'.join([*_OF_ANYONE, *_STATES])})\b", re.IGNORECASE)


class Test(NamedTuple):
    subject: Subject
    figure: Figure
    outcomes: int
    number: int
    percent: bool = False
    condition: str = ""
    negated: bool = False


def read_when(text: str) -> list[list[Test]]:
    """It holds if all the tests of any group do. Raises `Unreadable`."""
    words, groups = Words(_DOT.sub(r"\1 ", text)), list[list[Test]]([[]])
    if spelling.fold(text) in ("", "always", "otherwise", "true"):
        return groups
    while True:
        if words.peek().startswith("("):
            raise Unreadable('there are no brackets: "and" binds tighter than "or", or use two lines')
        negated = bool(words.take("not", "no", "!"))
        groups[-1].append(_test(words)._replace(negated=negated))
        if sum(map(len, groups)) > limits.SCRIPT_TESTS:
            raise Unreadable(f"this is over the limit of {limits.SCRIPT_TESTS} tests in a line")
        if not words:
            return groups
        if not (join := words.take(*_JOINS)):
            raise Unreadable(f'expected "and" or "or" before {quote(words.until())}')
        if join in ("or", "||"):
            groups.append([])


def _test(words: Words) -> Test:
    words.take("any", "an", "the")
    named = words.take(*_SUBJECTS)
    subject = _SUBJECTS[named or "self"]
    if words.take("has"):
        outcomes = EQUAL if words.take("no") else MORE
        return Test(subject, Figure.CONDITION, outcomes, 0, condition=words.name("a condition", *_JOINS))
    if verb := words.take("is not", "is"):
        return _state(subject, words.choose("state", _STATES), holds=verb == "is")
    rest = words.rest()
    try:
        word = words.choose("word", [*_FIGURES, *_STATES, *([] if named else _SUBJECTS)])
    except Unreadable as cause:
        raise _of_a_name(rest) or cause from None
    if word in _STATES:
        return _state(subject, word, holds=True)
    if word in _OF_THE_FIGHT and subject != Subject.SELF:
        raise Unreadable(f'{word} is not a figure of the {named}; write "{word}" alone')
    if word == "distance" and subject == Subject.SELF:
        raise Unreadable("say whose distance: target.distance, enemy.distance or ally.distance")
    return _comparison(subject, word, _FIGURES[word], words)


def _of_a_name(text: str) -> Unreadable | None:
    """The fault, if this starts as "Gunner is down" or "Gunner.health" does. The name may be a slip for a word."""
    if not (found := _NAMED.match(_END_OF_A_SUBJECT.split(text, 1)[0])):
        return None
    name = found[1].strip(" \"'“”")
    cause = f"names cannot be tested, so write self, target, ally or enemy in place of {quote(name)}"
    near = spelling.nearest(name, _SUBJECTS) or spelling.nearest(name, _FIGURES)
    return Unreadable(f"{cause}; or did you mean {quote(near)}?" if near else cause)


def why_never(test: Test) -> str | None:
    """Why it holds in no fight at all, if that is so."""
    if test.figure == Figure.ROUND:
        least, most, cause = 1, math.inf, "rounds count from 1"
    elif test.percent:
        least, most, cause = 0, 100, "health is always from 0% to 100%"
    elif test.figure == Figure.DOWN and test.subject == Subject.SELF:
        least, most, cause = 0, 0, "one who is down takes no actions"
    else:
        return None
    possible = LESS * (least < test.number) | EQUAL * (least <= test.number <= most) | MORE * (most > test.number)
    if test.negated:  # "No ally" holds whenever there is none.
        return cause if test.subject == Subject.SELF and not possible & ~test.outcomes else None
    return None if possible & test.outcomes else cause


def _state(subject: Subject, word: str, *, holds: bool) -> Test:
    figure = _STATES[word]
    if figure == Figure.HIDDEN and subject == Subject.ENEMY:
        raise Unreadable("a script sees only the enemies that are not hidden")
    return Test(subject, figure, MORE if holds else EQUAL, 0, condition=word * (figure == Figure.CONDITION))


def _comparison(subject: Subject, word: str, figure: Figure, words: Words) -> Test:
    sign = words.take(*_SIGNS, *_OTHER_SIGNS)
    text = words.until("%", *_JOINS)
    if not (sign and text):
        raise Unreadable(f'compare {word} with a number, as in "{word} < 3"; the signs are {" ".join(_SIGNS)}')
    number = spelling.read_metres(text) if figure == Figure.DISTANCE else spelling.read_whole(text)
    if not 0 <= number <= limits.DAMAGE_TAKEN:
        raise Unreadable(f"{quote(text)} must be from 0 to the limit of {limits.DAMAGE_TAKEN:,}")
    percent = bool(words.take("%"))
    if percent and figure != Figure.HEALTH:
        raise Unreadable(f"only health can be a percentage; give {word} as a number")
    return Test(subject, figure, _SIGNS[_OTHER_SIGNS.get(sign, sign)], number, percent)
