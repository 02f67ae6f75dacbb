"""Scores and Elo ratings, with intervals, from counts of the pairs that were worth 0, 1/2, 1, 3/2 and 2 points."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from fracas.v1.estimate_pb2 import Interval
from fracas_sim.studies.statistics import normal_quantile

SHARES = (0.0, 0.25, 0.5, 0.75, 1.0)
_ELO = 400 / math.log(10)  # For one unit of log odds.


def share_of(elo: float) -> float:
    """The share of the points that a lead is worth."""
    return 1 / (1 + math.exp(-elo / _ELO))


def score(pairs: Sequence[int], confidence: float) -> Interval:
    """Agresti and Coull's interval, so that a clean sweep or a run of ties is not taken for certainty."""
    z = normal_quantile(confidence)
    count, mean, variance = _moments(pairs, z * z / 2)
    value, margin = _moments(pairs, 0)[1], z * math.sqrt(variance / count)
    return Interval(value=value, low=max(0, min(value, mean - margin)), high=min(1, max(value, mean + margin)))


def ratings(players: int, matchups: Mapping[tuple[int, int], Sequence[int]], confidence: float) -> list[Interval]:
    """Bradley and Terry's model, with the first player at 0. `matchups` holds the pairs of the first of each key.

    Each matchup gets half a pair won and half a pair lost, which keeps a clean sweep finite. The intervals come from
    how much the pairs really vary, so they allow for draws and shared dice.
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
        strengths += step / max(1, abs(step).max())  # Far from the answer, a whole step of Newton's can overshoot.
        if abs(step).max() < 1e-9:
            break
    errors = np.sqrt(((inverse @ design.T) ** 2) @ (count * variance))
    leads = zip(_ELO * strengths, _ELO * normal_quantile(confidence) * errors, strict=True)
    return [Interval(), *(Interval(value=_tidy(e), low=_tidy(e - by), high=_tidy(e + by)) for e, by in leads)]


def _tidy(elo: float) -> float:
    """The last digits differ from one processor to another."""
    return round(float(elo), 3) + 0.0


def _moments(pairs: Sequence[int], at_each_end: float) -> tuple[float, float, float]:
    """The count, mean share and variance of the pairs, with some imagined ones lost and won outright."""
    counts = [pairs[0] + at_each_end, *pairs[1:4], pairs[4] + at_each_end]
    total = sum(counts)
    mean = sum(count * share for count, share in zip(counts, SHARES, strict=True)) / total
    return total, mean, sum(count * (share - mean) ** 2 for count, share in zip(counts, SHARES, strict=True)) / total
