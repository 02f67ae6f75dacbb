"""Confidence intervals, and the number of fights that a precision needs."""

import functools
import math
from collections.abc import Callable
from statistics import NormalDist

_MAX_NEWTON_STEPS = 50


@functools.lru_cache(maxsize=64)
def normal_quantile(confidence: float) -> float:
    return NormalDist().inv_cdf((1 + confidence) / 2)


def t_quantile(confidence: float, freedom: int) -> float:
    """Student's t: exact for few degrees of freedom, and from Fisher's expansion for many."""
    if freedom < 30:
        low, high = 0.0, math.pi / 2
        for _ in range(50):
            angle = (low + high) / 2
            low, high = (angle, high) if _t_central_probability(angle, freedom) < confidence else (low, angle)
        return math.sqrt(freedom) * math.tan(low)
    z = normal_quantile(confidence)
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def _t_central_probability(angle: float, freedom: int) -> float:
    """The chance that |t| is under sqrt(freedom) * tan(angle), which is a finite series in the angle's cosine."""
    odd, cosine = freedom % 2, math.cos(angle)
    term, series = cosine**odd, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= cosine * cosine * (power + 1) / (power + 2)
    return 2 / math.pi * (angle + math.sin(angle) * series) if odd else math.sin(angle) * series


def wilson(times: int, fights: int, confidence: float) -> tuple[float, float]:
    """The interval for a chance that came up `times` in `fights`."""
    z = normal_quantile(confidence)
    middle = (times + z * z / 2) / (fights + z * z)
    spread = z * math.sqrt(times * (fights - times) / fights + z * z / 4) / (fights + z * z)
    return 0.0 if times == 0 else middle - spread, 1.0 if times == fights else middle + spread


def clopper_pearson(times: int, fights: int, confidence: float) -> tuple[float, float]:
    """The exact interval, for verdicts. Wilson's is wrong far more often than it says when a chance is near 0 or 1."""
    low = math.exp(_log_lower_bound(times, fights, confidence))
    return low, -math.expm1(_log_lower_bound(fights - times, fights, confidence))


def _log_lower_bound(times: int, fights: int, confidence: float) -> float:
    """The log of the chance at which `times` or more would be just too unlikely, by Newton's method.

    That binomial tail is the incomplete beta function. Its log is concave in the chance's log, so the steps converge.
    """
    if times == 0:
        return -math.inf
    a, b, wanted = times, fights - times + 1, math.log((1 - confidence) / 2)
    if b == 1:
        return wanted / a
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    log_chance = math.log(wilson(times, fights, confidence)[0])
    for _ in range(_MAX_NEWTON_STEPS):
        rest, fraction = -math.expm1(log_chance), _beta_fraction(a, b, math.exp(log_chance))
        excess = a * log_chance + b * math.log(rest) - log_beta + math.log(fraction / a) - wanted
        log_chance -= excess * rest * fraction / a
        if abs(excess) < 1e-9 + 1e-14 * fights:  # The logs of huge factorials are no more precise than that.
            break
    return log_chance


def _beta_fraction(a: int, b: int, x: float) -> float:
    """The continued fraction of the incomplete beta function (DLMF 8.17.22), by Lentz's method."""
    upper, lower, value = math.inf, 1.0, 1.0
    for m in range(b):
        for term in -(a + m) * (a + b + m) / (a + 2 * m), (m + 1) * (b - m - 1) / (a + 2 * m + 2):
            term *= x / (a + 2 * m + 1)
            upper, lower = 1 + term / upper, 1 / (1 + term * lower)
            value *= upper * lower
        if abs(upper * lower - 1) < 1e-13:
            break
    return value


def max_unseen(confidence: float) -> int:
    """The upper bound on the expected count of an event that never happened: 3 at 95% confidence."""
    return math.ceil(-math.log(1 - confidence))


def format_bound(always: bool, fights: int, confidence: float) -> str:
    """The bound for an event that never or always happened. At 95% it is the rule of three: "under 3 in 1,000"."""
    unseen = max_unseen(confidence)
    if fights <= unseen:
        return f"{fights * always} in {fights} so far"
    return f"over {fights - unseen:,} in {fights:,}" if always else f"under {unseen} in {fights:,}"


@functools.lru_cache(maxsize=64)
def _margin_scale(fights: int, confidence: float) -> float:
    return t_quantile(confidence, fights - 1) / (fights * math.sqrt(fights - 1)) if fights > 1 else math.nan


def mean_margin(total: int, squares: int, fights: int, confidence: float) -> float:
    """Half the width of a mean's interval, for two fights or more. Exact sums keep the variance non-negative."""
    return _margin_scale(fights, confidence) * math.sqrt(fights * squares - total * total)


def mean_intervals(fights: int, confidence: float) -> Callable[[int, int], tuple[float, float, float]]:
    """For two fights or more, a function from a count's sum and sum of squares to its low, its mean and its high."""

    def interval(total: int, squares: int) -> tuple[float, float, float]:
        mean, margin = total / fights, mean_margin(total, squares, fights, confidence)
        return mean - margin if mean > margin else 0.0, mean, mean + margin

    return interval


def fights_for(precision: float, confidence: float, chance: float = 0.5) -> int:
    """Enough fights for a Wilson interval whose end nearest to a half is at `chance`. A half is the worst case."""
    return max(1, math.ceil(chance * (1 - chance) * (normal_quantile(confidence) / precision) ** 2))


def paired_difference(lead: int, disagreements: int, fights: int, confidence: float) -> tuple[float, float, float]:
    """The difference of two chances on the same fights, and the ends of Bonett and Price's interval for it.

    One came up `lead` times more than the other. A pseudo-fight goes each way, so that the width is never 0.
    """
    pairs, value = fights + 2, lead / fights
    middle = lead / pairs
    margin = normal_quantile(confidence) * math.sqrt(((disagreements + 2) / pairs - middle * middle) / pairs)
    return value, max(-1.0, min(value, middle - margin)), min(1.0, max(value, middle + margin))


def bonferroni(confidence: float, claims: int) -> float:
    """The confidence that each of `claims` claims needs, for all of them to hold together at `confidence`."""
    return 1 - (1 - confidence) / max(1, claims)
