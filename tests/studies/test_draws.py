"""Studies play fights to a finish, and say when draws affect their answer."""

import json

import pytest
import yaml

from fracas.v1.findings_pb2 import CheckResult
from support.helpers import DUMMY, FROZEN, armed, fight
from support.study_helpers import run_study

GOLEM = yaml.safe_load((FROZEN / "golem.yaml").read_text())
LONG_DUEL = {
    "sides": [
        {"name": "Crew", "members": [{"name": "Rex", "hp": 150, "weapons": [{"damage": "1d10"}]}]},
        {"name": "Foes", "members": [{"name": "Ogre", "hp": 100, "weapons": [{"damage": "1d8"}]}]},
    ]
}


def drawn(percent):
    """The party wins every fight but these."""
    foe = {**DUMMY, "health": 1, "threshold": percent + 1}
    return fight(armed("1d100"), foe, house_rules={"exploding_dice": False})


def warns_of_draws(result):
    return any("draws" in warning.message for warning in result.warnings)


def test_a_check_counts_the_wipes_of_long_fights():
    result = run_study(GOLEM, fights=4_000, check=[{"wipe": "at most 25%"}])
    assert result.check.verdict == CheckResult.VERDICT_FAILED
    assert result.check.expectations[0].found.value > 0.4
    assert not warns_of_draws(result)


def test_a_check_that_passes_on_fights_that_were_cut_off_says_so():
    result = run_study({**GOLEM, "round_limit": 50}, fights=4_000, check=[{"wipe": "at most 25%"}])
    assert (result.check.verdict, warns_of_draws(result)) == (CheckResult.VERDICT_PASSED, True)


def test_the_tuner_finds_where_the_party_loses_and_not_where_time_runs_out():
    result = run_study(LONG_DUEL, fights=1_000, tune={"vary": {"Ogre.health": "100..200 by 5"}, "target": "70%"})
    assert 165 <= int(result.tune.value) <= 175
    assert not warns_of_draws(result)


@pytest.mark.parametrize(
    "question",
    [
        {},
        {"compare": [{"add": {"Hero.*.damage": 1}}]},
        {"weights": ["Hero.*.damage"]},
        {"sweep": {"vary": {"Hero.health": [3, 4]}}},
        {"tune": {"vary": {"Hero.health": [3, 4]}, "target": "70%"}},
        {"check": [{"wipe": "at most 25%"}]},
    ],
    ids=lambda question: next(iter(question), "estimate"),
)
@pytest.mark.parametrize("percent", [0, 30])
@pytest.mark.parametrize(("keys", "expected"), [({}, "draws"), ({"attacker": "Crew"}, "round limit")])
def test_every_kind_of_study_warns_of_many_fights_cut_off(question, percent, keys, expected):
    result = run_study({**json.loads(drawn(percent)), **keys}, fights=1_000, **question)
    assert any(expected in warning.message for warning in result.warnings) == bool(percent)


def test_more_rounds_never_shorten_a_fight_that_is_played_to_a_finish():
    variants = [{"name": "as it is"}, {"add": {"round_limit": 10}}, {"add": {"round_limit": -45}}]
    first, longer, shorter = (
        v.figures for v in run_study(GOLEM, fights=500, compare=variants).compare.comparisons[0].variants
    )
    assert first == longer
    assert shorter.rounds.value <= 5


@pytest.mark.parametrize(("bound", "warned"), [("at most 2%", True), ("at most 10%", False)])
def test_a_few_draws_get_a_warning_if_they_could_break_a_bound(bound, warned):
    assert warns_of_draws(run_study(drawn(3), check=[{"wipe": bound}])) == warned
