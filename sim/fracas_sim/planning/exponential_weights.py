"""The rule by which self-play learns: exponential weights, regularised toward the prior.

After each generation, each value's logit gains its advantage, which is the mean reward of the fights that drew it less
that of all, and loses a part of itself. That keeps a choice that makes no difference near its prior, and makes the
answer repeatable. The plan is an average over the generations, since two sides' best replies can chase one another.

It uses only + - * / and square roots, in a fixed order, so that a plan is the same on any machine.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fracas_sim.kernel.model.plans import CERTAINTY, VALUES
from fracas_sim.planning.games import Floats, Generation, Integers
from fracas_sim.planning.priors import NO_ROW, Priors

STEP_GENERATIONS = 16  # The step falls as (1 + generation / 16) to the power -3/4.
DECAY_GENERATION, DECAY_OFFSET = 60, 8  # Regularisation falls as noise does, by the root of 60 / (generation + 8).
REJECTED = 0.01  # A value that ends less likely than this is dropped, though a neighbour's plan may have had it.
PRIOR_FIGHTS = 4  # An advantage is shrunk as if this many more fights had shown none.

_SQUARINGS = 10  # exp(x) is taken as (1 + x / 2**10) ** 2**10.
_PERCENT = CERTAINTY // 100
_IS_DEFAULT = np.arange(VALUES) == 0


class Settings(NamedTuple):
    step: float  # The first. Long steps let early luck decide which of two good plans it settles on.
    regularisation: float  # For each unit of a logit, in rewards, where a win is about 1.
    exploration: float  # The share of draws that follow the priors.
    exponent: int  # The power to which the average probabilities are raised.
    min_probability: float  # A value with less is left out of the plan.
    min_mixed_probability: float  # The same, for a mixed choice.
    min_odds_ratio: float  # Unless it is mixed, so is one whose odds against the default have grown by less.


class Weights(NamedTuple):
    """A row for each choice, and a column for each value."""

    logits: Floats
    average: Floats  # The sum of its probabilities so far, each weighted by its generation's number over the last's.


def probabilities(priors: Priors, weights: Weights) -> Floats:
    logits = weights.logits - np.maximum.reduce(weights.logits, 1, keepdims=True)
    factors = np.maximum(1 + logits / 2**_SQUARINGS, 0.9)
    for _ in range(_SQUARINGS):
        factors *= factors
    return _normalised(priors.weights * factors)


def with_exploration(chances: Floats, priors: Priors, settings: Settings) -> Floats:
    return (1 - settings.exploration) * chances + settings.exploration * _normalised(priors.weights)


def update(
    weights: Weights,
    chances: Floats,
    played: Generation,
    players: Integers,
    number: int,
    priors: Priors,
    settings: Settings,
) -> Weights:
    """After generation `number`, counted from 1, which was played with those weights and their probabilities."""
    root = math.sqrt(1 + number / STEP_GENERATIONS)
    step, advantages = settings.step / (root * math.sqrt(root)), _advantages(played, players, priors)
    logits = (weights.logits + step * advantages) / (1 + step * _decay(number, priors, settings))
    return Weights(logits, (number - 1) / number * weights.average + chances)


def _decay(number: int, priors: Priors, settings: Settings) -> Floats:
    return priors.regularisation * (settings.regularisation * math.sqrt(DECAY_GENERATION / (number + DECAY_OFFSET)))


def lags(weights: Weights, chances: Floats, number: int, priors: Priors, settings: Settings) -> Floats:
    """How much each choice's reward differs between its latest probabilities and their average.

    A logit levels off where its decay cancels its value's advantage, so the product of the two estimates that.
    """
    gaps: Floats = np.abs(_row_sums((chances - _normalised(weights.average)) * weights.logits))
    return gaps * _decay(number, priors, settings)


def with_memory_of(generations: int, weights: Weights) -> Weights:
    """Scale the average down, if need be, to the weight of that many generations, which is half of them."""
    most = generations / 2
    return weights._replace(average=weights.average * (most / np.maximum(most, _row_sums(weights.average))))


def _advantages(played: Generation, players: Integers, priors: Priors) -> Floats:
    """A choice is judged only by the fights in which it could matter.

    Otherwise a focus that beats the default targets would hide the evidence for a target that beats the focus.
    """
    rewards, size = played.rewards.take(players, 1), VALUES * len(players)
    is_overridden = (played.draws.take(priors.overridden_by, 1) != 0) & (priors.overridden_by != NO_ROW)
    cells = (played.draws + np.arange(0, size, VALUES)).ravel()
    cells[(np.isnan(rewards) | is_overridden).ravel()] = size
    sums = np.bincount(cells, rewards.ravel(), size)[:size].reshape(-1, VALUES)
    fights = np.bincount(cells, minlength=size)[:size].reshape(-1, VALUES)
    means = _row_sums(sums) / np.maximum(1, _row_sums(fights))
    advantages: Floats = (sums - fights * means) / (fights + PRIOR_FIGHTS)
    return advantages


def plan_shares(weights: Weights, priors: Priors, settings: Settings) -> Integers:
    """The average probabilities, in whole percentages, as parts of `CERTAINTY`. With no generations, the defaults.

    A mixed choice keeps values that are no better than its default, since the enemy's plan counts on them.
    """
    average, chances = _normalised(weights.average + 1e-9 * _IS_DEFAULT), np.ones_like(priors.weights)
    for _ in range(settings.exponent):
        chances *= average
    is_better = average * priors.weights[:, :1] >= settings.min_odds_ratio * priors.weights * average[:, :1]
    latest = probabilities(priors, weights)
    is_kept = (is_better | _IS_DEFAULT) & (latest >= REJECTED)
    chances = _normalised(chances * (is_kept | priors.is_mixed) + 1e-30 * _IS_DEFAULT)
    least = np.where(priors.is_mixed, settings.min_mixed_probability, settings.min_probability)
    chances[chances < np.minimum(least, chances.max(1, keepdims=True))] = 0
    percentages = np.rint(100 * _normalised(chances)).astype(np.int64)
    percentages[np.arange(len(chances)), chances.argmax(1)] += 100 - percentages.sum(1)
    return _PERCENT * percentages


def _normalised(weights: Floats) -> Floats:
    normalised: Floats = weights / _row_sums(weights)
    return normalised


def _row_sums(table: NDArray[Any]) -> NDArray[Any]:
    """From left to right, which `sum` does not promise."""
    return np.add.accumulate(table, 1)[:, -1:]
