"""From a tournament's counts to its message."""

from collections.abc import Iterator

import numpy as np

from fracas.v1.scenario_pb2 import Problem
from fracas.v1.tournament_pb2 import Matchup, Rating, ScenarioResult, Tournament
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.studies.contests import ratings, sequential
from fracas_sim.studies.contests.entries import Entries
from fracas_sim.studies.contests.outcomes import RESULTS, Counts, fights_by_result, outcomes_of, pairs_by_points
from fracas_sim.studies.summary import round_limit_warning


def report(entries: Entries, squares: Counts, out_of_time: list[int]) -> Tournament:
    """`squares` holds a square of counts for each matchup in each scenario, and `out_of_time` a count for each."""
    confidence, totals = entries.plan.confidence, squares.sum(1)
    matchups, fights = _matchups(entries, totals), np.zeros((len(entries.players), RESULTS), np.int64)
    for (player, opponent), square in zip(entries.matchups, totals, strict=True):
        fights[player] += fights_by_result(square)
        fights[opponent] += fights_by_result(square)[::-1]
    elos = ratings.ratings(len(fights), {(m.player, m.opponent): list(m.pairs_by_points) for m in matchups}, confidence)
    return Tournament(
        players=[
            Rating(name=player.name, elo=elo, outcomes=outcomes_of(own))
            for player, elo, own in zip(entries.players, elos, fights, strict=True)
        ],
        matchups=matchups,
        scenarios=[
            ScenarioResult(name=scenario.name, matchups=_matchups(entries, squares[:, place]))
            for place, scenario in enumerate(entries.scenarios)
        ],
        test=sequential.judge(entries.test, matchups[0].pairs_by_points[::-1]) if entries.test else None,
        pairs=int(totals[0].sum()),
        fights=2 * int(totals.sum()),
        seed=entries.plan.seed,
        engine_version=ENGINE_VERSION,
        confidence=confidence,
        warnings=[
            *entries.warnings,
            *_round_limits(entries, out_of_time, 2 * int(squares[:, 0].sum())),
            *_unbounded(entries, matchups),
        ],
    )


def _matchups(entries: Entries, squares: Counts) -> list[Matchup]:
    return [
        Matchup(
            player=player,
            opponent=opponent,
            outcomes=outcomes_of(fights_by_result(square)),
            score=ratings.score(pairs := pairs_by_points(square), entries.plan.confidence),
            pairs_by_points=pairs,
        )
        for (player, opponent), square in zip(entries.matchups, squares, strict=True)
    ]


def _round_limits(entries: Entries, out_of_time: list[int], fights_in_each: int) -> Iterator[Problem]:
    """Each given scenario is judged alone, and the generated ones together."""
    groups = [(f"scenarios[{n}].round_limit", slice(n, n + 1), "name an attacker") for n in range(entries.given)]
    groups.append(("parties", slice(entries.given, None), "set parties.attacker (--party-attacker)"))
    for field, places, remedy in groups:
        if scenarios := entries.scenarios[places]:
            message = round_limit_warning(scenarios[0], sum(out_of_time[places]), fights_in_each * len(scenarios))
            if message:
                advice = "" if scenarios[0].HasField("attacker") else f"; so that waiting cannot pay, {remedy}"
                yield Problem(field=field, message=message + advice)


def _unbounded(entries: Entries, matchups: list[Matchup]) -> list[Problem]:
    """A lead has a limit only if a chain of points taken runs each way between that player and the first."""
    reaches = np.eye(len(entries.players), dtype=bool)
    for matchup in matchups:
        reaches[matchup.player, matchup.opponent] = matchup.score.value > 0
        reaches[matchup.opponent, matchup.player] = matchup.score.value < 1
    if np.linalg.matrix_power(reaches, len(reaches)).all():
        return []
    cause = "some players took no points from the rest, so the Elo between them may be far more than its interval"
    return [Problem(field="players", message=cause)]
