"""An estimate on a page: the words and tables of the terminal's summary, with charts."""

from collections.abc import Iterable, Iterator

import rich.table
from rich.console import RenderableType

from fracas.v1.estimate_pb2 import Chance, Estimate
from fracas.v1.tactics_pb2 import Tactics
from fracas_cli import summary, summary_play, summary_tables
from fracas_cli.reports import figures
from fracas_cli.reports.parts import Heading, Histogram, Mark, Marks, Note, Part, Table
from fracas_sim.scenario.spelling import enum_word


def conclusions(estimate: Estimate) -> list[str]:
    return [". ".join(map(str, summary.difficulty(estimate)))]


def describe(estimate: Estimate, room: int) -> Iterator[Part]:
    yield Note(f"{[*summary.heading(estimate)][-1]}.")
    yield Heading("Odds and rounds")
    odds = [(f"Victory for {side.name}", side.win) for side in estimate.sides]
    odds += summary.risks(estimate)
    yield _chances(f"Odds over {estimate.fights:,} fights", odds)
    heights = [100 * bar.fights / estimate.fights for bar in estimate.rounds.histogram]
    title = f"Rounds: {summary.rounds_in_words(estimate.rounds, estimate.fights)}"
    yield Histogram(title, "the round in which the fight ends", "fights (%)", estimate.rounds.min, heights)
    yield from _parts(summary.odds(estimate))
    if estimate.by_skill:
        yield Heading("By skill")
        rungs = [(enum_word(Tactics.Style.DESCRIPTOR, r.style), r.win) for r in estimate.by_skill if r.fights]
        yield _chances("The party wins, by how it plays", rungs)
        yield from _parts(summary_play.by_skill(estimate))
    yield Heading("Members")
    for side in estimate.sides:
        yield _chances(f"{side.name}: who goes down", [(m.name, m.down) for m in side.members[:room]])
    yield from _parts(summary_tables.members(estimate))
    yield from _parts(summary_tables.costs(estimate))
    if scripts := list(_parts(summary_play.scripts(estimate))):
        yield from (Heading("Scripts"), *scripts)


def footer(estimate: Estimate) -> str:
    return " ".join(map(str, summary.footer(estimate)))


def _chances(title: str, chances: Iterable[tuple[str, Chance]]) -> Marks:
    marks = [Mark(name, figures.span(chance), figures.amount(chance)) for name, chance in chances]
    return Marks(title, "chance (%)", marks, bars=True, limits=figures.PERCENTAGES)


def _parts(blocks: Iterable[RenderableType]) -> Iterator[Part]:
    for block in blocks:
        if isinstance(block, rich.table.Table):
            rows = [[*map(str, row)] for row in zip(*(column.cells for column in block.columns), strict=True)]
            headings = [str(column.header).replace("\n", " ") for column in block.columns]
            yield Table(headings, [row if any(row[1:]) else row[:1] for row in rows])
        elif str(block):
            yield Note(str(block))
