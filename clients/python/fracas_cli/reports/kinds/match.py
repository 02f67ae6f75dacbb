"""A match: an agent's fights on one side of a scenario."""

from collections.abc import Iterator

from fracas.v1.agent_pb2 import Match
from fracas_cli.reports import number_format as fmt
from fracas_cli.reports.model import IntervalPlot, IntervalRow, Part, Report, Table

OUTCOMES = {
    "wins": "wins",
    "draws": "draws",
    "losses": "losses",
    "forfeits": "forfeits",
    "wins_by_forfeit": "won by forfeit",
}


def match_report(match: Match) -> Report:
    conclusion = f"The agent wins {fmt.value(match.win)} of its fights ({fmt.interval(match.win)})."
    footer = f"{fmt.count(match.decisions, 'decision')} in all. {fmt.run_settings(match)}"
    return Report(f"A match of {fmt.count(match.fights, 'fight')}", [conclusion], _describe(match), footer)


def _describe(match: Match) -> Iterator[Part]:
    row = IntervalRow("The agent", fmt.to_span(match.win), fmt.value(match.win))
    yield IntervalPlot("The chance to win", "chance (%)", [row], bars=True, limits=fmt.PERCENTAGES)
    yield Table([*OUTCOMES.values()], [[f"{getattr(match.outcomes, field):,}" for field in OUTCOMES]], text_columns=0)
