"""The outcomes of one attack (A1, A2, C9, C10, F3, F13, F14, D3, D5 to D7, P3, S4, G2, N4, N5, N8)."""

from collections import defaultdict
from typing import NamedTuple

from fracas.v1.odds_pb2 import OddsQuestion
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Weapon
from fracas_sim import rulesets
from fracas_sim.exact_odds.checks import MAX_STUNT, DiceRoller, with_advantage
from fracas_sim.exact_odds.combatants import Combatant
from fracas_sim.exact_odds.dice import dice_total
from fracas_sim.exact_odds.distribution import Distribution
from fracas_sim.formats.scalars import fold
from fracas_sim.scenario.resolve import attributes, checks, damage_types, defaults

AIM = DODGE = 2
POINTS_PER_ADVANTAGE = 2  # Where dice have no advantage: on the total of 3d6, or in skill steps.
_COVER = {HouseRules.ROLLS_THREE_D6: 2, HouseRules.ROLLS_STEP_DICE: 4}  # Difficulty for each grade.
_COVER_THRESHOLDS = (0, 2, 6, 10)  # By grade.
_STEPS_PER_PAIR = 3_000


class Carried(NamedTuple):
    """What attacks leave behind, besides damage, that changes the next one. Each is 0 where it cannot matter."""

    wounds: int = 0
    soaked: int = 0  # By cover.


class AttackOutcomes(NamedTuple):
    """Mutually exclusive outcomes, whose chances add up to 1."""

    hits: dict[Carried, Distribution]  # The damage after armour.
    deadly: float  # A critical that kills outright.
    miss: float
    breaks: float  # A miss that breaks the weapon.


def cover_grade(question: OddsQuestion) -> int:
    return question.cover_grade or int(question.cover)


class AttackModel:
    def __init__(self, roller: DiceRoller, question: OddsQuestion, actor: Combatant, target: Combatant) -> None:
        rules, weapon = roller.rules, question.weapon
        self._roller, self._rules, self._actor, self._weapon = roller, rules, actor, weapon
        is_blast, has_ap = weapon.HasField("blast"), rulesets.has_ap(rules)
        self._cover = cover_grade(question) * (weapon.HasField("range") and not is_blast)
        self._aim = AIM * (question.aim and not has_ap)  # For one attack (D2), unlike an aim at the target (F13).
        is_aimed_at = has_ap and (question.aim or actor.member.state.HasField("aiming_at")) and not is_blast
        self._advantage = is_aimed_at - question.long_range
        self._check = checks.resolve_attack(weapon, rules)
        self._damage = dice_total(defaults.damage(weapon.damage, rules), roller.budget)
        name, member = fold(damage_types.type_of(weapon)), target.member
        immune, resists, vulnerable = (
            bool(name) and name in map(fold, listed) for listed in (member.immune, member.resists, member.vulnerable)
        )
        self._immune, self._vulnerability = immune, vulnerable - resists
        self._cover_threshold = 0
        if rules.rolls == HouseRules.ROLLS_D12:
            advantage = weapon.advantage + self._advantage + self._vulnerability
            advantage += 0 if is_blast else actor.modifiers.advantage + target.modifiers.attackers_advantage
            self._damage = with_advantage(self._damage, advantage)
            self._damage = self._damage.shifted(defaults.damage_bonus(weapon, actor.member, rules))
            self._vulnerability, self._cover_threshold = 0, _COVER_THRESHOLDS[self._cover]

    def outcomes(self, target: Combatant, *, first: bool, wounds_up_to: int, soaked: int) -> AttackOutcomes:
        """Dodge, guard and D2's aim apply only to the `first` attack. Wound counts are capped at `wounds_up_to`."""
        budget = self._roller.budget
        margins, damage, deadly, miss, fumble = budget.constant(0), self._damage, 0.0, 0.0, 0.0
        aim, penalty = self._aim * first, self._penalty(target, first)
        if self._weapon.HasField("blast"):
            damage = self._blast_damage(target)
        elif self._rules.rolls == HouseRules.ROLLS_D12:
            damage = damage.shifted(aim + self._actor.modifiers.rolls - penalty - target.modifiers.defence)
        else:
            margins, deadly, miss, fumble = self._roll_to_hit(target, aim, penalty)
        protection = self._protection(target)
        if self._immune:
            hits = {Carried(): budget.constant(0).scaled(margins.chance)}
        elif wounds_up_to:
            hits = self._by_wounds(margins, damage, protection, wounds_up_to)
        else:
            passed = _after_cover(self._scaled_by_type(margins.plus(damage)), self._cover_threshold - soaked)
            hits = {carried: part.shifted(-protection).floored() for carried, part in passed.items()}
        breaks = self._rules.rolls == HouseRules.ROLLS_THREE_D6 and self._weapon.HasField("durability")
        return AttackOutcomes(hits, deadly, miss + fumble * (not breaks), fumble * breaks)

    def _scaled_by_type(self, damage: Distribution) -> Distribution:
        return damage.divided(2) if damage and self._vulnerability < 0 else damage.times(1 + (self._vulnerability > 0))

    def _one_scaled_by_type(self, damage: int) -> int:
        return damage // 2 if self._vulnerability < 0 else damage * (1 + self._vulnerability)

    def _penalty(self, target: Combatant, first: bool) -> int:
        state, rules = target.member.state, self._rules
        dodge = DODGE * (state.dodging and rules.turn == HouseRules.TURN_TWO_ACTIONS)
        guard = state.guard * (rules.rolls == HouseRules.ROLLS_THREE_D6)
        return _COVER.get(rules.rolls, 0) * self._cover + (dodge + guard) * first

    def _roll_to_hit(self, target: Combatant, aim: int, penalty: int) -> tuple[Distribution, float, float, float]:
        """The bonus damage of the hits, and the chances of a deadly critical, a plain miss and a critical failure."""
        roller, rules, check = self._roller, self._rules, self._check
        if rules.rolls == HouseRules.ROLLS_D20:
            assets = self._advantage + target.modifiers.attackers_advantage - self._cover
            check = check._replace(advantage=check.advantage + assets)
        else:
            skill = check.skill + POINTS_PER_ADVANTAGE * self._advantage
            is_step = rules.rolls == HouseRules.ROLLS_STEP_DICE
            check = check._replace(skill=max(0, min(skill, attributes.MAX_STEP)) if is_step else skill)
        roll = roller.roll(check, self._actor, aim)
        number = roller.target_number(check, target).shifted(penalty)
        if check.against != checks.DEFENCE:
            number = number.shifted(target.defence_bonus(rules))
        min_margin = rules.rolls == HouseRules.ROLLS_THREE_D6 and not rules.ties_hit
        added, miss = roller.budget.distribution({}), 0.0
        for stunt, margins in roll.margins(number).items():
            misses, hits = margins.split(min_margin)
            added, miss = added | hits.shifted(stunt), miss + misses.chance
        if rules.rolls == HouseRules.ROLLS_D20:
            added = roller.budget.constant(0).scaled(added.chance)
        if not rules.deadly_criticals:
            added |= roll.best.plus(number.negated()).floored().shifted(MAX_STUNT)
        return added, roll.best.chance * rules.deadly_criticals, miss, roll.worst.chance

    def _blast_damage(self, target: Combatant) -> Distribution:
        system = checks.SYSTEMS[self._rules.rolls]
        if not system.dive or defaults.is_object(target.member):
            return self._damage
        saved = self._roller.success(checks.ResolvedCheck(system.dive, difficulty=system.difficulty), target)
        return self._damage.divided(2).scaled(saved) | self._damage.scaled(1 - saved)

    def _protection(self, target: Combatant) -> int:
        member, melee = target.member, not self._weapon.HasField("range")
        armour = target.armour.reduction
        unbroken = member.shield.durability > 0 or not member.shield.HasField("durability")
        return armour + (member.HasField("shield") and unbroken and melee and self._rules.armour_sacrifice)

    def _by_wounds(
        self, margins: Distribution, damage: Distribution, armour: int, cap: int
    ) -> dict[Carried, Distribution]:
        """Splits the hits by wounds dealt, up to `cap`. Stun is fixed before armour, which reduces the wounds first."""
        budget, harm = self._roller.budget, self._weapon.harm
        scaled = self._one_scaled_by_type
        budget.charge(0, _STEPS_PER_PAIR * len(margins) * len(damage))
        hits = defaultdict[int, dict[int, float]](lambda: defaultdict(float))
        for rolled, chance in damage.items():
            budget.cancel.check()
            stun = rolled if harm == Weapon.HARM_STUN else (rolled + 1) // 2 if harm == Weapon.HARM_BASIC else 0
            for margin, likelihood in margins.items():
                total = max(0, scaled(margin + rolled) - armour)
                wounds = max(0, total - scaled(max(0, stun) + (margin + 1) // 2))
                hits[min(wounds, cap)][total] += chance * likelihood
        return {Carried(wounds): budget.distribution(totals) for wounds, totals in hits.items()}


def _after_cover(damage: Distribution, most: int) -> dict[Carried, Distribution]:
    """The damage that passes cover which can still soak `most`, by how much it soaks."""
    if not most:
        return {Carried(): damage}
    stopped, passed = damage.floored().split(most)
    parts = {Carried(soaked=rolled): damage.budget.distribution({0: chance}) for rolled, chance in stopped.items()}
    return parts | {Carried(soaked=most): passed.shifted(-most)}
