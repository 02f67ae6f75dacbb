"""The odds of one attribute roll, in each dice system (F6, F7, D1, D5 to D7, P1, P2, P7, S4, S6)."""

import itertools
from collections import Counter, defaultdict
from typing import NamedTuple

from fracas.v1.rules_pb2 import HouseRules
from fracas_sim.exact_odds.combatants import Combatant
from fracas_sim.exact_odds.distribution import Distribution, WorkBudget
from fracas_sim.scenario.resolve import attributes, checks, defaults
from fracas_sim.scenario.resolve.checks import ResolvedCheck

LUCK_ASSETS = 2
MAX_STUNT = 6


class Roll(NamedTuple):
    """A roll's totals, split into mutually exclusive parts."""

    by_stunt: dict[int, Distribution]  # Ordinary totals, by the stunt bonus that a success would earn.
    best: Distribution  # Critical successes, which ignore the target number.
    worst: Distribution  # Critical failures, which also ignore it.

    def totals(self) -> Distribution:
        return (self.best | self.worst).union(self.by_stunt.values())

    def margins(self, number: Distribution) -> dict[int, Distribution]:
        """Each ordinary total minus the target number."""
        return {stunt: totals.plus(number.negated()) for stunt, totals in self.by_stunt.items()}

    def success(self, number: Distribution) -> float:
        return min(1.0, self.best.chance + sum(part.split(0)[1].chance for part in self.margins(number).values()))


class DiceRoller:
    """Calculates the distributions of rolls under one set of rules."""

    def __init__(self, rules: HouseRules, budget: WorkBudget) -> None:
        self.rules, self.budget, self._empty = rules, budget, budget.distribution({})

    def roll(self, check: ResolvedCheck, actor: Combatant, bonus: int = 0) -> Roll:
        if self.rules.rolls == HouseRules.ROLLS_STEP_DICE:
            steps = actor.steps(check.attributes, self.rules, actor.modifiers.rolls)
            worst, others = self._step_dice([*steps, check.skill])
            return Roll({0: others.shifted(bonus)}, self._empty, worst.shifted(bonus))
        bonus += self._bonus(check, actor)
        if self.rules.rolls == HouseRules.ROLLS_THREE_D6:
            return self._three_d6(bonus)
        advantage = check.advantage + actor.modifiers.advantage
        if self.rules.rolls == HouseRules.ROLLS_D12:
            totals = with_advantage(self.budget.constant(bonus).plus_die(12), advantage)
        else:
            totals = self._assets(advantage).shifted(bonus).plus_die(20)
        return Roll({0: totals}, self._empty, self._empty)

    def target_number(self, check: ResolvedCheck, other: Combatant) -> Distribution:
        against = check.against
        if against == checks.DEFENCE:
            defence = defaults.defence(other.member, self.rules)
            number = self._opposed_roll(("agility",), other) if defence is None else self.budget.constant(defence)
            return number.shifted(other.defence_bonus(self.rules))
        if against and self.rules.rolls == HouseRules.ROLLS_STEP_DICE:
            return self._opposed_roll(against, other)
        return self.budget.constant(check.difficulty + other.modifier(against, self.rules))

    def success(self, check: ResolvedCheck, actor: Combatant) -> float:
        """The chance to pass an unopposed check."""
        return self.roll(check, actor).success(self.budget.constant(check.difficulty))

    def luck(self, check: ResolvedCheck, actor: Combatant, number: int) -> tuple[float, float]:
        """The chances that luck turns a failure into a success, and into a mishap."""
        bonus = self._bonus(check, actor)
        if self.rules.rolls == HouseRules.ROLLS_D12:
            too_high = min(number, bonus + actor.member.attributes.luck + 1)
            pushed = self.roll(check, actor).totals().split(too_high)[0].chance
            return pushed / 2, pushed / 2
        advantage = check.advantage + actor.modifiers.advantage
        first, with_token = self._assets(advantage), self._assets(advantage + LUCK_ASSETS)
        needs = [number - bonus - face for face in range(1, 21)]
        return sum(first.split(need)[0].chance * with_token.split(need)[1].chance for need in needs) / 20, 0.0

    def _bonus(self, check: ResolvedCheck, actor: Combatant) -> int:
        return actor.modifier(check.attributes, self.rules) + check.skill + actor.modifiers.rolls

    def _assets(self, net: int) -> Distribution:
        if net == 0:
            return self.budget.constant(0)
        highest = self.budget.constant(0).plus_die(6).best_of(abs(net))
        return highest if net > 0 else highest.negated()

    def _three_d6(self, bonus: int) -> Roll:
        parts = defaultdict[int, dict[int, float]](lambda: defaultdict(float))
        for faces in itertools.product(range(1, 7), repeat=3):
            if 3 < sum(faces) < 18:
                rarest, _times = Counter(faces).most_common()[-1]
                parts[rarest if len(set(faces)) < 3 else 0][sum(faces) + bonus] += 1 / 216
        best, worst = (self.budget.distribution({total + bonus: 1 / 216}) for total in (18, 3))
        return Roll({stunt: self.budget.distribution(totals) for stunt, totals in parts.items()}, best, worst)

    def _step_dice(self, steps: list[int]) -> tuple[Distribution, Distribution]:
        """The total of all 1s, which is 0 with no dice, and the other totals."""
        totals = self.budget.constant(0)
        for faces in itertools.chain.from_iterable(map(attributes.step_faces, steps)):
            totals = totals.plus_die(faces)
        return totals.split(totals.low + 1)

    def _opposed_roll(self, names: tuple[str, ...], other: Combatant) -> Distribution:
        ones, others = self._step_dice(other.steps(names, self.rules))
        return ones | others


def with_advantage(roll: Distribution, net: int) -> Distribution:
    """The best or the worst of two rolls, or of three (F6)."""
    return roll.best_of(min(net, 2) + 1 if net >= 0 else max(net, -2) - 1)
