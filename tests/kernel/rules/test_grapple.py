"""Holds, escapes and seized weapons."""

import pytest
from icepool import d

from support.helpers import armed, fight
from support.small_fights import (
    GAMES,
    ROOTED,
    chance,
    event_kinds,
    event_subjects,
    hero,
    idle_foe,
    member_results,
    replay_events,
    simple,
    victim,
    with_conditions,
)

STRONG = {"vigor": 99, "might": 99, "muscles": 99, "strength": "d12+d12"}
TWO_ACTIONS = {"turn": "two_actions"}


def held(member, **stats):
    return {**member, "state": {"held_by": "Post"}, **stats}


def escapes(rules, own, holder):
    """The chance of its first try: only that leaves it the time to fire."""
    scenario = fight(
        held(armed(0, range=9), attributes=own), idle_foe(attributes=holder), rules=rules, house_rules=TWO_ACTIONS
    )
    return member_results(scenario)[0].bullets_spent.mean


@pytest.mark.parametrize(
    ("rules", "own", "holder", "success"),
    [
        ("flare_fall", {"vigor": 1}, {"vigor": 3}, d(12) + 1 >= 7 + 3),
        ("dallaire", {"might": 1}, {"might": 3}, 3 @ d(6) + 1 >= 11 + 3),
        ("punkapocalyptic", {"muscles": 11}, {"muscles": 14}, d(20) + 1 >= 14),
        ("serenity", {"strength": "d8"}, {"strength": "d4"}, d(8).map(lambda face: face > 1 and face >= d(4))),
    ],
)
def test_g1_the_held_cannot_shoot_until_they_win_the_same_roll_back(rules, own, holder, success):
    assert escapes(rules, own, holder) == chance(success.probability(True))


@pytest.mark.parametrize(
    ("rules", "exact"),
    [("flare_fall", 1 / 12), ("dallaire", 1 / 216), ("punkapocalyptic", 1 / 20), ("serenity", 1 / 2)],
)
def test_g1_the_best_possible_dice_always_escape(rules, exact):
    assert escapes(rules, {"strength": "d2"}, STRONG) == chance(exact)


def test_g1_the_held_cannot_move():
    foes = [idle_foe(attributes=STRONG), idle_foe(name="Weak", health=9, at=[9, 0])]
    events = event_kinds(fight(held(armed(0)), foes, simple(target="weakest"), round_limit=99), "Hero")
    assert events.index("checked") < events.index("released") < events.index("moved")


def test_g1_the_held_can_strike_and_are_free_when_the_holder_drops():
    scenario = fight(held(armed(1)), [idle_foe(health=1), idle_foe(name="Other", at=[9, 0])])
    assert (event_subjects(scenario, "downed"), event_subjects(scenario, "released")) == (["Post"], ["Hero"])


@pytest.mark.parametrize(("at", "released"), [([2, 0], []), ([3, 0], ["Hero"])])
def test_g1_a_hold_ends_when_the_holder_moves(at, released):
    party = [held(armed(0)), victim(name="Bait", health=1, at=at)]
    scenario = fight(party, {**armed(0, ap=5), "name": "Post"}, foe_tactics=simple(target="weakest"))
    assert event_subjects(scenario, "released") == released


@pytest.mark.parametrize("rules", GAMES)
def test_g1_a_grapple_may_seize_a_weapon_instead(rules):
    foe = idle_foe(weapons=[{"name": "gun", "damage": 0, "range": 99, "durability": 9}], attributes={"strength": "d2"})
    top = {"rules": rules, "house_rules": {**TWO_ACTIONS, "deadly_criticals": False}, "round_limit": 400}
    events = replay_events(
        fight(hero(attributes=STRONG, health=100_000, **with_conditions(ROOTED)), foe, "random", **top), "Post"
    )
    (seized,) = (n for n, event in enumerate(events) if event.grappled.weapon.name == "gun")
    assert {event.attacked.weapon.name for event in events[seized:] if event.HasField("attacked")} == {"fists"}
