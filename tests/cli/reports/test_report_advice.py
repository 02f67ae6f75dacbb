"""Advice, reviews and matches, from messages that are written out here."""

import pytest
from google.protobuf.json_format import MessageToJson

from fracas.v1.advice_pb2 import Advice, Review
from fracas.v1.agent_pb2 import Match
from fracas_cli.output import to_json
from fracas_cli.reports.terminal.tables import display_width, wrap
from support.report_parsers import fracas, run_with_reports

LONG = (
    "Move 4 m to [12, 7], attack Scrapper 2 twice with the <b>sawn-off</b> shotgun, use Second Wind on herself, "
    "and then end the turn, banking the last 2 AP for the round that follows."
)
RUN = {"seed": 7, "engine_version": 4, "confidence": 0.95}


def near(value, margin=0.01):
    return {"value": value, "low": value - margin, "high": value + margin}


BEST = {"description": LONG, "win": near(0.712), "gap": {}}
CLOSE = {"description": "=Aim, and attack.", "win": near(0.705), "gap": near(0.007, 0.012)}
WORSE = {"description": "End the turn.", "win": near(0.5), "gap": near(0.212, 0.015), "is_worse": True}
ADVICE = Advice(
    name="Ambush",
    actor={"label": "Vera"},
    side="Party",
    round=2,
    options=[BEST, CLOSE, WORSE],
    summary="Two options cannot be told apart.",
    considered=31,
    fights=4000,
    **RUN,
)
MISTAKE = {"round": 3, "turn": 14, "actor": {"label": "Vera"}, "played": WORSE, "better": BEST, "cost": WORSE["gap"]}
REVIEW = Review(
    side="Party",
    summary="Two decisions were costly.",
    mistakes=[{**MISTAKE, "description": "Dodge.", "after_actions": 2}, {**MISTAKE, "description": "Hide.", "turn": 3}],
    decisions=20,
    fight=5,
    **RUN,
)
MATCH = Match(outcomes={"wins": 6, "losses": 3, "forfeits": 1}, win=near(0.6, 0.25), fights=10, decisions=1234, **RUN)


def shown(message):
    run = fracas("report", "-", stdin=to_json(message))
    assert run.exit_code == 0, run.stderr
    return run.stdout


def test_a_terminal_wraps_each_option_beside_its_figures():
    lines = shown(ADVICE).splitlines()
    assert lines[:2] == ["Ambush: Vera's turn in round 2", "- Two options cannot be told apart."]
    first, close, worse = (
        next(n for n, line in enumerate(lines) if line.startswith(rank)) for rank in ("1 ", "2*", "3 ")
    )
    assert max(map(len, lines[first : worse + 1])) <= 100
    words = lines[first].split()
    assert words[-2:] == ["71.2%", "best"]
    assert [*words[1:-2], *" ".join(lines[first + 1 : close]).split()] == LONG.split()
    assert lines[close].split()[-5:] == ["70.5%", "0.7", "-0.5", "to", "1.9"]
    assert lines[worse].split()[-5:] == ["50.0%", "21.2", "19.7", "to", "22.7"]
    assert "* cannot be told apart from the best" in lines[worse + 1]


def test_advice_as_a_page_and_as_csv(tmp_path):
    _, page, table, _ = run_with_reports(tmp_path, "report", "-", stdin=to_json(ADVICE))
    assert page.row("1") == [LONG, "71.2%", "best", ""]
    assert page.row("2*")[1:] == ["70.5%", "0.7", "-0.5 to 1.9"]
    assert "b" not in page.tags
    assert table.statistic(part="worse", rank=3, measure="gap") == pytest.approx(WORSE["gap"])
    assert table.statistic(part="too_close", description="'=Aim, and attack.", measure="win") == CLOSE["win"]


def test_a_review_gives_both_moves_the_cost_and_how_to_export(tmp_path):
    text = shown(REVIEW)
    assert "1. Vera in round 3: it cost 21.2 points (19.7 to 22.7)" in text
    assert "with --export-turn 14 --after-actions 2." in text
    assert "with --export-turn 3." in text
    _, page, table, _ = run_with_reports(tmp_path, "report", "-", stdin=to_json(REVIEW))
    assert (page.row("played"), page.row("better")) == (["Dodge.", "50.0%"], [LONG, "71.2%"])
    assert table.statistic(part="mistake", turn=14, after_actions=2, measure="cost") == WORSE["gap"]
    assert table.statistic(part="better", mistake=2, measure="win") == BEST["win"]


def test_a_match_gives_its_outcomes(tmp_path):
    assert "The agent wins 60.0% of its fights (35.0% to 85.0%)." in shown(MATCH)
    _, page, table, _ = run_with_reports(tmp_path, "report", "-", stdin=to_json(MATCH))
    assert page.row("6") == ["0", "3", "1", "0"]
    assert table.statistic(measure="forfeits")["value"] == 1


@pytest.mark.parametrize("message", [ADVICE, REVIEW, Review(side="Party", summary="No mistakes.", **RUN), MATCH])
def test_a_servers_response_is_shown_alike(message):
    response = f'{{"{type(message).__name__.lower()}": {MessageToJson(message)}}}'
    assert fracas("report", "-", stdin=response).stdout == shown(message)


@pytest.mark.parametrize("text", [LONG, "龍" * 70 + " attacks", "x" * 61])
def test_wrapping_loses_nothing(text):
    lines = wrap(text, 30)
    assert max(map(display_width, lines)) <= 30
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
