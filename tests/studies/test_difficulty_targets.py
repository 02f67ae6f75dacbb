"""Labels as targets and as expectations, and paths put into words."""

import itertools
import json
from pathlib import Path

import pytest
from paper_days import run_day, scenario

import fracas_sim
from fracas.v1.estimate_pb2 import Difficulty
from fracas.v1.findings_pb2 import CheckResult, TuneResult
from fracas.v1.study_pb2 import StudyRequest
from fracas_sim.estimates.difficulty import band
from fracas_sim.studies.analysis import difficulty
from fracas_sim.studies.analysis.measures import NAMES, Arm
from support.study_helpers import error_message, run_study

AMBUSH = Path(__file__).parents[2] / "examples" / "ambush.yaml"


def tune(health, target, values="1..9", **keys):
    return run_study(scenario(health), tune={"vary": {"Sniper.count": values}, "target": target}, **keys)


def test_the_score_agrees_with_the_bands():
    counts = [0, 5, 11, 29, 31, 49, 51, 99, 101, 149, 151, 249, 251, 349, 351, 599, 601, 999]
    for losses, deaths, downs in itertools.product(counts, repeat=3):
        given = {"win": 1000 - losses, "anyone_dies": deaths, "lose_anyone": downs}
        arm = Arm(1000, tuple(given.get(name, 0) for name in NAMES), (), (), ())
        assert int(difficulty.score(arm)) == band(1 - losses / 1000, deaths / 1000, downs / 1000)


@pytest.mark.parametrize(("label", "value"), [("easy", "3"), ("Hard", "6"), ("deadly", "9")])
def test_it_takes_the_value_nearest_the_middle_of_the_band(label, value):
    """With 3 health, 3 to 9 snipers win 1.6%, 5.1%, 10.4%, 16.9%, 24.4%, 32.1% and 39.9% of fights."""
    result = tune(3, label)
    assert (result.tune.value, result.tune.verdict) == (value, TuneResult.VERDICT_REACHED)
    wanted = Difficulty.Label.Value(f"LABEL_{label.upper()}")
    assert result.tune.difficulty == result.tune.confirmation.difficulty == wanted
    assert "close to" not in result.conclusions[0]


def test_it_says_when_no_value_is_well_inside_the_band():
    assert "It is close to deadly" in tune(3, "hard", [3, 7, 9], fights=100_000).conclusions[0]
    between = tune(3, "hard", [4, 8])
    assert between.tune.verdict == TuneResult.VERDICT_BETWEEN
    assert between.conclusions[0].startswith("No value gives hard: 4 gives moderate, and 8 gives deadly.")
    assert tune(3, "hopeless").tune.verdict == TuneResult.VERDICT_OUT_OF_REACH
    assert tune(3, "hard", fights=30).tune.verdict == TuneResult.VERDICT_UNCERTAIN


def test_deaths_alone_can_make_it_hard():
    """The guard always wins in the end, so the label rests on the porter's life."""
    porter, guard = {"name": "Porter", "health": 1, "defence": 10}, {"name": "Guard", "health": 9000, "defence": 5}
    ogre = {"name": "Ogre", "health": 5, "defence": 5, "weapons": [{"name": "club", "damage": "3d6"}]}
    sides = [{"members": [porter, guard | {"weapons": [{"damage": "2d6"}]}]}, {"members": [ogre]}]
    base = {"rules": "punkapocalyptic", "distance": 1, "sides": [side | {"tactics": "simple"} for side in sides]}
    found = run_study(base, tune={"vary": {"Ogre.health": "1..40"}, "target": "hard"}, fights=2000).tune
    assert found.verdict == TuneResult.VERDICT_REACHED
    assert found.confirmation.figures.win.value == 1
    ogre["health"] = int(found.value)
    estimate = fracas_sim.estimate(json.dumps(base), fights=10_000)
    assert estimate.difficulty.label == Difficulty.LABEL_HARD
    assert 0.2 < estimate.anyone_dies.value < 0.3


def test_a_day_is_tuned_to_a_label():
    result = run_day(base=scenario(3), tune={"vary": {"Lookout.count": "1..6"}, "target": "hard"})
    assert (result.tune.value, result.tune.day.difficulty.label) == ("3", Difficulty.LABEL_HARD)


@pytest.mark.parametrize(
    ("labels", "verdict"),
    [
        ("hard", "PASSED"),
        ("moderate to hard", "PASSED"),
        ("moderate or hard", "PASSED"),
        (["hard", "deadly"], "PASSED"),
        ("at least moderate", "PASSED"),
        ("hard or easier", "PASSED"),
        ("at most moderate", "FAILED"),
        ("Deadly", "FAILED"),
    ],
)
def test_a_check_of_labels(labels, verdict):
    result = run_study(scenario(3, foes=6), check=[{"difficulty": labels}])
    assert result.check.verdict == CheckResult.Verdict.Value(f"VERDICT_{verdict}")
    assert verdict == "PASSED" or "failed: it is hard" in result.conclusions[1]


def test_a_label_on_the_edge_is_too_close_and_draws_have_none():
    edge = run_study(scenario(1, foes=1), check=[{"difficulty": "hard"}], fights=4000)  # It wins exactly 75%.
    assert "too close to call: it is hard to deadly" in edge.conclusions[1]
    drawn = run_study(scenario(9) | {"round_limit": 1, "distance": 200}, check=[{"difficulty": "hopeless"}])
    assert "failed: it is unrated" in drawn.conclusions[1]


def test_the_chance_that_anyone_dies_is_a_chance():
    assert run_study(scenario(), check=[{"anyone_dies": "at most 5%"}]).check.verdict == CheckResult.VERDICT_PASSED
    found = run_study(scenario(), tune={"vary": ["Sniper.count"], "measure": "anyone_dies", "target": "20%"}, fights=20)
    assert "the chance that anyone dies is 0.0%" in found.conclusions[0]


@pytest.mark.parametrize(
    ("study", "cause"),
    [
        ({"tune": {"vary": ["Sniper.count"], "target": "hrad"}}, 'did you mean "hard"'),
        ({"tune": {"vary": ["Sniper.count"], "difficulty": "withheld"}}, "from trivial to hopeless"),
        ({"tune": {"vary": ["Sniper.count"], "target": "hard", "measure": "rounds"}}, "takes no measure"),
        ({"tune": {"vary": ["Sniper.count"], "target": 0.5, "difficulty": "hard"}}, "takes no target"),
        ({"check": [{"difficulty": "hard to easy"}]}, "the easier label comes first"),
        ({"check": [{"difficulty": "at least trivial"}]}, "allows every label"),
        ({"tune": {"vary": ["Sniper.count"], "target": "moderate to hard"}}, "a number or one label"),
        ({"tune": {"vary": ["Sniper.count"], "target": "medium"}, "day": ["fight"]}, 'unknown difficulty "medium"'),
        ({"check": [{"difficulty": "easy or deadly"}]}, "includes the labels between"),
        ({"check": [{"difficulty": "not deadly"}]}, "or at most hard"),
        ({"check": [{"difficulty": "tough"}]}, 'unknown difficulty "tough"'),
    ],
)
def test_bad_labels(study, cause):
    message = error_message(scenario(), **study)
    assert cause in message
    assert "\n" not in message


def test_changes_in_words():
    words = {
        ("Scrapper.count", 4): "4 Scrappers",
        ("Raiders.Scrapper.count", 0): "no Scrappers",
        ("Crew.*.health", 4): "the health of everyone in Crew set to 4",
        ("Marksman.rifle.damage", "1d6"): "the damage of Marksman's rifle set to 1d6",
        ("Crew.*.*.ap", 5): "the AP cost of the weapons of everyone in Crew set to 5",
        ("Marksman.rifle", "none"): "Marksman's rifle removed",
        ("Scout.speed", 3): "the speed of Scout set to 3",
        ("distance", 4): "the starting distance set to 4",
        ("armour_sacrifice", "off"): "the armour sacrifice rule set to off",
        ("Crew.tactics.style", "random"): "the style of play of Crew set to random",
    }
    compare = [{"set": {path: value}} for path, value in words]
    study = {"scenario": "a.yaml", "set": {"tactics.style": "simple"}, "fights": 2, "compare": compare}
    request = StudyRequest(study_text=json.dumps(study), files={"a.yaml": AMBUSH.read_text()})
    variants = fracas_sim.run_study(request).compare.comparisons[0].variants
    assert [variant.label for variant in variants] == list(words.values())
    assert variants[0].name == "Scrapper.count = 4"


def test_a_wildcard_is_not_named_after_the_first_foe_of_a_sweep():
    vary = {"Foes.*.count": [1, 2], "Foes.*.*.ap": [5]}
    sweep = {"parties": ["party"], "foes": ["Salt Rat", "Wrecker"], "vary": vary}
    axes = run_study({"rules": "wasteland"}, sweep=sweep, fights=2, effort=0).sweep.axes
    assert [axis.label for axis in axes[1:]] == [
        "the foe",
        "the number of each kind in Foes",
        "the AP cost of the weapons of everyone in Foes",
    ]
