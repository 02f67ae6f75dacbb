"""A match: an agent's fights on one side of a scenario."""

from collections.abc import Iterator

from fracas.v1.agent_pb2 import Match
from fracas.v1.scenario_pb2 import Scenario
from fracas_cli.reports import number_format as fmt
from fracas_cli.reports.kinds.notable_fights import agent_name, describe_notable_fights
from fracas_cli.reports.model import IntervalPlot, IntervalRow, Part, Report, Table

_OUTCOMES = {
    "wins": "wins",
    "draws": "draws",
    "losses": "losses",
    "forfeits": "forfeits",
    "wins_by_forfeit": "won by forfeit",
}


def match_report(match: Match) -> Report:
    conclusion = f"The agent wins {fmt.value(match.win)} of its fights ({fmt.interval(match.win)})."
    footer = (
        f"{fmt.count(match.fights, 'fight')} and {fmt.count(match.decisions, 'decision')}. {fmt.run_settings(match)}"
    )
    return Report(_title(match), [conclusion], _describe(match), footer)


def _title(match: Match) -> str:
    """A recording that had no room for its scenario cannot name the side."""
    scenario = next((recorded.scenario for recorded in match.recording.scenarios), Scenario())
    side = "".join(side.name for side in scenario.sides[match.recording.agent_side :][:1])
    agent = "an agent" if (name := agent_name(match)) == "agent" else name
    return fmt.title(scenario.name, f"a match with {agent}" + f" playing {side}" * bool(side))


def _describe(match: Match) -> Iterator[Part]:
    row = IntervalRow("The agent", fmt.to_span(match.win), fmt.value(match.win))
    yield IntervalPlot("The chance to win", "chance (%)", [row], bars=True, limits=fmt.PERCENTAGES)
    yield Table([*_OUTCOMES.values()], [[f"{getattr(match.outcomes, field):,}" for field in _OUTCOMES]], text_columns=0)
    yield from describe_notable_fights(match)
