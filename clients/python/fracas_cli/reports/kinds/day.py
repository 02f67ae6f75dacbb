"""A day: the chance of getting past each fight, what is left after each step, and the profit."""

import shlex
from collections.abc import Iterator, Sequence

from fracas.v1.day_pb2 import DayResult, DayStepResult, Money, NotableDays, Profit, Stock
from fracas.v1.estimate_pb2 import Interval
from fracas_cli.reports import number_format as fmt
from fracas_cli.reports.model import Heading, IntervalPlot, IntervalRow, LinePlot, Note, Part, Table
from fracas_sim.studies.day.money import PROFIT_WORDS, resource_words


def resource_name(stock: Stock) -> str:
    return Stock.Resource.Name(stock.resource).removeprefix("RESOURCE_").lower()


def describe(result: DayResult, max_rows: int) -> Iterator[Part]:
    if not result.days:
        return
    yield from _survival(result)
    if reached := [step for step in result.steps if step.days]:
        yield from _stocks(reached, result.money)
        yield from _members(reached, max_rows)
    yield from _profit(result)
    if result.HasField("notable"):
        yield from _notable(result.notable)


def _survival(result: DayResult) -> Iterator[Part]:
    fights = [step for step in result.steps if step.is_fight]
    yield Heading(f"Survival, over {result.days:,} days")
    curve = [(100.0, 100.0, 100.0), *(fmt.to_span(fight.survive) for fight in fights)]
    names = ["dawn", *(fight.name for fight in fights)]
    yield LinePlot("The party is still going after each fight", "", "days (%)", names, curve, fmt.PERCENTAGES)
    rows = []
    for fight in fights:
        if_reached = (fmt.value(c) if fight.days else "" for c in (fight.survive_if_reached, fight.win_if_reached))
        rows.append([fight.name, fmt.value(fight.survive), fmt.interval(fight.survive), *if_reached])
    yield Table(["fight", "gets past", "interval", "survives if there", "wins if there"], rows)
    if planned := [fight for fight in fights if fight.plan_summary]:
        yield Heading("The party's plans")
        if len(planned) == len(fights) > 1 and len({fight.plan_summary for fight in planned}) == 1:
            yield Note(f"Every fight: {planned[0].plan_summary}")
        else:
            yield from (Note(f"{fight.name}: {fight.plan_summary}") for fight in planned)


def _stocks(steps: Sequence[DayStepResult], money: Money) -> Iterator[Part]:
    series = zip(*(step.party for step in steps), strict=True)
    counted = [stocks for stocks in series if stocks[0].at_dawn or any(stock.left.value for stock in stocks)]
    if not counted:
        return
    names = [resource_words(stocks[0].resource, money) for stocks in counted]
    yield Heading("What the party has left after each step")
    labels = ["dawn", *(step.name for step in steps)]
    for name, stocks in zip(names, counted, strict=True):
        dawn = stocks[0].at_dawn
        curve = [(dawn, dawn, dawn), *((stock.left.value, stock.left.low, stock.left.high) for stock in stocks)]
        if any(value != dawn for value, _, _ in curve):
            yield LinePlot(name.capitalize(), "", "mean left", labels, curve, (0, None))
    rows = [["dawn", *(f"{stocks[0].at_dawn:,.1f}" for stocks in counted)]]
    rows += [[step.name, *(f"{stocks[n].left.value:,.1f}" for stocks in counted)] for n, step in enumerate(steps)]
    yield Table(["", *names], rows)
    yield Note("Means are over the days that reached the step, the fallen included, so they can rise as bad days end.")

    columns = {
        name: [stock.anyone_run_out if stock.HasField("anyone_run_out") else stock.run_out for stock in stocks]
        for name, stocks in zip(names, counted, strict=True)
        if stocks[0].at_dawn
    }
    columns["work left undone"] = [step.went_short for step in steps]
    if columns := {name: chances for name, chances in columns.items() if any(chance.value for chance in chances)}:
        yield Heading("The chance that someone has run out")
        rows = [
            [step.name, *(fmt.value(c[n]) if c[n].high else "" for c in columns.values())]
            for n, step in enumerate(steps)
        ]
        yield Table(["", *columns], rows)


def _members(steps: Sequence[DayStepResult], max_rows: int) -> Iterator[Part]:
    last = steps[-1]
    members = last.members[:max_rows]
    resources = sorted({stock.resource: resource_name(stock) for m in members for stock in m.stocks}.items())
    dies = any(member.dead.value for member in members)
    rows = []
    for member in members:
        has = {stock.resource: f"{stock.left.value:,.1f} of {stock.at_dawn:,.4g}" for stock in member.stocks}
        rows.append([member.name, *[fmt.value(member.dead)] * dies, *(has.get(key, "") for key, _ in resources)])
    if rows:
        yield Heading(f"Each member, after {last.name}")
        yield Table(["", *["dead"] * dies, *(name.replace("_", " ") for _, name in resources)], rows)
        yield from fmt.truncation_note(len(rows), len(last.members), "members")


def _profit(result: DayResult) -> Iterator[Part]:
    total, *parts = (field.name for field in Profit.DESCRIPTOR.fields)
    if not (parts := [part for part in parts if getattr(result.profit, part).value]):
        return
    money = result.money if result.HasField("money") else Money(name="chips", chips=1)
    yield Heading(f"Profit or loss, in {money.name}")
    survived = result.HasField("profit_if_survived")
    plot_rows, rows = [], []
    for part in *parts, total:
        found, name = _in_money(getattr(result.profit, part), money), PROFIT_WORDS.get(part, part)
        text, interval = fmt.difference(found, "chips")
        plot_rows.append(IntervalRow(name, fmt.to_span(found, "chips"), text, highlighted=found.value < 0))
        if_survived, _ = fmt.difference(_in_money(getattr(result.profit_if_survived, part), money), "chips")
        rows.append([name, text, interval, *[if_survived] * survived])
    yield IntervalPlot("The mean for a day", money.name, plot_rows, bars=True, line_at=0)
    yield Table(["", "all days", "interval", *["if it survives"] * survived], rows)


def _in_money(chips: Interval, money: Money) -> Interval:
    worth = max(1, money.chips)
    return Interval(value=chips.value / worth, low=chips.low / worth, high=chips.high / worth)


def _notable(days: NotableDays) -> Iterator[Part]:
    changes = [("--set", change) for change in days.set] + [("--add", change) for change in days.add]
    flags = "".join(f" {flag} {shlex.quote(f'{change.path}={change.value}')}" for flag, change in changes)
    yield Heading("Days to replay")
    yield Note(f"Day {days.typical} is typical, {days.best} is the best for the party, and {days.worst} the worst:")
    yield Note(f"fracas replay FILE --day {days.typical} --seed {days.seed}{flags}")
