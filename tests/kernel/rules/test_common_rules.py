"""The rules that hold in every ruleset. Flat damage takes the dice out of most of these fights."""

import json

import pytest
from icepool import Die, d

import fracas_sim
from support.helpers import DUMMY, approx_mean, armed, crowd, fight
from support.small_fights import (
    FIGHTS,
    GAMES,
    ROOTED,
    chance,
    die_sizes,
    each_turn,
    estimate,
    event_kinds,
    event_subjects,
    events_of,
    far_fight,
    hero,
    hits,
    idle_foe,
    mean_of,
    member_results,
    replay_events,
    simple,
    victim,
    weapons_used,
    win_rate,
    with_conditions,
    with_side,
)


def test_c1_sides_stand_in_columns_unless_placed():
    scenario = fight(crowd(2), [DUMMY, {"at": [-3, 9]}, DUMMY], distance=7)
    squares = [(c.at.x, c.at.y) for c in events_of(scenario, "fight_started")[0].combatants]
    assert squares == [(0, 0), (0, 1), (7, 0), (-3, 9), (7, 2)]


def test_c1_a_distance_is_drawn_evenly_for_each_fight():
    walked = member_results(fight(armed(0, ap=100), distance={"min": 3, "max": 6}))[0].ap_used
    assert walked.mean == approx_mean(3.5, 1.25**0.5, FIGHTS)  # 2, 3, 4 or 5 m.
    assert walked.high - walked.mean == pytest.approx(1.96 * (1.25 / FIGHTS) ** 0.5, rel=0.02)


def test_c1_the_field_ends_12_m_beyond_the_outermost_start():
    field = fracas_sim.export_turn(fight({"at": [-3, 9]}, distance=7), 1).scenario.progress.field
    assert (field.min.x, field.min.y, field.max.x, field.max.y) == (-15, -12, 19, 21)


def test_c2_each_metre_steps_x_and_y_until_level():
    (move,) = events_of(fight(armed(1), {**DUMMY, "at": [30, -4]}), "moved")
    assert (move.to.x, move.to.y, move.metres, move.ap) == (10, -4, 10, 10)


@pytest.mark.parametrize(
    ("weapon", "size", "reach"),
    [({}, 1, 1), ({}, 0.5, 1), ({}, 3, 3), ({"reach": 2}, 3, 2), ({"reach": 0}, 3, 1), ({"range": "near"}, 3, 6)],
)
def test_c3_a_move_stops_as_soon_as_the_target_is_in_range(weapon, size, reach):
    (move,) = events_of(fight({**armed(1, **weapon), "size": size}, distance=9), "moved")
    assert move.metres == 9 - reach


@pytest.mark.parametrize(("word", "metres"), [("touch", 1), ("close", 2), ("near", 6), ("far", 12), ("very far", 24)])
def test_c3_a_ranged_weapon_cannot_attack_past_its_range(word, metres):
    gunner = {**armed(1, range=word), **with_conditions(ROOTED)}
    shots = [weapons_used(fight(gunner, idle_foe(), distance=gap, rules="serenity")) for gap in (metres, metres + 1)]
    assert shots == [["weapon 1"], []]


def test_c4_c5_shots_then_bullets_then_fists():
    weapons = [
        {"name": "broken", "damage": 1, "ap": 1, "durability": 0},
        {"name": "bow", "damage": 1, "ap": 1, "range": 5, "shots": 2},
        {"name": "gun", "damage": 1, "ap": 1, "range": 5},
        {"name": "other gun", "damage": 1, "ap": 1, "range": 5},
    ]
    scenario = fight({"weapons": weapons, "bullets": 2})
    assert weapons_used(scenario) == ["bow", "bow", "gun", "gun", "fists", "fists"]
    own = member_results(scenario)[0]
    assert (own.shots_spent.mean, own.bullets_spent.mean) == (2, 2)


def test_c4_without_bullets_there_is_no_limit_and_they_are_still_counted():
    assert member_results(fight(armed(1, ap=1, range=5), round_limit=3))[0].bullets_spent.mean == 30


@pytest.mark.parametrize(
    ("rules", "dice", "flat"), [("dallaire", [3], 0), ("punkapocalyptic", [], 1), ("serenity", [], 0)]
)
def test_c5_fists_by_ruleset(rules, dice, flat):
    rolls = events_of(fight(hero(), idle_foe(defence=0), rules=rules), "rolled", fights=3)
    assert {tuple(die_sizes(rolled.roll.dice)) for rolled in rolls} == {tuple(dice)}
    assert {rolled.roll.bonus for rolled in rolls} == {flat}


def test_c5_fists_are_1d4_for_3_ap():
    punches = events_of(fight(hero()), "attacked")
    assert [(punch.ap, punch.damage[0].dice[0].faces) for punch in punches] == [(3, 4)] * 3


def test_c6_first_wraps_round_and_ignores_speed():
    sides = [
        {"name": name, "members": [{**DUMMY, "name": name, "attributes": {"speed": -20 - k}}]}
        for k, name in enumerate("ABC")
    ]
    assert event_subjects(json.dumps({"first": "B", "round_limit": 2, "sides": sides}), "turn_started") == [*"BCABCA"]


def test_c7_the_fight_ends_at_once_and_its_last_turn_banks_nothing():
    estimate = fracas_sim.estimate(fight(armed(5, ap=3), victim(health=1), round_limit=9), fights=10)
    own = estimate.sides[0].members[0]
    assert (estimate.rounds.max, estimate.sides[0].win.value, own.ap_used.mean, own.ap_banked.mean) == (1, 1, 3, 0)


def test_c7_the_round_limit_and_nobody_left_are_draws():
    stalled = estimate(fight(armed(0), round_limit=7))
    assert (stalled.draw.value, stalled.rounds.mean) == (1, 7)
    reckless = estimate(fight({**armed(99, range=1, blast=99), "health": 1}, victim(), "random", round_limit=1000))
    assert (reckless.draw.value, reckless.wipe.value) == (1, 1)


@pytest.mark.parametrize(
    ("rules", "dead"), [("flare_fall", 0), ("dallaire", 0), ("punkapocalyptic", 1), ("serenity", 1)]
)
def test_c8_only_some_rules_kill_and_the_dead_are_down_too(rules, dead):
    (foe,) = member_results(far_fight(hero(each_turn(damage=99)), idle_foe(health=5), rules=rules), 1)
    assert (foe.down.value, foe.dead.value) == (1, dead)


def test_c9_damage_is_never_negative_and_a_bonus_never_explodes():
    assert hits(fight(armed(2, ap=5), victim(armour={"reduction": 7}))) == [(0, 3), (0, 3)]


def test_c10_one_roll_strikes_everyone_in_the_radius_and_the_downed():
    foes = [idle_foe(name="target", at=[5, 0]), idle_foe(name="edge", at=[7, -2]), idle_foe(name="beyond", at=[8, 0])]
    scenario = fight(armed("1d1000", range=9, blast=2), [*foes, idle_foe({"down": True}, name="downed", at=[6, 0])])
    (attack,) = events_of(scenario, "attacked")
    assert event_subjects(scenario, "damaged") == ["target", "edge", "downed"]
    assert {damage for damage, _ in hits(scenario)} == {attack.damage[0].total}


def test_c10_a_blast_strikes_allies():
    scenario = fight([armed(1, range=99, blast=99), idle_foe(name="ally")], idle_foe(), "random", round_limit=9)
    assert set(event_subjects(scenario, "damaged")) == {"Hero", "ally", "Post"}


@pytest.mark.parametrize(
    ("rules", "attributes", "saves"),
    [
        ("flare_fall", {"speed": 99}, Die([False])),
        ("dallaire", {"deft": 1}, 3 @ d(6) + 1 >= 13),
        ("punkapocalyptic", {"feet": 13}, d(20) + 3 >= 10),
        ("serenity", {"agility": "d4", "alertness": "d10"}, d(4) + d(10) >= 7),
    ],
)
def test_c10_a_blast_never_misses_and_a_save_halves_it_before_armour(rules, attributes, saves):
    foe = idle_foe(attributes=attributes, defence=99, armour={"reduction": 3})
    (foe,) = member_results(far_fight(armed(11, range=5_000, blast=0, shots=1), foe, rules=rules), 1)
    assert foe.damage_taken.mean == mean_of(saves.if_else(5 - 3, 11 - 3))


def test_c10_every_victim_is_struck_before_luck_heals_and_the_fight_goes_on():
    foes = idle_foe({"health_lost": 19}, health=20, count=2)
    scenario = fight(
        armed(4, range=9, blast=1), foes, foe_tactics=simple(luck="heal"), distance=5, rules="punkapocalyptic"
    )
    scenario = with_side(scenario, 1, luck_tokens=1)
    assert [kind for kind in event_kinds(scenario) if kind in ("downed", "revived")] == ["downed", "downed", "revived"]
    assert win_rate(scenario) == 0


def test_c11_averages_are_over_all_fights_draws_included():
    """A shot misses 9 times in 20. After one miss there is a second round, and after two a draw."""
    result = estimate(far_fight(armed(1, range=5_000), idle_foe(health=1), rules="punkapocalyptic", round_limit=2))
    assert result.draw.value == chance(0.45**2)
    assert result.rounds.mean - 1 == chance(0.45)
    assert result.sides[0].members[0].bullets_spent.mean == result.rounds.mean


def test_c12_ap_never_fall_below_zero():
    assert [turn.ap for turn in events_of(fight({"speed": -14}), "turn_started")] == [0, 0]


def test_c12_movement_never_falls_below_zero():
    scenario = far_fight(hero(**with_conditions(ROOTED)), rules="serenity")
    assert (events_of(scenario, "turn_started", "Hero")[0].metres, events_of(scenario, "moved")) == (0, [])


def test_c12_a_free_ability_is_still_once_a_turn():
    scenario = far_fight(hero({"ap": 0, "damage": 50, "range": 5_000}), idle_foe(), "tactical", round_limit=3)
    assert [event.round for event in replay_events(scenario) if event.HasField("ability_used")] == [1, 2, 3]


def test_c12_a_turn_ends_when_its_owner_goes_down():
    thorny = idle_foe(abilities=[{"when": "is_hit", "damage": 99}])
    assert len(weapons_used(fight([armed(1, ap=1), idle_foe(name="ally")], thorny))) == 1


def test_c12_whoever_loses_a_turn_cannot_lose_the_next():
    scenario = far_fight(hero(**with_conditions({"name": "asleep", "lose_turns": True})), round_limit=6)
    assert [event.round for event in replay_events(scenario, "Hero") if event.HasField("turn_lost")] == [1, 3, 5]


def test_c12_passives_never_trigger_one_another():
    thorns = [{"when": "is_hit", "damage": 1}, {"when": "hits", "damage": 1}]
    scenario = fight({**armed(1), "abilities": thorns}, idle_foe(abilities=thorns))
    assert sorted(event_subjects(scenario, "ability_used")) == ["Hero", "Post"]


@pytest.mark.parametrize("rules", GAMES)
def test_c13_objects_never_act_and_keep_nobody_in_the_fight(rules):
    door = {"name": "door", "traits": ["object"], "at": [9_000, 0], "health": 9}
    scenario = far_fight(hero(each_turn(damage=1)), [door, idle_foe(health=2)], rules=rules, round_limit=9)
    assert (event_subjects(scenario, "turn_started"), win_rate(scenario)) == (["Hero", "Post", "Hero"], 1)


@pytest.mark.parametrize(("rules", "left"), [("flare_fall", 20 - 17 // 4), ("punkapocalyptic", 20 - 17)])
def test_c13_objects_have_thresholds_or_health(rules, left):
    door = {"traits": ["object"], "at": [1, 0], "health": 20, "threshold": 4}
    assert hits(far_fight(armed(17, skill=99), [door, idle_foe()], rules=rules)) == [(17, left)]
