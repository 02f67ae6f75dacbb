"""A study's conclusions claim no more than its results show, and a change with no effect gets a warning."""

import pytest
import yaml

from support.helpers import ROOT, armed, fight
from support.study_helpers import error_message, load_case, run_study

ONE_DIE = "F3-one-exploding-die"  # One exploding d4 against a threshold of 10.


@pytest.mark.parametrize(
    ("study", "field"),
    [
        ({"tune": {"vary": {"C1.grit": "0..2"}, "target": 0.9}}, "tune.vary[0]"),
        ({"sweep": {"vary": {"C1.grit": "0..2"}}}, "sweep.vary[0]"),
        ({"compare": [{"set": {"C1.grit": 2}}]}, "compare.variants[0]"),
        ({"weights": ["C1.grit"]}, "weights.stats[0]"),
        ({"check": [{"set": {"C1.grit": 2}, "win": "under 90%"}]}, "check.expectations[0]"),
    ],
)
def test_a_change_that_the_rules_never_read_is_warned_of(study, field):
    assert [w.field for w in run_study(ONE_DIE, fights=2, **study).warnings if "grit is never read" in w.message] == [
        field
    ]


def test_a_difference_that_only_another_setting_shows_changes_the_conclusion():
    """A bonus of 1 matters on a roll of 13, which is 1 in 256, or of 1, which is 1 in 4."""
    study = {"variants": [{"add": {"w1.damage": 1}}], "repeat_over": {"R1.threshold": [2]}}
    result = run_study(ONE_DIE, set={"R1.threshold": 14}, fights=200, compare=study)
    assert "no clear difference" in result.conclusions[0] or "exactly the same" in result.conclusions[0]
    assert result.compare.conclusion_changes
    assert "with the threshold of R1 set to 2" in result.warnings[-1].message


def test_settings_where_a_difference_fades_are_counted():
    study = {"variants": [{"add": {"w1.damage": 1}}], "repeat_over": {"R1.threshold": [3, 30]}}
    result = run_study(ONE_DIE, set={"R1.threshold": 2}, fights=100, compare=study)
    assert result.conclusions[-1].endswith("though in 1 of them a difference is no longer clear.")


def test_a_repeat_that_every_variant_overwrites_is_warned_of():
    variants = [{"set": {"R1.threshold": threshold}} for threshold in (2, 3)]
    study = {"variants": variants, "repeat_over": {"w1.damage": ["d4", "d8"], "R1.threshold": [5, 6]}}
    warned = [w.field for w in run_study(ONE_DIE, fights=100, compare=study).warnings if "tests nothing" in w.message]
    assert warned == ["compare.repeat_over[1]"]


def test_the_best_variant_is_named_with_those_that_tie():
    def best(*thresholds):
        variants = [{"name": f"v{n}", "set": {"R1.threshold": t}} for n, t in enumerate(thresholds)]
        return run_study(ONE_DIE, fights=1_000, compare=variants).conclusions[-1]

    assert best(9, 4, 2).endswith("on fresh seeds.")
    assert best(9, 4, 5).endswith('But "v2" may be as good.')  # An exploding d4 never stops at 4.


def test_a_stat_that_hurts_is_not_the_best():
    (sentence,) = run_study(ONE_DIE, set={"R1.threshold": 2}, fights=500, weights=["R1.threshold"]).conclusions
    assert sentence.startswith('The stat that hurts the party most is "the threshold of R1"')


def test_stats_of_equal_worth_share_the_lead():
    result = run_study(ONE_DIE, set={"R1.threshold": 2}, fights=500, weights=["w1.damage", "C1.*.damage"])
    assert result.conclusions[0].endswith('But "the damage of C1\'s w1" may be as good.')


def test_gear_with_no_recipe_is_still_reported():
    result = run_study(ONE_DIE, fights=500, weights={"gear": [{"name": "maul", "set": {"w1.damage": 50}}]})
    assert result.conclusions[0].endswith('adds no chips: "maul".')


def test_a_sweep_says_when_its_best_is_one_of_several():
    best, worst = run_study(ONE_DIE, fights=200, sweep={"vary": {"w1.damage": [1, 50, 60]}}).conclusions
    assert best.endswith("the first of 2 variants that tie.")
    assert worst.endswith("on fresh seeds.")


def test_an_axis_that_a_later_one_undoes_is_rejected():
    scenario = fight(armed("d6"), {**armed("d6"), "name": "Twin"})
    assert "undoes every change" in error_message(
        scenario, sweep={"vary": {"Hero.health": "1..3", "*.*.health": [2, 4]}}
    )
    assert run_study(scenario, fights=2, sweep={"vary": {"*.*.health": [2, 4], "Hero.health": "1..3"}}).complete


def test_the_tuner_sorts_unordered_numbers():
    result = run_study(
        load_case(ONE_DIE), fights=2_000, tune={"vary": {"R1.threshold": [3, 9, 1, 6, 2]}, "target": "63%"}
    )
    assert result.conclusions[0].startswith("No value gives 63%: 2 gives")
    assert not result.tune.not_monotonic


def test_the_tuner_plays_every_value_that_is_not_a_number():
    for place in range(60, 63):
        dice = [f"1d2-{n}" for n in range(1, 100)]
        dice.insert(place, "1d2+50")
        assert run_study(ONE_DIE, fights=2, tune={"vary": {"w1.damage": dice}, "target": "99%"}).tune.value == "1d2+50"


@pytest.mark.parametrize(
    ("study", "expected"),
    [
        ({"tune": {"vary": "R1.count", "target": 70, "tolerance": "5%"}}, "write both"),
        ({"check": [{"win": {"min": "50%", "max": 90}}]}, "write both"),
        ({"check": [{"wipe": "at most 1"}]}, "could never fail"),
    ],
)
def test_a_chance_that_could_be_misread_is_rejected(study, expected):
    assert expected in error_message(ONE_DIE, **study)


def test_the_tuner_says_when_its_axis_changes_nothing():
    result = run_study(ONE_DIE, fights=50, tune={"vary": {"C1.health": "1..3"}, "target": "90%"})
    assert "the health of C1 changes no result here" in [warning.message for warning in result.warnings]


def test_a_foe_leaves_the_objects_that_the_ground_names():
    scenario = yaml.safe_load((ROOT / "examples/impound.yaml").read_text())
    variants = run_study(scenario, fights=2, sweep={"foes": "all"}).sweep.variants
    assert {variant.fault for variant in variants} == {""}


def test_a_sweep_that_played_nothing_says_so():
    result = run_study(ONE_DIE, sweep={"vary": {"C1.w1": ["none"], "w1.damage": ["d4", "d6"]}})
    assert result.conclusions == ["None of the variants can be played."]
