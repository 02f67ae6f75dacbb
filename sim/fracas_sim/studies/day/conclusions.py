"""Writes the conclusions of a day study."""

from collections.abc import Iterator

from fracas.v1.day_pb2 import DayResult, DayStepResult, Stock
from fracas.v1.estimate_pb2 import Chance
from fracas_sim.errors import quote
from fracas_sim.studies.analysis.measures import ConfidenceInterval
from fracas_sim.studies.day.money import PROFIT_WORDS

_USUALLY, _OFTEN = 0.5, 0.1
_RESOURCE_WORDS = {
    Stock.RESOURCE_BULLETS: ("bullets", "run out", "last"),
    Stock.RESOURCE_ARMOUR: ("armour", "breaks", "lasts"),
    Stock.RESOURCE_GRIT: ("grit", "runs out", "lasts"),
    Stock.RESOURCE_LUCK: ("luck", "runs out", "lasts"),
}


def conclusions(day: DayResult, can_kill: bool) -> Iterator[str]:
    fights = [step for step in day.steps if step.is_fight and step.days]
    yield f"The party survives {_of_days(day.survive)}, {_describe_losses(day, can_kill)}. {day.difficulty.reason}"
    worst = min(fights, key=lambda fight: fight.survive_if_reached.value)
    if len(fights) > 1 and worst.survive_if_reached.value < 1:
        yield f"The deadliest fight is {quote(worst.name)}, which it survives {_on_days(worst.survive_if_reached)}."
    for resource in _RESOURCE_WORDS:
        yield from _describe_shortage(fights, resource)
    for stop in day.steps:
        if stop.went_short.value >= _OFTEN:
            yield f"At {quote(stop.name)} the party cannot afford or craft something {_on_days(stop.went_short)}."
    yield _describe_profit(day)


def _of_days(chance: Chance) -> str:
    return f"{_format_chance(chance)} of days ({chance.low:.1%} to {chance.high:.1%})"


def _describe_losses(day: DayResult, can_kill: bool) -> str:
    if day.anyone_dies.value:
        return f"and someone dies on {_of_days(day.anyone_dies)}"
    deaths = "nobody died on any" if can_kill else "under these rules nobody dies"
    return f"someone goes down on {_format_chance(day.anyone_down)}, and {deaths}"


def _describe_shortage(fights: list[DayStepResult], resource: Stock.Resource.ValueType) -> Iterator[str]:
    """Names the first fight after which someone usually has none left, or else the one where that is likeliest."""
    (noun, runs_out, lasts), worst = _RESOURCE_WORDS[resource], []
    for fight in fights:
        own = [(quote(member.name), stock) for member in fight.members for stock in member.stocks]
        holders = [*own, *(("the party", stock) for stock in fight.party if resource == Stock.RESOURCE_LUCK)]
        if chances := [(who, stock.run_out) for who, stock in holders if stock.resource == resource and stock.at_dawn]:
            worst.append((fight.name, *max(chances, key=lambda holder: holder[1].value)))
    if not worst:
        return
    likeliest = max(worst, key=lambda found: found[2].value)
    name, who, chance = next((found for found in worst if found[2].value >= _USUALLY), likeliest)
    detail = f"after {quote(name)}, {who} has none left {_on_days(chance)}."
    if chance.value >= _OFTEN:
        yield f"{noun.capitalize()} {'usually' if chance.value >= _USUALLY else 'sometimes'} {runs_out}: {detail}"
    elif chance.value:
        yield f"{noun.capitalize()} usually {lasts}. At worst, {detail}"
    else:
        yield f"{noun.capitalize()} lasted through every fight that was played."


def _on_days(chance: Chance) -> str:
    return f"on {_format_chance(chance)} of the days that reach it"


def _describe_profit(day: DayResult) -> str:
    worth, costs = day.money.chips, {words: -getattr(day.profit, part).value for part, words in PROFIT_WORDS.items()}
    total, low, high = ConfidenceInterval.from_message(day.profit.total).scaled(1 / worth)
    verdict = "makes a profit" if low > 0 else "makes a loss" if high < 0 else "breaks even"
    text = f"On average the day {verdict}: {total:+,.1f} {day.money.name} ({low:+,.1f} to {high:+,.1f})."
    largest = max(costs, key=costs.__getitem__)
    return f"{text} The largest cost is {largest}, at {costs[largest] / worth:,.1f}." if costs[largest] > 0 else text


def _format_chance(chance: Chance) -> str:
    """Never rounds to 0% or 100%."""
    if 0 < chance.value < 0.001:
        return "under 0.1%"
    return "over 99.9%" if 0.999 < chance.value < 1 else f"{chance.value:.1%}"
