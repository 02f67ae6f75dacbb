"""Members with their own number of actions, and weapons that make several attacks."""

import pytest

from support.helpers import armed, fight
from support.small_fights import (
    abilities_used,
    attacks_made,
    bystander,
    chance,
    each_turn,
    events_of,
    far_fight,
    hero,
    member_results,
    metres_moved,
    script,
    simple,
    turn_summaries,
    weapons_used,
    win_rate,
    with_conditions,
)

FOE = bystander("Foe", 1, defence=7)


def targets(scenario):
    return [target for attacker, target in attacks_made(scenario) if attacker == "Hero"]


@pytest.mark.parametrize("rules", ["flare_fall", "dallaire", "punkapocalyptic", "serenity"])
@pytest.mark.parametrize("count", [1, 3])
def test_n2_each_action_is_one_attack_whatever_its_ap(rules, count):
    top = {"rules": rules, "house_rules": {"deadly_criticals": False}}
    attacks = events_of(fight({**armed(0, ap=99), "actions": count}, FOE, **top), "attacked")
    assert [(attack.ap, attack.actions) for attack in attacks] == [(0, 1)] * count


@pytest.mark.parametrize(
    ("rules", "stats", "metres"),
    [
        ("flare_fall", {}, 3 * 6),
        ("flare_fall", {"move": 4, "speed": 9}, 3 * 4),
        ("flare_fall", with_conditions({"name": "slow", "speed": -1}), 3 * 5),
        ("dallaire", {"move": 4}, 3 * 4),
        ("punkapocalyptic", {"speed": 4}, 4 + 3 * 4),
    ],
)
def test_n2_each_action_may_be_a_move_and_the_free_move_stays(rules, stats, metres):
    assert metres_moved(far_fight(hero(actions=3, **stats), rules=rules), "Hero") == metres


@pytest.mark.parametrize(("x", "attacks"), [(2, 2), (7, 2), (8, 1), (13, 1), (14, 0)])
def test_n2_what_is_left_of_a_move_is_lost(x, attacks):
    assert len(weapons_used(fight({**armed(0), "actions": 3}, bystander("Foe", x)))) == attacks


def test_n2_a_monster_has_no_ap_to_bank_to_gain_or_to_count():
    party = [bystander("Hero", 0, actions=2), bystander("Ally", 0, 1, each_turn(grant_ap=5, radius=9))]
    scenario = fight(party, FOE, round_limit=2)
    assert [(turn.ap, turn.actions) for turn in events_of(scenario, "turn_started", "Hero")] == [(0, 2)] * 2
    monster = member_results(fight({**armed(0), "actions": 2}, FOE))[0]
    assert (monster.ap_used.mean, monster.ap_banked.mean, monster.ap_wasted.mean) == (0, 0, 0)


def test_n2_an_ability_costs_a_monster_its_actions_and_a_reload_costs_it_one():
    roar = {"name": "roar", "damage": 0, "ap": 99, "actions": 2}
    monster = {**armed(0, clip=1, reload=99), "actions": 5, "abilities": [roar]}
    scenario = fight(monster, FOE, script("use roar", "attack"))
    assert (abilities_used(scenario), turn_summaries(scenario)) == (["roar"], ["attack reload attack"])


def test_n2_f5_a_monsters_speed_sets_its_place_in_the_order():
    scenario = fight(armed(0), {**armed(0), "name": "Foe", "actions": 1, "speed": 1}, first=None)
    assert attacks_made(scenario) == [("Foe", "Hero"), ("Hero", "Foe")]


def test_n2_granted_actions_come_at_once_in_ones_own_turn_and_otherwise_for_the_next():
    leader = {**armed(0), "abilities": [each_turn(grant_actions=1, radius=9, uses=1)]}
    scenario = fight([leader, {**armed(0), "name": "Ally"}], FOE, rules="punkapocalyptic", round_limit=2)
    assert turn_summaries(scenario) == turn_summaries(scenario, "Ally") == ["attack attack", "attack"]


def test_n2_actions_granted_for_the_next_turn_do_not_add_up():
    grants = [each_turn(grant_actions=count, radius=9) for count in (1, 3, 2)]
    scenario = fight([bystander("Hero", 0, 0, *grants), bystander("Ally", -1)], FOE, rules="punkapocalyptic")
    assert events_of(scenario, "turn_started", "Ally")[0].actions == 1 + 3


def test_n3_one_payment_buys_all_the_attacks_and_each_spends_ammunition():
    attacks = events_of(fight({**armed(0, ap=5, attacks=3, range=9), "bullets": 9}, FOE), "attacked")
    assert [attack.ap for attack in attacks] == [5, 0, 0, 5, 0, 0]
    assert [attack.ammunition_left for attack in attacks] == [8, 7, 6, 5, 4, 3]


def test_n3_each_attack_has_its_own_roll():
    """Each hits on half of the d20's faces, and it takes all three."""
    foe = bystander("Foe", 1, health=3, defence=11)
    assert win_rate(fight(armed(1, attacks=3), foe, rules="punkapocalyptic")) == chance(1 / 8)


def test_n3_d10_each_attack_has_its_own_test_of_the_weapon():
    """Each works on half of the d12's faces, and one is enough."""
    assert win_rate(fight(armed(1, attacks=3, test={"difficulty": 7}), {**FOE, "health": 1})) == chance(7 / 8)


@pytest.mark.parametrize(
    ("tactics", "second"),
    [
        (simple(), "Near"),
        (script("attack First"), "Weak"),
        (script("attack First", target="nearest"), "Near"),
    ],
)
def test_n3_when_the_target_drops_the_rest_go_to_another_in_range(tactics, second):
    foes = [("First", 1, 2), ("Near", 2, 9), ("Weak", 3, 5), ("Out of range", 4, 1)]
    foes = [bystander(name, x, health=health) for name, x, health in foes]
    assert targets(fight(armed(1, attacks=4, reach=3), foes, tactics)) == ["First"] * 2 + [second] * 2


def test_n3_the_rest_are_lost_with_nobody_in_range():
    """It drops the first with 4 AP, and walks 2 m. It then has to pay again."""
    scenario = fight(armed(1, ap=4, attacks=3), [{**FOE, "health": 1}, bystander("Far", 3)])
    assert [attack.ap for attack in events_of(scenario, "attacked")] == [4, 4, 0, 0]


def test_n3_the_rest_are_lost_when_the_clip_or_the_ammunition_runs_out():
    assert (
        turn_summaries(fight(armed(0, attacks=5, range=9, clip=2, reload=1), FOE, round_limit=2))[0] == "attack attack"
    )
    assert weapons_used(fight(armed(0, name="bow", attacks=5, range=9, shots=3), FOE)) == ["bow"] * 3


def test_n3_a5_the_rest_are_lost_when_the_weapon_breaks():
    scenario = fight(armed(0, name="club", attacks=3, durability=1), FOE, simple(sacrifice_weapon="on_miss"))
    assert weapons_used(scenario) == ["club"]


def test_n3_a_rate_limits_the_payments_in_each_turn():
    scenario = fight(armed(0, name="gun", ap=1, attacks=2, rate=3), FOE, script("attack with gun"), round_limit=2)
    assert [turn.count("attack") for turn in turn_summaries(scenario)] == [6, 6]
