"""Parses the test of a script line, an ability or morale: tests joined by `and`, in groups joined by `or`."""

import math
import re
from typing import NamedTuple

from fracas_sim import limits
from fracas_sim.errors import ParseError, quote
from fracas_sim.formats import scalars
from fracas_sim.kernel.model.script import EQUAL, GREATER, LESS, Quantity, Subject
from fracas_sim.scenario.resolve import conditions
from fracas_sim.scenario.script.tokens import Tokens

_SUBJECTS = {subject.name.lower(): subject for subject in Subject}
_FIGHT_VALUES = {"round": Quantity.ROUND, "ap": Quantity.AP, "actions": Quantity.AP}
_FIGHT_VALUES |= {"allies": Quantity.ALLIES, "enemies": Quantity.ENEMIES}
_COMBATANT_VALUES = {"health": Quantity.HEALTH, "hp": Quantity.HEALTH, "distance": Quantity.DISTANCE}
_COMBATANT_VALUES |= {"bullets": Quantity.BULLETS, "armour": Quantity.ARMOUR, "grit": Quantity.GRIT}
_COMBATANT_VALUES |= {"ammo": Quantity.BULLETS, "loaded": Quantity.LOADED, "plot_points": Quantity.PLOT_POINTS}
_FIGHT_VALUES |= {"roll": Quantity.ROLL, "margin": Quantity.MARGIN}
_VALUES = _COMBATANT_VALUES | _FIGHT_VALUES
_STATES = {"held": Quantity.HELD, "hidden": Quantity.HIDDEN, "in cover": Quantity.IN_COVER, "down": Quantity.DOWN}
_OUT_OF_SIGHT = "out of sight"
_STATES |= dict.fromkeys(("in sight", "in line of sight", _OUT_OF_SIGHT), Quantity.IN_SIGHT)
_STATES |= {"engaged": Quantity.ENGAGED, "beside an ally": Quantity.BESIDE_ALLY, "a robot": Quantity.ROBOT}
_STATES |= {"aimed at": Quantity.AIMED_AT, "aiming": Quantity.AIMING, "yet to act": Quantity.YET_TO_ACT}
_STATES |= dict.fromkeys(conditions.BUILT_IN, Quantity.CONDITION)
_OPERATORS = {"<": LESS, "<=": LESS | EQUAL, "=": EQUAL, "!=": LESS | GREATER, ">=": GREATER | EQUAL, ">": GREATER}
_OPERATOR_ALIASES = {"≤": "<=", "≥": ">=", "≠": "!=", "<>": "!=", "==": "=", "is not": "!=", "is": "="}
_CONNECTIVES = ("and", "or", "&&", "||")
_SUBJECT_PREFIX = re.compile(r"\b(self|target|ally|enemy)(\.|['’]s\b)", re.IGNORECASE)
_END_OF_SUBJECT = re.compile(r"\s(?:and|or)\s|[<>=!≤≥≠&|]", re.IGNORECASE)
_PROPERTIES = "|".join([*_COMBATANT_VALUES, *_STATES])
_NAMED_SUBJECT = re.compile(rf"(.+?)(?:\.|['’]s\s|\s)(?:is|has|{_PROPERTIES})\b", re.IGNORECASE)


class ParsedTest(NamedTuple):
    subject: Subject
    quantity: Quantity
    outcomes: int
    number: int
    percent: bool = False
    condition: str = ""
    negated: bool = False


def parse_when(text: str) -> list[list[ParsedTest]]:
    """Return groups of tests. The line holds if all the tests in any one group do."""
    tokens, groups = Tokens(_SUBJECT_PREFIX.sub(r"\1 ", text)), list[list[ParsedTest]]([[]])
    if scalars.fold(text) in ("", "always", "otherwise", "true"):
        return groups
    while True:
        if tokens.peek().startswith("("):
            raise ParseError('there are no brackets: "and" binds tighter than "or", or use two lines')
        negated = bool(tokens.take("not", "no", "!"))
        groups[-1].append(_parse_test(tokens)._replace(negated=negated))
        if sum(map(len, groups)) > limits.SCRIPT_TESTS:
            raise ParseError(f"this is over the limit of {limits.SCRIPT_TESTS} tests in a line")
        if not tokens:
            return groups
        if not (connective := tokens.take(*_CONNECTIVES)):
            raise ParseError(f'expected "and" or "or" before {quote(tokens.until())}')
        if connective in ("or", "||"):
            groups.append([])


def _parse_test(tokens: Tokens) -> ParsedTest:
    tokens.take("any", "an", "the")
    if verb := tokens.take("attack is not", "attack is"):
        is_melee = (tokens.choose("kind of attack", ("melee", "ranged")) == "melee") == (verb == "attack is")
        return ParsedTest(Subject.SELF, Quantity.MELEE, GREATER if is_melee else EQUAL, 0)
    named = tokens.take(*_SUBJECTS)
    subject = _SUBJECTS[named or "self"]
    if tokens.take("has"):
        outcomes = EQUAL if tokens.take("no") else GREATER
        return ParsedTest(subject, Quantity.CONDITION, outcomes, 0, condition=tokens.name("a condition", *_CONNECTIVES))
    if verb := tokens.take("is not", "is"):
        return _state_test(subject, tokens.choose("state", _STATES), holds=verb == "is")
    rest = tokens.rest()
    try:
        word = tokens.choose("word", [*_VALUES, *_STATES, *([] if named else _SUBJECTS)])
    except ParseError as error:
        raise _named_subject_error(rest) or error from None
    if word in _STATES:
        return _state_test(subject, word, holds=True)
    if word in _FIGHT_VALUES and subject != Subject.SELF:
        raise ParseError(f'{word} is not a property of the {named}; write "{word}" alone')
    if word == "distance" and subject == Subject.SELF:
        raise ParseError("say whose distance: target.distance, enemy.distance or ally.distance")
    return _parse_comparison(subject, word, _VALUES[word], tokens)


def _named_subject_error(text: str) -> ParseError | None:
    """The error for a test of a name, as in "Gunner is down" or "Gunner.health". It may be a mistyped keyword."""
    if not (match := _NAMED_SUBJECT.match(_END_OF_SUBJECT.split(text, 1)[0])):
        return None
    name = match[1].strip(" \"'“”")
    message = f"names cannot be tested, so write self, target, ally or enemy in place of {quote(name)}"
    suggestion = scalars.closest_match(name, _SUBJECTS) or scalars.closest_match(name, _VALUES)
    return ParseError(f"{message}; or did you mean {quote(suggestion)}?" if suggestion else message)


def reads_attack(groups: list[list[ParsedTest]]) -> bool:
    """Whether it tests the attack in progress, as only an ability can."""
    return any(test.quantity >= Quantity.ROLL for group in groups for test in group)


def why_never_true(test: ParsedTest, has_map: bool) -> str | None:
    """The reason why the test is false in every fight, or None if it can be true."""
    if test.quantity == Quantity.ROUND:
        low, high, reason = 1, math.inf, "rounds count from 1"
    elif test.percent:
        low, high, reason = 0, 100, "health is always from 0% to 100%"
    elif test.quantity == Quantity.DOWN and test.subject == Subject.SELF:
        low, high, reason = 0, 0, "a combatant that is down takes no actions"
    elif test.quantity == Quantity.IN_SIGHT and not has_map:
        low, high, reason = 1, 1, "without a map everyone is in sight"
    else:
        return None
    possible = LESS * (low < test.number) | EQUAL * (low <= test.number <= high) | GREATER * (high > test.number)
    if test.negated:  # "No ally" holds whenever there is none.
        return reason if test.subject == Subject.SELF and not possible & ~test.outcomes else None
    return None if possible & test.outcomes else reason


def _state_test(subject: Subject, word: str, *, holds: bool) -> ParsedTest:
    quantity = _STATES[word]
    if quantity == Quantity.HIDDEN and subject == Subject.ENEMY:
        raise ParseError("a script sees only the enemies that are not hidden")
    condition = word if quantity == Quantity.CONDITION else ""
    outcomes = GREATER if holds != (word == _OUT_OF_SIGHT) else EQUAL
    return ParsedTest(subject, quantity, outcomes, 0, condition=condition)


def _parse_comparison(subject: Subject, word: str, quantity: Quantity, tokens: Tokens) -> ParsedTest:
    operator = tokens.take(*_OPERATORS, *_OPERATOR_ALIASES)
    text = tokens.until("%", *_CONNECTIVES)
    if not (operator and text):
        raise ParseError(f'compare {word} with a number, as in "{word} < 3"; the operators are {" ".join(_OPERATORS)}')
    number = scalars.parse_metres(text) if quantity == Quantity.DISTANCE else scalars.parse_int(text)
    lowest = -limits.DAMAGE_TAKEN if quantity in (Quantity.ROLL, Quantity.MARGIN) else 0
    if not lowest <= number <= limits.DAMAGE_TAKEN:
        raise ParseError(f"{quote(text)} must be from {lowest:,} to the limit of {limits.DAMAGE_TAKEN:,}")
    percent = bool(tokens.take("%"))
    if percent and quantity != Quantity.HEALTH:
        raise ParseError(f"only health can be a percentage; give {word} as a number")
    return ParsedTest(subject, quantity, _OPERATORS[_OPERATOR_ALIASES.get(operator, operator)], number, percent)
