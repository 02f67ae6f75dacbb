"""The `simple` tactics, which docs/tactics.md specifies exactly."""

import json

import pytest

from support.helpers import armed, fight
from support.small_fights import (
    abilities_used,
    chance,
    event_kinds,
    event_subjects,
    events_of,
    far_fight,
    hero,
    idle_foe,
    member_results,
    metres_moved,
    replay_events,
    simple,
    turn_summaries,
    victim,
    weapons_used,
    with_conditions,
    with_side,
)


@pytest.mark.parametrize(("order", "label"), [("nearest", "near"), ("weakest", "weak and nearer")])
def test_t_targets(order, label):
    foes = [("weak", 8, 1), ("near", 3, 5), ("weak and nearer", 7, 1), ("as near", -3, 5), ("weak and as near", -7, 1)]
    foes = [victim(name=name, at=[x, 0], health=health) for name, x, health in foes]
    (attack,) = events_of(fight(armed(0, range=9), foes, {"style": "simple", "target": order}), "attacked")
    assert attack.target.label == label


def test_t_the_nearest_is_found_among_many_on_both_sides_of_the_list():
    def crowd(name, nearest):
        return {
            "name": name,
            "members": [victim(name=f"{name}{n}", at=[90 - n if n != nearest else 2, 0]) for n in range(37)],
        }

    for west, east, label in (35, -1, "W35"), (-1, 36, "E36"), (9, 0, "W9"):
        own = {"name": "Crew", "tactics": "simple", "members": [{**armed(0, range=99), "at": [0, 0]}]}
        scenario = json.dumps({"round_limit": 1, "sides": [crowd("W", west), own, crowd("E", east)]})
        assert events_of(scenario, "attacked")[0].target.label == label


def test_t_weakest_counts_stun_and_wounds():
    foes = [
        idle_foe({"wounds": 4}, name="wounded", health=9),
        idle_foe({"wounds": 2, "stun": 3}, name="both", health=9),
    ]
    (attack,) = events_of(fight(armed(0, range=9), foes, simple(target="weakest"), rules="serenity"), "attacked")
    assert attack.target.label == "both"


def test_t_a_random_target_is_uniform_and_kept_for_the_turn():
    foes = member_results(fight(armed(1, ap=2, range=9), victim(health=1, count=3), simple(target="random")), 1)
    assert [foe.down.value for foe in foes] == [chance(1 / 3)] * 3  # It takes all five shots to drop one.


def test_t_it_walks_even_when_no_attack_can_follow_and_takes_no_cheaper_weapon():
    scenario = fight(hero(weapons=[{"damage": 1, "ap": 9}, {"damage": 1, "ap": 1}]), distance=4)
    assert event_kinds(scenario, "Hero") == ["turn_started", "moved", "turn_ended"]


EMPTY = {"damage": 0, "ap": 3, "range": 2, "clip": 1, "loaded": 0}


@pytest.mark.parametrize(("reload", "turn"), [(5, "reload move attack"), (11, "")])
def test_t_it_reloads_its_first_weapon_before_it_moves_or_else_ends_its_turn(reload, turn):
    weapons = [{**EMPTY, "reload": reload}, {"damage": 0, "range": 9}]
    assert turn_summaries(fight(hero(weapons=weapons), distance=4)) == [turn]


def test_t_a_reload_leaves_the_free_move():
    scenario = fight(hero(weapons=[EMPTY]), idle_foe(), distance=99, rules="punkapocalyptic")
    assert (turn_summaries(scenario), metres_moved(scenario)) == (["reload move"], 5)


def test_t_with_no_enemy_to_go_for_it_does_not_reload():
    assert turn_summaries(fight(hero(weapons=[EMPTY]), victim(arrives=2))) == [""]


def test_t_it_takes_one_action_in_serenity():
    assert turn_summaries(fight(armed(0, skill="d12", rate=9), idle_foe(), rules="serenity")) == ["attack"]


def test_t_it_makes_every_free_attack_and_takes_no_other_reaction_and_does_not_withdraw():
    snarl = {"name": "snarl", "when": "turn_starts", "who": "enemy", "reaction": True, "damage": 50}
    foes = [{"name": "Guard", "health": 99, "abilities": [snarl]}, idle_foe(health=1, at=[-9, 0])]
    scenario = fight(hero(), foes, simple(target="weakest"), rules="punkapocalyptic")
    assert (abilities_used(scenario), turn_summaries(scenario)) == (["free attack"], ["move"])


@pytest.mark.parametrize(("ally", "distance", "weapon"), [(6, 9, "bomb"), (7, 9, "gun"), (-9, 2, "gun")])
def test_t_it_skips_a_blast_that_would_catch_its_own_side(ally, distance, weapon):
    weapons = [
        {"name": "bomb", "damage": 0, "range": 9, "blast": 2, "ap": 10},
        {"name": "gun", "damage": 0, "range": 9, "ap": 10},
    ]
    party = [hero(weapons=weapons), idle_foe(name="Ally", at=[ally, 0])]
    assert weapons_used(fight(party, idle_foe(), distance=distance)) == [weapon]


def test_t_it_does_not_walk_into_its_own_blast():
    weapons = [{"damage": 0, "range": 2, "blast": 2}, {"name": "gun", "damage": 0, "range": 9}]
    scenario = fight(hero(weapons=weapons), idle_foe(), distance=4)
    assert (events_of(scenario, "moved"), weapons_used(scenario)) == ([], ["gun", "gun"])


@pytest.mark.parametrize(("lost", "done"), [(4, ["attacked"]), (5, ["healed"])])
def test_t_it_recovers_at_half_its_health_and_the_turn_ends(lost, done):
    hurt = {**armed(0, range=5_000), "grit": 2, "state": {"health_lost": lost}}
    scenario = far_fight(
        hurt, idle_foe(), simple(recover="when_hurt"), rules="punkapocalyptic", house_rules={"turn": "two_actions"}
    )
    assert sorted({"attacked", "healed", "moved"} & set(event_kinds(scenario, "Hero"))) == done


@pytest.mark.parametrize(("order", "healed"), [("heal", []), ("judged", ["Hero"])])
def test_t_the_order_to_heal_by_luck_is_for_hits_and_not_for_poison(order, healed):
    poisoned = hero(**with_conditions("poisoned", health_lost=9))
    scenario = with_side(far_fight(poisoned, idle_foe(), simple(luck=order), rules="punkapocalyptic"), luck_tokens=1)
    assert (event_subjects(scenario, "downed"), event_subjects(scenario, "revived")) == (["Hero"], healed)


def test_t_it_does_nothing_else_without_orders():
    kit = {"armour": {"durability": 9}, "shield": {"durability": 9}, "grit": 9, "abilities": [{"damage": 99}]}
    member = {**armed("1d6", durability=9), **kit}
    scenario = fight(member, member, rules="punkapocalyptic", round_limit=50, house_rules={"armour_sacrifice": True})
    events = {event.WhichOneof("kind") for event in replay_events(with_side(scenario, luck_tokens=9), fights=9)}
    assert "downed" in events
    assert not events & {"acted", "ability_used", "luck_spent"}
    assert not events & {"armour_sacrificed", "shield_sacrificed", "weapon_sacrificed"}
