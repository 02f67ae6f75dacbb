"""Reads dice as tabletops write them. The text is known to be legal, so nothing here reports a mistake."""

import re
from typing import NamedTuple

from referee.defaults import COMPARISONS

_DAMAGE_WORDS = {"light": ("1d6", "3"), "medium": ("1d6+2", "5"), "heavy": ("2d6", "7"), "extreme": ("2d6+2", "9")}
_LABEL = re.compile(r"\[(\w+)\]| ([a-z]{3,})(?: damage)?$")
_TOKEN = re.compile(r"[0-9]*d[0-9%][0-9a-z!<=>]*|[0-9]+|[-+*()]")
_GROUP = re.compile(r"([0-9]*)d([0-9]+|%)(.*)")


class Group(NamedTuple):
    """Dice that are written together, as `4d6kh3` is. A negative multiplier subtracts them."""

    count: int
    faces: int
    explodes: bool
    rerolled: frozenset
    rerolls_again: bool
    keep: int
    keeps_highest: bool
    multiplier: int = 1

    @property
    def possible_faces(self):
        return [face for face in range(1, self.faces + 1) if not (self.rerolls_again and face in self.rerolled)]


class Expression(NamedTuple):
    groups: tuple
    bonus: int

    def plus(self, other):
        return Expression(self.groups + other.groups, self.bonus + other.bonus)

    def times(self, number):
        groups = tuple(group._replace(multiplier=group.multiplier * number) for group in self.groups)
        return Expression(groups, self.bonus * number)

    @property
    def explodes(self):
        return any(group.explodes for group in self.groups)

    @property
    def maximum(self):
        """Of the dice alone."""
        return sum(group.keep * max(group.multiplier * face for face in group.possible_faces) for group in self.groups)


def label_of(text):
    label = _LABEL.search(text.lower())
    return label[1] or label[2] if label else ""


def read_dice(text, rules, exploding=False):
    text = _LABEL.sub("", text.lower())
    text = _DAMAGE_WORDS[text][rules.fixed_damage] if text in _DAMAGE_WORDS else text
    return _sum(_TOKEN.findall(text), exploding)


def _sum(tokens, exploding):
    total = Expression((), 0)
    while tokens and tokens[0] != ")":
        sign = 1
        while tokens[0] in ("+", "-"):
            sign *= int(tokens.pop(0) + "1")
        total = total.plus(_product(tokens, exploding).times(sign))
    return total


def _product(tokens, exploding):
    product = _factor(tokens, exploding)
    while tokens and tokens[0] == "*":
        tokens.pop(0)
        factor = _factor(tokens, exploding)
        product = factor.times(product.bonus) if factor.groups else product.times(factor.bonus)
    return product


def _factor(tokens, exploding):
    token = tokens.pop(0)
    if token == "(":
        inner = _sum(tokens, exploding)
        tokens.pop(0)
        return inner
    return Expression((), int(token)) if token.isdigit() else Expression((_group(token, exploding),), 0)


def _group(token, exploding):
    count, faces, suffixes = _GROUP.fullmatch(token).groups()
    count, faces = int(count or 1), 100 if faces == "%" else int(faces)
    explodes = exploding or "!" in suffixes or "x" in suffixes
    return Group(count, faces, explodes, *_rerolls(suffixes, faces), *_keeps(suffixes, count))


def _rerolls(suffixes, faces):
    if not (reroll := re.search(r"(rr|ro|r)([<>]?=?)([0-9]*)", suffixes)):
        return frozenset(), False
    compare, number = COMPARISONS[reroll[2] or "="], int(reroll[3] or 1)
    return frozenset(face for face in range(1, faces + 1) if compare(face, number)), reroll[1] == "rr"


def _keeps(suffixes, count):
    if not (keep := re.search(r"(kh|kl|k|dl|dh)([0-9]*)", suffixes)):
        return count, True
    number = int(keep[2] or 1)
    return count - number if keep[1].startswith("d") else number, keep[1] in ("kh", "k", "dl")


def read_step(text):
    return sum(int(faces) for faces in re.findall(r"d([0-9]+)", text)) // 2


def step_dice(step):
    return [faces for faces in (min(2 * step, 12), 2 * step - 12) if faces > 0]
