"""The rows of an estimate, a tournament, a match and a day."""

from collections.abc import Iterable, Iterator

from fracas.v1.agent_pb2 import Match
from fracas.v1.day_pb2 import DayResult, Stock
from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.tactics_pb2 import Tactics
from fracas.v1.tournament_pb2 import Matchup, Outcomes, Tournament
from fracas_cli.reports.csv.rows import Row, header, measure_rows, row
from fracas_cli.reports.kinds.day import resource_name
from fracas_cli.reports.kinds.tournament import opponent_score
from fracas_sim.formats.scalars import enum_word

_OUTCOMES = "wins", "draws", "losses", "forfeits", "wins_by_forfeit"
_FOR_THE_OPPONENT = "losses", "draws", "wins", "wins_by_forfeit", "forfeits"


def estimate(result: Estimate) -> Iterator[Row]:
    yield header("part", "side", "member", "style", "round", "line", "min", "max")
    fights = result.fights
    yield from measure_rows(_keys("fight"), result, fights)
    for side in result.sides:
        for message in side, side.cost:
            yield from measure_rows(_keys("side", side.name, style=side.style), message, fights)
        for member in side.members:
            yield from measure_rows(_keys("member", side.name, member.label, member.style), member, fights)
        for script in side.scripts:
            for number, line in enumerate(script.lines, 1):
                yield from measure_rows(_keys("script", side.name, script.followers[0], line=number), line, fights)
    for bar in result.rounds.histogram:
        yield row(_keys("round", round_number=bar.round), "ends", bar.fights / fights, fights)
    for level in result.by_skill:
        yield from measure_rows(_keys("skill", result.sides[0].name, style=level.style), level, level.fights)
    yield from _party_total_rows(result)
    yield from _curve_rows(result)


def _party_total_rows(result: Estimate) -> Iterator[Row]:
    for field, histogram in result.party_totals.ListFields():
        party = result.sides[0].name
        yield row(_keys("party_total", party), field.name, histogram.mean, result.fights)
        if histogram.HasField("at_start"):
            yield row(_keys("party_at_start", party), field.name, histogram.at_start, result.fights)
        for bar in histogram.bins:
            yield row(_keys("party_bin", party, values=(bar.min, bar.max)), field.name, bar.chance, result.fights)


def _curve_rows(result: Estimate) -> Iterator[Row]:
    for index, state in enumerate(result.by_round):
        yield row(_keys("by_round", round_number=state.round), "over", state.over, result.fights)
        for side in result.sides:
            for member in side.members:
                keys = _keys("by_round", side.name, member.label, member.style, round_number=state.round)
                yield row(keys, "up", member.up_by_round[index], result.fights)


def _keys(
    part: str,
    side: str = "",
    member: str = "",
    style: Tactics.Style.ValueType | None = None,
    *,
    round_number: int | None = None,
    line: int | None = None,
    values: Row = (None, None),
) -> Row:
    return (
        part,
        side,
        member,
        "" if style is None else enum_word(Tactics.Style.DESCRIPTOR, style),
        round_number,
        line,
        *values,
    )


def tournament(result: Tournament) -> Iterator[Row]:
    yield header("part", "scenario", "player", "opponent")
    names = [player.name for player in result.players]
    for player in result.players:
        keys = "player", "", player.name, ""
        yield row(keys, "elo", player.elo, _count_fights(player.outcomes))
        yield from _outcome_rows(keys, player.outcomes, _OUTCOMES)
    yield from _matchup_rows(("matchup", ""), result.matchups, names)
    for scenario in result.scenarios:
        yield from _matchup_rows(("scenario", scenario.name), scenario.matchups, names)


def match(result: Match) -> Iterator[Row]:
    yield header("part")
    yield row(("match",), "win", result.win, result.fights)
    yield from _outcome_rows(("match",), result.outcomes, _OUTCOMES)
    yield row(("match",), "decisions", result.decisions, result.fights)


def _matchup_rows(keys: Row, matchups: Iterable[Matchup], names: list[str]) -> Iterator[Row]:
    """From both sides, so that a pivot table is the whole matrix."""
    for matchup in matchups:
        pair = names[matchup.player], names[matchup.opponent]
        for who, score, fields in (
            (pair, matchup.score, _OUTCOMES),
            (pair[::-1], opponent_score(matchup.score), _FOR_THE_OPPONENT),
        ):
            yield row((*keys, *who), "score", score, _count_fights(matchup.outcomes))
            yield from _outcome_rows((*keys, *who), matchup.outcomes, fields)


def _count_fights(outcomes: Outcomes) -> int:
    return sum(getattr(outcomes, field) for field in _OUTCOMES)


def _outcome_rows(keys: Row, outcomes: Outcomes, fields: Iterable[str]) -> Iterator[Row]:
    for measure, field in zip(_OUTCOMES, fields, strict=True):
        yield row(keys, measure, getattr(outcomes, field), _count_fights(outcomes))


def day(result: DayResult) -> Iterator[Row]:
    yield header("part", "step", "name", "member", "resource")
    yield from measure_rows(("day", None, "", "", ""), result, result.days)
    for number, step in enumerate(result.steps, 1):
        keys = "fight" if step.is_fight else "stop", number, step.name
        for *start, measure, value, low, high, days in measure_rows((*keys, "", ""), step, step.days):
            yield *start, measure, value, low, high, result.days if measure == "survive" else days
        yield from _stock_rows((*keys, ""), step.party, step.days)
        for member in step.members:
            yield from measure_rows((*keys, member.name, ""), member, step.days)
            yield from _stock_rows((*keys, member.name), member.stocks, step.days)
    for first in result.steps[:1]:
        for name, stocks in ("", first.party), *((member.name, member.stocks) for member in first.members):
            for stock in stocks:
                yield row(("dawn", 0, "", name, resource_name(stock)), "left", stock.at_dawn, result.days)
    yield from measure_rows(("profit", None, "", "", ""), result.profit, result.days)
    survived = round(result.survive.value * result.days)
    yield from measure_rows(("profit_if_survived", None, "", "", ""), result.profit_if_survived, survived)


def _stock_rows(keys: Row, stocks: Iterable[Stock], days: int) -> Iterator[Row]:
    for stock in stocks:
        yield from measure_rows((*keys, resource_name(stock)), stock, days)
