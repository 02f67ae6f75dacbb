"""Prints an estimate. Names from the user are wrapped in `Text`, so that rich never reads them as markup."""

import math
from collections.abc import Iterator

from rich.console import Console, RenderableType
from rich.text import Text

from fracas.v1.estimate_pb2 import Chance, Difficulty, Estimate, Rounds, SideEstimate
from fracas.v1.rules_pb2 import Ruleset
from fracas.v1.tactics_pb2 import Tactics
from fracas_cli.reports import number_format as fmt
from fracas_cli.reports.kinds import distributions
from fracas_cli.reports.model import Table
from fracas_cli.reports.terminal.estimate_tables import cost_table, member_tables, new_table, shows_deaths
from fracas_cli.reports.terminal.falls_table import falls_table
from fracas_cli.reports.terminal.tables import format_switches
from fracas_cli.reports.terminal.tactics_tables import script_tables, skill_table
from fracas_sim.errors import escape_unprintable
from fracas_sim.formats.scalars import enum_word
from fracas_sim.request_options import DEFAULT_EFFORT
from fracas_sim.statistics import format_bound

MAX_BARS, BAR_WIDTH, MAX_ROUND_COLUMNS = 12, 40, 8
_COLOURS = {
    "trivial": "green",
    "easy": "green",
    "moderate": "yellow",
    "hard": "yellow",
    "deadly": "red",
    "hopeless": "red",
}


def print_summary(estimate: Estimate) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    console.width = max(console.width, 80)  # Any narrower, and the tables would lose their names.
    histogram = _histogram(estimate.rounds, estimate.fights, "#" if console.options.ascii_only else "█")
    parts = [
        heading(estimate),
        difficulty(estimate),
        odds_table(estimate),
        plans(estimate),
        skill_table(estimate),
        histogram,
    ]
    parts += map(_to_rich, _distribution_tables(estimate))
    parts += [member_tables(estimate), cost_table(estimate), falls_table(estimate), script_tables(estimate)]
    for number, part in enumerate(filter(None, map(list, [*parts, footer(estimate)]))):
        if number:
            console.print()
        for block in part:
            console.print(block)


def heading(estimate: Estimate) -> Iterator[RenderableType]:
    if estimate.name:
        yield Text(escape_unprintable(estimate.name), style="bold")
    changes = ", ".join(f"{name} {word}" for name, word in format_switches(estimate.house_rules).items())
    rules = f"{enum_word(Ruleset.DESCRIPTOR, estimate.rules)} rules" + (f" with {changes}" if changes else "")
    sides = " against ".join(f"{side.name} ({_format_styles(side)})" for side in estimate.sides)
    leader = "".join(f"; {side.name} led every fight" for side in estimate.sides if side.leads.value == 1)
    yield Text(escape_unprintable(f"{rules}: {sides}{leader}"))


def _format_styles(side: SideEstimate) -> str:
    return " and ".join(dict.fromkeys(enum_word(Tactics.Style.DESCRIPTOR, member.style) for member in side.members))


def difficulty(estimate: Estimate) -> Iterator[RenderableType]:
    label = enum_word(Difficulty.Label.DESCRIPTOR, estimate.difficulty.label)
    flag = " (borderline)" if estimate.difficulty.borderline else ""
    yield Text.assemble("Difficulty: ", (label, f"bold {_COLOURS.get(label, '')}"), flag)
    yield Text(escape_unprintable(estimate.difficulty.reason))


def odds_table(estimate: Estimate) -> Iterator[RenderableType]:
    table = new_table("", "chance", f"{100 * estimate.confidence:g}% interval")
    rows = []
    for side in estimate.sides:
        rows.append((f"Victory for {escape_unprintable(side.name)}", side.win))
        if side.objective.value:
            rows.append(("  by an objective", side.objective))
    for what, chance in *rows, *risks(estimate):
        places = _decimal_places(chance)
        interval = f"{chance.low:.{places}%} to {chance.high:.{places}%}"
        table.add_row(Text(what), _format_chance(chance, estimate), interval)
    yield table


def plans(estimate: Estimate) -> Iterator[RenderableType]:
    for side in estimate.sides:
        if side.plan_summary:
            yield Text(escape_unprintable(f"Plan of {side.name}: {side.plan_summary}"))
    if estimate.HasField("play_range"):
        party, chances = escape_unprintable(estimate.sides[0].name), fmt.interval(estimate.play_range)
        yield Text(f"If one side alone played better, {party} would win {chances} of the time.")


def risks(estimate: Estimate) -> Iterator[tuple[str, Chance]]:
    yield "Draw", estimate.draw
    yield "Anyone in the party goes down", estimate.lose_anyone
    if shows_deaths(estimate):
        yield "Anyone in the party dies", estimate.anyone_dies
    yield "Party is wiped out", estimate.wipe


def _decimal_places(chance: Chance) -> int:
    """Enough decimals to tell the interval's ends apart."""
    return max(1, min(6, math.ceil(-math.log10(100 * (chance.high - chance.low) / 2))))


def _format_chance(chance: Chance, estimate: Estimate) -> str:
    if 0 < chance.value < 1:
        return f"{chance.value:.{_decimal_places(chance)}%}"
    return format_bound(bool(chance.value), estimate.fights, estimate.confidence)


def format_rounds(rounds: Rounds, fights: int) -> str:
    usual = sum(bar.fights for bar in rounds.histogram if rounds.p10 <= bar.round <= rounds.p90)
    middle = f"{100 * usual // fights}% of fights take {rounds.p10}" + f" to {rounds.p90}" * (rounds.p90 > rounds.p10)
    return f"{rounds.mean:.1f} on average; {middle}; the longest took {rounds.max}"


def _histogram(rounds: Rounds, fights: int, block: str) -> Iterator[RenderableType]:
    yield Text(f"Rounds: {format_rounds(rounds, fights)}")
    counts = [bar.fights for bar in rounds.histogram]
    shown, tail = len(counts), 0
    while shown > 1 and (tail + counts[shown - 1]) * 200 < fights:  # A long, thin tail joins the last bar.
        shown, tail = shown - 1, tail + counts[shown - 1]
    step = math.ceil(shown / MAX_BARS)
    starts = range(0, shown, step)
    ends = [*starts[1:], len(counts)]
    heights = [sum(counts[start:end]) for start, end in zip(starts, ends, strict=True)]
    for start, end, height in zip(starts, ends, heights, strict=True):
        label = f"{rounds.min + start}" + (f"-{rounds.min + end - 1}" if end - start > 1 else "")
        bar = block * round(BAR_WIDTH * height / max(heights))
        yield Text.assemble(f"{label:>9} ", (bar, "cyan"), f" {height / fights:.1%}")


def _distribution_tables(estimate: Estimate) -> Iterator[Table]:
    yield from distributions.rounds_table(estimate, MAX_ROUND_COLUMNS)
    if (totals := distributions.totals_table(estimate, with_intervals=False)).rows:
        yield totals._replace(headings=[f"From {estimate.sides[0].name}", *totals.headings[1:]])
    yield from distributions.counts_table(estimate)


def _to_rich(table: Table) -> Iterator[RenderableType]:
    rich_table = new_table(Text(escape_unprintable(table.headings[0])), *table.headings[1:])
    for name, *cells in table.rows:
        rich_table.add_row(Text(escape_unprintable(name)), *cells)
    yield rich_table


def footer(estimate: Estimate) -> Iterator[RenderableType]:
    notable, seed = estimate.notable_fights, estimate.seed
    effort = f" --effort {estimate.effort}" * (estimate.HasField("effort") and estimate.effort != DEFAULT_EFFORT)
    yield Text(
        f"Repeat with --fights {estimate.fights} --seed {seed}{effort} on engine version {estimate.engine_version}."
    )
    fights = f"{notable.typical} (typical), {notable.best} (best) or {notable.worst} (worst)"
    yield Text(f"Replay with --seed {seed}{effort} --fight {fights}.")
