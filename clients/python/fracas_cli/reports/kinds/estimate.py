"""An estimate on a page: the text and tables of the terminal's summary, with charts."""

from collections.abc import Iterable, Iterator

import rich.table
from rich.console import RenderableType

from fracas.v1.estimate_pb2 import Chance, Estimate
from fracas.v1.tactics_pb2 import Tactics
from fracas_cli.reports import number_format as fmt
from fracas_cli.reports.kinds import distributions
from fracas_cli.reports.model import FallsMap, Heading, Histogram, IntervalPlot, IntervalRow, Note, Part, Report, Table
from fracas_cli.reports.terminal import estimate_summary, estimate_tables, falls_table, tactics_tables
from fracas_sim.formats.scalars import enum_word


def estimate_report(estimate: Estimate, max_rows: int) -> Report:
    title = estimate.name or " against ".join(side.name for side in estimate.sides)
    conclusion = ". ".join(map(str, estimate_summary.difficulty(estimate)))
    footer = " ".join(map(str, estimate_summary.footer(estimate)))
    return Report(title, [conclusion], _describe(estimate, max_rows), footer)


def _describe(estimate: Estimate, max_rows: int) -> Iterator[Part]:
    yield Note(f"Under {[*estimate_summary.heading(estimate)][-1]}.")
    yield Heading("Odds and rounds")
    odds = [(f"Victory for {side.name}", side.win) for side in estimate.sides]
    odds += estimate_summary.risks(estimate)
    yield _chance_plot(f"Odds over {estimate.fights:,} fights", odds)
    bins = [(bar.round, bar.round, 100 * bar.fights / estimate.fights) for bar in estimate.rounds.histogram]
    title = f"Rounds: {estimate_summary.format_rounds(estimate.rounds, estimate.fights)}"
    yield Histogram(title, "the round in which the fight ends", bins)
    yield from _rich_to_parts(estimate_summary.odds_table(estimate))
    if plans := list(_rich_to_parts(estimate_summary.plans(estimate))):
        yield from (Heading("Plans"), *plans)
    yield from distributions.describe_totals(estimate)
    yield from distributions.describe_rounds(estimate, max_rows)
    if estimate.by_skill:
        yield Heading("By skill")
        levels = [(enum_word(Tactics.Style.DESCRIPTOR, r.style), r.win) for r in estimate.by_skill if r.fights]
        yield _chance_plot("The party wins, by how it plays", levels)
        yield from _rich_to_parts(tactics_tables.skill_table(estimate))
    if estimate.HasField("falls"):
        yield from _describe_falls(estimate)
    yield Heading("Members")
    for side in estimate.sides:
        yield _chance_plot(f"{side.name}: who goes down", [(m.name, m.down) for m in side.members[:max_rows]])
    yield from _rich_to_parts(estimate_tables.member_tables(estimate))
    yield from _rich_to_parts(estimate_tables.cost_table(estimate))
    if scripts := list(_rich_to_parts(tactics_tables.script_tables(estimate))):
        yield from (Heading("Scripts"), *scripts)


def _describe_falls(estimate: Estimate) -> Iterator[Part]:
    falls = estimate.falls
    yield Heading("Where people fell")
    if falls.squares:
        unlisted = f" {falls.unlisted:,} falls on the rarest squares are left out." * bool(falls.unlisted)
        yield Note(
            f"The squares on which each side ended a fight down, in {falls_table.format_sample(falls)}.{unlisted}"
        )
        yield FallsMap(falls, [side.name for side in estimate.sides])
    yield from _rich_to_parts(falls_table.falls_table(estimate))


def _chance_plot(title: str, chances: Iterable[tuple[str, Chance]]) -> IntervalPlot:
    rows = [IntervalRow(name, fmt.to_span(chance), fmt.value(chance)) for name, chance in chances]
    return IntervalPlot(title, "chance (%)", rows, bars=True, limits=fmt.PERCENTAGES)


def _rich_to_parts(blocks: Iterable[RenderableType]) -> Iterator[Part]:
    for block in blocks:
        if isinstance(block, rich.table.Table):
            rows = [[*map(str, row)] for row in zip(*(column.cells for column in block.columns), strict=True)]
            headings = [str(column.header).replace("\n", " ") for column in block.columns]
            yield Table(headings, [row if any(row[1:]) else row[:1] for row in rows])
        elif str(block):
            yield Note(str(block))
