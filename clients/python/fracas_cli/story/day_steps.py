"""Turns a replayed day into readable text: each fight as it is told alone, and what every step left."""

from collections.abc import Iterable, Iterator

from fracas.v1.day_pb2 import Money, Stock
from fracas.v1.day_replay_pb2 import Holding, ReplayDayResponse, StepEnded
from fracas_cli.story import Narrator
from fracas_sim.errors import escape_unprintable, join_names
from fracas_sim.studies.day.money import PROFIT_WORDS, resource_words


def narrate_day(parts: Iterable[ReplayDayResponse]) -> Iterator[str]:
    """The lines are safe for a terminal."""
    narrator, money, step, fights = Narrator(), Money(), None, 0
    ended, total = StepEnded(), 0
    for part in parts:
        if part.HasField("day_started"):
            start, money = part.day_started, part.day_started.money
            yield from map(escape_unprintable, filter(None, [start.name]))
            yield f"Day {start.day} of seed {start.seed}, engine version {start.engine_version}."
        if part.step != step:
            narrator, step, fights = Narrator(), part.step, fights + part.is_fight
            yield ""
            yield escape_unprintable(f"=== {_heading(part, fights)} ===")
            if part.is_fight and not part.events:
                yield "Nobody in the party is standing, so it loses without a fight."
        for event in part.events:
            lines = list(narrator.tell(event))
            # The day has its own name and number, which a fight's first lines would seem to contradict.
            yield from lines[1 + bool(event.fight_started.name) :] if event.HasField("fight_started") else lines
        if part.HasField("step_ended"):
            ended, total = part.step_ended, total + sum(entry.chips for entry in part.step_ended.profit)
            yield from [""] * part.is_fight
            yield from map(escape_unprintable, _describe_step(ended, money))
    dead = [member.name for member in ended.members if member.dead]
    deaths = f" {join_names(dead)} {'is' if len(dead) == 1 else 'are'} dead." * bool(dead)
    outcome = "survives" if ended.survived else "does not survive"
    yield ""
    yield escape_unprintable(
        f"The party {outcome} the day.{deaths} Its profit is {_amount(total, money)} {money.name}."
    )


def _heading(part: ReplayDayResponse, fights: int) -> str:
    if not part.is_fight or part.name == f"fight {fights}":
        return part.name[:1].upper() + part.name[1:]
    return f"Fight {fights}: {part.name}"


def _describe_step(ended: StepEnded, money: Money) -> Iterator[str]:
    if ended.profit:
        gains = ", ".join(f"{PROFIT_WORDS.get(e.part, e.part)} {_amount(e.chips, money)}" for e in ended.profit)
        yield f"Gains and costs, in {money.name}: {gains}."
    if ended.went_short:
        yield "Something is left undone, for lack of goods or of a crafter."
    yield "The party has:"
    for member in ended.members:
        yield f"  {member.name}: {'dead' if member.dead else _describe_holdings(member.holdings, money)}"
    personal = {holding.resource for member in ended.members for holding in member.holdings}
    if shared := [holding for holding in ended.party if holding.resource not in personal]:
        yield f"  in common: {_describe_holdings(shared, money)}"


def _describe_holdings(holdings: Iterable[Holding], money: Money) -> str:
    def describe(holding: Holding) -> str:
        notes = ["down"] * (holding.resource == Stock.RESOURCE_HEALTH and not holding.left)
        notes += [f"{holding.change:+,}"] * bool(holding.change)
        return f"{resource_words(holding.resource, money)} {holding.left:,}" + f" ({', '.join(notes)})" * bool(notes)

    return ", ".join(map(describe, holdings))


def _amount(chips: int, money: Money) -> str:
    return f"{chips / money.chips:+,.1f}".removesuffix(".0") if chips else "0"
