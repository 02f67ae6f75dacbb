"""Difficult ground, climbs, cover and hiding."""

import pytest
from icepool import d

from support.helpers import armed, fight
from support.small_fights import (
    ROOTED,
    chance_at_least,
    checks,
    die_sizes,
    each_turn,
    event_kinds,
    event_subjects,
    far_fight,
    hero,
    hits,
    idle_foe,
    metres_moved,
    terrain,
    win_rate,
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


@pytest.mark.parametrize("grade", [1, 2, 3])
def test_g2_heavier_cover_counts_twice_or_three_times(grade):
    def shot(rules):
        foe = idle_foe(health=1, defence=3)
        return fight(armed(1, range=9), foe, distance=9, ground=[terrain("cover", 8, 12, grade=grade)], rules=rules)

    assert checks(shot("dallaire"), "attack")[0].difficulty == 3 + 2 * grade
    assert checks(shot("serenity"), "attack")[0].difficulty == 3 + 4 * grade
    assert win_rate(shot("punkapocalyptic")) == chance_at_least(d(20) - d(6).highest(grade), 3)


def test_g2_where_cover_overlaps_the_highest_grade_counts():
    ground = [terrain("cover", 8, 12, grade=grade) for grade in (1, 3, 2)]
    scenario = fight(armed(1, range=9), idle_foe(defence=3), distance=9, ground=ground, rules="dallaire")
    assert checks(scenario, "attack")[0].difficulty == 3 + 2 * 3


def damage_in_cover(party, grade, foes=None, *tactics, **top):
    """The damage of each hit on foes who stand in cover."""
    top = {"distance": 9, "ground": [terrain("cover", 8, 12, grade=grade)], **top}
    return [damage for damage, _ in hits(fight(party, foes or idle_foe(), *tactics, **top))]


@pytest.mark.parametrize(("grade", "damage"), [(1, [2, 4, 4]), (2, [0, 2, 4]), (3, [0, 0, 2])])
def test_f14_cover_soaks_the_first_2_6_or_10_damage_in_each_turn(grade, damage):
    assert damage_in_cover({**armed(4, ap=3, range=9), "count": 2}, grade) == damage * 2


def test_f14_cover_soaks_before_armour():
    """It soaks 4 and then 2. If the armour came first, it would soak 3 and 3."""
    assert damage_in_cover(armed(4, ap=3, range=9), 2, idle_foe(armour={"reduction": 1})) == [0, 1, 3]


def test_f14_cover_soaks_for_each_target():
    assert damage_in_cover(armed(4, ap=3, range=9), 1, [idle_foe(health=1), idle_foe()]) == [2, 2, 4]


def test_f14_n4_cover_soaks_nothing_of_a_hit_on_the_immune():
    weapons = [{"damage": "9 fire", "ap": 5, "range": 9, "shots": 1}, {"damage": 4, "ap": 5, "range": 9}]
    assert damage_in_cover(hero(weapons=weapons), 1, idle_foe(immune=["fire"])) == [0, 2]


@pytest.mark.parametrize(
    ("party", "distance"),
    [
        (armed(5, range=9), 7),
        (armed(5, reach=9), 9),
        (armed(5, range=9, blast=1), 9),
        (hero(each_turn(damage=5, range=9), speed=-10), 9),
    ],
    ids=["outside it", "melee", "blast", "ability"],
)
def test_f14_cover_soaks_only_a_ranged_weapons_damage_to_whoever_is_in_it(party, distance):
    assert damage_in_cover(party, 3, distance=distance) == [5]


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
