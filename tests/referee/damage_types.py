"""Damage types (N4)."""

from typing import NamedTuple

from referee.dice.modifiers import Modifier
from referee.dice.notation import label_of


def type_of(spec):
    """Of a weapon, an ability or a condition."""
    return spec.type.lower() or label_of(spec.damage)


def lists(words, word):
    return word in map(str.lower, words)


class Affinity(NamedTuple):
    """How one combatant takes one type of damage."""

    type: str = ""
    resisted: bool = False
    vulnerable: bool = False
    immune: bool = False
    by_advantage: bool = False  # Under d12 rolls the dice change, and nothing is halved or doubled.

    def scale(self, damage):
        if self.immune:
            return 0
        return damage if self.by_advantage else damage * (1 + self.vulnerable) // (1 + self.resisted)

    def modifiers(self):
        resistance = Modifier("resistance", "advantage", -self.resisted)
        return [resistance, Modifier("vulnerability", "advantage", self.vulnerable)] * self.by_advantage

    def facts(self):
        """What its `Damaged` event says."""
        flags = {"resisted": self.resisted, "vulnerable": self.vulnerable, "immune": self.immune}
        return flags | {"type": self.type if any(flags.values()) else ""}


NEUTRAL = Affinity()


def affinity_of(who, spec):
    word, member = type_of(spec), who.member
    if lists(member.immune, word):
        return Affinity(word, immune=True)
    resisted, vulnerable = lists(member.resists, word), lists(member.vulnerable, word)
    return Affinity(word, resisted > vulnerable, vulnerable > resisted, by_advantage=who.rules.rolls == "d12")
