"""A tournament's statistics, against simulated pairs with a known lead and against brute-force calculations."""

import itertools
import math

import numpy as np
import pytest

from benchmarks.tournaments import SHAPES, count_verdicts, interval_coverage, pair_probabilities
from fracas.v1.tournament_pb2 import SequentialResult, SequentialTest
from fracas_sim.tournaments import elo, sprt

TEST = SequentialTest(elo0=0, elo1=50, alpha=0.05, beta=0.15)


def share(elo):
    return 1 / (1 + 10 ** (-elo / 400))


@pytest.mark.parametrize("shape", SHAPES)
def test_the_sequential_test_keeps_its_error_rates_without_being_too_conservative(shape):
    repeats = 400
    for truth, wrong, stated in (0, "VERDICT_STRONGER", TEST.alpha), (50, "VERDICT_NOT_STRONGER", TEST.beta):
        found = count_verdicts(TEST, truth, shape, repeats)
        assert stated / 5 < found[SequentialResult.Verdict.Value(wrong)] / repeats <= stated + (stated / repeats) ** 0.5
        assert not found[SequentialResult.VERDICT_CANNOT_TELL]


def test_with_only_pairs_won_or_lost_the_ratio_is_walds_for_a_coin():
    expected = 30 * math.log(share(50) / 0.5) + 20 * math.log((1 - share(50)) / 0.5)
    assert sprt.evaluate(TEST, [20, 0, 0, 0, 30]).log_likelihood_ratio == pytest.approx(expected)


@pytest.mark.parametrize("pairs", [[7, 0, 30, 0, 13], [0, 0, 40, 0, 0], [0, 0, 25, 0, 5], [0, 0, 0, 0, 9]])
def test_the_ratio_matches_a_grid_search_for_the_maximum_likelihood(pairs):
    def best(mean):
        won = np.linspace(1e-12, mean - 1e-12, 400_001)
        options = np.array([1 - won - 2 * (mean - won), 2 * (mean - won), won])
        return (pairs[::2] @ np.log(options[:, (options > 0).all(0)])).max()

    assert sprt.evaluate(TEST, pairs).log_likelihood_ratio == pytest.approx(best(share(50)) - best(0.5), abs=1e-3)


@pytest.mark.parametrize(("elos", "pairs"), [((0, 30), 40), ((0, -300, 150, 200), 300)])
@pytest.mark.parametrize("shape", SHAPES)
def test_intervals_have_their_stated_coverage(elos, pairs, shape):
    of_elo, of_score = interval_coverage(elos, shape, pairs, 500)
    assert 0.925 < of_elo < 0.98
    assert 0.925 < of_score < 0.995


def test_ratings_recover_the_leads_that_generated_the_pairs():
    elos = 0, -250, 120, 700
    played = {
        (a, b): pair_probabilities(elos[a] - elos[b], "drawish") * 1e8 for a, b in itertools.combinations(range(4), 2)
    }
    assert [found.value for found in elo.fit_ratings(4, played, 0.95)] == pytest.approx(elos, abs=0.01)


def test_a_ladder_of_clean_sweeps_is_finite_and_in_order():
    played = dict.fromkeys(itertools.combinations(range(16), 2), (0, 0, 0, 0, 400_000))
    found = elo.fit_ratings(16, played, 0.95)
    assert all(a.value > b.value > b.low > -math.inf for a, b in itertools.pairwise(found))
