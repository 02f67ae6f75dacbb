"""From the sums of many days to the `DayResult` message."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, cast

from fracas.v1.day_pb2 import DayResult, DayStepResult, Profit, Stock
from fracas.v1.estimate_pb2 import Chance, Interval
from fracas_sim.kernel.reports import WideSum
from fracas_sim.kernel.travel import OWN_RESOURCES, Part, ProfitSums, Resource, StepSums, StockSums
from fracas_sim.studies import statistics
from fracas_sim.studies.day.sums import DaySums


class Outline(NamedTuple):
    """What the sums are of."""

    steps: list[tuple[str, bool]]  # Each with its name, and whether it is a fight.
    resources: list[Resource]
    members: list[tuple[str, list[Resource]]]


def summarise(outline: Outline, sums: DaySums, confidence: float, result: DayResult) -> None:
    dawn, *steps = sums.named()
    every, last = _Over(dawn.days, confidence), steps[-1]
    result.days = dawn.days
    result.survive.CopyFrom(every.chance(last.survived))
    result.anyone_dies.CopyFrom(every.chance(last.has_dead))
    result.profit.CopyFrom(every.profit(last.profit))
    if last.survived:
        result.profit_if_survived.CopyFrom(_Over(last.survived, confidence).profit(last.profit_if_survived))
    for (name, is_fight), step in zip(outline.steps, steps, strict=True):
        told = result.steps.add(name=name, is_fight=is_fight, days=step.days, survive=every.chance(step.survived))
        if step.days:
            _tell_step(outline, dawn, step, _Over(step.days, confidence), told)


def _tell_step(outline: Outline, dawn: StepSums, step: StepSums, reached: "_Over", told: DayStepResult) -> None:
    def stocks(resources: list[Resource], first: Sequence[StockSums], after: Sequence[StockSums]) -> list[Stock]:
        return [reached.stock(what, first[what].left.total / dawn.days, after[what]) for what in resources]

    if told.is_fight:
        told.survive_if_reached.CopyFrom(reached.chance(step.survived))
        told.win_if_reached.CopyFrom(reached.chance(step.won))
    else:
        told.went_short.CopyFrom(reached.chance(step.went_short))
    told.party.extend(stocks(outline.resources, dawn.stocks, step.stocks))
    for stock in told.party:
        if stock.resource < OWN_RESOURCES:
            stock.anyone_run_out.CopyFrom(reached.chance(step.stocks[stock.resource].anyone_run_out))
    for number, (name, resources) in enumerate(outline.members):
        member = step.members[number]
        own = stocks(resources, dawn.members[number].stocks, member.stocks)
        told.members.add(name=name, dead=reached.chance(member.dead), stocks=own)


class _Over:
    """Chances and means over so many days."""

    def __init__(self, days: int, confidence: float) -> None:
        self._days, self._confidence = days, confidence
        self._scale = statistics.t_quantile(confidence, days - 1) / (days * math.sqrt(days - 1)) if days > 1 else 0.0

    def chance(self, times: int) -> Chance:
        low, high = statistics.wilson(times, self._days, self._confidence)
        return Chance(value=times / self._days, low=low, high=high)

    def stock(self, resource: Resource, at_dawn: float, sums: StockSums) -> Stock:
        left = self._mean(sums.left.total, _squares(sums.left))
        left.low = max(0.0, left.low)
        return Stock(resource=cast(Any, resource.value), at_dawn=at_dawn, left=left, run_out=self.chance(sums.run_out))

    def profit(self, sums: ProfitSums) -> Profit:
        parts = {part.name.lower(): (sums.gains[part], sums.losses[part]) for part in Part}
        return Profit(
            **{name: self._mean(a.total - b.total, _squares(a) + _squares(b)) for name, (a, b) in parts.items()}
        )

    def _mean(self, total: int, squares: int) -> Interval:
        """A single day shows no spread, so its interval is its figure."""
        mean, margin = total / self._days, self._scale * math.sqrt(self._days * squares - total * total)
        return Interval(value=mean, low=mean - margin, high=mean + margin)


def _squares(sums: WideSum) -> int:
    return (sums.squares_high << 64) + sums.squares_low
