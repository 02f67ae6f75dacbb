"""Clips and reloading."""

import pytest

from support.helpers import armed, fight
from support.small_fights import (
    actions,
    bystander,
    events_of,
    hero,
    member_results,
    script,
    turn_summaries,
    weapons_used,
)

FOE = bystander("Foe", 5, defence=7)


def gunner(**weapon):
    return armed(0, **{"name": "gun", "ap": 2, "range": 9, "clip": 2, **weapon})


def test_n1_a_reload_takes_5_ap_after_each_clip():
    """The turns have 10, 11 and 10 AP, and an attack takes 2."""
    scenario = fight(gunner(), FOE, round_limit=3)
    assert turn_summaries(scenario) == ["attack attack reload", "attack attack reload attack", "attack reload attack"]
    assert [attack.loaded for attack in events_of(scenario, "attacked")] == [1, 0, 1, 0, 1, 0, 1]
    assert member_results(scenario)[0].reloads.mean == 3


@pytest.mark.parametrize(("reload", "attacks"), [(0, 5), (2, 3), (6, 2), (7, 1)])
def test_n1_a_weapon_may_state_the_ap_of_a_reload(reload, attacks):
    """n attacks and the reloads between them take 2n + (n - 1) x `reload` of its 10 AP."""
    assert len(weapons_used(fight(gunner(clip=1, reload=reload), FOE))) == attacks


@pytest.mark.parametrize(
    ("rules", "turns"),
    [
        ("dallaire", ["attack attack", "reload attack", "attack reload"]),
        ("punkapocalyptic", ["attack", "attack", "reload"]),
        ("serenity", ["attack", "attack", "reload"]),
    ],
)
def test_n1_where_turns_have_actions_a_reload_takes_one(rules, turns):
    scenario = fight(gunner(reload=99), FOE, rules=rules, round_limit=3, house_rules={"deadly_criticals": False})
    assert turn_summaries(scenario) == turns
    assert {(group["acted"].ap, group["acted"].actions) for group in actions(scenario, "reload")} == {(0, 1)}


def test_n1_c4_a_reload_moves_no_ammunition_and_a_weapon_with_none_is_not_reloaded():
    scenario = fight({**gunner(ap=1, reload=1), "bullets": 4}, FOE)
    shots = [attack.ammunition_left for attack in events_of(scenario, "attacked") if attack.ranged]
    assert (shots, turn_summaries(scenario)) == ([3, 2, 1, 0], ["attack attack reload attack attack move"])


@pytest.mark.parametrize(("loaded", "turn"), [(0, "reload attack"), (1, "attack reload"), (2, "attack attack")])
def test_n1_a_fight_in_progress_states_what_is_loaded(loaded, turn):
    assert turn_summaries(fight(gunner(ap=5, loaded=loaded), FOE)) == [turn]


@pytest.mark.parametrize(("loaded", "turn"), [(1, "reload"), (2, "")])
def test_n1_a_clip_can_be_reloaded_whenever_it_is_not_full(loaded, turn):
    assert turn_summaries(fight(gunner(loaded=loaded), FOE, script("reload"))) == [turn]


def test_n1_each_weapon_has_its_own_clip():
    weapons = [{"name": name, "damage": 0, "ap": 3, "range": 9, "clip": 1} for name in ("left", "right")]
    lines = script(("loaded > 0", "attack with left"), "attack with right")
    scenario = fight(hero(weapons=weapons, speed=-4), FOE, lines)
    assert (weapons_used(scenario), turn_summaries(scenario)) == (["left", "right"], ["attack attack"])


def test_n1_d10_a_failed_test_of_the_weapon_leaves_the_clip_full():
    assert turn_summaries(fight(gunner(clip=1, ap=3, test={"difficulty": 99}), FOE)) == ["ready ready ready"]
