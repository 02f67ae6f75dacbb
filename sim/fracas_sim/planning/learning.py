"""The rule by which self-play learns: each value's probability follows its advantage in recent generations.

A value's advantage is the mean reward of the fights that drew it, less that of all. Its probability is its prior times
exp(advantage / temperature), so a choice that makes no difference stays near its prior. That pull is what makes the
answer repeatable. The plan is an average over the generations, since two sides' best replies can chase one another.

It uses only + - * /, which every processor rounds alike, so that a plan is the same on any machine.
"""

from typing import NamedTuple

import numpy as np

from fracas_sim.kernel.model.plans import CERTAINTY, VALUES
from fracas_sim.planning.games import Floats, Generation, Integers

_SQUARINGS = 10  # exp(x) is taken as (1 + x / 2**10) ** 2**10.
_PERCENT = CERTAINTY // 100


class Settings(NamedTuple):
    temperature: float  # In rewards, where a win is about 1.
    exploration: float  # The share of draws that are uniform.
    sharpness: int  # The power to which the average probabilities are raised.
    min_probability: float  # A value with less is left out of the plan.


class Evidence(NamedTuple):
    """A row for each choice, and a column for each value."""

    advantages: Floats  # The sum over the fights that drew it, with older generations discounted.
    fights: Floats  # How many those were, discounted alike.
    average: Floats  # Of its probabilities, with later generations weighted more.

    def scaled(self, factor: float) -> "Evidence":
        return Evidence(*(factor * table for table in self))


PRIOR_FIGHTS = 150  # An advantage is shrunk as if this many more fights had shown none.


def probabilities(priors: Floats, evidence: Evidence, settings: Settings) -> Floats:
    """`priors` is 0 for a value that a choice does not have."""
    logits = evidence.advantages / (evidence.fights + PRIOR_FIGHTS) / settings.temperature
    logits -= np.where(priors > 0, logits, -np.inf).max(1, keepdims=True)
    weights = np.clip(1 + logits / 2**_SQUARINGS, 0, 1)
    for _ in range(_SQUARINGS):
        weights *= np.where(weights < 1e-30, 0, weights)
    return _normalised(priors * weights)


def with_exploration(chances: Floats, priors: Floats, settings: Settings) -> Floats:
    return (1 - settings.exploration) * chances + settings.exploration * _normalised(np.sign(priors))


def update(evidence: Evidence, played: Generation, players: Integers, number: int, chances: Floats) -> Evidence:
    """After generation `number`, counted from 1, which was played with those chances."""
    took_part = ~np.isnan(played.rewards)
    rewards = np.where(took_part, played.rewards, 0)
    means = np.add.accumulate(rewards)[-1] / np.maximum(1, took_part.sum(0))
    cells, size = (played.draws + VALUES * np.arange(len(players))).ravel(), VALUES * len(players)
    advantages = np.bincount(cells, ((rewards - means) * took_part)[:, players].ravel(), size).reshape(-1, VALUES)
    fights = np.bincount(cells, took_part[:, players].ravel(), size).reshape(-1, VALUES)
    kept = (number - 1) / number
    return Evidence(
        kept * kept * evidence.advantages + advantages,
        kept * kept * evidence.fights + fights,
        kept * kept * evidence.average + chances,
    )


def plan_shares(evidence: Evidence, settings: Settings) -> Integers:
    """The average probabilities, in whole percentages, as parts of `CERTAINTY`. With no evidence, the defaults."""
    chances = np.ones_like(evidence.average)
    for _ in range(settings.sharpness):
        chances *= _normalised(evidence.average + np.eye(VALUES)[0] * 1e-9)
    chances = _normalised(chances)
    chances[chances < np.minimum(settings.min_probability, chances.max(1, keepdims=True))] = 0
    percentages = np.rint(100 * _normalised(chances)).astype(np.int64)
    percentages[np.arange(len(chances)), chances.argmax(1)] += 100 - percentages.sum(1)
    return _PERCENT * percentages


def _normalised(weights: Floats) -> Floats:
    return weights / np.add.accumulate(weights, 1)[:, -1:]
