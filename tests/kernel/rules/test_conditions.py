"""Conditions."""

import pytest
from icepool import Die, d

from support.helpers import armed
from support.small_fights import (
    GAMES,
    ROOTED,
    chance_at_least,
    checks,
    die_sizes,
    each_turn,
    events_of,
    far_fight,
    hero,
    hits,
    idle_foe,
    mean_of,
    member_results,
    pass_rate,
    replay_events,
    with_conditions,
)


def cursed(*conditions, foe=None, **top):
    """A fight in which the hero starts with these conditions, and shoots for 5 at a defence of 7."""
    return far_fight(
        {**armed(5, range=5_000), "health": 99, **with_conditions(*conditions)}, foe or idle_foe(defence=7), **top
    )


def ap(scenario, who="Hero"):
    return [turn.ap - turn.bonus_ap for turn in events_of(scenario, "turn_started", who)]


def test_g4_a_condition_lasts_its_turns_and_different_sources_add_up():
    slow, lame = {"name": "slow", "speed": -3, "turns": 2}, {"name": "lame", "speed": -1, "turns": 3}
    assert ap(cursed(slow, lame, round_limit=4)) == [6, 6, 9, 10]


def test_g4_the_turn_in_which_it_is_gained_does_not_count():
    rush = each_turn(condition={"name": "quick", "speed": 2, "turns": 1}, uses=1)
    assert ap(far_fight(hero(rush), round_limit=3)) == [10, 12, 10]


def test_g4_a_bare_name_stands_for_the_first_condition_of_that_name():
    foe = idle_foe(abilities=[{"condition": {"name": "slow", "speed": -3, "turns": 1}}])
    assert ap(cursed("slow", foe=foe, round_limit=2)) == [7, 10]


def test_g4_the_same_source_never_stacks_and_the_longer_stays():
    hexes = [each_turn(condition={"name": "slow", "speed": -3, "turns": turns}, uses=1) for turns in (1, 3, 2)]
    assert ap(far_fight(hero(*hexes), {"name": "Foe"}, round_limit=4), "Foe") == [7, 7, 7, 10]


@pytest.mark.parametrize(
    ("rules", "bonus", "dice"), [("dallaire", 2, [6, 6, 6]), ("punkapocalyptic", 2, [20]), ("serenity", 0, [10])]
)
def test_g4_modifiers_to_rolls_and_defence(rules, bonus, dice):
    foe = idle_foe({"conditions": [ROOTED, {"name": "blurred", "defence": 3}]}, defence=7)
    check = checks(cursed({"name": "keen", "rolls": 2}, foe=foe, rules=rules), "attack")[0]
    assert (check.roll.bonus, die_sizes(check.roll.dice), check.difficulty) == (bonus, dice, 10)


def test_g4_where_attacks_always_hit_those_modifiers_go_to_damage():
    foe = idle_foe({"conditions": [ROOTED, {"name": "blurred", "defence": 3}]})
    assert hits(cursed({"name": "keen", "rolls": 2}, foe=foe))[0][0] == 5 + 2 - 3


def test_g4_a_change_to_health_keeps_the_damage_taken():
    tough = {"name": "tough", "health": 4, "turns": 1}
    scenario = far_fight(hero(each_turn(condition=tough, uses=1), health=9, state={"health_lost": 2}), round_limit=2)
    (gained,), (ended,) = (events_of(scenario, kind, "Hero") for kind in ("condition_gained", "condition_ended"))
    assert (gained.health, ended.health) == (11, 7)


def test_g4_under_thresholds_its_damage_and_all_healing_count_in_health():
    burning = hero(
        each_turn(heal=1), health=9, armour={"reduction": 9}, **with_conditions({"name": "burning", "damage": 3})
    )
    assert events_of(far_fight(burning, round_limit=2), "fight_ended")[0].health[0] == 9 - 3 + 1 - 3 + 1


@pytest.mark.parametrize(
    ("rules", "attributes", "damage", "ends"),
    [
        ("flare_fall", {"vigor": 2}, Die([1]), d(12) + 2 >= 10),
        ("dallaire", {"might": 2}, d(3), 3 @ d(6) + 2 >= 13),
        ("punkapocalyptic", {"meat": 12}, d(3), d(20) + 2 >= 10),
        ("serenity", {"vitality": "d4"}, d(3), 2 @ d(4) >= 7),
    ],
)
def test_g4_poison_hurts_each_turn_until_a_roll_ends_it(rules, attributes, damage, ends):
    (poisoned,) = member_results(
        far_fight(hero(health=99, attributes=attributes, **with_conditions("poisoned")), rules=rules, round_limit=2)
    )
    assert poisoned.health_lost.mean == mean_of(damage + ends.if_else(0, damage))


@pytest.mark.parametrize(
    ("rules", "roll", "number"),
    [("flare_fall", d(12) - 2, 10), ("dallaire", 3 @ d(6) - 2, 13), ("serenity", 2 @ d(4), 7)],
)
def test_g4_the_sickened_roll_worse(rules, roll, number):
    assert pass_rate({"difficulty": number}, rules, **with_conditions("sickened")) == chance_at_least(roll, number)


@pytest.mark.parametrize("rules", GAMES)
def test_g4_the_stunned_lose_one_turn(rules):
    events = replay_events(cursed("stunned", rules=rules, round_limit=3), "Hero")
    assert {event.round for event in events if event.HasField("attacked")} == {2, 3}
