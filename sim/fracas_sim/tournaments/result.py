"""Builds the `Tournament` result from the counts of pairs."""

from collections.abc import Iterator

import numpy as np

from fracas.v1.scenario_pb2 import Problem
from fracas.v1.tournament_pb2 import Matchup, Rating, ScenarioResult, Tournament
from fracas_sim.estimates.result import round_limit_warning
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.tournaments import elo, sprt
from fracas_sim.tournaments.outcomes import RESULT_COUNT, Counts, fights_by_result, outcomes_message, pairs_by_points
from fracas_sim.tournaments.request import TournamentSpec


def build_result(spec: TournamentSpec, counts: Counts, out_of_time: list[int]) -> Tournament:
    """`counts` has a `count_pairs` matrix for each matchup and scenario. `out_of_time` has a count per scenario."""
    confidence, totals = spec.options.confidence, counts.sum(1)
    matchups, fights = _build_matchups(spec, totals), np.zeros((len(spec.players), RESULT_COUNT), np.int64)
    for (player, opponent), matrix in zip(spec.matchups, totals, strict=True):
        fights[player] += fights_by_result(matrix)
        fights[opponent] += fights_by_result(matrix)[::-1]
    elos = elo.fit_ratings(len(fights), {(m.player, m.opponent): list(m.pairs_by_points) for m in matchups}, confidence)
    return Tournament(
        players=[
            Rating(name=player.name, elo=rating, outcomes=outcomes_message(own))
            for player, rating, own in zip(spec.players, elos, fights, strict=True)
        ],
        matchups=matchups,
        scenarios=[
            ScenarioResult(name=scenario.name, matchups=_build_matchups(spec, counts[:, index]))
            for index, scenario in enumerate(spec.scenarios)
        ],
        test=sprt.evaluate(spec.test, matchups[0].pairs_by_points[::-1]) if spec.test else None,
        pairs=int(totals[0].sum()),
        fights=2 * int(totals.sum()),
        seed=spec.options.seed,
        engine_version=ENGINE_VERSION,
        confidence=confidence,
        warnings=[
            *spec.warnings,
            *_round_limit_warnings(spec, out_of_time, 2 * int(counts[:, 0].sum())),
            *_unbounded_elo_warnings(spec, matchups),
        ],
    )


def _build_matchups(spec: TournamentSpec, counts: Counts) -> list[Matchup]:
    return [
        Matchup(
            player=player,
            opponent=opponent,
            outcomes=outcomes_message(fights_by_result(matrix)),
            score=elo.score_interval(pairs := pairs_by_points(matrix), spec.options.confidence),
            pairs_by_points=pairs,
        )
        for (player, opponent), matrix in zip(spec.matchups, counts, strict=True)
    ]


def _round_limit_warnings(spec: TournamentSpec, out_of_time: list[int], fights_per_scenario: int) -> Iterator[Problem]:
    """Each given scenario is considered separately, and the generated ones together."""
    groups = [(f"scenarios[{n}].round_limit", slice(n, n + 1), "name an attacker") for n in range(spec.given_count)]
    groups.append(("parties", slice(spec.given_count, None), "set parties.attacker (--party-attacker)"))
    for field, indices, remedy in groups:
        if scenarios := spec.scenarios[indices]:
            message = round_limit_warning(scenarios[0], sum(out_of_time[indices]), fights_per_scenario * len(scenarios))
            if message:
                advice = "" if scenarios[0].HasField("attacker") else f"; so that stalling cannot pay, {remedy}"
                yield Problem(field=field, message=message + advice)


def _unbounded_elo_warnings(spec: TournamentSpec, matchups: list[Matchup]) -> Iterator[Problem]:
    """Without the prior, ratings are finite only if the graph of who took points from whom is strongly connected."""
    reaches = np.eye(len(spec.players), dtype=bool)
    for matchup in matchups:
        reaches[matchup.player, matchup.opponent] = matchup.score.value > 0
        reaches[matchup.opponent, matchup.player] = matchup.score.value < 1
    if not np.linalg.matrix_power(reaches, len(reaches)).all():
        cause = "some players took no points from the rest, so the Elo between them may be far outside its interval"
        yield Problem(field="players", message=cause)
