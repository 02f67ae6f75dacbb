"""What reactions cost, the order that governs them, and follow-ups."""

import pytest

from support.helpers import armed, fight
from support.small_fights import (
    abilities_used,
    attacks_made,
    bystander,
    event_subjects,
    events_of,
    hits,
    member_results,
    script,
)

PARRY = {"name": "parry", "when": "is_attacked", "reaction": True, "modify": {"rolls": -1}}
FOLLOW_UP = {"name": "follow up", "when": "hits", "who": "ally", "reaction": True, "attack": "any"}
GUN = {"damage": 2, "ap": 3, "range": 9}
FLURRY = {**armed(5, attacks=9), "health": 100}


def defender(*abilities, **stats):
    return bystander("Foe", 1, 0, *abilities, **{"health": 9_999, **stats})


def turn_ap(scenario, who="Foe"):
    return [(turn.ap, turn.ap_owed) for turn in events_of(scenario, "turn_started", who)]


@pytest.mark.parametrize(
    ("ability", "stats", "times", "ap"),
    [
        ({}, {}, 2, (2, 8)),
        ({"ap": 5}, {}, 2, (0, 10)),
        ({"ap": 11}, {}, 0, (10, 0)),
        ({}, {"speed": 2}, 3, (0, 12)),
        ({}, {"state": {"bonus_ap": 3}}, 3, (1, 12)),
        ({}, {"state": {"ap_owed": 3}}, 1, (3, 7)),
    ],
)
def test_f15_n9_reactions_are_paid_from_the_next_turn_for_as_long_as_its_ap_last(ability, stats, times, ap):
    scenario = fight(FLURRY, defender({**PARRY, **ability}, **stats))
    assert [damage for damage, _ in hits(scenario)] == [4] * times + [5] * (9 - times)
    assert turn_ap(scenario) == [ap]
    assert member_results(scenario, 1)[0].reactions.mean == times


def test_f15_only_the_next_turn_pays():
    """It is left with 2 of its first turn's AP, and banks them."""
    scenario = fight(FLURRY, defender({**PARRY, "uses": 2}), round_limit=2)
    assert turn_ap(scenario) == [(2, 8), (12, 0)]


@pytest.mark.parametrize(("ability", "cost"), [({}, 3), ({"ap": 1}, 1)])
def test_f15_a_reaction_that_attacks_costs_the_weapons_ap_by_default(ability, cost):
    counter = {"when": "is_hit", "reaction": True, "attack": "any", **ability}
    assert turn_ap(fight(FLURRY, defender(counter, weapons=[GUN]))) == [(10 - cost, cost)]


@pytest.mark.parametrize(
    ("rules", "stats"), [("flare_fall", {"actions": 3}), ("dallaire", {}), ("punkapocalyptic", {}), ("serenity", {})]
)
def test_n9_one_with_actions_has_one_reaction_until_its_turn_starts(rules, stats):
    """Two heroes attack it before each of its turns, and it has two reactions to choose from."""
    party = [{**armed(0), "count": 2}]
    foe = defender(PARRY, {**PARRY, "name": "second"}, **stats)
    scenario = fight(party, foe, rules=rules, round_limit=3, house_rules={"deadly_criticals": False})
    assert abilities_used(scenario) == ["parry"] * 3
    assert len({turn.actions for turn in events_of(scenario, "turn_started", "Foe")}) == 1


def test_n9_a_fight_in_progress_states_who_has_reacted():
    scenario = fight(armed(0), defender(PARRY, state={"reacted": True}), rules="punkapocalyptic", round_limit=3)
    assert abilities_used(scenario) == ["parry"] * 2


@pytest.mark.parametrize(
    ("order", "used"),
    [("never", ["spite"]), ("free_attacks", ["spite", "free attack"]), ("always", ["parry", "spite", "free attack"])],
)
def test_n9_n7_the_order_says_which_reactions_to_take(order, used):
    """The hero attacks once and walks away. Spite is no reaction."""
    spite = {"name": "spite", "when": "is_hit", "damage": 0}
    foe = defender(PARRY, spite, tactics=script("end turn", react=order))
    lines = script(("ap = 10", "attack"), "retreat")
    assert (
        abilities_used(fight({**armed(1, ap=4), "health": 99}, foe, lines, house_rules={"free_attacks": True})) == used
    )


@pytest.mark.parametrize(("damage", "ap", "used"), [(500, 1, ["counter"]), (0, 10, [])])
def test_n9_the_judged_order_takes_a_reaction_that_gains_more_than_it_costs(damage, ap, used):
    counter = {"name": "counter", "when": "is_hit", "reaction": True, "damage": damage, "ap": ap}
    foe = defender(counter, weapons=[{"damage": 9}], tactics=script("end turn", react="judged"))
    assert abilities_used(fight(FLURRY, foe)) == used


def test_f15_f4_a_follow_up_attacks_the_same_target_and_adds_to_that_turns_total():
    """Neither 3 nor 2 reaches the threshold alone."""
    ally = bystander("Ally", 6, 0, FOLLOW_UP, weapons=[GUN])
    scenario = fight([armed(3), ally], [defender(threshold=5, health=3), bystander("Nearer", 7)])
    assert (attacks_made(scenario), hits(scenario)) == ([("Hero", "Foe"), ("Ally", "Foe")], [(3, 3), (2, 2)])
    assert turn_ap(scenario, "Ally") == [(7, 3)]


@pytest.mark.parametrize(("x", "follower"), [(5, "First"), (50, "Second")])
def test_f15_only_the_first_ally_who_can_follows_up(x, follower):
    allies = [
        bystander(name, at, 0, FOLLOW_UP, weapons=[GUN]) for name, at in (("First", x), ("Second", 4), ("Third", 3))
    ]
    assert event_subjects(fight([armed(3), *allies], defender()), "attacked") == ["Hero", follower]


def test_f15_an_ally_follows_up_once_in_a_turn_so_the_next_attack_falls_to_another():
    allies = [bystander(name, 3, 0, FOLLOW_UP, weapons=[GUN]) for name in ("First", "Second")]
    attackers = event_subjects(fight([armed(3, ap=3), *allies], defender()), "attacked")
    assert attackers == ["Hero", "First", "Hero", "Second", "Hero"]


def test_f15_nobody_follows_up_on_a_target_that_is_down():
    ally = bystander("Ally", 3, 0, FOLLOW_UP, weapons=[GUN])
    scenario = fight([armed(3), ally], [defender(health=3), bystander("Spare", 4)])
    assert (attacks_made(scenario), turn_ap(scenario, "Ally")) == ([("Hero", "Foe")], [(10, 0)])
