"""Packs dice, checks, weapons, abilities and conditions."""

import math

from fracas.v1 import abilities_pb2 as pb
from fracas.v1 import scenario_pb2
from fracas.v1.rules_pb2 import HouseRules
from fracas_sim import limits
from fracas_sim.kernel import sheets
from fracas_sim.kernel.codes import Track
from fracas_sim.kernel.records import resize
from fracas_sim.kernel.sheets import BULLETS, ENDLESS, FOR_EVER, NO_AMMUNITION, NO_ATTRIBUTE, NOBODY
from fracas_sim.kernel.state import Fight
from fracas_sim.scenario import abilities, attributes, conditions, crafting, defaults, notation, rolls, rulesets
from fracas_sim.scenario.encounter import Encounter

_GAIN_FROM_ADVANTAGE = (0.0, 0.5, 0.8)  # The best of one, two or three rolls, in standard deviations, roughly.
_ANY_DISTANCE = 2 * limits.COORDINATE


def distinct_conditions(encounter: Encounter) -> dict[bytes, pb.Condition]:
    """Each condition of the scenario, spelt out, in the order of `fight.conditions`."""
    whole = (encounter.glossary.spell_out(given) for _path, given in conditions.conditions_of(encounter.scenario))
    return {condition.SerializeToString(): condition for condition in whole}


class PartPacker:
    """Fills one record's pools, and keeps the dice of each distinct roll once."""

    def __init__(self, fight: Fight, encounter: Encounter) -> None:
        self._fight, self._encounter, self._rules = fight, encounter, encounter.rules
        self._rolls: dict[notation.Expression, sheets.Roll] = {}
        self._checks: dict[rolls.Attempt, sheets.Check] = {}
        self._slots = {name: slot for slot, name in enumerate(attributes.NAMES[self._rules.rolls])}
        self._slots |= {attributes.AVERAGE: sheets.AVERAGE, rolls.DEFENCE[0]: sheets.DEFENCE}
        self._terms, distinct = list(fight.terms), distinct_conditions(encounter)
        self._conditions = {key: number for number, key in enumerate(distinct)}
        resize(fight, conditions=len(distinct))
        for packed, condition in zip(fight.conditions, distinct.values(), strict=True):
            self._condition(packed, condition)

    def store_terms(self) -> None:
        """Call it after the last roll has been packed."""
        resize(self._fight, terms=len(self._terms))
        self._fight.terms[:] = self._terms

    def number_of(self, condition: pb.Condition) -> int:
        """Of one that has been spelt out."""
        return self._conditions[condition.SerializeToString()]

    def amount(self, text: str) -> sheets.Roll:
        return self._roll(defaults.amount(text, self._rules)) if text else sheets.Roll()

    def attempt(self, attempt: rolls.Attempt) -> sheets.Check:
        if attempt not in self._checks:
            check = self._checks[attempt] = sheets.Check()
            check.given, check.skill, check.advantage = True, attempt.skill, attempt.advantage
            check.first, check.second = self._pair(attempt.attributes)
            check.against, check.against_second = self._pair(attempt.against)
            check.difficulty = attempt.difficulty
        return self._checks[attempt]

    def check(self, check: pb.Check) -> sheets.Check:
        return self.attempt(rolls.attempt_of(check, self._rules))

    def weapon(self, packed: sheets.Weapon, weapon: scenario_pb2.Weapon, slot: int, owner: scenario_pb2.Member) -> None:
        rules, attack = self._rules, rolls.attack_attempt(weapon, self._rules)
        packed.damage, packed.attack = self._roll(defaults.damage(weapon.damage, rules)), self.attempt(attack)
        packed.advantage = weapon.advantage if rules.rolls == HouseRules.ROLLS_D12 else 0
        damage, bonus = packed.damage, defaults.damage_bonus(weapon, owner, rules)
        gain = _GAIN_FROM_ADVANTAGE[min(2, abs(packed.advantage))] * math.sqrt(damage.variance)
        damage.bonus, damage.most = damage.bonus + bonus, damage.most + bonus
        damage.average += bonus + math.copysign(gain, packed.advantage)
        packed.cost = defaults.weapon_ap(weapon) if rulesets.has_ap(rules) else 1
        packed.per_cost = -(-(2**40) // packed.cost)
        packed.range, packed.melee = defaults.weapon_range(weapon, owner), not weapon.HasField("range")
        packed.stock = NO_AMMUNITION if packed.melee else slot if weapon.HasField("shots") else BULLETS
        packed.blast, packed.track = weapon.blast if weapon.HasField("blast") else NOBODY, weapon.harm or Track.WOUNDS
        if weapon.HasField("test"):
            packed.test = self.check(weapon.test)

    def add_ability(self, ability: pb.Ability) -> sheets.Ability:
        setup, glossary = self._fight.setup, self._encounter.glossary
        packed = self._fight.abilities[setup.ability_count]
        setup.ability_count += 1
        packed.when, packed.cost = abilities.when(ability), abilities.cost(ability, self._rules)
        self._aim(packed, ability)
        uses, works = abilities.uses(ability), not crafting.stopped_by_sunlight(ability, self._encounter.scenario)
        packed.uses = works * (ENDLESS if uses is None else uses)
        packed.prism = ability.use == pb.Ability.USE_PRISM
        packed.chips = crafting.chips(ability.recipe) if ability.use == pb.Ability.USE_STIM else 0
        if ability.HasField("roll"):
            packed.roll = self.check(ability.roll)
        if ability.HasField("save"):
            packed.save = self.check(ability.save)
        if ability.HasField("damage"):
            packed.damage = self._roll(defaults.damage(ability.damage, self._rules))
        packed.track, packed.heal = ability.harm or Track.WOUNDS, self.amount(ability.heal)
        packed.only_heals, packed.shove = abilities.effects(ability) == ["heal"], ability.push - ability.pull
        packed.grant_ap = ability.grant_ap * rulesets.has_ap(self._rules)
        gives = works and ability.HasField("condition")
        packed.condition = self.number_of(glossary.spell_out(ability.condition)) if gives else NOBODY
        return packed

    def _aim(self, packed: sheets.Ability, ability: pb.Ability) -> None:
        packed.whom = whom = abilities.target(ability, self._encounter.glossary)
        for_self, is_passive = whom == pb.Ability.TARGET_SELF, bool(packed.when)
        packed.ranged = ability.HasField("range")
        packed.radius = ability.radius if ability.HasField("radius") and not for_self else NOBODY
        packed.melee = not packed.ranged and not ability.HasField("radius")
        packed.range = ability.range if packed.ranged else _ANY_DISTANCE if is_passive else 1
        around_user = packed.radius != NOBODY and not packed.ranged
        packed.centred = for_self or around_user or (is_passive and whom == pb.Ability.TARGET_ALLY)

    def _condition(self, packed: sheets.Condition, condition: pb.Condition) -> None:
        packed.source = self._encounter.glossary.sources[conditions.source_of(condition)]
        packed.turns, packed.loses_turns = condition.turns or FOR_EVER, condition.lose_turns
        packed.rolls, packed.defence = condition.rolls, condition.defence
        packed.speed, packed.health, packed.damage = condition.speed, condition.health, self.amount(condition.damage)
        packed.advantage = condition.advantage * (self._rules.rolls in (HouseRules.ROLLS_D12, HouseRules.ROLLS_D20))
        if condition.HasField("ends_on"):
            packed.ends_on = self.check(condition.ends_on)

    def _pair(self, names: tuple[str, ...]) -> tuple[int, int]:
        first, second, *_ = *(self._slots[name] for name in names), NO_ATTRIBUTE, NO_ATTRIBUTE
        return first, second

    def _roll(self, expression: notation.Expression) -> sheets.Roll:
        if expression not in self._rolls:
            roll, terms = sheets.Roll(), [_term(dice) for dice in expression.dice]
            if terms and not terms[0].subtracted:
                roll.dice = terms.pop(0)
            roll.given, roll.bonus = True, expression.bonus
            roll.first_term, roll.more_terms = len(self._terms), len(terms)
            self._terms += terms
            roll.most = expression.bonus + sum(d.number * (-1 if d.subtracted else d.faces) for d in expression.dice)
            roll.explodes = any(dice.explodes for dice in expression.dice)
            roll.average, roll.variance = notation.moments(expression)
            self._rolls[expression] = roll
        return self._rolls[expression]


def _term(dice: notation.Dice) -> sheets.Term:
    term = sheets.Term()
    term.count, term.faces, term.subtracted = dice.number, dice.faces, dice.subtracted
    term.calm_faces = dice.faces - dice.explodes
    return term
