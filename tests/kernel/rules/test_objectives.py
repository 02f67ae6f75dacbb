"""Other ways to win."""

import json

import pytest
from icepool import d

from support.small_fights import (
    ROOTED,
    chance_at_least,
    checks,
    estimate,
    event_kinds,
    far_fight,
    hero,
    idle_foe,
    metres_moved,
    win_rate,
    with_conditions,
    with_side,
)

SURE = {"difficulty": 0}


def mission(objective, **top):
    """The foe is out of reach, so the objective is the only way to win."""
    return with_side(far_fight(hero(), idle_foe(), "tactical", **top), objectives=[objective])


def test_g6_a_task_is_worked_from_beside_its_place_and_wins_at_once():
    """It walks 5 m and tries once, and then tries twice more."""
    scenario = mission({"successes": 3, "at": [-6, 0], "test": SURE, "ap": 5}, round_limit=9)
    assert metres_moved(scenario) == 5
    assert event_kinds(scenario)[-3:] == ["progressed", "objective_met", "fight_ended"]
    result = estimate(scenario)
    assert (result.sides[0].win.value, result.sides[0].objective.value, result.rounds.mean) == (1, 1, 2)


@pytest.mark.parametrize(("x", "works"), [(1, True), (2, False)])
def test_g6_a_task_cannot_be_worked_from_further_off(x, works):
    scenario = far_fight(hero(**with_conditions(ROOTED)), idle_foe(), "random", rules="serenity", round_limit=300)
    assert bool(checks(with_side(scenario, objectives=[{"successes": 1, "at": [x, 0]}]), "task")) == works


def test_g6_effort_counts_from_what_is_done():
    assert win_rate(mission({"effort": 9, "done": 4, "at": [0, 0], "test": SURE, "ap": 10})) == chance_at_least(d(6), 5)


@pytest.mark.parametrize(("rounds", "won", "length"), [(2, 1, 2), (3, 1, 3), (4, 0, 3)])
def test_g6_lasting_wins_and_is_checked_before_the_round_limit(rounds, won, length):
    result = estimate(mission({"rounds": rounds}, round_limit=3))
    assert (result.sides[0].win.value, result.rounds.mean) == (won, length)


def test_g6_two_met_at_once_are_a_draw():
    result = estimate(with_side(mission({"rounds": 2}, round_limit=9), 1, objectives=[{"rounds": 2}]))
    assert (result.draw.value, result.rounds.mean) == (1, 2)


def test_g6_a_side_with_nobody_standing_has_not_lasted():
    sides = [{"members": [idle_foe({"down": True})], "objectives": [{"rounds": 1}]}, *[{"members": [idle_foe()]}] * 2]
    assert estimate(json.dumps({"round_limit": 2, "sides": sides})).draw.value == 1
