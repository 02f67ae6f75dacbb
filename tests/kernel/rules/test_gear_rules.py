"""Armour, shields, sacrifices and wear."""

import pytest
from icepool import d

from support.helpers import armed, fight
from support.small_fights import (
    GAMES,
    chance,
    each_turn,
    events_of,
    far_fight,
    hero,
    hits,
    idle_foe,
    mean_of,
    member_results,
    simple,
    victim,
    weapons_used,
    win_rate,
)


@pytest.mark.parametrize(
    ("weapon", "rules", "damage"), [({}, "wasteland", 1), ({"range": 1}, "wasteland", 2), ({}, "flare_fall", 2)]
)
def test_a1_a2_armour_always_and_a_shield_in_melee(weapon, rules, damage):
    assert hits(fight(armed(4, **weapon), victim(armour={"reduction": 2}, shield={}), rules=rules)) == [(damage, 3)]


@pytest.mark.parametrize("rules", GAMES)
def test_a1_every_ruleset_has_armour_until_it_breaks(rules):
    for durability, damage in (1, 7 - 2), (0, 7):
        foe = idle_foe(armour={"reduction": 2, "durability": durability})
        assert hits(far_fight(hero(each_turn(damage=7)), foe, rules=rules))[0][0] == damage


def test_a2_a_broken_shield_does_nothing():
    assert hits(fight(armed(4), victim(shield={"durability": 0}))) == [(4, 3)]


@pytest.mark.parametrize(
    ("orders", "rolled", "durability", "points"),
    [
        ({"sacrifice_armour": "never"}, 17, 9, 0),
        ({"sacrifice_armour": "to_survive"}, 14, 9, 0),
        ({"sacrifice_armour": "to_survive"}, 17, 3, 3),
        ({"sacrifice_armour": "to_survive"}, 17, 2, 0),
        ({"sacrifice_armour": "to_save_health"}, 17, 9, 3),
        ({"sacrifice_armour": "to_save_health"}, 20, 2, 0),
        ({"sacrifice_armour": "to_save_health"}, 1, 9, 0),
        ({"sacrifice_armour": "to_save_health"}, 11, 9, 2),
        ({"sacrifice_armour": "to_save_health"}, 11, 1, 0),
        ({"sacrifice_armour": "to_save_health"}, 12, 9, 0),
        ({"sacrifice_armour": "to_save_health", "armour_per_health": 3}, 12, 9, 3),
        ({"sacrifice_armour": "always"}, 4, 9, 4),
        ({"sacrifice_armour": "always"}, 40, 9, 9),
    ],
)
def test_a3_armour_orders(orders, rolled, durability, points):
    scenario = fight(armed(rolled), victim(armour={"durability": durability}), foe_tactics=simple(**orders))
    assert hits(scenario)[0][0] == rolled - points


def test_a3_armour_is_broken_from_the_next_hit_on():
    foe, orders = victim(armour={"reduction": 2, "durability": 1}), {"style": "simple", "sacrifice_armour": "always"}
    assert [damage for damage, _ in hits(fight(armed(4, ap=5), foe, foe_tactics=orders))] == [1, 4]


@pytest.mark.parametrize(
    ("order", "rolled", "weapon", "damage", "armour_used"),
    [
        ("to_survive", 18, {}, 14, True),
        ("to_survive", 19, {}, 0, False),
        ("to_survive", 19, {"range": 1}, 19, False),
        ("always", 2, {}, 0, False),
        ("never", 19, {}, 18, False),
    ],
)
def test_a4_a_shield_blocks_a_whole_melee_hit_when_armour_cannot(order, rolled, weapon, damage, armour_used):
    orders = {"style": "simple", "sacrifice_armour": "to_survive", "sacrifice_shield": order}
    foe = victim(armour={"durability": 3}, shield={"durability": 2})
    scenario = fight(armed(rolled, **weapon), foe, foe_tactics=orders)
    assert (hits(scenario)[0][0], bool(events_of(scenario, "armour_sacrificed"))) == (damage, armour_used)


def test_a5_the_weapon_is_gone_after_its_reroll():
    scenario = fight(armed(1, ap=4, name="club", durability=2), tactics=simple(sacrifice_weapon="on_miss"))
    assert weapons_used(scenario) == ["club", "fists", "fists"]
    own = member_results(scenario)[0]
    assert (own.weapons_lost.mean, own.items_broken.mean) == (2, 1)


@pytest.mark.parametrize(
    ("ap", "foes", "spare", "exact"), [(10, 1, 0, 0.3), (10, 2, 1, 0.3), (10, 2, 0, 0), (5, 1, 0, 0.03)]
)
def test_a5_to_finish_needs_the_last_attack_and_a_spare_or_the_last_enemy(ap, foes, spare, exact):
    """A d10 fails to reach 4 three times in ten, and two of them three times in a hundred."""
    weapons = [{"damage": "1d10", "ap": ap, "durability": 5}] + [{"damage": 0}] * spare
    orders, rules = {"style": "simple", "sacrifice_weapon": "to_finish"}, {"exploding_dice": False, "wear": False}
    scenario = fight({"weapons": weapons}, victim(health=1, threshold=4, count=foes), orders, house_rules=rules)
    assert member_results(scenario)[0].items_broken.mean == chance(exact)


def test_a5_in_dallaire_a_miss_is_rolled_again_for_no_action():
    """It walks up with one action, so both rolls come from the other. Each is even against 11."""
    orders = simple(sacrifice_weapon="on_miss")
    scenario = fight(armed(9, durability=3), idle_foe(defence=11, health=9), orders, distance=5, rules="dallaire")
    assert win_rate(scenario) == chance(1 - 0.5**2)


def test_a5_the_new_roll_stands_and_a_ranged_weapon_gets_none():
    """A d10 short of 9 is rolled again, for better or worse."""
    for weapon, damage in ({}, d(10).map(lambda face: face if face >= 9 else d(10))), ({"range": 1}, d(10)):
        orders, rules = simple(sacrifice_weapon="on_miss"), {"exploding_dice": False}
        scenario = fight(armed("1d10", durability=1, **weapon), victim(threshold=9), orders, house_rules=rules)
        assert member_results(scenario)[0].damage_dealt.mean == mean_of(damage)


def test_a6_wear_falls_on_what_was_used_or_hit_even_for_nothing():
    own = {"weapons": [{"damage": 0, "durability": 1}, {"damage": 0, "durability": 1}], "armour": {"durability": 1}}
    scenario = fight(own, victim(armour={"durability": 2}, shield={"durability": 1}))
    attacker, target = member_results(scenario)[0], member_results(scenario, 1)[0]
    assert attacker.armour_lost.mean == 0
    assert [attacker.weapons_lost.mean, attacker.items_broken.mean] == [chance(1 / 6)] * 2
    assert [target.armour_lost.mean, target.shield_lost.mean, target.items_broken.mean] == [chance(1 / 6)] * 3


def test_a6_a_d6_hit_wears_the_armour():
    """Only three 6s can hit, and there are ten tries."""
    foe = idle_foe(defence=99, armour={"durability": 2})
    (foe,) = member_results(fight(armed(0, range=9), foe, rules="dallaire", distance=2, round_limit=5), 1)
    assert foe.armour_lost.mean == chance((1 - (215 / 216) ** 10) / 6)


def test_a6_the_downed_roll_too():
    foe = member_results(fight(armed(99), victim(armour={"durability": 2})), 1)[0]
    assert (foe.down.value, foe.armour_lost.mean) == (1, chance(1 / 6))


def test_a6_a_blocked_hit_wears_the_armour_and_a_miss_does_not():
    foe = idle_foe(armour={"durability": 2}, shield={"durability": 1}, defence=11)
    scenario = fight(armed(5), foe, foe_tactics=simple(sacrifice_shield="always"), distance=5, rules="dallaire")
    assert member_results(scenario, 1)[0].armour_lost.mean == chance(1 / 2 * 1 / 6)


@pytest.mark.parametrize(("gear", "rules"), [({}, "wasteland"), ({"durability": 3}, "flare_fall")])
def test_a7_h_nothing_is_lost_without_durability_or_without_the_switches(gear, rules):
    orders = {"sacrifice_armour": "always", "sacrifice_shield": "always", "sacrifice_weapon": "on_miss"}
    member = {**armed(3, **gear), "armour": gear, "shield": gear}
    own = member_results(fight(member, member, orders, orders, rules=rules))[0]
    assert own.damage_taken.mean > 0
    assert (own.armour_lost.mean, own.shield_lost.mean, own.weapons_lost.mean) == (0, 0, 0)
