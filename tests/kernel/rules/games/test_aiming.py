"""Aiming under action points."""

import pytest
from icepool import d

from support.helpers import armed, fight
from support.small_fights import (
    actions,
    bystander,
    checks,
    die_sizes,
    each_turn,
    event_subjects,
    events_of,
    mean_of,
    member_results,
    script,
    turn_summaries,
)
from support.small_maps import two_rooms

AIM_ONCE = ("round = 1", "aim at Foe")
FOE = bystander("Foe", 5)


def gunner(**weapon):
    return {**armed("1d6", **{"ap": 5, "range": 99, **weapon}), "health": 99}


def damage_rolls(scenario):
    """How many times each of the hero's attacks rolled its damage."""
    return [len(attack.damage) for attack in events_of(scenario, "attacked", "Hero")]


def test_f13_aiming_costs_5_ap_and_gives_advantage_on_all_attacks_on_that_creature():
    top = {"round_limit": 2, "house_rules": {"exploding_dice": False}}
    scenario = fight(gunner(), FOE, script("aim at Foe", "attack"), **top)
    assert turn_summaries(scenario) == ["aim_at attack", "attack attack"]
    assert member_results(scenario, 1)[0].health_lost.mean == mean_of(3 @ d(6).highest(2))


def test_f13_n2_it_costs_a_monster_one_action():
    (group,) = actions(fight({**gunner(), "actions": 2}, FOE, script("aim at Foe", "attack")), "aim_at")
    assert (group["acted"].ap, group["acted"].actions, len(group["attacked"].damage)) == (0, 1, 2)


@pytest.mark.parametrize(
    ("weapon", "line", "rolls"),
    [
        ({"name": "pike", "reach": 9}, "attack Foe", 2),
        ({"name": "bomb", "range": 9, "blast": 0}, "attack Foe with bomb", 1),
        ({"name": "gun", "range": 9}, "attack Other", 1),
    ],
)
def test_f13_it_helps_in_melee_but_not_with_a_blast_or_against_anyone_else(weapon, line, rolls):
    scenario = fight(armed("1d6", ap=5, **weapon), [FOE, bystander("Other", 6)], script(AIM_ONCE, line))
    assert damage_rolls(scenario) == [rolls]


@pytest.mark.parametrize(
    ("rules", "skill", "dice", "bonus"),
    [("dallaire", 0, [6, 6, 6], 2), ("punkapocalyptic", 0, [20, 6], 0), ("serenity", "d4", [8, 6], 0)],
)
def test_f13_h_under_other_rolls_it_is_2_more_an_asset_or_two_skill_steps(rules, skill, dice, bonus):
    party, top = {**gunner(skill=skill), "speed": 0}, {"rules": rules, "house_rules": {"turn": "action_points"}}
    (check,) = checks(fight(party, {**FOE, "speed": 0}, script(AIM_ONCE, "attack"), **top), "attack")
    assert (die_sizes(check.roll.dice), check.roll.bonus) == (dice, bonus)


@pytest.mark.parametrize(
    ("foe", "lasts"),
    [
        ({"abilities": [each_turn(damage=4, uses=1)]}, True),  # Short of the threshold.
        ({"abilities": [each_turn(damage=5, uses=1)]}, False),
        ({"abilities": [each_turn(push=1, uses=1)]}, False),
        ({"tactics": script("retreat")}, True),
    ],
)
def test_f13_it_ends_when_the_aimer_loses_health_or_is_moved(foe, lasts):
    scenario = fight(gunner(), FOE | foe, script(AIM_ONCE, "attack"), round_limit=2)
    assert damage_rolls(scenario) == [2] + [2 if lasts else 1] * 2
    assert event_subjects(scenario, "aim_ended") == ["Hero"] * (not lasts)


def test_f13_it_ends_when_the_aimer_moves():
    lines = script(AIM_ONCE, ("round = 2", "move to 1, 0"), "attack")
    assert damage_rolls(fight(gunner(), FOE, lines, round_limit=2)) == [2, 1]


@pytest.mark.parametrize("away", ["close door", "move to 5, 5"])
def test_f13_m3_it_ends_when_the_aimer_loses_sight_of_its_target(away):
    """The foe leaves the hero's sight, and is back in it before the hero's next turn."""
    back = {"close door": "open door", "move to 5, 5": "move to 5, 2"}[away]
    foe = bystander("Foe", 5, 2, tactics=script(("ap = 10", away), back))
    top = {"map": two_rooms(state="open"), "distance": None, "round_limit": 2}
    assert damage_rolls(fight({**gunner(), "at": [0, 2]}, foe, script(AIM_ONCE, "attack"), **top)) == [2, 1, 1]


def test_f13_it_ends_when_its_target_goes_down():
    scenario = fight(gunner(), [{**FOE, "health": 1}, bystander("Other", 6)], script(AIM_ONCE, "attack"))
    assert event_subjects(scenario, "aim_ended") == ["Hero"]


def test_f13_a_new_aim_replaces_the_old():
    aiming = {**gunner(), "state": {"aiming_at": "Foe"}}
    foes = [FOE, bystander("Other", 6)]
    assert damage_rolls(fight(aiming, foes, script("attack Foe"))) == [2, 2]
    scenario = fight(aiming, foes, script("aim at Other", "attack Foe"))
    assert (damage_rolls(scenario), events_of(scenario, "aim_ended")) == ([1], [])
