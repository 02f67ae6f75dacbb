"""The rows of an estimate, a tournament and a day."""

from collections.abc import Iterable, Iterator

from fracas.v1.day_pb2 import DayResult, Stock
from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.tactics_pb2 import Tactics
from fracas.v1.tournament_pb2 import Matchup, Outcomes, Tournament
from fracas_cli.reports.kinds.day import resource_name
from fracas_cli.reports.kinds.tournament import opposite
from fracas_cli.reports.rows import Row, Sheet, measures, row
from fracas_sim.scenario.spelling import enum_word

_OUTCOMES = "wins", "draws", "losses", "forfeits", "wins_by_forfeit"
_FOR_THE_OPPONENT = "losses", "draws", "wins", "wins_by_forfeit", "forfeits"


def estimate(result: Estimate) -> Sheet:
    return Sheet(["part", "side", "member", "style", "round", "line"], _estimate(result))


def _estimate(result: Estimate) -> Iterator[Row]:
    fights = result.fights
    yield from measures(("fight", "", "", "", None, None), result, fights)
    for side in result.sides:
        for figures in side, side.cost:
            yield from measures(("side", side.name, "", _style(side.style), None, None), figures, fights)
        for member in side.members:
            yield from measures(("member", side.name, member.label, _style(member.style), None, None), member, fights)
        for script in side.scripts:
            for number, line in enumerate(script.lines, 1):
                yield from measures(("script", side.name, script.followers[0], "", None, number), line, fights)
    for bar in result.rounds.histogram:
        yield row(("round", "", "", "", bar.round, None), "ends", bar.fights / fights, fights)
    for rung in result.by_skill:
        yield from measures(("skill", result.sides[0].name, "", _style(rung.style), None, None), rung, rung.fights)


def _style(style: Tactics.Style.ValueType) -> str:
    return enum_word(Tactics.Style.DESCRIPTOR, style)


def tournament(result: Tournament) -> Sheet:
    return Sheet(["part", "scenario", "player", "opponent"], _tournament(result))


def _tournament(result: Tournament) -> Iterator[Row]:
    names = [player.name for player in result.players]
    for player in result.players:
        keys = "player", "", player.name, ""
        yield row(keys, "elo", player.elo, _fights(player.outcomes))
        yield from _outcomes(keys, player.outcomes, _OUTCOMES)
    yield from _matchups(("matchup", ""), result.matchups, names)
    for scenario in result.scenarios:
        yield from _matchups(("scenario", scenario.name), scenario.matchups, names)


def _matchups(where: Row, matchups: Iterable[Matchup], names: list[str]) -> Iterator[Row]:
    """From both sides, so that a pivot table is the whole matrix."""
    for matchup in matchups:
        pair = names[matchup.player], names[matchup.opponent]
        for who, score, fields in (
            (pair, matchup.score, _OUTCOMES),
            (pair[::-1], opposite(matchup.score), _FOR_THE_OPPONENT),
        ):
            yield row((*where, *who), "score", score, _fights(matchup.outcomes))
            yield from _outcomes((*where, *who), matchup.outcomes, fields)


def _fights(outcomes: Outcomes) -> int:
    return sum(getattr(outcomes, field) for field in _OUTCOMES)


def _outcomes(keys: Row, outcomes: Outcomes, fields: Iterable[str]) -> Iterator[Row]:
    for measure, field in zip(_OUTCOMES, fields, strict=True):
        yield row(keys, measure, getattr(outcomes, field), _fights(outcomes))


def day(result: DayResult) -> Sheet:
    return Sheet(["part", "step", "name", "member", "resource"], _day(result))


def _day(result: DayResult) -> Iterator[Row]:
    yield from measures(("day", None, "", "", ""), result, result.days)
    for number, step in enumerate(result.steps, 1):
        keys = "fight" if step.is_fight else "stop", number, step.name
        for *start, measure, value, low, high, days in measures((*keys, "", ""), step, step.days):
            yield *start, measure, value, low, high, result.days if measure == "survive" else days
        yield from _stocks((*keys, ""), step.party, step.days)
        for member in step.members:
            yield from measures((*keys, member.name, ""), member, step.days)
            yield from _stocks((*keys, member.name), member.stocks, step.days)
    for first in result.steps[:1]:
        for name, stocks in ("", first.party), *((member.name, member.stocks) for member in first.members):
            for stock in stocks:
                yield row(("dawn", 0, "", name, resource_name(stock)), "left", stock.at_dawn, result.days)
    yield from measures(("profit", None, "", "", ""), result.profit, result.days)
    survived = round(result.survive.value * result.days)
    yield from measures(("profit_if_survived", None, "", "", ""), result.profit_if_survived, survived)


def _stocks(keys: Row, stocks: Iterable[Stock], days: int) -> Iterator[Row]:
    for stock in stocks:
        yield from measures((*keys, resource_name(stock)), stock, days)
