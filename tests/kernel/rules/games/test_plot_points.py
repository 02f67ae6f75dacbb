"""Serenity's plot points, and the order that spends them."""

import pytest
from icepool import Die, d

from support.helpers import armed, fight
from support.small_fights import (
    bystander,
    chance,
    die_sizes,
    each_turn,
    events_of,
    mean_of,
    member_results,
    script,
    simple,
)

TO_SUCCEED = simple(plot_points="to_succeed")


def at_least(die, number):
    return die.map(lambda face: max(face, number))


def shot(defence, points, tactics=TO_SUCCEED, **top):
    """The hero rolls a d2. A 1 is all 1s, which no plot point can mend."""
    gunner = {**armed(1, range=9), "attributes": {"agility": "d2"}, "plot_points": points}
    return fight(gunner, bystander("Foe", 5, defence=defence), tactics, rules="serenity", **top)


def ambush(damage, points, order="to_survive", **stats):
    """The hero has 10 Life Points, and takes one hit."""
    hero = bystander("Hero", 0, health=10, plot_points=points, tactics=script("end turn", plot_points=order), **stats)
    return fight(hero, bystander("Foe", 5, 0, each_turn(damage=damage)), rules="serenity")


@pytest.mark.parametrize(("short", "die"), [(1, d(2)), (3, d(6)), (6, d(12)), (7, d(12) + d(2)), (12, 2 @ d(12))])
def test_s10_n_points_buy_the_dice_of_step_n_which_give_at_least_n(short, die):
    """What they give beyond the shortfall is the margin, which adds to the weapon's 1."""
    scenario = shot(2 + short, 99)
    damage = (d(2) == 2).if_else(1 + at_least(die, short) - short, 0)
    assert member_results(scenario, 1)[0].health_lost.mean == mean_of(damage)
    assert member_results(scenario)[0].plot_points_spent.mean == mean_of(Die([0, short]))


@pytest.mark.parametrize(
    ("short", "points", "tactics"),
    [(3, 2, TO_SUCCEED), (13, 99, TO_SUCCEED), (1, 9, simple()), (1, 9, simple(plot_points="to_survive"))],
)
def test_s10_none_go_on_a_roll_without_enough_of_them_past_12_or_without_the_order(short, points, tactics):
    scenario = shot(2 + short, points, tactics)
    assert (events_of(scenario, "plot_points_spent", fights=20), events_of(scenario, "damaged", fights=20)) == ([], [])


def test_s10_they_run_out():
    spent = events_of(shot(2 + 3, 7, round_limit=50), "plot_points_spent")
    assert [(event.points, die_sizes(event.dice), event.points_left) for event in spent] == [(3, [6], 4), (3, [6], 1)]


def test_s10_they_mend_any_check():
    """A roll of 2d6 falls short of 7 by 1 or 2 on 9 of its 36 ways, and reaches it on 21."""
    roller = bystander("Hero", 0, 0, each_turn(roll={"difficulty": 7}, damage=100), plot_points=2)
    roller["tactics"] = script("end turn", plot_points="to_succeed")
    (foe,) = member_results(fight(roller, bystander("Foe", 5), rules="serenity"), 1)
    assert foe.down.value == chance((21 + 9) / 36)


def test_s10_on_a_hit_that_would_drop_it_it_spends_the_excess_after_armour():
    """14 less 2 is 3 more than it can survive."""
    (hero,) = member_results(ambush(14, 9, armour={"reduction": 2}))
    assert (hero.down.value, hero.plot_points_spent.mean) == (0, 3)
    assert hero.health_lost.mean == mean_of(12 - at_least(d(6), 3))


@pytest.mark.parametrize(
    ("damage", "points", "spent", "down"),
    [
        (9, 9, 0, 0),
        (12, 2, 2, 2 / 4),  # A d4 must take off 3.
        (13, 2, 2, 3 / 4),
        (14, 2, 0, 1),  # A d4 cannot take off 5.
        (29, 99, 12, 1 - 15 / 144),  # Two d12 must take off 20.
    ],
)
def test_s10_with_too_few_it_spends_all_that_it_can_if_they_might_save_it(damage, points, spent, down):
    (hero,) = member_results(ambush(damage, points))
    assert (hero.plot_points_spent.mean, hero.down.value) == (spent, chance(down))


@pytest.mark.parametrize(("order", "down"), [("never", 1), ("to_succeed", 1), ("to_survive", 0), ("judged", 0)])
def test_s10_the_order_says_whether_they_come_off_damage(order, down):
    assert member_results(ambush(10, 9, order))[0].down.value == down
