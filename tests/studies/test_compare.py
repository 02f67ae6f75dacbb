import json

import numpy as np
import pytest

import fracas_sim
from fracas.v1.findings_pb2 import DIRECTION_HIGHER, DIRECTION_LOWER, DIRECTION_UNCLEAR
from fracas_sim.studies.analysis.measures import Arm
from support.heavy import heavy
from support.helpers import armed, fight
from support.study_helpers import contains, d4_reaches, error_message, exact, load_case, run_study

ALWAYS, TO_SURVIVE, ONE_DIE = "A3-armour-always", "A3-armour-to-survive", "F3-one-exploding-die"
# Whoever strikes first wins. 10 AP close 6 m and strike, but at 12 m the leader only walks into reach.
DUELLIST = {**armed("50", ap=4), "health": 1}
MIRROR = fight(DUELLIST, {**DUELLIST, "name": "Twin"}, round_limit=9, distance=6)


def test_it_recovers_the_difference_between_two_exact_cases():
    variant = {"set": {"Crew.tactics.sacrifice_armour": "to_survive"}}
    result = run_study(ALWAYS, fights=400_000, confidence="99.9%", compare=[variant])
    first, second = result.compare.comparisons[0].variants
    assert (first.name, second.name) == ("as written", "Crew.tactics.sacrifice_armour = to_survive")
    for measure, field in (
        ("win", "sides.0.win.value"),
        ("rounds", "rounds.mean"),
        ("armour_lost", "sides.0.members.0.armour_lost.mean"),
    ):
        assert contains(getattr(first.figures, measure), exact(ALWAYS, field))
        assert contains(getattr(second.difference, measure), exact(TO_SURVIVE, field) - exact(ALWAYS, field))
    assert second.direction == DIRECTION_HIGHER
    assert not first.HasField("difference")
    assert result.fights == 800_000


@pytest.mark.parametrize("seeds", [80, heavy(250)])
def test_intervals_on_differences_cover_the_truth_as_often_as_they_say(seeds):
    truth = d4_reaches(3) - d4_reaches(10)
    variant = [{"set": {"R1.threshold": 3}}]
    results = [run_study(ONE_DIE, fights=300, seed=n, confidence=0.8, compare=variant) for n in range(seeds)]
    intervals = [result.compare.comparisons[0].variants[1].difference.win for result in results]
    covered = np.mean([contains(interval, truth) for interval in intervals])
    assert covered == pytest.approx(0.8, abs=3.1 * (0.8 * 0.2 / seeds) ** 0.5)


def test_the_same_seeds_narrow_the_interval():
    """The same roll meets both thresholds, so the two differ only when it is exactly 2."""
    result = run_study(ONE_DIE, set={"R1.threshold": 3}, compare=[{"set": {"R1.threshold": 2}}])
    diff = result.compare.comparisons[0].variants[1].difference.win
    assert diff.high - diff.low == pytest.approx(2 * 1.96 * (0.25 * 0.75 / 10_000) ** 0.5, rel=0.03)


def test_chances_that_never_differed_still_have_an_interval():
    low, high = Arm(1_000, (0,), (0,), (0,), (0,)).difference(0, 0.95)[1:]
    assert -0.004 < low < 0 < high < 0.004


def test_a_change_with_no_effect_is_reported():
    result = run_study(ALWAYS, compare=[{"name": "lucky", "set": {"C1.luck": 3}}])
    assert result.compare.comparisons[0].variants[1].direction == DIRECTION_UNCLEAR
    assert "exactly the same fights" in result.conclusions[0]


def test_it_warns_when_distance_reverses_the_answer():
    result = run_study(MIRROR, compare={"variants": [{"set": {"first": "Foes"}}], "repeat_over": {"distance": [6, 12]}})
    assert [c.variants[1].difference.win.value for c in result.compare.comparisons] == [-1, -1, 1]
    assert [[(s.path, s.value) for s in c.setting] for c in result.compare.comparisons[1:]] == [
        [("distance", "6")],
        [("distance", "12")],
    ]
    assert result.compare.conclusion_changes
    assert "is reversed" in result.warnings[0].message
    assert "with the starting distance set to 12" in result.warnings[0].message


def test_it_warns_when_an_effect_vanishes():
    result = run_study(MIRROR, compare={"variants": [{"set": {"Hero.*.damage": 0}}], "repeat_over": "first"})
    assert result.compare.comparisons[0].variants[1].direction == DIRECTION_LOWER
    assert "does not always hold" in result.warnings[0].message


def test_it_warns_when_the_best_variant_changes():
    variants = ["base", {"name": "near", "set": {"distance": 6}}, {"name": "far", "set": {"distance": 12}}]
    result = run_study(MIRROR, compare={"variants": variants, "repeat_over": "first"})
    assert any(
        '"near" leads as written, but "far" beats it with Foes going first' in w.message for w in result.warnings
    )


def test_repeats_of_noise_give_no_false_alarm():
    """Two ways to write the same fair fight, which use the random numbers differently."""
    variant = {"set": {"Crew.*.*.damage": "1d6+1d6"}}
    study = {"variants": [variant], "repeat_over": {"distance": "1..40"}}
    result = run_study("F5-mirror-match-is-fair", set={"*.*.*.damage": "2d6"}, fights=500, compare=study)
    assert any(c.variants[1].difference.win.value for c in result.compare.comparisons)
    assert not result.compare.conclusion_changes


def test_the_default_repeats_and_a_variant_that_overrides_them():
    study = {"variants": [{"set": {"distance": 3}}], "repeat_over": ["tactics", "distance", "first"]}
    comparisons = run_study(ALWAYS, fights=50, effort=0, compare=study).compare.comparisons
    assert len(comparisons) == 1 + 3 * 4 * 2
    assert [s.value for s in comparisons[-1].setting] == ["adaptive", "24", "Raiders"]
    assert comparisons[1].variants[1].figures == comparisons[3].variants[1].figures


def test_many_variants_are_all_paired_with_the_first_and_the_best_is_confirmed():
    result = run_study(ONE_DIE, fights=4_000, compare=[{"set": {"R1.threshold": t}} for t in range(40, 1, -1)])
    variants, best = result.compare.comparisons[0].variants, result.compare.best
    assert len(variants) == 39
    for variant in variants[1:]:
        assert variant.difference.win.value == pytest.approx(variant.figures.win.value - variants[0].figures.win.value)
    again = load_case(ONE_DIE)
    again["sides"][1]["members"][0]["threshold"] = 2
    assert (best.index, best.seed) == (38, 2)
    assert best.figures.win.value == fracas_sim.estimate(json.dumps(again), seed=2, fights=4_000).sides[0].win.value


def test_a_repeat_that_cannot_be_played_is_left_out_with_a_warning():
    result = run_study(ALWAYS, compare={"variants": [{"add": {"C1.health": -1}}], "repeat_over": {"C1.health": [1, 3]}})
    assert len(result.compare.comparisons) == 2
    assert "with the health of C1 set to 1 was left out" in result.warnings[0].message


def test_invalid_input():
    assert "changes something" in error_message(ALWAYS, compare={"variants": ["a", "b"]})
    assert "down before the fight" in error_message(ALWAYS, compare=[{"set": {"C1.health": 0}}])
    variants = [{"set": {"distance": 2}}]
    assert "over the limit of 1,000" in error_message(
        ALWAYS, compare={"variants": variants, "repeat_over": {"distance": "1..40", "C1.health": "1..40"}}
    )
    assert "over the limit of 1,000,000,000,000" in error_message(ALWAYS, fights="1e12", compare=variants)
