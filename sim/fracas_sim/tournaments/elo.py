"""Scores and Elo ratings, with intervals, from counts of the pairs that were worth 0, 1/2, 1, 3/2 and 2 points."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from fracas.v1.estimate_pb2 import Interval
from fracas_sim.statistics import normal_quantile

PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
_ELO_SCALE = 400 / math.log(10)  # Elo for one unit of log odds.


def expected_score(elo: float) -> float:
    """The expected share of the points for a player with this Elo lead."""
    return 1 / (1 + math.exp(-elo / _ELO_SCALE))


def score_interval(pairs: Sequence[int], confidence: float) -> Interval:
    """The Agresti-Coull interval, which does not shrink to a point after a clean sweep or a run of ties."""
    z = normal_quantile(confidence)
    count, mean, variance = _moments(pairs, z * z / 2)
    value, margin = _moments(pairs, 0)[1], z * math.sqrt(variance / count)
    return Interval(value=value, low=max(0, min(value, mean - margin)), high=min(1, max(value, mean + margin)))


def fit_ratings(players: int, matchups: Mapping[tuple[int, int], Sequence[int]], confidence: float) -> list[Interval]:
    """Fits a Bradley-Terry model, with the first player at 0. Each matchup's pairs are those of its first player.

    Each matchup gets a prior of half a pair won and half a pair lost, which keeps a clean sweep finite. The intervals
    use the observed variance of the pairs, so they allow for draws and shared dice.
    """
    count, mean, variance = np.array([_moments(pairs, 0.5) for pairs in matchups.values()]).T
    design = np.zeros((len(matchups), players))
    for row, (player, opponent) in zip(design, matchups, strict=True):
        row[player], row[opponent] = 1, -1
    design, strengths = design[:, 1:], np.zeros(players - 1)
    for _ in range(200):
        expected = (1 + np.tanh(design @ strengths / 2)) / 2
        inverse = np.linalg.inv(design.T * (count * (expected * (1 - expected) + 1e-12)) @ design)
        step = inverse @ design.T @ (count * (mean - expected))
        strengths += step / max(1, abs(step).max())  # Far from the answer, a full Newton step can overshoot.
        if abs(step).max() < 1e-9:
            break
    errors = np.sqrt(((inverse @ design.T) ** 2) @ (count * variance))
    leads = zip(_ELO_SCALE * strengths, _ELO_SCALE * normal_quantile(confidence) * errors, strict=True)
    return [Interval(), *(Interval(value=_round(e), low=_round(e - by), high=_round(e + by)) for e, by in leads)]


def _round(elo: float) -> float:
    """Drops the last digits, which differ from one processor to another."""
    return round(float(elo), 3) + 0.0


def _moments(pairs: Sequence[int], prior: float) -> tuple[float, float, float]:
    """The count, mean score and variance of the pairs, with `prior` pseudo-counts of pairs lost and of pairs won."""
    counts = [pairs[0] + prior, *pairs[1:4], pairs[4] + prior]
    total = sum(counts)
    mean = sum(count * score for count, score in zip(counts, PAIR_SCORES, strict=True)) / total
    variance = sum(count * (score - mean) ** 2 for count, score in zip(counts, PAIR_SCORES, strict=True)) / total
    return total, mean, variance
