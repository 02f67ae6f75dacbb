"""The rule by which self-play learns, on games that are small enough to solve on paper."""

import numpy as np
import pytest

from fracas_sim.kernel.model.plans import CERTAINTY, VALUES
from fracas_sim.planning import exponential_weights as rule
from fracas_sim.planning.games import GENERATION, Generation
from fracas_sim.planning.priors import priors_of
from fracas_sim.planning.search import _SELF_PLAY
from fracas_sim.scenario.plans import kinds
from fracas_sim.scenario.plans.choices import Address, Choice

WEAKEST, FIRST = list(kinds.FOCUS.settings).index("weakest"), list(kinds.PRIORITY.settings).index("first")
CHOICES = [
    Choice(Address(0, "", *place), kind, 0, [range(1)], kind.default, 1)
    for place, kind in [(["focus"], kinds.FOCUS), *((["targets", name], kinds.PRIORITY) for name in "ABCD")]
]


def learn(chance_to_win, seed, fights=1):
    """The plan's probabilities in the last of that many fights, each of which has all the choices."""
    priors, dice, rows = priors_of([CHOICES] * fights), np.random.default_rng(seed), fights * len(CHOICES)
    weights = rule.Weights(np.zeros((rows, VALUES)), np.zeros((rows, VALUES)))
    for number in range(1, 61):
        chances = rule.probabilities(priors, weights)
        explored = rule.with_exploration(chances, priors, _SELF_PLAY)
        draws = np.stack([dice.choice(VALUES, GENERATION, p=row) for row in explored], 1)
        wins = dice.random(GENERATION) < chance_to_win(*draws.T[-len(CHOICES) :][:2])
        played = Generation(draws, wins[:, None] * 1.0, wins, 0)
        weights = rule.update(weights, chances, played, np.zeros(rows, int), number, priors, _SELF_PLAY)
    return rule.plan_shares(weights, priors, _SELF_PLAY)[-len(CHOICES) :] / CERTAINTY


@pytest.mark.parametrize("fights", [1, 2])
def test_a_good_focus_does_not_hide_a_better_target(fights):
    """The default wins 20%, the weakest first 70%, and A first 85%, which counts only with the default focus."""

    def chance_to_win(focus, target):
        return np.where(focus == WEAKEST, 0.7, np.where((focus == 0) & (target == FIRST), 0.85, 0.2))

    for seed in range(8):
        focus, target, *_ = learn(chance_to_win, seed, fights)
        assert focus[0] * target[FIRST] > 0.9


def test_a_focus_that_is_best_is_kept():
    focus, *_targets = learn(lambda focus, _target: np.where(focus == WEAKEST, 0.6, 0.4), 0)
    assert focus[WEAKEST] > 0.9


def test_choices_that_make_no_difference_are_mostly_left_alone():
    plans = [learn(lambda _focus, _target: 0.9, seed) for seed in range(4)]
    assert np.mean([plan[:, 0] for plan in plans]) > 0.8
