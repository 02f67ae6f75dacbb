"""Armour that adds to a threshold or to defence, and conditions that change a threshold."""

import pytest
from icepool import d

from support.helpers import armed, fight
from support.small_fights import (
    bystander,
    chance,
    checks,
    each_turn,
    events_of,
    hero,
    hits,
    script,
    win_rate,
    with_conditions,
)

SACRIFICES = script("end turn", sacrifice_armour="always")


def foe(**stats):
    return bystander("Foe", 1, **{"threshold": 5, **stats})


@pytest.mark.parametrize(("armour", "lost"), [({}, 3), ({"durability": 0}, 4), ({"reduction": 1}, 2)])
def test_n5_unbroken_armour_adds_to_the_threshold(armour, lost):
    """21 damage reaches 7 three times and 5 four times."""
    scenario = fight(armed(21), foe(armour={"threshold": 2, **armour}), rules="flare_fall")
    assert hits(scenario)[0][1] == 100 - lost


def test_n5_f11_armour_that_sunlight_stops_adds_nothing():
    scenario = fight(armed(21), foe(armour={"threshold": 2, "recipe": {"electronics": 1}}), sunlight=True)
    assert hits(scenario) == [(21, 100 - 4)]


def test_n5_a3_armour_counts_for_the_hit_that_breaks_it_and_the_carried_damage_is_cut():
    """The armour takes 1 of 9, and 8 is short of 15. It breaks, so 8 is cut to 4. Then 4 + 9 reaches 5 twice."""
    scenario = fight(armed(9, ap=5), foe(armour={"threshold": 10, "durability": 1}, tactics=SACRIFICES))
    assert hits(scenario) == [(8, 100), (9, 98)]


@pytest.mark.parametrize(("change", "lost"), [(2, 3), (-2, 7), (-99, 21)])
def test_n5_g4_a_condition_changes_a_threshold_which_stays_at_least_1(change, lost):
    assert hits(fight(armed(21), foe(**with_conditions({"name": "hexed", "threshold": change})))) == [(21, 100 - lost)]


def test_n5_when_a_condition_lowers_a_threshold_the_carried_damage_is_cut():
    """The first 8 is carried toward 9, and cut to 2 when that falls to 3. Then 2 + 8 reaches 3 three times."""
    acid = armed(8, ap=5, effects=[{"condition": {"name": "corroded", "threshold": -6}}])
    assert hits(fight(acid, foe(threshold=9))) == [(8, 100), (8, 97)]


@pytest.mark.parametrize("rules", ["dallaire", "punkapocalyptic", "serenity"])
@pytest.mark.parametrize(("armour", "number"), [({}, 7 + 3), ({"durability": 0}, 7)])
def test_n5_unbroken_armour_adds_to_defence(rules, armour, number):
    scenario = fight(armed(0), foe(defence=7, armour={"defence": 3, **armour}), rules=rules)
    assert checks(scenario, "attack")[0].difficulty == number


def test_n5_s4_armour_adds_to_a_roll_of_agility():
    attacker = {**armed(1), "attributes": {"strength": "d12"}}
    found = win_rate(fight(attacker, foe(health=1, armour={"defence": 3}), rules="serenity"))
    assert found == chance((d(12) >= d(6) + 3).probability(True))


def test_n5_a3_defence_falls_once_the_armour_breaks():
    target = foe(defence=7, armour={"defence": 3, "durability": 1}, tactics=SACRIFICES)
    scenario = fight(armed(1, skill=20), target, rules="dallaire")
    assert events_of(scenario, "armour_sacrificed")[0].durability == 0
    assert [check.difficulty for check in checks(scenario, "attack")] == [10, 7]


@pytest.mark.parametrize(("against", "number"), [("defence", 7 + 3), ("guts", 12)])
def test_n5_armour_counts_against_an_abilitys_roll_at_defence_and_not_at_a_score(against, number):
    caster = hero(each_turn(damage=1, roll={"against": against}))
    scenario = fight(caster, foe(defence=7, armour={"defence": 3}, attributes={"guts": 12}), rules="punkapocalyptic")
    assert checks(scenario, "ability")[0].difficulty == number


def test_n5_p1_armour_does_not_count_against_a_weapon_that_names_a_score():
    scenario = fight(armed(0, against="guts"), foe(armour={"defence": 3}), rules="punkapocalyptic")
    assert checks(scenario, "attack")[0].difficulty == 10
