"""The odds of one attribute roll, in each dice system (F6, F7, D1, D5 to D7, P1, P2, P7, S4, S6)."""

import functools
import itertools
from collections import Counter, defaultdict
from typing import NamedTuple

from fracas.v1.rules_pb2 import HouseRules
from fracas_sim.exact_odds.combatants import Combatant, on_ladder
from fracas_sim.exact_odds.dice import dice_total
from fracas_sim.exact_odds.distribution import Distribution, WorkBudget
from fracas_sim.formats.dice_notation import Dice, Expression
from fracas_sim.scenario.resolve import attributes, checks
from fracas_sim.scenario.resolve.checks import ResolvedCheck

LUCK_ASSETS = 2
MAX_STUNT = 6

D12, THREE_D6 = HouseRules.ROLLS_D12, HouseRules.ROLLS_THREE_D6
D20, STEP_DICE = HouseRules.ROLLS_D20, HouseRules.ROLLS_STEP_DICE


class CheckTerms(NamedTuple):
    """A check with all its modifiers added up. Its odds depend on nothing else."""

    rolls: HouseRules.Rolls.ValueType
    bonus: int
    advantage: int
    steps: tuple[int, ...]  # The step dice that are rolled.
    difficulty: int
    opposed: tuple[int, ...]  # The other party's step dice, which add to the difficulty.


def check_terms(
    check: ResolvedCheck,
    actor: Combatant,
    other: Combatant,
    rolls: HouseRules.Rolls.ValueType,
    *,
    bonus: int = 0,
    advantage: int = 0,
    skill_steps: int = 0,
    difficulty: int = 0,
) -> CheckTerms:
    """`other` matters only if the check is against it. The keywords are further modifiers."""
    against, opposed = check.against, tuple[int, ...]()
    if against == checks.DEFENCE:
        difficulty += (other.stats.defence or 0) + other.defence + other.armour_defence
        opposed = other.steps(("agility",)) if other.stats.defence is None else ()
    elif against and rolls == STEP_DICE:
        opposed = other.steps(against)
    else:
        difficulty += check.difficulty + other.modifier(against)
    if rolls == STEP_DICE:
        steps = *actor.steps(check.attributes, actor.rolls), on_ladder(check.skill + skill_steps)
        return CheckTerms(rolls, bonus, 0, tuple(sorted(steps)), difficulty, opposed)
    bonus += actor.modifier(check.attributes) + check.skill + actor.rolls
    advantage = 0 if rolls == THREE_D6 else advantage + check.advantage + actor.advantage
    return CheckTerms(rolls, bonus, advantage, (), difficulty, ())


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
    """Calculates the distributions of rolls, within one budget."""

    def __init__(self, budget: WorkBudget) -> None:
        self.budget, self._empty = budget, budget.distribution({})
        self._totals: dict[Expression, Distribution] = {}

    def total(self, dice: Expression) -> Distribution:
        if dice not in self._totals:
            self._totals[dice] = dice_total(dice, self.budget)
        return self._totals[dice]

    def roll(self, terms: CheckTerms) -> Roll:
        if terms.rolls == STEP_DICE:
            totals = self._step_dice(terms.steps).shifted(terms.bonus)
            all_ones, others = totals.split(totals.low + 1)  # With no dice, the total of 0 fails too.
            return Roll({0: others}, self._empty, all_ones)
        if terms.rolls == THREE_D6:
            return self._three_d6(terms.bonus)
        if terms.rolls == D12:
            totals = with_advantage(self.budget.constant(terms.bonus).plus_die(12), terms.advantage)
        else:
            totals = self._assets(terms.advantage).shifted(terms.bonus).plus_die(20)
        return Roll({0: totals}, self._empty, self._empty)

    def target_number(self, terms: CheckTerms) -> Distribution:
        return self._step_dice(terms.opposed).shifted(terms.difficulty)

    def success(self, terms: CheckTerms) -> float:
        return self.roll(terms).success(self.target_number(terms))

    def escape(self, terms: CheckTerms) -> float:
        """The chance of a success or of the best possible dice, either of which escapes a hold (G1)."""
        roll, number = self.roll(terms), self.target_number(terms)
        if terms.rolls == D20:
            best = self._assets(terms.advantage).shifted(terms.bonus + 20).scaled(1 / 20)
        else:  # Three 6s are a success already.
            totals = self._empty if terms.rolls == THREE_D6 else roll.by_stunt[0]
            best = totals.split(totals.low + len(totals) - 1)[1]
        return min(1.0, roll.success(number) + best.plus(number.negated()).split(0)[0].chance)

    def luck(self, terms: CheckTerms, luck_attribute: int) -> tuple[float, float]:
        """The chances that luck turns a failure into a success, and into a mishap."""
        if terms.rolls == D12:
            too_high = min(terms.difficulty, terms.bonus + luck_attribute + 1)
            pushed = self.roll(terms).totals().split(too_high)[0].chance
            return pushed / 2, pushed / 2
        first, with_token = self._assets(terms.advantage), self._assets(terms.advantage + LUCK_ASSETS)
        needs = [terms.difficulty - terms.bonus - face for face in range(1, 21)]
        return sum(first.split(need)[0].chance * with_token.split(need)[1].chance for need in needs) / 20, 0.0

    def _assets(self, net: int) -> Distribution:
        if net == 0:
            return self.budget.constant(0)
        highest = self.budget.constant(0).plus_die(6).best_of(abs(net))
        return highest if net > 0 else highest.negated()

    def _three_d6(self, bonus: int) -> Roll:
        by_stunt = {stunt: self.budget.distribution(totals).shifted(bonus) for stunt, totals in _stunts().items()}
        best, worst = (self.budget.distribution({total + bonus: 1 / 216}) for total in (18, 3))
        return Roll(by_stunt, best, worst)

    def _step_dice(self, steps: tuple[int, ...]) -> Distribution:
        return self.total(step_dice(steps))


@functools.lru_cache(maxsize=1_024)
def step_dice(steps: tuple[int, ...]) -> Expression:
    """The dice of these steps, largest first."""
    counts = Counter(itertools.chain.from_iterable(map(attributes.step_faces, steps)))
    return Expression(tuple(Dice(counts[faces], faces, explodes=False) for faces in sorted(counts, reverse=True)), 0)


def with_advantage(roll: Distribution, net: int) -> Distribution:
    """The best or the worst of two rolls, or of three (F6)."""
    return roll.best_of(min(net, 2) + 1 if net >= 0 else max(net, -2) - 1)


@functools.cache
def _stunts() -> dict[int, dict[int, float]]:
    """The chance of each total of 3d6 but 3 and 18, by its stunt bonus."""
    parts = defaultdict[int, dict[int, float]](lambda: defaultdict(float))
    for faces in itertools.product(range(1, 7), repeat=3):
        if 3 < sum(faces) < 18:
            rarest, _times = Counter(faces).most_common()[-1]
            parts[rarest if len(set(faces)) < 3 else 0][sum(faces)] += 1 / 216
    return parts
