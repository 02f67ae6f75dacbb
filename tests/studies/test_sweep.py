import json

import pytest
import yaml

import fracas_sim
from fracas.v1.findings_pb2 import Outlier
from support.heavy import heavy_except
from support.helpers import AMBUSH
from support.small_fights import GAMES
from support.study_helpers import contains, d4_reaches, error_message, load_case, run_study

ONE_DIE = "F3-one-exploding-die"


def outliers(result, kind):
    axes = result.sweep.axes
    found = [outlier for outlier in result.sweep.outliers if outlier.kind == kind]
    return [(axes[o.axis].name, [axes[o.axis].values[index].label for index in o.values]) for o in found]


def test_a_grid_matches_the_exact_chances():
    result = run_study(
        ONE_DIE, confidence=0.9999, sweep={"vary": {"R1.threshold": "4..12 by 2", "w1.damage": {"add": [0, 1, 3]}}}
    )
    sweep = result.sweep
    assert [[value.label for value in axis.values] for axis in sweep.axes] == [
        ["4", "6", "8", "10", "12"],
        ["+0", "+1", "+3"],
    ]
    assert [tuple(variant.values) for variant in sweep.variants] == [(t, b) for t in range(5) for b in range(3)]
    for variant in sweep.variants:
        assert contains(variant.figures.win, d4_reaches(4 + 2 * variant.values[0] - (0, 1, 3)[variant.values[1]]))
    wins = [variant.figures.win.value for variant in sweep.variants[:3]]
    first = sweep.axes[0].values[0]
    assert (first.variants, first.least_win, first.most_win) == (3, min(wins), max(wins))
    assert first.mean_win == pytest.approx(sum(wins) / 3)
    assert (sweep.best.index, sweep.worst.index, sweep.best.seed) == (2, 12, 2)
    assert sweep.worst.figures != sweep.variants[12].figures
    assert result.fights == 17 * 10_000


def test_it_flags_what_always_wins_what_never_matters_and_cliffs():
    vary = {"w1.damage": ["1d4", "1d6", "99"], "C1.luck": "0..2", "R1.threshold": [3, 4, 5, 6]}
    result = run_study(ONE_DIE, sweep={"vary": vary})
    assert outliers(result, Outlier.KIND_ALWAYS_WINS) == [("w1.damage", ["99"])]
    assert outliers(result, Outlier.KIND_DOMINANT) == [("w1.damage", ["99"])]
    assert outliers(result, Outlier.KIND_NEVER_MATTERS) == [("C1.luck", [])]
    assert not outliers(result, Outlier.KIND_CLIFF)  # The steepest step is a quarter, so it is not clearly more.

    result = run_study(ONE_DIE, set={"w1.damage": "1d2+5"}, sweep={"vary": {"R1.threshold": "4..20"}})
    assert outliers(result, Outlier.KIND_CLIFF) == [("R1.threshold", ["6", "7"])]
    assert outliers(result, Outlier.KIND_ALWAYS_WINS) == [("R1.threshold", ["4", "5", "6"])]
    assert outliers(result, Outlier.KIND_ALWAYS_LOSES)[0][1][-1] == "20"


def test_a_small_steady_effect_is_not_reported_as_no_effect():
    result = run_study(ONE_DIE, fights=2_000, sweep={"vary": {"R1.threshold": [9, 11]}})  # 6.3% against 3.1%.
    assert not outliers(result, Outlier.KIND_NEVER_MATTERS)


def test_wins_that_tie_by_luck_are_not_reported_as_no_effect():
    sweep = {"vary": {"Scout.health": [3, 4]}}
    scenario = yaml.safe_load(AMBUSH.read_text())
    results = [run_study(scenario, fights=100, seed=seed, sweep=sweep) for seed in range(30)]
    assert any(len({variant.figures.win.value for variant in result.sweep.variants}) == 1 for result in results)
    assert not any(outliers(result, Outlier.KIND_NEVER_MATTERS) for result in results)


def test_a_few_wins_in_a_row_are_not_reported_as_always_winning():
    result = run_study(ONE_DIE, set={"w1.damage": "1d10"}, fights=5, sweep={"vary": {"R1.threshold": [2, 8]}})
    assert result.sweep.variants[0].figures.win.value == 1  # The true chance is 90%.
    assert not outliers(result, Outlier.KIND_ALWAYS_WINS)


def test_a_hopeless_fight_flags_nothing():
    result = run_study(ONE_DIE, set={"R1.threshold": 99}, fights=100, sweep={"vary": {"C1.luck": "0..2"}})
    assert not result.sweep.outliers
    assert "one-sided" in result.conclusions[-1]


def test_a_sample_is_drawn_from_the_seed_and_probed_for_outliers():
    vary = {"C1.luck": "1..1000", "R1.threshold": "1..30", "w1.damage": {"add": "0..30"}, "R1.luck": "1..1000"}
    results = [run_study(ONE_DIE, fights=1_000, seed=seed, sweep={"vary": vary, "sample": 40}) for seed in (1, 1, 2)]
    drawn = [[tuple(v.values) for v in result.sweep.variants if not v.probe] for result in results]
    assert results[0] == results[1]
    assert len(set(drawn[0])) == 40
    assert not set(drawn[0]) & set(drawn[2])
    assert results[0].sweep.sampled
    assert sum(value.variants for value in results[0].sweep.axes[0].values) == 40
    assert outliers(results[0], Outlier.KIND_NEVER_MATTERS) == [("C1.luck", []), ("R1.luck", [])]


def test_a_sample_as_large_as_the_grid_is_the_grid():
    sweep = run_study(ONE_DIE, fights=10, sweep={"vary": {"R1.threshold": "1..5"}, "sample": "1k"}).sweep
    assert (len(sweep.variants), sweep.sampled) == (5, False)


def test_variants_that_cannot_be_played_keep_their_place():
    vary = {"C1.w1": [{"name": "w1", "damage": 1}, "none"], "w1.ap": [3, 4], "order": ["listed", "initiative"]}
    result = run_study(ONE_DIE, fights=10, sweep={"vary": vary})
    assert [bool(variant.fault) for variant in result.sweep.variants] == [False, True, False, True, *[True] * 4]
    assert "step_dice" in result.sweep.variants[1].fault
    assert "matches nothing" in result.sweep.variants[4].fault
    assert not result.sweep.variants[1].HasField("figures")
    assert "6 of the variants cannot be played" in result.warnings[0].message


@pytest.mark.parametrize("rules", heavy_except(["dallaire"], ["wasteland", *GAMES]))
def test_every_party_meets_every_foe(rules):
    study = {"parties": "all", "foes": "all", "vary": {"Foes.*.count": [1, 3]}}
    sweep = run_study({"rules": rules}, set={"tactics": "simple"}, fights=60, sweep=study).sweep
    (bestiary,) = fracas_sim.list_bestiaries(rules=rules)
    foes = [member.name for member in bestiary.members if member.role not in ("hero", "object")]
    assert [value.label for value in sweep.axes[1].values] == foes
    sides = [{"from": "party"}, {"members": [{"from": foes[-1], "count": 3}]}]
    last = json.dumps({"rules": rules, "sides": [{**side, "tactics": "simple"} for side in sides]})
    assert sweep.variants[-1].figures.rounds.value == fracas_sim.estimate(last, fights=60).rounds.mean


def test_all_means_the_callers_own_bestiary_where_it_has_any():
    own = "members: [{name: Ann}, {name: Bob}, {name: Imp}, {name: Door, traits: object}]\n"
    own += "sides: [{name: Solo, members: [Ann]}, {name: Duo, members: [Ann, Bob]}]"
    sweep = fracas_sim.run_study("sweep: {parties: all, foes: all}", fights=10, bestiaries=[own]).sweep
    assert [[value.label for value in axis.values] for axis in sweep.axes] == [["Solo", "Duo"], ["Imp"]]


def test_foes_alone_keep_the_scenarios_party():
    scenario = load_case(ONE_DIE)
    del scenario["sides"][1]
    sweep = run_study(scenario, fights=10, sweep={"foes": ["wasteland/Salt Rat", "Meter Drone"]}).sweep
    assert [bool(variant.fault) for variant in sweep.variants] == [False, False]


@pytest.mark.parametrize(
    ("sweep", "expected"),
    [
        ({}, "give from 1 to the limit of 8 axes"),
        ({"vary": {"distance": "1..1001"}}, "limit of 1,000 values"),
        ({"vary": {"distance": "1..999999999"}}, "limit of 1,000 values"),
        ({"vary": {"distance": "1..300", "C1.health": "1..300"}}, "90,000 variants, over the limit of 50,000"),
        ({"vary": {"distance": "1..9 by 0"}}, "steps of 0"),
        ({"vary": {"distance": "1, 2, 3"}}, "put them in [ ]"),
        ({"vary": "distance"}, "either values"),
        ({"vary": {"C1.health": "0..4"}}, "down before the fight"),
        ({"vary": {"w1.damage": ["1d6", "2d"]}}, "how many faces"),
        ({"vary": {"distance": {"min": 1, "max": 4}}}, "a range such as 1..8"),
        ({"foes": ["Meter Dron"]}, 'did you mean "Meter Drone"'),
        ({"vary": {"distance": [1]}, "sample": 0}, "at least 1"),
    ],
)
def test_invalid_input(sweep, expected):
    assert expected in error_message(ONE_DIE, sweep=sweep)
