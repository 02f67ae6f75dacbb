"""Difficult ground, climbs, cover and hiding."""

import pytest

from support.helpers import armed, fight
from support.small_fights import (
    ROOTED,
    checks,
    die_sizes,
    event_kinds,
    event_subjects,
    far_fight,
    hero,
    hits,
    idle_foe,
    metres_moved,
    terrain,
    with_conditions,
)

COVER = [terrain("cover", 8, 12)]
NIMBLE = {"vigor": 91, "might": 92, "deft": 93, "muscles": 104, "feet": 106, "speed": 5}


def walked(scenario):
    return metres_moved(scenario, "Hero")


@pytest.mark.parametrize(
    ("rules", "metres"),
    [("flare_fall", 2 + 8 // 2), ("dallaire", 2 + 4 // 2 + 6 // 2), ("punkapocalyptic", 2 + 8 // 2)],
)
def test_g2_a_metre_of_difficult_ground_costs_two(rules, metres):
    assert walked(far_fight(hero(), rules=rules, ground=[terrain("difficult", 3, 99)])) == metres


@pytest.mark.parametrize(("height", "tests"), [(1, 1), (4, 1), (5, 2), (9, 3)])
def test_g2_d2_a_climb_takes_a_test_every_4_m(height, tests):
    scenario = far_fight(hero(attributes={"vigor": 99}), ground=[terrain("climb", 2, 1 + height)])
    assert (len(checks(scenario, "climb")), walked(scenario)) == (tests, 10)


@pytest.mark.parametrize(("rules", "bonus"), [("flare_fall", 91), ("dallaire", 93), ("punkapocalyptic", 94)])
def test_g2_d2_p1_a_climb_rolls_vigor_the_better_of_deft_and_might_or_muscles(rules, bonus):
    (check,) = checks(far_fight(hero(attributes=NIMBLE), rules=rules, ground=[terrain("climb", 1, 1)]), "climb")
    assert check.roll.bonus == bonus


def test_g2_a_failed_climb_ends_the_move():
    """The free move ends at the foot of the wall, and the action buys one more try."""
    scenario = far_fight(hero(), rules="punkapocalyptic", ground=[terrain("climb", 3, 9, difficulty=99)])
    assert (walked(scenario), len(checks(scenario, "climb"))) == (2, 2)


@pytest.mark.parametrize(
    ("rules", "dice", "number"),
    [("dallaire", [6, 6, 6], 7 + 2), ("punkapocalyptic", [20, 6], 7), ("serenity", [6], 7 + 4)],
)
def test_g2_cover_hinders_a_ranged_attack_and_not_a_melee_one(rules, dice, number):
    shot, swing = (
        checks(fight(armed(0, **weapon), idle_foe(defence=7), distance=9, ground=COVER, rules=rules), "attack")[0]
        for weapon in ({"range": 9}, {"reach": 9})
    )
    assert (die_sizes(shot.roll.dice), shot.difficulty, swing.difficulty) == (dice, number, 7)
    assert [die.subtracted for die in shot.roll.dice].count(True) == (rules == "punkapocalyptic")


@pytest.mark.parametrize(("weapon", "distance", "damage"), [("range", 9, 3), ("range", 7, 5), ("reach", 9, 5)])
def test_g2_where_attacks_always_hit_cover_takes_2_off(weapon, distance, damage):
    assert hits(fight(armed(5, **{weapon: 9}), idle_foe(), distance=distance, ground=COVER))[0][0] == damage


def test_g2_c13_cover_falls_with_its_object():
    wall = {"name": "wall", "traits": ["object"], "at": [5, 0], "health": 1}
    scenario = fight(armed(5, ap=5, range=9), [wall, idle_foe()], distance=9, ground=[{**COVER[0], "object": "wall"}])
    assert hits(scenario, "Post") == [(5, 100_000 - 5)]


def test_g2_the_hidden_cannot_be_targeted_until_an_enemy_is_within_2_m():
    scenario = fight(armed(0, ap=1, range=99), idle_foe({"hidden": True}), distance=9, ground=COVER)
    assert event_kinds(scenario)[2:5] == ["moved", "revealed", "attacked"]
    assert walked(scenario) == 7


@pytest.mark.parametrize(("weapon", "x", "revealed"), [({"range": 99}, 9, ["Hero"]), ({}, 9, ["Hero"]), ({}, 12, [])])
def test_g2_the_hidden_are_revealed_by_attacking_or_leaving_cover(weapon, x, revealed):
    """It has 4 AP, for an attack or for 4 m toward the foe."""
    lurker = {**armed(0, ap=4, **weapon), "at": [x, 0], "speed": -6, "state": {"hidden": True}}
    assert event_subjects(fight(lurker, idle_foe(at=[-9, 0]), ground=COVER), "revealed") == revealed


@pytest.mark.parametrize(("x", "foe_x", "hides"), [(9, 6, True), (9, 7, False), (7, 0, False)])
def test_g2_hiding_needs_cover_and_no_enemy_within_2_m(x, foe_x, hides):
    lurker = {**armed(0, range=99), "at": [x, 0], **with_conditions(ROOTED)}
    top = {"rules": "punkapocalyptic", "ground": COVER, "round_limit": 300}
    assert ("hid" in event_kinds(fight(lurker, idle_foe(at=[foe_x, 0]), "random", **top))) == hides
