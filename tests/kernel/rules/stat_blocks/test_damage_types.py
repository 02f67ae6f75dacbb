"""Resistance, vulnerability and immunity."""

import pytest
from icepool import d

from support.helpers import armed, fight
from support.small_fights import (
    GAMES,
    abilities_used,
    bystander,
    chance,
    damage_taken,
    each_turn,
    event_groups,
    events_of,
    hero,
    mean_of,
    member_results,
    with_conditions,
)

PLAIN_DICE = {"exploding_dice": False}
RESISTS, VULNERABLE, IMMUNE = ({key: ["fire"]} for key in ("resists", "vulnerable", "immune"))


def foe(**stats):
    return bystander("Foe", 5, **stats)


def flamer(damage, **weapon):
    return armed(damage, **{"range": 9, "type": "fire", **weapon})


@pytest.mark.parametrize(
    ("stats", "advantage", "damage"),
    [
        (RESISTS, 0, (2 @ d(6)).lowest(2)),
        (VULNERABLE, 0, (2 @ d(6)).highest(2)),
        (RESISTS | VULNERABLE, 0, 2 @ d(6)),
        (RESISTS, 1, 2 @ d(6)),
        (RESISTS, -1, (2 @ d(6)).lowest(3)),
        (VULNERABLE, 1, (2 @ d(6)).highest(3)),
        ({"resists": ["cold"]}, 0, 2 @ d(6)),
    ],
)
def test_n4_f6_under_d12_they_count_with_the_other_advantages(stats, advantage, damage):
    scenario = fight(flamer("2d6", advantage=advantage), foe(**stats), house_rules=PLAIN_DICE)
    assert member_results(scenario, 1)[0].health_lost.mean == mean_of(damage)


@pytest.mark.parametrize(
    ("stats", "damage"), [({}, 7 - 1), (RESISTS, 3 - 1), (VULNERABLE, 14 - 1), (RESISTS | VULNERABLE, 7 - 1)]
)
def test_n4_under_other_rolls_they_halve_and_double_before_armour(stats, damage):
    scenario = fight(flamer(7, skill=99), foe(armour={"reduction": 1}, **stats), rules="punkapocalyptic")
    assert damage_taken(scenario) == [("Foe", damage)]


@pytest.mark.parametrize(("stats", "factor"), [(RESISTS, 0.5), (VULNERABLE, 2)])
def test_n4_d3_d5_the_margin_and_the_stunt_are_scaled_too(stats, factor):
    top = {"rules": "dallaire", "house_rules": {"deadly_criticals": False}, "round_limit": 20}
    groups = event_groups(fight(flamer(3), foe(health=9_999, defence=8, **stats), **top), "attacked")
    landed = [(group["checked"], group["damaged"].damage) for group in groups if "damaged" in group]
    assert any(check.stunt for check, _ in landed)
    for check, damage in landed:
        assert damage == int((3 + check.roll.total - 8 + check.stunt) * factor)


@pytest.mark.parametrize(("stats", "stun", "wounds"), [(RESISTS, 2, 2), (VULNERABLE, 10, 8)])
def test_n4_s4_the_stun_is_scaled_as_the_whole_is(stats, stun, wounds):
    """9 basic damage is 5 stun and 4 wounds."""
    scenario = fight(hero(each_turn(damage=9, harm="basic", type="fire"), speed=0), foe(**stats), rules="serenity")
    assert [(hit.stun, hit.wounds) for hit in events_of(scenario, "damaged")] == [(stun, wounds)]


@pytest.mark.parametrize("rules", GAMES)
def test_n4_the_immune_take_nothing(rules):
    top = {"rules": rules, "house_rules": {"deadly_criticals": False}, "round_limit": 9}
    taken = damage_taken(fight(flamer(50), foe(defence=3, **IMMUNE, **VULNERABLE), **top))
    assert set(taken) == {("Foe", 0)}


def test_n4_d6_three_6s_kill_even_the_immune():
    (immune,) = member_results(fight({**flamer(1), "actions": 1}, foe(**IMMUNE), rules="dallaire"), 1)
    assert immune.dead.value == chance(1 / 216)


def test_n4_a6_a_hit_on_the_immune_counts_for_wear_and_for_triggers():
    spite = {"name": "spite", "when": "is_hit", "damage": 0}
    scenario = fight(flamer(5), foe(abilities=[spite], armour={"durability": 3}, **IMMUNE))
    assert (abilities_used(scenario), len(events_of(scenario, "wear_rolled", "Foe"))) == (["spite"], 1)


@pytest.mark.parametrize(
    "attacker",
    [armed(5, range=9, type="FIRE"), armed("5 Fire", range=9), armed("1d4[fire]+5", range=9)],
)
def test_n4_a_type_is_a_key_or_a_label_in_any_letter_case(attacker):
    assert damage_taken(fight(attacker, foe(immune=["fIre"]))) == [("Foe", 0)]


def test_n4_c10_a_dive_halves_the_damage_first():
    """7 is halved to 3 and doubled to 6. The other order would give 7."""
    target = foe(attributes={"feet": 99}, **VULNERABLE)
    assert damage_taken(fight(flamer(7, blast=1), target, rules="punkapocalyptic")) == [("Foe", 6)]


def test_n4_a_save_for_half_halves_the_damage_first():
    breath = each_turn(damage=7, type="fire", save={"difficulty": 0}, half_on_save=True)
    assert damage_taken(fight(hero(breath, speed=0), foe(**VULNERABLE), rules="punkapocalyptic")) == [("Foe", 6)]


def test_n4_c10_under_d12_each_victim_of_a_blast_has_its_own_advantage():
    foes = [foe(), foe(**RESISTS), foe(**VULNERABLE), foe(**IMMUNE)]
    found = member_results(fight(flamer("1d20", blast=1), foes, house_rules=PLAIN_DICE), 1)
    expected = [mean_of(d(20)), mean_of(d(20).lowest(2)), mean_of(d(20).highest(2)), 0]
    assert [victim.health_lost.mean for victim in found] == expected


@pytest.mark.parametrize(("stats", "lost"), [({}, 5), (RESISTS, 2), (VULNERABLE, 10), (IMMUNE, 0)])
def test_n4_g4_a_conditions_damage_has_a_type(stats, lost):
    burning = with_conditions({"name": "burning", "damage": 5, "type": "fire"})
    (end,) = events_of(fight(bystander("Hero", 0), foe(**burning, **stats), rules="dallaire"), "fight_ended")
    assert end.health[1] == 100 - lost


def test_n4_g4_being_poisoned_deals_poison():
    scenario = fight(bystander("Hero", 0), foe(immune=["poison"], **with_conditions("poisoned")))
    assert events_of(scenario, "fight_ended")[0].health[1] == 100


@pytest.mark.parametrize(("immune", "gained"), [([], ["stunned"]), (["Stunned"], []), (["sickened"], ["stunned"])])
def test_n4_immunity_to_a_condition_keeps_it_off(immune, gained):
    scenario = fight(bystander("Hero", 0, 0, each_turn(condition="stunned")), foe(immune=immune))
    assert [condition.name for condition in events_of(scenario, "condition_gained")] == gained
    assert len(events_of(scenario, "turn_lost")) == len(gained)


SLOW = {"name": "slow", "speed": -3}


@pytest.mark.parametrize("source", [with_conditions(SLOW), {"abilities": [{"use": "passive", "condition": SLOW}]}])
def test_n4_a_condition_that_is_stated_or_always_on_ignores_immunity(source):
    scenario = fight(bystander("Hero", 0), foe(immune=["slow"], **source))
    assert events_of(scenario, "turn_started", "Foe")[0].ap == 7


def test_n4_a_weapons_effect_has_a_type_of_its_own():
    sword = armed(5, reach=9, type="slashing", effects=[{"damage": "3 fire"}])
    assert damage_taken(fight(sword, foe(**IMMUNE))) == [("Foe", 5), ("Foe", 0)]
    assert damage_taken(fight(sword, foe(immune=["slashing"]))) == [("Foe", 0), ("Foe", 3)]
