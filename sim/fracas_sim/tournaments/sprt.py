"""A sequential probability ratio test on pairs of fights.

A pair is worth 0, 1/2, 1, 3/2 or 2 points, and its two fights share their dice, so the pair is the unit. Only the mean
is tested, so each hypothesis uses the maximum-likelihood distribution of those five totals that has its mean.
"""

import math
from collections.abc import Iterator, Sequence

from fracas.v1.tournament_pb2 import SequentialResult, SequentialTest
from fracas_sim import limits
from fracas_sim.errors import Problems
from fracas_sim.tournaments.elo import PAIR_SCORES, expected_score

MIN_PAIRS_BETWEEN_LOOKS = 32


def read_test(given: SequentialTest, problems: Problems) -> SequentialTest:
    """A validated copy of the test, with its defaults filled in."""
    test = SequentialTest(elo0=0, elo1=given.elo0 + 20, alpha=0.05, beta=0.05)
    test.MergeFrom(given)
    if not abs(test.elo0) <= limits.ELO:
        problems.add_error("test.elo0", f"this must be from -{limits.ELO:,} to {limits.ELO:,} Elo")
    elif not test.elo0 + 0.1 <= test.elo1 <= limits.ELO:
        cause = f"this must be from 0.1 above the lower bound, {test.elo0:g}, to {limits.ELO:,} Elo"
        problems.add_error("test.elo1", cause)
    for name in "alpha", "beta":
        if not 1e-6 <= getattr(test, name) <= 0.25:
            problems.add_error(f"test.{name}", "this must be from 0.000001 to 0.25 (25%)")
    return test


def look_schedule(scenarios: int, max_cycles: int) -> Iterator[int]:
    """The numbers of cycles (one pair in each scenario) after which to evaluate the test. Each adds an eighth."""
    cycles = 0
    while cycles < max_cycles:
        cycles = min(max_cycles, cycles + max(-(-MIN_PAIRS_BETWEEN_LOOKS // scenarios), cycles // 8))
        yield cycles


def evaluate(test: SequentialTest, pairs: Sequence[int]) -> SequentialResult:
    """`pairs` counts the second player's pairs by their points."""
    null, alternative = (_max_log_likelihood(pairs, expected_score(elo)) for elo in (test.elo0, test.elo1))
    ratio = alternative - null
    low, high = math.log(test.beta), -math.log(test.alpha)  # Wald's tighter bounds can exceed the error rates.
    verdict = SequentialResult.VERDICT_CANNOT_TELL
    if not low < ratio < high:
        verdict = SequentialResult.VERDICT_STRONGER if ratio > 0 else SequentialResult.VERDICT_NOT_STRONGER
    return SequentialResult(verdict=verdict, test=test, log_likelihood_ratio=ratio, lower_bound=low, upper_bound=high)


def _max_log_likelihood(pairs: Sequence[int], mean: float) -> float:
    """The maximum log-likelihood among distributions with this mean, minus that of the observed frequencies.

    The best distribution is frequency / (1 + tilt * (score - mean)), and bisection finds the tilt. At the end of its
    range, the remaining probability goes to a result that was never seen, as when two players tie in every pair.
    """
    seen = [(count, score - mean) for count, score in zip(pairs, PAIR_SCORES, strict=True) if count]
    low, high = -1 / (1 - mean), 1 / mean
    for _ in range(44):
        tilt = (low + high) / 2
        slope = sum(count * gap / (1 + tilt * gap) for count, gap in seen)
        low, high = (tilt, high) if slope > 0 else (low, tilt)
    return -sum(count * math.log1p(tilt * gap) for count, gap in seen)
