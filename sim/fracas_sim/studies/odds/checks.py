"""One attribute roll, in each system (F6, F7, D1, D5 to D7, P1, P2, P7, S4, S6)."""

import itertools
from collections import Counter, defaultdict
from typing import NamedTuple

from fracas.v1.rules_pb2 import HouseRules
from fracas_sim.scenario import attributes, defaults, rolls
from fracas_sim.scenario.rolls import Attempt
from fracas_sim.studies.odds.parties import Party
from fracas_sim.studies.odds.spread import Meter, Spread

LUCK_ASSETS = 2
TOP_STUNT = 6


class Roll(NamedTuple):
    """A roll's totals, in parts that cannot both happen."""

    by_stunt: dict[int, Spread]  # Those that are held against a number, by the bonus that a success would earn.
    best: Spread  # Those that succeed whatever the number.
    worst: Spread  # Those that fail whatever the number.

    def totals(self) -> Spread:
        totals = self.best | self.worst
        for part in self.by_stunt.values():
            totals |= part
        return totals

    def margins(self, number: Spread) -> dict[int, Spread]:
        """What is left of each ordinary total once the number is taken from it."""
        return {stunt: totals.plus(number.negated()) for stunt, totals in self.by_stunt.items()}

    def success(self, number: Spread) -> float:
        return min(1.0, self.best.chance + sum(part.split(0)[1].chance for part in self.margins(number).values()))


class Table:
    """Rolls the dice of the rules in force."""

    def __init__(self, rules: HouseRules, meter: Meter) -> None:
        self.rules, self.meter, self._never = rules, meter, meter.spread({})

    def roll(self, attempt: Attempt, roller: Party, bonus: int = 0) -> Roll:
        if self.rules.rolls == HouseRules.ROLLS_STEP_DICE:
            steps = roller.steps(attempt.attributes, self.rules, roller.borne.rolls)
            worst, others = self._step_dice([*steps, attempt.skill])
            return Roll({0: others.shifted(bonus)}, self._never, worst.shifted(bonus))
        bonus += self._bonus(attempt, roller)
        if self.rules.rolls == HouseRules.ROLLS_THREE_D6:
            return self._three_d6(bonus)
        advantage = attempt.advantage + roller.borne.advantage
        if self.rules.rolls == HouseRules.ROLLS_D12:
            totals = with_advantage(self.meter.certain(bonus).plus_die(12), advantage)
        else:
            totals = self._assets(advantage).shifted(bonus).plus_die(20)
        return Roll({0: totals}, self._never, self._never)

    def number(self, attempt: Attempt, other: Party) -> Spread:
        """What the roll must reach."""
        against = attempt.against
        if against == rolls.DEFENCE:
            defence = defaults.defence(other.member, self.rules)
            number = self._opposing(("agility",), other) if defence is None else self.meter.certain(defence)
            return number.shifted(other.borne.defence)
        if against and self.rules.rolls == HouseRules.ROLLS_STEP_DICE:
            return self._opposing(against, other)
        return self.meter.certain(attempt.difficulty + other.modifier(against, self.rules))

    def success(self, attempt: Attempt, roller: Party) -> float:
        """Of a check that is against nobody."""
        return self.roll(attempt, roller).success(self.meter.certain(attempt.difficulty))

    def luck(self, attempt: Attempt, roller: Party, number: int) -> tuple[float, float]:
        """The chances that luck turns a failure into a success, and into a mishap."""
        bonus = self._bonus(attempt, roller)
        if self.rules.rolls == HouseRules.ROLLS_D12:
            too_high = min(number, bonus + roller.member.attributes.luck + 1)
            pushed = self.roll(attempt, roller).totals().split(too_high)[0].chance
            return pushed / 2, pushed / 2
        advantage = attempt.advantage + roller.borne.advantage
        first, afresh = self._assets(advantage), self._assets(advantage + LUCK_ASSETS)
        needs = [number - bonus - face for face in range(1, 21)]
        return sum(first.split(need)[0].chance * afresh.split(need)[1].chance for need in needs) / 20, 0.0

    def _bonus(self, attempt: Attempt, roller: Party) -> int:
        return roller.modifier(attempt.attributes, self.rules) + attempt.skill + roller.borne.rolls

    def _assets(self, net: int) -> Spread:
        if net == 0:
            return self.meter.certain(0)
        highest = self.meter.certain(0).plus_die(6).best_of(abs(net))
        return highest if net > 0 else highest.negated()

    def _three_d6(self, bonus: int) -> Roll:
        parts = defaultdict[int, dict[int, float]](lambda: defaultdict(float))
        for faces in itertools.product(range(1, 7), repeat=3):
            if 3 < sum(faces) < 18:
                rarest, _times = Counter(faces).most_common()[-1]
                parts[rarest if len(set(faces)) < 3 else 0][sum(faces) + bonus] += 1 / 216
        best, worst = (self.meter.spread({total + bonus: 1 / 216}) for total in (18, 3))
        return Roll({stunt: self.meter.spread(totals) for stunt, totals in parts.items()}, best, worst)

    def _step_dice(self, steps: list[int]) -> tuple[Spread, Spread]:
        """The total of all 1s, which is 0 with no dice, and the other totals."""
        totals = self.meter.certain(0)
        for faces in itertools.chain.from_iterable(map(attributes.step_faces, steps)):
            totals = totals.plus_die(faces)
        return totals.split(totals.least + 1)

    def _opposing(self, names: tuple[str, ...], other: Party) -> Spread:
        ones, others = self._step_dice(other.steps(names, self.rules))
        return ones | others


def with_advantage(roll: Spread, net: int) -> Spread:
    """The best or the worst of two rolls, or of three (F6)."""
    return roll.best_of(min(net, 2) + 1 if net >= 0 else max(net, -2) - 1)
