"""What a day's figures mean, in a few sentences."""

from collections.abc import Iterator

from fracas.v1.day_pb2 import DayResult, DayStepResult, Stock
from fracas.v1.estimate_pb2 import Chance
from fracas_sim.scenario.problems import quote

_USUALLY, _OFTEN = 0.5, 0.1
_WATCHED = {
    Stock.RESOURCE_BULLETS: ("bullets", "run out", "last"),
    Stock.RESOURCE_ARMOUR: ("armour", "breaks", "lasts"),
    Stock.RESOURCE_GRIT: ("grit", "runs out", "lasts"),
    Stock.RESOURCE_LUCK: ("luck", "runs out", "lasts"),
}
_COSTS = {
    "bullets": "bullets fired",
    "gear": "gear broken or spent",
    "consumables": "stims and energy",
    "care": "rest and patching up",
    "repairs": "repairs",
    "restocking": "buying and crafting",
}


def conclusions(day: DayResult) -> Iterator[str]:
    fights = [step for step in day.steps if step.is_fight and step.days]
    survive = day.survive
    yield f"The party survives {_share(survive)} of days ({survive.low:.1%} to {survive.high:.1%})."
    worst = min(fights, key=lambda fight: fight.survive_if_reached.value)
    if len(fights) > 1 and worst.survive_if_reached.value < 1:
        yield (
            f"The deadliest fight is {quote(worst.name)}, which it survives on {_share(worst.survive_if_reached)} of "
            "the days that reach it."
        )
    for resource, words in _WATCHED.items():
        yield from _running_out(fights, resource, *words)
    for stop in day.steps:
        if stop.went_short.value >= _OFTEN:
            share = _share(stop.went_short)
            yield f"At {quote(stop.name)} the party goes short of something on {share} of the days that reach it."
    yield _profit(day)


def _running_out(fights: list[DayStepResult], resource: int, noun: str, goes: str, lasts: str) -> Iterator[str]:
    """The first fight after which someone usually has none, or else the one after which that is likeliest."""
    worst = []
    for fight in fights:
        own = [(quote(member.name), stock) for member in fight.members for stock in member.stocks]
        holders = [*own, *(("the party", stock) for stock in fight.party if resource == Stock.RESOURCE_LUCK)]
        chances = [(who, stock.run_out) for who, stock in holders if stock.resource == resource and stock.at_dawn]
        if chances:
            worst.append((fight.name, *max(chances, key=lambda holder: holder[1].value)))
    if not worst:
        return
    likeliest = max(worst, key=lambda found: found[2].value)
    name, who, chance = next((found for found in worst if found[2].value >= _USUALLY), likeliest)
    detail = f"after {quote(name)}, {who} has none left on {_share(chance)} of the days that reach it."
    if chance.value >= _OFTEN:
        yield f"{noun.capitalize()} {'usually' if chance.value >= _USUALLY else 'sometimes'} {goes}: {detail}"
    elif chance.value:
        yield f"{noun.capitalize()} usually {lasts}. At worst, {detail}"
    else:
        yield f"{noun.capitalize()} lasted through every fight that was played."


def _profit(day: DayResult) -> str:
    total, costs = day.profit.total, {words: -getattr(day.profit, part).value for part, words in _COSTS.items()}
    verdict = "makes a profit" if total.low > 0 else "makes a loss" if total.high < 0 else "breaks even"
    text = f"On average the day {verdict}: {total.value:+,.1f} chips ({total.low:+,.1f} to {total.high:+,.1f})."
    dearest = max(costs, key=costs.__getitem__)
    return f"{text} The largest cost is {dearest}, at {costs[dearest]:,.1f}." if costs[dearest] > 0 else text


def _share(chance: Chance) -> str:
    """What is rare is not rounded to never, nor what is usual to always."""
    if 0 < chance.value < 0.001:
        return "under 0.1%"
    return "over 99.9%" if 0.999 < chance.value < 1 else f"{chance.value:.1%}"
