"""The mean and variance of dice, for the AI. Only + - * / are used on floats, so every machine gets the same bits."""

import functools
import math
from collections.abc import Iterator

from fracas_sim.formats.dice_notation.expression import Dice, Expression

_MAX_INTERVALS = 20  # The faces of a larger die are grouped into this many, when dice are kept.
_MIN_TAIL = 1e-3  # Explosions of kept dice are followed until they are this unlikely.


def mean_and_variance(expression: Expression) -> tuple[float, float]:
    """Exact, except for dice of which only some are kept."""
    mean, variance = float(expression.bonus), 0.0
    for dice in expression.dice:
        count, (one_mean, one_variance) = (1, _kept_moments(dice)) if dice.keep else (dice.number, _die_moments(dice))
        mean += count * dice.factor * one_mean
        variance += count * dice.factor**2 * one_variance
    return mean, variance


def _die_moments(dice: Dice) -> tuple[float, float]:
    faces = dice.faces
    if dice.explodes:
        # A geometric number of top faces, and then one of the other faces.
        mean, variance = faces / (faces - 1) + faces / 2, faces**3 / (faces - 1) ** 2 + ((faces - 1) ** 2 - 1) / 12
    else:
        mean, variance = (faces + 1) / 2, (faces**2 - 1) / 12
    if not dice.reroll_low:
        return mean, variance
    inside, outside = _face_chances(dice)
    first, second = (
        outside * total(faces) + (inside - outside) * (total(dice.reroll_high) - total(dice.reroll_low - 1))
        for total in (_sum_to, _sum_of_squares_to)
    )
    if dice.explodes:
        top = _first_face_at_least(dice, faces)
        first, second = first + top * mean, second + top * (2 * faces * mean + variance + mean * mean)
    return first, max(0.0, second - first * first)


def _sum_to(last: int) -> int:
    return last * (last + 1) // 2


def _sum_of_squares_to(last: int) -> int:
    return last * (last + 1) * (2 * last + 1) // 6


def _face_chances(dice: Dice) -> tuple[float, float]:
    """The chance of ending on each face inside the rerolled range, and on each outside it."""
    faces, rerolled = dice.faces, dice.reroll_high - dice.reroll_low + 1 if dice.reroll_low else 0
    if dice.rerolls_again:
        return 0.0, 1 / (faces - rerolled)
    return rerolled / faces**2, (faces + rerolled) / faces**2


def _first_face_at_least(dice: Dice, face: int) -> float:
    inside, outside = _face_chances(dice)
    rerolled = max(0, dice.reroll_high - max(face, dice.reroll_low) + 1)
    return inside * rerolled + outside * (dice.faces - face + 1 - rerolled)


def _survival(dice: Dice) -> Iterator[tuple[int, float]]:
    """Intervals of one die's values, in order: the width of each, and the mean chance of reaching a value in it."""
    faces, count = dice.faces, min(dice.faces, _MAX_INTERVALS)
    intervals = [(index * faces // count + 1, (index + 1) * faces // count) for index in range(count)]
    for low, high in intervals:
        yield high - low + 1, (_first_face_at_least(dice, low) + _first_face_at_least(dice, high)) / 2
    exploded = _first_face_at_least(dice, faces) if dice.explodes else 0.0
    while exploded * dice.number > _MIN_TAIL:
        for low, high in intervals:
            yield high - low + 1, exploded * (faces + 1 - (low + high) / 2) / faces
        exploded /= faces


@functools.lru_cache(maxsize=1_024)
def _kept_moments(dice: Dice) -> tuple[float, float]:
    """The mean adds up, over all values, the kept dice that reach each.

    The variance is that of the Hajek projection, which is the sum of each die's separate effect on the total. That is
    a lower bound: four fifths of the truth for the higher of two dice, and about half for the highest of many.
    """
    number, highest = dice.number, dice.keep if dice.keep > 0 else dice.number + dice.keep
    mean = effect = mean_effect = mean_square_effect = 0.0
    for width, reaches in _survival(dice):
        reaching, among_highest = _highest_reaching(number, highest, reaches)
        mean += width * (reaching if dice.keep > 0 else number * reaches - reaching)
        step = width * (among_highest if dice.keep > 0 else 1 - among_highest)
        mean_effect += reaches * step
        mean_square_effect += reaches * step * (2 * effect + step)
        effect += step
    return mean, max(0.0, number * (mean_square_effect - mean_effect * mean_effect))


def _highest_reaching(number: int, highest: int, reaches: float) -> tuple[float, float]:
    """How many of the `highest` dice reach a value on average, and the chance that one more to reach it would count."""
    misses = 1 - reaches
    if misses <= 0:
        return highest, 0.0
    reaching, counts, binomial = float(highest), 0.0, math.prod([misses] * number)
    for count in range(highest):
        reaching -= (highest - count) * binomial
        counts += binomial * (number - count) / (number * misses)
        binomial *= (number - count) * reaches / ((count + 1) * misses)
    return reaching, counts
