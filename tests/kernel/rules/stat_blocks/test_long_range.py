"""Shots past a weapon's range."""

import pytest
from icepool import d

from support.helpers import armed, fight
from support.small_fights import (
    GAMES,
    attacks_made,
    bystander,
    chance,
    chance_at_least,
    checks,
    die_sizes,
    events_of,
    mean_of,
    member_results,
    metres_moved,
    script,
    win_rate,
)

FROM_AFAR = script("attack at long range")


def shot(x, rules, damage=1, foe=(), house_rules=None, tactics=FROM_AFAR, **weapon):
    """The hero has one action, and a weapon with a range of 10."""
    gunner = {**armed(damage, range=10, **weapon), "actions": 1}
    return fight(gunner, bystander("Foe", x, **dict(foe)), tactics, rules=rules, house_rules=house_rules)


def shoots_from_its_place(scenario):
    return bool(attacks_made(scenario)) and not metres_moved(scenario)


@pytest.mark.parametrize(
    ("x", "weapon", "damage"), [(10, {}, d(20)), (11, {}, d(20).lowest(2)), (11, {"advantage": 1}, d(20))]
)
def test_n8_under_d12_it_is_one_disadvantage(x, weapon, damage):
    scenario = shot(x, "flare_fall", "1d20", house_rules={"exploding_dice": False}, **weapon)
    assert member_results(scenario, 1)[0].health_lost.mean == mean_of(damage)
    assert events_of(scenario, "attacked")[0].long_range == (x > 10)


@pytest.mark.parametrize(
    ("rules", "near", "far"), [("dallaire", 3 @ d(6), 3 @ d(6) - 2), ("punkapocalyptic", d(20), d(20) - d(6))]
)
def test_n8_it_is_2_off_3d6_or_one_complication(rules, near, far):
    found = [win_rate(shot(x, rules, foe={"health": 1, "defence": 10}, long_range=20)) for x in (10, 11)]
    assert found == [chance_at_least(near, 10), chance_at_least(far, 10)]


@pytest.mark.parametrize(("skill", "dice"), [("d12", [8, 6]), ("d6", [6, 2]), ("d4", [6]), ("d2", [6])])
def test_n8_under_step_dice_it_is_two_skill_steps_down_to_none_at_the_least(skill, dice):
    assert die_sizes(checks(shot(11, "serenity", skill=skill), "attack")[0].roll.dice) == dice


@pytest.mark.parametrize(
    ("rules", "switch", "weapon", "reach"),
    [
        ("wasteland", None, {}, 10),
        ("dallaire", None, {}, 10),
        ("punkapocalyptic", None, {}, 20),
        ("serenity", None, {}, 20),
        ("flare_fall", "none", {}, 10),
        ("dallaire", "double", {}, 20),
        ("flare_fall", None, {"long_range": 15}, 15),
        ("wasteland", None, {"long_range": 15}, 15),
        ("flare_fall", None, {"thrown": True}, 10),
        ("punkapocalyptic", None, {"thrown": True, "long_range": 15}, 15),
    ],
)
def test_n8_how_far_a_weapon_reaches(rules, switch, weapon, reach):
    house_rules = {"long_range": switch} if switch else None
    found = [shoots_from_its_place(shot(x, rules, house_rules=house_rules, **weapon)) for x in (reach, reach + 1)]
    assert found == [True, False]


@pytest.mark.parametrize(("rules", "house_rules"), [("flare_fall", None), ("dallaire", {"long_range": "unlimited"})])
def test_n8_it_may_have_no_limit(rules, house_rules):
    assert shoots_from_its_place(shot(5_000, rules, house_rules=house_rules))


def test_n8_a_melee_weapon_has_none():
    assert not shoots_from_its_place(fight(armed(1, reach=10), bystander("Foe", 11), FROM_AFAR, rules="flare_fall"))


def test_n8_c10_a_blast_has_none_unless_it_states_one_and_the_penalty_only_under_d12():
    throw = {"tactics": script("attack with bomb at long range"), "name": "bomb", "blast": 1}
    assert not shoots_from_its_place(shot(11, "flare_fall", **throw))
    scenario = shot(11, "flare_fall", "1d2", {"health": 2}, {"exploding_dice": False}, long_range=20, **throw)
    assert win_rate(scenario) == chance(1 / 4)  # Both rolls of the d2 must show a 2.
    clumsy = {"health": 2, "attributes": {"feet": 0}}  # Only a 20 halves the blast.
    assert win_rate(shot(11, "punkapocalyptic", "1d2", clumsy, long_range=20, **throw)) == chance(1 / 2 * 19 / 20)


@pytest.mark.parametrize("rules", GAMES)
@pytest.mark.parametrize("tactics", ["simple", script("attack")])
def test_n8_t_neither_simple_nor_a_plain_line_of_a_script_shoots_at_long_range(rules, tactics):
    assert metres_moved(shot(13, rules, tactics=tactics, long_range=20)) == 3


@pytest.mark.parametrize(("x", "attacks"), [(10, 1), (11, 0)])
def test_n8_n9_a_granted_attack_is_never_at_long_range(x, attacks):
    sentry = bystander("Hero", 0, 0, {"when": "turn_starts", "attack": "any"}, weapons=[{"damage": 1, "range": 10}])
    assert len(attacks_made(fight(sentry, bystander("Foe", x), rules="flare_fall"))) == attacks
