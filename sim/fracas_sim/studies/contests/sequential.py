"""A sequential probability ratio test on pairs of fights.

A pair is worth 0, 1/2, 1, 3/2 or 2 points, and its two fights share their dice, so the pair is the unit. Only the mean
is under test, so each hypothesis takes the five chances that fit best among those with its mean.
"""

import math
from collections.abc import Iterator, Sequence

from fracas.v1.tournament_pb2 import SequentialResult, SequentialTest
from fracas_sim import limits
from fracas_sim.scenario.problems import Problems
from fracas_sim.studies.contests.ratings import SHARES, share_of

FEWEST_BETWEEN_LOOKS = 32


def read_test(given: SequentialTest, problems: Problems) -> SequentialTest:
    """The test with its defaults."""
    test = SequentialTest(elo0=0, elo1=given.elo0 + 20, alpha=0.05, beta=0.05)
    test.MergeFrom(given)
    if not abs(test.elo0) <= limits.ELO:
        problems.fault("test.elo0", f"this must be from -{limits.ELO:,} to {limits.ELO:,} Elo")
    elif not test.elo0 + 0.1 <= test.elo1 <= limits.ELO:
        problems.fault(
            "test.elo1", f"this must be from 0.1 above the lower bound, {test.elo0:g}, to {limits.ELO:,} Elo"
        )
    for name in "alpha", "beta":
        if not 1e-6 <= getattr(test, name) <= 0.25:
            problems.fault(f"test.{name}", "this must be from 0.000001 to 0.25 (25%)")
    return test


def looks(scenarios: int, most_laps: int) -> Iterator[int]:
    """The laps after which to look, where a lap is one pair in each scenario. Each look adds an eighth."""
    laps = 0
    while laps < most_laps:
        laps = min(most_laps, laps + max(-(-FEWEST_BETWEEN_LOOKS // scenarios), laps // 8))
        yield laps


def judge(test: SequentialTest, pairs: Sequence[int]) -> SequentialResult:
    """`pairs` counts the second player's pairs by their points."""
    ratio = _best_fit(pairs, share_of(test.elo1)) - _best_fit(pairs, share_of(test.elo0))
    lower, upper = math.log(test.beta), -math.log(test.alpha)  # Wald's usual bounds are nearer, and can err more often.
    verdict = SequentialResult.VERDICT_CANNOT_TELL
    if not lower < ratio < upper:
        verdict = SequentialResult.VERDICT_STRONGER if ratio > 0 else SequentialResult.VERDICT_NOT_STRONGER
    return SequentialResult(
        verdict=verdict, test=test, log_likelihood_ratio=ratio, lower_bound=lower, upper_bound=upper
    )


def _best_fit(pairs: Sequence[int], mean: float) -> float:
    """The greatest log likelihood of chances with this mean, less that of the frequencies as seen.

    Those chances are the frequencies over 1 + tilt * (share - mean). A tilt at the end of its range gives what is left
    over to a result that was never seen, as when two players tie in every pair.
    """
    seen = [(count, share - mean) for count, share in zip(pairs, SHARES, strict=True) if count]
    low, high = -1 / (1 - mean), 1 / mean
    for _ in range(44):
        tilt = (low + high) / 2
        slope = sum(count * gap / (1 + tilt * gap) for count, gap in seen)
        low, high = (tilt, high) if slope > 0 else (low, tilt)
    return -sum(count * math.log1p(tilt * gap) for count, gap in seen)
