"""Packs dice, checks, weapons, abilities and conditions."""

import math

from fracas.v1 import abilities_pb2 as pb
from fracas.v1 import scenario_pb2
from fracas.v1.rules_pb2 import HouseRules
from fracas_sim import limits, rulesets
from fracas_sim.formats import dice_notation
from fracas_sim.kernel.compiler.structs import resize
from fracas_sim.kernel.model import setup
from fracas_sim.kernel.model.enums import DamageTrack
from fracas_sim.kernel.model.setup import BULLETS, NO_AMMUNITION, NO_ATTRIBUTE, NONE, PERMANENT, UNLIMITED
from fracas_sim.kernel.model.state import Fight
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import abilities, attributes, checks, conditions, crafting, defaults

_GAIN_FROM_ADVANTAGE = (0.0, 0.5, 0.8)  # The best of one, two or three rolls, in standard deviations, roughly.
_ANY_DISTANCE = 2 * limits.COORDINATE


def distinct_conditions(encounter: Encounter) -> dict[bytes, pb.Condition]:
    """Each distinct condition of the scenario, resolved, in the order of `fight.conditions`."""
    resolved = (encounter.conditions.resolve(given) for _path, given in conditions.conditions_of(encounter.scenario))
    return {condition.SerializeToString(): condition for condition in resolved}


class PartPacker:
    """Fills a fight's arrays of abilities, conditions and dice terms. Each distinct roll is stored once."""

    def __init__(self, fight: Fight, encounter: Encounter) -> None:
        self._fight, self._encounter, self._rules = fight, encounter, encounter.rules
        self._rolls: dict[dice_notation.Expression, setup.Roll] = {}
        self._checks: dict[checks.ResolvedCheck, setup.Check] = {}
        self._slots = {name: slot for slot, name in enumerate(attributes.NAMES[self._rules.rolls])}
        self._slots |= {attributes.AVERAGE: setup.AVERAGE, checks.DEFENCE[0]: setup.DEFENCE}
        self._terms, distinct = list(fight.terms), distinct_conditions(encounter)
        self._conditions = {key: number for number, key in enumerate(distinct)}
        resize(fight, conditions=len(distinct))
        for packed, condition in zip(fight.conditions, distinct.values(), strict=True):
            self._pack_condition(packed, condition)

    def store_terms(self) -> None:
        """Call after the last roll has been packed."""
        resize(self._fight, terms=len(self._terms))
        self._fight.terms[:] = self._terms

    def condition_index(self, condition: pb.Condition) -> int:
        """The condition must already be resolved."""
        return self._conditions[condition.SerializeToString()]

    def amount(self, text: str) -> setup.Roll:
        return self._pack_roll(defaults.amount(text, self._rules)) if text else setup.Roll()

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
        packed.damage = self._pack_roll(defaults.damage(weapon.damage, rules))
        packed.attack = self.resolved_check(attack)
        packed.advantage = weapon.advantage if rules.rolls == HouseRules.ROLLS_D12 else 0
        damage, bonus = packed.damage, defaults.damage_bonus(weapon, owner, rules)
        gain = _GAIN_FROM_ADVANTAGE[min(2, abs(packed.advantage))] * math.sqrt(damage.variance)
        damage.bonus, damage.maximum = damage.bonus + bonus, damage.maximum + bonus
        damage.average += bonus + math.copysign(gain, packed.advantage)
        packed.cost = defaults.weapon_ap(weapon) if rulesets.has_ap(rules) else 1
        packed.cost_reciprocal = -(-(2**40) // packed.cost)
        packed.range, packed.melee = defaults.weapon_range(weapon, owner), not weapon.HasField("range")
        packed.stock = NO_AMMUNITION if packed.melee else slot if weapon.HasField("shots") else BULLETS
        packed.blast = weapon.blast if weapon.HasField("blast") else NONE
        packed.track = weapon.harm or DamageTrack.WOUNDS
        if weapon.HasField("test"):
            packed.test = self.check(weapon.test)

    def add_ability(self, ability: pb.Ability) -> setup.Ability:
        packed = self._fight.abilities[self._fight.setup.ability_count]
        self._fight.setup.ability_count += 1
        packed.trigger, packed.cost = abilities.when(ability), abilities.cost(ability, self._rules)
        self._pack_targeting(packed, ability)
        uses, works = abilities.uses(ability), not crafting.stopped_by_sunlight(ability, self._encounter.scenario)
        packed.uses = works * (UNLIMITED if uses is None else uses)
        packed.prism = ability.use == pb.Ability.USE_PRISM
        packed.chips = crafting.chips(ability.recipe) if ability.use == pb.Ability.USE_STIM else 0
        if ability.HasField("roll"):
            packed.roll = self.check(ability.roll)
        if ability.HasField("save"):
            packed.save = self.check(ability.save)
        if ability.HasField("damage"):
            packed.damage = self._pack_roll(defaults.damage(ability.damage, self._rules))
        packed.track, packed.heal = ability.harm or DamageTrack.WOUNDS, self.amount(ability.heal)
        packed.only_heals, packed.shove = abilities.effects(ability) == ["heal"], ability.push - ability.pull
        packed.grant_ap = ability.grant_ap * rulesets.has_ap(self._rules)
        gives = works and ability.HasField("condition")
        table = self._encounter.conditions
        packed.condition = self.condition_index(table.resolve(ability.condition)) if gives else NONE
        return packed

    def _pack_targeting(self, packed: setup.Ability, ability: pb.Ability) -> None:
        packed.target_kind = target = abilities.target(ability, self._encounter.conditions)
        for_self, is_passive = target == pb.Ability.TARGET_SELF, bool(packed.trigger)
        packed.ranged = ability.HasField("range")
        packed.radius = ability.radius if ability.HasField("radius") and not for_self else NONE
        packed.melee = not packed.ranged and not ability.HasField("radius")
        packed.range = ability.range if packed.ranged else _ANY_DISTANCE if is_passive else 1
        around_user = packed.radius != NONE and not packed.ranged
        packed.centred = for_self or around_user or (is_passive and target == pb.Ability.TARGET_ALLY)

    def _pack_condition(self, packed: setup.Condition, condition: pb.Condition) -> None:
        packed.source = self._encounter.conditions.sources[conditions.source_of(condition)]
        packed.turns, packed.loses_turns = condition.turns or PERMANENT, condition.lose_turns
        packed.rolls, packed.defence = condition.rolls, condition.defence
        packed.speed, packed.health, packed.damage = condition.speed, condition.health, self.amount(condition.damage)
        packed.advantage = condition.advantage * (self._rules.rolls in (HouseRules.ROLLS_D12, HouseRules.ROLLS_D20))
        if condition.HasField("ends_on"):
            packed.ends_on = self.check(condition.ends_on)

    def _attribute_slots(self, names: tuple[str, ...]) -> tuple[int, int]:
        first, second, *_ = *(self._slots[name] for name in names), NO_ATTRIBUTE, NO_ATTRIBUTE
        return first, second

    def _pack_roll(self, expression: dice_notation.Expression) -> setup.Roll:
        if expression not in self._rolls:
            roll, terms = setup.Roll(), [_pack_term(dice) for dice in expression.dice]
            if terms and not terms[0].subtracted:
                roll.dice = terms.pop(0)
            roll.given, roll.bonus = True, expression.bonus
            roll.first_term, roll.more_terms = len(self._terms), len(terms)
            self._terms += terms
            roll.maximum = expression.bonus + sum(d.number * (-1 if d.subtracted else d.faces) for d in expression.dice)
            roll.explodes = any(dice.explodes for dice in expression.dice)
            roll.average, roll.variance = dice_notation.mean_and_variance(expression)
            roll.spread = math.sqrt(roll.variance)
            self._rolls[expression] = roll
        return self._rolls[expression]


def _pack_term(dice: dice_notation.Dice) -> setup.DiceTerm:
    term = setup.DiceTerm()
    term.count, term.faces, term.subtracted = dice.number, dice.faces, dice.subtracted
    term.non_exploding = dice.faces - dice.explodes
    return term
