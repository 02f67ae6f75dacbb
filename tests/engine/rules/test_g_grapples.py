"""Holds, escapes and seized weapons."""

import pytest
from icepool import d
from paper import GAMES, ROOTED, bearing, chance, hero, kinds, members, post, simple, story, victim, whose

from helpers import armed, fight

STRONG = {"vigor": 99, "might": 99, "muscles": 99, "strength": "d12+d12"}
TWO_ACTIONS = {"turn": "two_actions"}


def held(member, **figures):
    return {**member, "state": {"held_by": "Post"}, **figures}


def escapes(rules, own, holder):
    """The chance of its first try: only that leaves it the time to fire."""
    scenario = fight(
        held(armed(0, range=9), attributes=own), post(attributes=holder), rules=rules, house_rules=TWO_ACTIONS
    )
    return members(scenario)[0].bullets_spent.mean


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
    foes = [post(attributes=STRONG), post(name="Weak", health=9, at=[9, 0])]
    told = kinds(fight(held(armed(0)), foes, simple(target="weakest"), round_limit=99), "Hero")
    assert told.index("checked") < told.index("released") < told.index("moved")


def test_g1_the_held_can_strike_and_are_free_when_the_holder_drops():
    scenario = fight(held(armed(1)), [post(health=1), post(name="Other", at=[9, 0])])
    assert (whose(scenario, "downed"), whose(scenario, "released")) == (["Post"], ["Hero"])


@pytest.mark.parametrize(("at", "released"), [([2, 0], []), ([3, 0], ["Hero"])])
def test_g1_a_hold_ends_when_the_holder_moves(at, released):
    crew = [held(armed(0)), victim(name="Bait", health=1, at=at)]
    scenario = fight(crew, {**armed(0, ap=5), "name": "Post"}, foe_tactics=simple(target="weakest"))
    assert whose(scenario, "released") == released


@pytest.mark.parametrize("rules", GAMES)
def test_g1_a_grapple_may_seize_a_weapon_instead(rules):
    foe = post(weapons=[{"name": "gun", "damage": 0, "range": 99, "durability": 9}], attributes={"strength": "d2"})
    top = {"rules": rules, "house_rules": {**TWO_ACTIONS, "deadly_criticals": False}, "round_limit": 400}
    told = story(fight(hero(attributes=STRONG, health=100_000, **bearing(ROOTED)), foe, "random", **top), "Post")
    (seized,) = (n for n, event in enumerate(told) if event.grappled.weapon.name == "gun")
    assert {event.attacked.weapon.name for event in told[seized:] if event.HasField("attacked")} == {"fists"}
