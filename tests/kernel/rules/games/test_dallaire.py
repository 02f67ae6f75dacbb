"""Dallaire's Core Rules."""

import pytest
from icepool import Die, d

from fracas.v1.replay_pb2 import Acted, Checked
from support.helpers import armed, fight
from support.small_fights import (
    ROOTED,
    actions,
    chance,
    chance_at_least,
    checks,
    die_sizes,
    each_turn,
    estimate,
    event_groups,
    event_subjects,
    far_fight,
    hero,
    hits,
    idle_foe,
    mean_of,
    member_results,
    metres_moved,
    pass_rate,
    replay_events,
    rolled_faces,
    simple,
    weapons_used,
    win_rate,
    with_conditions,
    with_side,
)

THREE_D6 = 3 @ d(6)
NO_KILLS = {"deadly_criticals": False}


def dallaire(party, foes=None, *tactics, **top):
    """A fight at 2 m, where an idle foe cannot hit back."""
    return fight(party, foes or idle_foe(), *tactics, **{"rules": "dallaire", "distance": 2, **top})


def one_shot(damage=1, **weapon):
    return armed(damage, range=5_000, shots=1, **weapon)


def volley(*tactics, **foe):
    """Six hundred attacks for 10 damage, each as a group of events. Nobody dies of three 6s."""
    scenario = dallaire(armed(10, range=9), idle_foe(**foe), *tactics, round_limit=300, house_rules=NO_KILLS)
    return event_groups(scenario, "attacked")


@pytest.mark.parametrize(("word", "number"), [("easy", 11), ("normal", 13), ("medium", 15), ("tough", 17)])
def test_d1_3d6_a_stat_and_a_skill_meet_the_number(word, number):
    check = {"attribute": "clever", "skill": 2, "difficulty": word}
    assert pass_rate(check, "dallaire", attributes={"clever": -1}) == chance_at_least(THREE_D6 + 1, number)


def test_d1_without_ties_an_attack_must_exceed_the_number_and_keeps_its_margin():
    rules = {"ties_hit": False, "deadly_criticals": False}
    scenario = far_fight(one_shot(), idle_foe(defence=11), simple(stunt="defence"), rules="dallaire", house_rules=rules)
    assert member_results(scenario)[0].damage_dealt.mean == mean_of(THREE_D6.map(lambda n: 1 + n - 11 if n > 11 else 0))


@pytest.mark.parametrize(("distance", "metres", "attacks"), [(1, 0, 2), (2, 1, 1), (7, 6, 1), (8, 7, 0), (99, 12, 0)])
def test_d2_two_actions_each_an_attack_or_up_to_6_m(distance, metres, attacks):
    scenario = dallaire(armed(1), distance=distance)
    assert (metres_moved(scenario), len(weapons_used(scenario))) == (metres, attacks)


def test_d2_an_aim_adds_2_to_the_next_attack_of_that_turn():
    """The gun jams half the time, so some turns end on an unused aim."""
    gunner = armed(0, range=99, test={"difficulty": 11})
    scenario = dallaire(gunner, idle_foe(), "random", round_limit=1000, house_rules=NO_KILLS)
    aimed, bonuses = False, set()
    for event in replay_events(scenario, "Hero", fights=20):
        if event.checked.purpose == Checked.PURPOSE_ATTACK:
            bonuses.add((aimed, event.checked.roll.bonus))
            aimed = False
        aimed = event.acted.kind == Acted.KIND_AIM or (aimed and not event.HasField("turn_started"))
    assert bonuses == {(True, 2), (False, 0)}


def test_d2_a_dodge_adds_2_against_one_attack_before_the_dodgers_next_turn():
    for first, numbers in ("Crew", [15, 13]), ("Foes", [13, 13]):
        scenario = dallaire(armed(0, range=9), idle_foe({"dodging": True}), first=first)
        assert [check.difficulty for check in checks(scenario, "attack")] == numbers


def test_d2_a_dodge_is_an_action_and_two_do_not_stack():
    dodger = {"name": "Dodger", "health": 100_000, **with_conditions(ROOTED)}
    top = {"round_limit": 500, "house_rules": NO_KILLS}
    scenario = dallaire(armed(0, range=99), dodger, "simple", "random", **top)
    assert {group["acted"].actions for group in actions(scenario, "dodge")} == {1}
    assert {check.difficulty for check in checks(scenario, "attack", "Hero")} == {13, 15}


def test_d2_a_side_drawn_at_random_acts_first():
    scenario = far_fight(hero(), idle_foe(count=3), rules="dallaire", first=None)
    assert estimate(scenario).sides[0].leads.value == chance(1 / 2)


@pytest.mark.parametrize(
    ("weapon", "bonus"), [({"reach": 2}, 1), ({"range": 2}, 3), ({"range": 2, "attribute": "social", "skill": 4}, 2)]
)
def test_d3_might_for_melee_and_deft_for_ranged_against_defence(weapon, bonus):
    attacker = {**armed(0, **weapon), "attributes": {"might": 1, "deft": 3, "social": -2}}
    check = checks(dallaire(attacker, idle_foe(defence="medium")), "attack")[0]
    assert (die_sizes(check.roll.dice), check.roll.bonus, check.difficulty) == ([6, 6, 6], bonus, 15)


def test_d3_a_hit_adds_its_margin():
    plain = [group for group in volley(defence=9) if len(set(rolled_faces(group["checked"].roll))) == 3]
    found = {group["checked"].roll.total: group["damaged"].damage if "damaged" in group else None for group in plain}
    assert found == {total: 10 + total - 9 if total >= 9 else None for total in range(6, 16)}


@pytest.mark.parametrize(
    ("word", "dice", "flat"),
    [("light", d(6), 3), ("medium", d(6) + 2, 5), ("heavy", 2 @ d(6), 7), ("extreme", 2 @ d(6) + 2, 9)],
)
def test_d4_damage_words(word, dice, flat):
    for fixed, damage in (False, dice), (True, Die([flat])):
        scenario = far_fight(hero(each_turn(damage=word)), rules="dallaire", house_rules={"fixed_damage": fixed})
        assert member_results(scenario)[0].damage_dealt.mean == mean_of(damage)


def test_d5_doubles_on_a_hit_add_the_unmatched_die():
    for group in volley(defence=9):
        low, middle, high = sorted(rolled_faces(group["checked"].roll))
        stunt = high if low == middle else low if middle == high else 0
        if (margin := low + middle + high - 9) >= 0:
            assert group["damaged"].damage == 10 + margin + stunt
        else:
            assert not {"stunt_spent", "damaged"} & set(group)


def test_d5_a_stunt_may_buy_metres_instead():
    """The first shot is the last, so it walks on with the stunt's metres and its second action's 6."""
    turns = event_groups(
        far_fight(one_shot(), idle_foe(defence=0), simple(stunt="move"), rules="dallaire"), "attacked", fights=9
    )
    stunts = [turn for turn in turns if "stunt_spent" in turn and "rolled" in turn]
    assert {turn["damaged"].damage - turn["checked"].roll.total for turn in stunts} == {1}
    assert {turn["moved"].metres - turn["checked"].stunt for turn in stunts} == {6}


def test_d5_a_stunt_may_buy_defence_against_the_next_attack_instead():
    gunner = {**one_shot(), "defence": 0, "health": 999}
    foe = {**gunner, **armed(0, range=9_000), "name": "Foe"}
    scenario = far_fight(gunner, foe, simple(stunt="defence"), rules="dallaire", house_rules=NO_KILLS)
    rolls = checks(scenario, "attack", fights=12)
    assert any(own.stunt for own in rolls[::3])
    assert [(own.stunt, 0) for own in rolls[::3]] == [
        (a.difficulty, b.difficulty) for a, b in zip(rolls[1::3], rolls[2::3], strict=True)
    ]


def test_d6_three_sixes_kill_whatever_the_number_and_no_gear_is_spent():
    foe = idle_foe(defence=99, armour={"reduction": 99, "durability": 99}, shield={"durability": 9})
    orders = simple(sacrifice_armour="always", sacrifice_shield="always")
    (foe,) = member_results(
        dallaire(armed(0, reach=2), foe, "simple", orders, house_rules={"wear": False}, round_limit=5), 1
    )
    assert foe.dead.value == chance(1 - (215 / 216) ** 10)
    assert (foe.armour_lost.mean, foe.shield_lost.mean) == (0, 0)


def test_d6_without_deadly_criticals_it_is_a_stunt_hit_with_no_less_than_no_margin():
    scenario = dallaire(armed(10, range=9), idle_foe(defence=99), round_limit=1000, house_rules=NO_KILLS)
    assert {damage for damage, _ in hits(scenario)} == {10 + 6}


@pytest.mark.parametrize(("check", "exact"), [({"difficulty": 99}, 1 / 216), ({"difficulty": 0}, 215 / 216)])
def test_d6_d7_criticals_hold_on_any_test(check, exact):
    assert pass_rate(check, "dallaire") == chance(exact)


def test_d7_three_ones_hit_the_first_standing_ally_beside_the_target_for_plain_damage():
    spots = {"far": [7, 0], "downed": [5, 1], "first": [6, 1], "second": [5, 0]}
    allies = [idle_foe({"down": name == "downed"}, name=name, at=at) for name, at in spots.items()]
    scenario = dallaire([{**one_shot(10), **with_conditions(ROOTED)}, *allies], idle_foe(defence=0), distance=5)
    taken = [ally.damage_taken.mean / 10 for ally in member_results(scenario)[1:]]
    assert taken == [0, 0, chance(1 / 216), 0]


@pytest.mark.parametrize(("weapon", "broken"), [({"durability": 3}, 1 / 216), ({}, 0)])
def test_d7_with_no_ally_there_the_weapon_breaks_if_it_can(weapon, broken):
    scenario = far_fight(one_shot(**weapon), idle_foe(defence=0), rules="dallaire", house_rules={"wear": False})
    assert member_results(scenario)[0].items_broken.mean == chance(broken)


def test_d8_defaults_and_down_at_0():
    scenario = far_fight(hero(each_turn(damage=5)), {"name": "Foe"}, rules="dallaire", round_limit=9)
    assert (hits(scenario), event_subjects(scenario, "downed")) == ([(5, 10), (5, 5), (5, 0)], ["Foe"])
    assert win_rate(far_fight(one_shot(), idle_foe(health=1), rules="dallaire")) == chance_at_least(THREE_D6, 13)


def test_d9_each_success_adds_1d6_of_effort():
    """Two tries, each even, at a task that needs 4."""
    task = {"effort": 4, "at": [0, 0], "test": {"difficulty": "easy"}}
    scenario = with_side(far_fight(hero(), idle_foe(), "tactical", rules="dallaire"), objectives=[task])
    assert win_rate(scenario) == chance_at_least(2 @ Die([0, d(6)]), 4)


def test_d10_every_shot_has_a_price_and_an_item_may_need_a_test():
    """Two tries, each even. A failure costs the action and no bullet."""
    scenario = dallaire(armed(0, range=9, test={"difficulty": "easy"}), house_rules=NO_KILLS)
    assert estimate(scenario).sides[0].cost.bullets.mean == mean_of(2 @ Die([0, 1]))
