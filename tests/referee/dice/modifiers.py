"""The reasons why a roll is not just its dice. The referee rolls by these, and a replay must itemise the same ones."""

from collections import Counter
from typing import NamedTuple

from referee.defaults import enum_word

# What aiming at someone gives, and long range takes (F13 and N8).
_ONE_ADVANTAGE = {
    "d12": ("advantage", 1),
    "three_d6": ("bonus", 2),
    "d20": ("advantage", 1),
    "step_dice": ("skill_steps", 2),
}
_COVER = {"d12": ("bonus", 0), "three_d6": ("difficulty", 2), "d20": ("advantage", -1), "step_dice": ("difficulty", 4)}


class Modifier(NamedTuple):
    source: str
    kind: str
    amount: int
    name: str = ""


def total(modifiers, kind):
    return sum(modifier.amount for modifier in modifiers if modifier.kind == kind)


def advantage(rules, source, amount, name=""):
    """Only d12 and d20 rolls read it."""
    return Modifier(source, "advantage", amount * (rules.rolls in ("d12", "d20")), name)


def one_advantage(rules, source, sign):
    kind, amount = _ONE_ADVANTAGE[rules.rolls]
    return Modifier(source, kind, amount * sign)


def cover(rules, grade):
    kind, amount = _COVER[rules.rolls]
    return Modifier("cover", kind, amount * grade)


def defence(rules, source, amount, name=""):
    """Where attacks always hit, it comes off their damage."""
    return Modifier(source, *(("bonus", -amount) if rules.rolls == "d12" else ("difficulty", amount)), name)


def own_conditions(who):
    kind = "attribute_steps" if who.rules.rolls == "step_dice" else "bonus"
    for condition in who.all_conditions():
        yield Modifier("condition", kind, condition.rolls, condition.name)
        yield advantage(who.rules, "condition", condition.advantage, condition.name)


def wounds(who):
    """S6."""
    return Modifier("wounded", "attribute_steps", -2 * who.is_wounded)


def _sums(modifiers):
    sums = Counter()
    for source, kind, amount, name in modifiers:
        sums[source, kind, name] += amount
    return {key: amount for key, amount in sums.items() if amount}


def check_itemised(roll, modifiers):
    listed = [(enum_word(m, "source"), enum_word(m, "kind"), m.amount, m.name) for m in roll.modifiers]
    assert all(modifier.amount for modifier in roll.modifiers)
    assert _sums(listed) == _sums(modifiers), "the modifiers are not the right ones"
