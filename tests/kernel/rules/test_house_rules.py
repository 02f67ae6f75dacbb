"""A ruleset is only a preset of switches."""

import pytest
from icepool import d

import fracas_sim
from referee.defaults import PRESETS
from support.helpers import armed, fight, validation_errors
from support.small_fights import (
    FIGHTS,
    chance,
    checks,
    each_turn,
    event_kinds,
    events_of,
    far_fight,
    hero,
    hits,
    idle_foe,
    mean_of,
    member_results,
    simple,
    victim,
    with_side,
)


@pytest.mark.parametrize(("order", "party_leads"), [("listed", 1), ("random_side", 0.5), ("speed", 0)])
def test_h_the_order_is_a_switch_and_the_estimate_says_who_led(order, party_leads):
    scenario = fight({"speed": 0}, {"speed": 1}, first=None, house_rules={"order": order})
    assert fracas_sim.estimate(scenario, fights=FIGHTS).sides[0].leads.value == chance(party_leads)


def test_h_base_ap_and_fixed_damage():
    assert hits(fight(armed("medium"), victim(), house_rules={"base_ap": 20, "fixed_damage": True})) == [(5, 2), (5, 1)]


@pytest.mark.parametrize("rules", PRESETS)
def test_h_any_ruleset_with_anothers_column_plays_the_same_fights(rules):
    gear = {"armour": {"reduction": 1, "durability": 3}, "shield": {"durability": 2}, "count": 2}
    member = {**armed("2d6", ap=4, durability=2), **gear}

    def played(**top):
        scenario = fight(member, member, "tactical", "tactical", first=None, round_limit=9, distance=9, **top)
        return fracas_sim.estimate(with_side(scenario, missions=1), fights=300).sides

    assert all(played(rules=other, house_rules=PRESETS[rules]) == played(rules=rules) for other in PRESETS)


@pytest.mark.parametrize("rules", PRESETS)
@pytest.mark.parametrize("on", [False, True])
def test_h_wear_sacrifices_and_luck_are_switches_in_every_ruleset(rules, on):
    foe = idle_foe({"health_lost": 8}, health=9, armour={"durability": 2}, shield={"durability": 2})
    top = {"rules": rules, "house_rules": dict.fromkeys(("wear", "armour_sacrifice", "luck_pool"), on)}
    scenario = far_fight(
        hero(each_turn(damage=5, range=5_000)), foe, "simple", simple(sacrifice_armour="always", luck="heal"), **top
    )
    switched = {"wear_rolled", "armour_sacrificed", "luck_spent"}
    assert switched & set(event_kinds(with_side(scenario, 1, luck_tokens=1))) == (switched if on else set())


def test_h_margins_can_cross_thresholds():
    """Against a defence of 0, a hit for no damage deals its 3d6, unless they are three 1s."""
    rules = {"rolls": "three_d6", "deadly_criticals": False}
    scenario = fight(
        {**armed(0), "health": 1}, idle_foe(defence=0, threshold=5), simple(stunt="defence"), house_rules=rules
    )
    assert member_results(scenario, 1)[0].health_lost.mean == mean_of(3 @ d(6) // 5)


def test_h_only_damage_dice_explode():
    top = {"rules": "serenity", "house_rules": {"exploding_dice": True}, "round_limit": 60}
    scenario = far_fight(armed("1d2", range=5_000), idle_foe(defence=0), **top)
    assert not any(die.exploded for check in checks(scenario, "attack") for die in check.roll.dice)
    assert any(die.exploded for rolled in events_of(scenario, "rolled") for die in rolled.roll.dice)


@pytest.mark.parametrize(
    ("rules", "house_rules", "reason"),
    [
        ("dallaire", {"order": "initiative"}, "needs rolls: step_dice"),
        ("serenity", {"rolls": "d20", "order": "listed"}, "needs rolls: step_dice"),
        ("dallaire", {"harm": "health_and_grit"}, "give a health"),
        ("dallaire", {"turn": "move_and_action"}, "give a speed"),
        ("punkapocalyptic", {"exploding_dice": True}, "no meaning"),
        ("wasteland", {"base_ap": 101}, "limit of 100"),
    ],
)
def test_h_a_mix_that_lacks_something_or_means_nothing_is_refused_with_the_reason(rules, house_rules, reason):
    scenario = fight(hero(), hero(), simple(luck="maximise"), rules=rules, house_rules=house_rules)
    assert reason in validation_errors(scenario)[0].message
