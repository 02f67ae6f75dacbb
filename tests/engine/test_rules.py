"""Each rule in a fight small enough to work out on paper. Flat damage takes the dice out of it."""

import json

import pytest

import fracas_sim
from helpers import DUMMY, about, about_chance, armed, events, fight

FIGHTS = 60_000


def victim(**figures):
    return {**DUMMY, "health": 3, "threshold": 5, **figures}


def hits(scenario):
    return [(hit.damage, hit.health) for hit in events(scenario, "damaged")]


def weapons_used(scenario):
    return [attack.weapon.name for attack in events(scenario, "attacked")]


def turn_order(scenario, **options):
    return [event.combatant.label for event in fracas_sim.replay(scenario, **options) if event.HasField("turn_started")]


def members(scenario, side=0):
    return fracas_sim.estimate(scenario, fights=FIGHTS).sides[side].members


def test_c1_sides_stand_in_columns_unless_placed():
    scenario = fight({"count": 2}, [DUMMY, {"at": [-3, 9]}, DUMMY], distance=7)
    squares = [(c.at.x, c.at.y) for c in events(scenario, "fight_started")[0].combatants]
    assert squares == [(0, 0), (0, 1), (7, 0), (-3, 9), (7, 2)]


def test_c1_a_distance_is_drawn_evenly_for_each_fight():
    walked = members(fight(armed(0, ap=100), distance={"min": 3, "max": 6}))[0].ap_used
    assert walked.mean == about(3.5, 1.25**0.5, FIGHTS)  # 2, 3, 4 or 5 m.
    assert walked.high - walked.mean == pytest.approx(1.96 * (1.25 / FIGHTS) ** 0.5, rel=0.02)


def test_c1_the_field_ends_12_m_beyond_the_outermost_start():
    field = fracas_sim.export_turn(fight({"at": [-3, 9]}, distance=7), 1).scenario.progress.field
    assert (field.min.x, field.min.y, field.max.x, field.max.y) == (-15, -12, 19, 21)


def test_c2_each_metre_steps_x_and_y_until_level():
    (move,) = events(fight(armed(1), {**DUMMY, "at": [30, -4]}), "moved")
    assert (move.to.x, move.to.y, move.metres, move.ap) == (10, -4, 10, 10)


@pytest.mark.parametrize(
    ("weapon", "size", "reach"),
    [({}, 1, 1), ({}, 0.5, 1), ({}, 3, 3), ({"reach": 2}, 3, 2), ({"reach": 0}, 3, 1), ({"range": "near"}, 3, 6)],
)
def test_c3_a_move_stops_as_soon_as_the_target_is_in_range(weapon, size, reach):
    (move,) = events(fight({**armed(1, **weapon), "size": size}, distance=9), "moved")
    assert move.metres == 9 - reach


def test_c4_c5_shots_then_bullets_then_fists():
    weapons = [
        {"name": "broken", "damage": 1, "ap": 1, "durability": 0},
        {"name": "bow", "damage": 1, "ap": 1, "range": 5, "shots": 2},
        {"name": "gun", "damage": 1, "ap": 1, "range": 5},
        {"name": "other gun", "damage": 1, "ap": 1, "range": 5},
    ]
    scenario = fight({"weapons": weapons, "bullets": 2})
    assert weapons_used(scenario) == ["bow", "bow", "gun", "gun", "fists", "fists"]
    hero = members(scenario)[0]
    assert (hero.shots_spent.mean, hero.bullets_spent.mean) == (2, 2)


def test_c4_without_bullets_there_is_no_limit_and_they_are_still_counted():
    assert members(fight(armed(1, ap=1, range=5), round_limit=30))[0].bullets_spent.mean == 300


def test_c6_first_wraps_round_and_ignores_speed():
    sides = [
        {"name": name, "members": [{**DUMMY, "name": name, "attributes": {"speed": -20 - k}}]}
        for k, name in enumerate("ABC")
    ]
    assert turn_order(json.dumps({"first": "B", "round_limit": 2, "sides": sides})) == [*"BCABCA"]


def test_f5_speed_first_and_then_the_party_or_a_drawn_side():
    crew = [{"name": "slow", "speed": -11}, {"name": "crew", "speed": -10}]
    foes = [{"name": "foe", "speed": -10}, {"name": "fast", "speed": -9}]
    listed, swapped = ("fast", "crew", "foe", "slow"), ("fast", "foe", "crew", "slow")
    for rules, orders in ("flare_fall", {listed}), ("wasteland", {listed, swapped}):
        scenario = fight(crew, foes, first=None, rules=rules)
        assert {tuple(turn_order(scenario, fight=number)) for number in range(20)} == orders


@pytest.mark.parametrize(("order", "party_leads"), [("listed", 1), ("random_side", 0.5), ("speed", 0)])
def test_h_the_order_is_a_switch_and_the_estimate_says_who_led(order, party_leads):
    scenario = fight({"speed": 0}, {"speed": 1}, first=None, house_rules={"order": order})
    assert fracas_sim.estimate(scenario, fights=FIGHTS).sides[0].leads.value == about_chance(party_leads, FIGHTS)


def test_c7_the_fight_ends_at_once_and_its_last_turn_banks_nothing():
    estimate = fracas_sim.estimate(fight(armed(5, ap=3), victim(health=1), round_limit=9), fights=10)
    hero = estimate.sides[0].members[0]
    assert (estimate.rounds.max, estimate.sides[0].win.value, hero.ap_used.mean, hero.ap_banked.mean) == (1, 1, 3, 0)


def test_c9_damage_is_never_negative_and_a_bonus_never_explodes():
    assert hits(fight(armed(2, ap=5), victim(armour={"reduction": 7}))) == [(0, 3), (0, 3)]


def test_c12_ap_never_fall_below_zero():
    assert [turn.ap for turn in events(fight({"speed": -14}), "turn_started")] == [0, 0]


def test_f1_f2_ap_bank_again_up_to_the_cap():
    scenario = fight({**armed(0, ap=12), "speed": -1}, round_limit=4)  # 9, 9 + 5, 9 + 2 and 9 + 5 AP.
    assert [turn.ap for turn in events(scenario, "turn_started")[::2]] == [9, 14, 11, 14]
    hero = members(scenario)[0]
    assert (hero.ap_used.mean, hero.ap_banked.mean, hero.ap_wasted.mean) == (24, 5 + 2 + 5 + 2, 4 + 6)


def test_f3_a_named_attribute_adds_to_damage():
    assert hits(fight({**armed(1, attribute="Luck"), "attributes": {"luck": 3}}, victim())) == [(4, 3)]


def test_f4_17_against_5_costs_3():
    assert hits(fight(armed(17), victim(health=9))) == [(17, 6)]


@pytest.mark.parametrize("threshold", [1, 2, 3, 7, 641, 99_999, 100_000])
def test_f4_a_threshold_is_crossed_exactly_on_reaching_it(threshold):
    for damage in threshold - 1, threshold, 99_999 // threshold * threshold, 99_999:
        assert hits(fight(armed(damage), victim(health=100_000, threshold=threshold))) == [
            (damage, 100_000 - damage // threshold)
        ]


def test_f4_damage_adds_up_in_a_turn_and_is_forgotten_after_it():
    assert [health for _, health in hits(fight(armed(3, ap=3), victim(), round_limit=2))] == [3, 2, 2, 2, 1, 1]


def test_f4_each_target_has_its_own_total_and_so_has_each_attacker():
    assert hits(fight(armed(3, ap=3), victim(health=1, count=2))) == [(3, 1), (3, 0), (3, 1)]
    assert hits(fight({**armed(3), "count": 2}, victim())) == [(3, 3), (3, 3)]


def test_f12_defaults():
    scenario = fight({"weapons": [{"damage": 1}]}, {"attributes": {"vigor": 2, "speed": -10}})
    foe = events(scenario, "fight_started")[0].combatants[1]
    assert (foe.health, foe.threshold, [attack.ap for attack in events(scenario, "attacked")]) == (5, 5, [4, 4])


@pytest.mark.parametrize(
    ("weapon", "rules", "damage"), [({}, "wasteland", 1), ({"range": 1}, "wasteland", 2), ({}, "flare_fall", 2)]
)
def test_a1_a2_armour_always_and_a_shield_in_melee(weapon, rules, damage):
    assert hits(fight(armed(4, **weapon), victim(armour={"reduction": 2}, shield={}), rules=rules)) == [(damage, 3)]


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
    scenario = fight(
        armed(rolled), victim(armour={"durability": durability}), foe_tactics={"style": "simple", **orders}
    )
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
    scenario = fight(
        armed(rolled, **weapon), victim(armour={"durability": 3}, shield={"durability": 2}), foe_tactics=orders
    )
    assert (hits(scenario)[0][0], bool(events(scenario, "armour_sacrificed"))) == (damage, armour_used)


def test_a5_the_weapon_is_gone_after_its_reroll():
    scenario = fight(
        armed(1, ap=4, name="club", durability=2), tactics={"style": "simple", "sacrifice_weapon": "on_miss"}
    )
    assert weapons_used(scenario) == ["club", "fists", "fists"]
    hero = members(scenario)[0]
    assert (hero.weapons_lost.mean, hero.items_broken.mean) == (2, 1)


@pytest.mark.parametrize(
    ("ap", "foes", "spare", "chance"), [(10, 1, 0, 0.3), (10, 2, 1, 0.3), (10, 2, 0, 0), (5, 1, 0, 0.03)]
)
def test_a5_to_finish_needs_the_last_attack_and_a_spare_or_the_last_enemy(ap, foes, spare, chance):
    """A d10 fails to reach 4 three times in ten, and two of them three times in a hundred."""
    weapons = [{"damage": "1d10", "ap": ap, "durability": 5}] + [{"damage": 0}] * spare
    orders, rules = {"style": "simple", "sacrifice_weapon": "to_finish"}, {"exploding_dice": False, "wear": False}
    scenario = fight({"weapons": weapons}, victim(health=1, threshold=4, count=foes), orders, house_rules=rules)
    assert members(scenario)[0].items_broken.mean == about_chance(chance, FIGHTS)


def test_a6_wear_falls_on_what_was_used_or_hit_even_for_nothing():
    hero = {"weapons": [{"damage": 0, "durability": 1}, {"damage": 0, "durability": 1}], "armour": {"durability": 1}}
    scenario = fight(hero, victim(armour={"durability": 2}, shield={"durability": 1}))
    attacker, target = members(scenario)[0], members(scenario, 1)[0]
    assert attacker.armour_lost.mean == 0
    for lost in (
        attacker.weapons_lost,
        attacker.items_broken,
        target.armour_lost,
        target.shield_lost,
        target.items_broken,
    ):
        assert lost.mean == about_chance(1 / 6, FIGHTS)


def test_a6_the_downed_roll_too():
    foe = members(fight(armed(99), victim(armour={"durability": 2})), 1)[0]
    assert (foe.down.value, foe.armour_lost.mean) == (1, about_chance(1 / 6, FIGHTS))


@pytest.mark.parametrize(("gear", "rules"), [({}, "wasteland"), ({"durability": 3}, "flare_fall")])
def test_a7_h_nothing_is_lost_without_durability_or_without_the_switches(gear, rules):
    orders = {"sacrifice_armour": "always", "sacrifice_shield": "always", "sacrifice_weapon": "on_miss"}
    member = {**armed(3, **gear), "armour": gear, "shield": gear}
    hero = members(fight(member, member, orders, orders, rules=rules))[0]
    assert hero.damage_taken.mean > 0
    assert (hero.armour_lost.mean, hero.shield_lost.mean, hero.weapons_lost.mean) == (0, 0, 0)


def test_h_base_ap_and_fixed_damage():
    assert hits(fight(armed("medium"), victim(), house_rules={"base_ap": 20, "fixed_damage": True})) == [(5, 2), (5, 1)]


@pytest.mark.parametrize(("order", "label"), [("nearest", "near"), ("weakest", "weak and nearer")])
def test_t_targets(order, label):
    foes = [("weak", 8, 1), ("near", 3, 5), ("weak and nearer", 7, 1), ("as near", -3, 5), ("weak and as near", -7, 1)]
    foes = [victim(name=name, at=[x, 0], health=health) for name, x, health in foes]
    (attack,) = events(fight(armed(0, range=9), foes, {"style": "simple", "target": order}), "attacked")
    assert attack.target.label == label


def test_t_the_nearest_is_found_among_many_on_both_sides_of_the_list():
    def crowd(name, nearest):
        return {
            "name": name,
            "members": [victim(name=f"{name}{n}", at=[90 - n if n != nearest else 2, 0]) for n in range(37)],
        }

    for west, east, label in (35, -1, "W35"), (-1, 36, "E36"), (9, 0, "W9"):
        hero = {"name": "Crew", "tactics": "simple", "members": [{**armed(0, range=99), "at": [0, 0]}]}
        scenario = json.dumps({"round_limit": 1, "sides": [crowd("W", west), hero, crowd("E", east)]})
        assert events(scenario, "attacked")[0].target.label == label
