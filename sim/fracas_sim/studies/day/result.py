"""From the sums of many days to the `DayResult` message."""

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

from fracas.v1.day_pb2 import DayResult, DayStepResult, Profit, Stock
from fracas.v1.estimate_pb2 import Chance, Difficulty, Interval
from fracas_sim import statistics
from fracas_sim.kernel.model.day import PERSONAL_RESOURCES, ProfitPart, ProfitSums, Resource, StepSums, StockSums
from fracas_sim.kernel.model.tally import Measure, WideSum
from fracas_sim.studies.analysis import difficulty, wording
from fracas_sim.studies.analysis.measures import Arm
from fracas_sim.studies.day.totals import DayTotals


class DayOutline(NamedTuple):
    """The steps, resources and members that a `DaySums` describes."""

    steps: list[tuple[str, bool]]  # Each with its name, and whether it is a fight.
    resources: list[Resource]
    members: list[tuple[str, list[Resource]]]


def summarise(outline: DayOutline, totals: DayTotals, confidence: float, result: DayResult) -> None:
    (dawn, *steps), (arm,), ranking = totals.sums.as_structs(), totals.moments.arms(), totals.ranking
    every, last = _Estimator(dawn.days, confidence), steps[-1]
    result.days = dawn.days
    result.survive.CopyFrom(every.chance(last.survived))
    result.anyone_dies.CopyFrom(every.chance(last.has_dead))
    result.anyone_down.CopyFrom(every.chance(arm.totals[Measure.LOSE_ANYONE]))
    if arm.fights > 1:
        arm.interval(Measure.DEAD, confidence).write(result.dead)
    result.difficulty.CopyFrom(_rate(arm, confidence))
    result.notable.typical, result.notable.best, result.notable.worst = (
        ranking.typical,
        ranking.best[1],
        ranking.worst[1],
    )
    result.profit.CopyFrom(every.profit(last.profit))
    if last.survived:
        result.profit_if_survived.CopyFrom(_Estimator(last.survived, confidence).profit(last.profit_if_survived))
    for (name, is_fight), step in zip(outline.steps, steps, strict=True):
        added = result.steps.add(name=name, is_fight=is_fight, days=step.days, survive=every.chance(step.survived))
        if step.days:
            _write_step(outline, dawn, step, confidence, added)


def _rate(arm: Arm, confidence: float) -> Difficulty:
    label, allowed = difficulty.label_of(arm), difficulty.label_range(arm, confidence)
    if label == Difficulty.LABEL_WITHHELD:
        draws = wording.format_value(Measure.DRAW, arm.mean(Measure.DRAW))
        return Difficulty(label=label, reason=f"A fight is drawn on {draws} of days, too many for the day to be rated.")
    is_borderline = allowed.min != allowed.max
    reach = f", though the interval reaches from {wording.format_labels(allowed)}" * is_borderline
    return Difficulty(label=label, borderline=is_borderline, reason=f"The day is {wording.format_label(label)}{reach}.")


def _write_step(outline: DayOutline, dawn: StepSums, step: StepSums, confidence: float, result: DayStepResult) -> None:
    reached = _Estimator(step.days, confidence)

    def stocks(resources: list[Resource], first: Sequence[StockSums], after: Sequence[StockSums]) -> list[Stock]:
        return [reached.stock(what, first[what].left.total / dawn.days, after[what]) for what in resources]

    if result.is_fight:
        result.survive_if_reached.CopyFrom(reached.chance(step.survived))
        result.win_if_reached.CopyFrom(reached.chance(step.won))
    else:
        result.went_short.CopyFrom(reached.chance(step.went_short))
    result.party.extend(stocks(outline.resources, dawn.stocks, step.stocks))
    for stock in result.party:
        if stock.resource < PERSONAL_RESOURCES:
            stock.anyone_run_out.CopyFrom(reached.chance(step.stocks[stock.resource].anyone_run_out))
    for number, (name, resources) in enumerate(outline.members):
        member = step.members[number]
        own = stocks(resources, dawn.members[number].stocks, member.stocks)
        result.members.add(name=name, dead=reached.chance(member.dead), stocks=own)


class _Estimator(NamedTuple):
    """Turns sums over `days` days into chances and means, with their intervals."""

    days: int
    confidence: float

    def chance(self, times: int) -> Chance:
        low, high = statistics.wilson(times, self.days, self.confidence)
        return Chance(value=times / self.days, low=low, high=high)

    def stock(self, resource: Resource, at_dawn: float, sums: StockSums) -> Stock:
        left = self._mean(sums.left.total, _sum_of_squares(sums.left))
        left.low = max(0.0, left.low)
        return Stock(resource=cast(Any, resource.value), at_dawn=at_dawn, left=left, run_out=self.chance(sums.run_out))

    def profit(self, sums: ProfitSums) -> Profit:
        return Profit(**{part.name.lower(): self._net(sums.gains[part], sums.losses[part]) for part in ProfitPart})

    def _net(self, gains: WideSum, losses: WideSum) -> Interval:
        return self._mean(gains.total - losses.total, _sum_of_squares(gains) + _sum_of_squares(losses))

    def _mean(self, total: int, squares: int) -> Interval:
        """A single day gives no variance, so its interval has no width."""
        mean = total / self.days
        margin = statistics.mean_margin(total, squares, self.days, self.confidence) if self.days > 1 else 0.0
        return Interval(value=mean, low=mean - margin, high=mean + margin)


def _sum_of_squares(sums: WideSum) -> int:
    return (sums.squares_high << 64) + sums.squares_low
