"""Packs dice, checks and weapons."""

import math
from collections.abc import Iterable
from typing import Any, cast

from fracas.v1 import abilities_pb2 as pb
from fracas.v1 import scenario_pb2
from fracas.v1.rules_pb2 import HouseRules
from fracas_sim.formats import dice_notation, scalars
from fracas_sim.kernel.model import setup
from fracas_sim.kernel.model.enums import DamageTrack
from fracas_sim.kernel.model.setup import BULLETS, NO_AMMUNITION, NO_ATTRIBUTE, NONE
from fracas_sim.scenario.resolve import attributes, checks, damage_types, defaults

_GAIN_FROM_ADVANTAGE = (0.0, 0.5, 0.8)  # The best of one, two or three rolls, in standard deviations, roughly.


class RollPacker:
    """Packs rolls, checks and weapons. Each distinct roll is stored once, with any further terms in `terms`."""

    def __init__(self, rules: HouseRules, types: Iterable[str] = (), terms: Iterable[setup.ModifiedTerm] = ()) -> None:
        """`types` are the types of damage that matter to anyone, folded."""
        self._rules, self.terms = rules, list(terms)
        self.types = {word: number for number, word in enumerate(types, 1)}
        self._rolls: dict[dice_notation.Expression, setup.Roll] = {}
        self._checks: dict[checks.ResolvedCheck, setup.Check] = {}
        self._slots = {name: slot for slot, name in enumerate(attributes.NAMES[self._rules.rolls])}
        self._slots |= {attributes.AVERAGE: setup.AVERAGE, checks.DEFENCE[0]: setup.DEFENCE}

    def amount(self, text: str) -> setup.Roll:
        return self._pack_roll(defaults.amount(text, self._rules)) if text else setup.Roll()

    def damage(self, part: scenario_pb2.Weapon | pb.Ability | pb.Condition) -> setup.Roll:
        """A condition's counts in health, so its dice do not explode unless they say so."""
        parse = defaults.amount if isinstance(part, pb.Condition) else defaults.damage
        roll: setup.Roll = cast(Any, setup.Roll).from_buffer_copy(self._pack_roll(parse(part.damage, self._rules)))
        roll.type = self.type_number(part)
        return roll

    def type_number(self, part: scenario_pb2.Weapon | pb.Ability | pb.Condition) -> int:
        return self.types.get(scalars.fold(damage_types.type_of(part)), 0) if self.types else 0

    def type_bits(self, words: Iterable[str]) -> int:
        return sum({1 << self.types[scalars.fold(word)] for word in words})

    def resolved_check(self, resolved: checks.ResolvedCheck) -> setup.Check:
        if resolved not in self._checks:
            check = self._checks[resolved] = setup.Check()
            check.given, check.skill, check.advantage = True, resolved.skill, resolved.advantage
            check.first, check.second = self._attribute_slots(resolved.attributes)
            check.against, check.against_second = self._attribute_slots(resolved.against)
            check.difficulty = resolved.difficulty
        return self._checks[resolved]

    def check(self, check: pb.Check) -> setup.Check:
        return self.resolved_check(checks.resolve_check(check, self._rules))

    def weapon(self, packed: setup.Weapon, weapon: scenario_pb2.Weapon, slot: int, owner: scenario_pb2.Member) -> None:
        rules, attack = self._rules, checks.resolve_attack(weapon, self._rules)
        packed.damage = self.damage(weapon)
        packed.attack = self.resolved_check(attack)
        packed.advantage = weapon.advantage if rules.rolls == HouseRules.ROLLS_D12 else 0
        damage, bonus = packed.damage, defaults.damage_bonus(weapon, owner, rules)
        gain = _GAIN_FROM_ADVANTAGE[min(2, abs(packed.advantage))] * math.sqrt(damage.variance)
        damage.bonus, damage.maximum = damage.bonus + bonus, damage.maximum + bonus
        damage.average += bonus + math.copysign(gain, packed.advantage)
        packed.cost = defaults.attack_cost(weapon, owner, rules)
        packed.cost_reciprocal = -(-(2**40) // packed.cost)
        packed.range, packed.melee = defaults.weapon_range(weapon, owner), not weapon.HasField("range")
        packed.stock = NO_AMMUNITION if packed.melee else slot if weapon.HasField("shots") else BULLETS
        packed.blast = weapon.blast if weapon.HasField("blast") else NONE
        packed.track = weapon.harm or DamageTrack.WOUNDS
        packed.long_range, packed.attacks = defaults.long_range(weapon, owner, rules), weapon.attacks or 1
        packed.clip, packed.reload = weapon.clip, defaults.reload_cost(weapon, owner, rules)
        packed.rate = defaults.rate(weapon, owner, rules) or 0
        if weapon.HasField("test"):
            packed.test = self.check(weapon.test)

    def _attribute_slots(self, names: tuple[str, ...]) -> tuple[int, int]:
        first, second, *_ = *(self._slots[name] for name in names), NO_ATTRIBUTE, NO_ATTRIBUTE
        return first, second

    def _pack_roll(self, expression: dice_notation.Expression) -> setup.Roll:
        if expression not in self._rolls:
            roll, terms = setup.Roll(), [_pack_term(dice) for dice in expression.dice]
            if terms and (terms[0].factor, terms[0].keep, terms[0].reroll_high) == (1, 0, 0):
                roll.dice = terms.pop(0).dice
            roll.given, roll.bonus = True, expression.bonus
            roll.first_term, roll.more_terms = len(self.terms) if terms else 0, len(terms)
            self.terms += terms
            roll.maximum = expression.bonus + sum(map(_maximum, expression.dice))
            roll.explodes = any(dice.explodes for dice in expression.dice)
            roll.average, roll.variance = dice_notation.mean_and_variance(expression)
            roll.spread = math.sqrt(roll.variance)
            self._rolls[expression] = roll
        return self._rolls[expression]


def _pack_term(dice: dice_notation.Dice) -> setup.ModifiedTerm:
    term = setup.ModifiedTerm()
    term.dice.count, term.dice.faces, term.dice.non_exploding = dice.number, dice.faces, dice.faces - dice.explodes
    term.factor, term.keep = dice.factor, dice.keep
    term.reroll_low, term.reroll_high, term.rerolls_again = dice.reroll_low, dice.reroll_high, dice.rerolls_again
    return term


def _maximum(dice: dice_notation.Dice) -> int:
    """The most that it adds to a total, if it does not explode."""
    barred = range(dice.reroll_low, dice.reroll_high + 1) if dice.rerolls_again else range(0)
    if dice.subtracted:
        face = barred.stop if 1 in barred else 1
    else:
        face = barred.start - 1 if dice.faces in barred else dice.faces
    return dice.factor * (abs(dice.keep) or dice.number) * face
