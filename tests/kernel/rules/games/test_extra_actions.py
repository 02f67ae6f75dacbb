"""Several actions in one of Serenity's turns."""

import pytest
from icepool import d

from support.helpers import armed, fight
from support.small_fights import (
    bystander,
    chance,
    checks,
    die_sizes,
    script,
    turn_summaries,
    weapons_used,
    win_rate,
    with_side,
)

FOE = bystander("Foe", 1, defence=7)


def serenity(party, *lines, foe=FOE, **top):
    return fight({**party, "attributes": {"agility": "d12"}}, foe, script(*lines), rules="serenity", **top)


def gunner(damage=0, **weapon):
    return armed(damage, **{"name": "gun", "range": 9, "skill": "d8", "rate": 9, **weapon})


def attack_dice(scenario):
    return [die_sizes(check.roll.dice) for check in checks(scenario, "attack")]


@pytest.mark.parametrize(("actions", "skill"), [(1, 8), (2, 6), (3, 4), (4, 2)])
def test_s9_each_action_past_the_first_puts_a_step_down_on_the_skill_of_them_all(actions, skill):
    """The first line holds again after an attack, when it is too late for another extra action."""
    scenario = serenity(gunner(), (f"actions < {actions}", "extra action"), "attack")
    assert turn_summaries(scenario) == [" ".join(["extra_action"] * (actions - 1) + ["attack"] * actions)]
    assert attack_dice(scenario) == [[12, skill]] * actions


def test_s9_two_shots_hit_as_their_dice_say():
    miss = (d(12) + d(6)).probability("<", 7)
    scenario = serenity(gunner(1), ("actions < 2", "extra action"), "attack", foe={**FOE, "health": 1})
    assert win_rate(scenario) == chance(1 - miss**2)


@pytest.mark.parametrize(("skill", "extra"), [("none", 0), ("d2", 0), ("d4", 1), ("d12", 5)])
def test_s9_no_skill_may_fall_below_d2(skill, extra):
    assert turn_summaries(serenity(gunner(skill=skill), "extra action"))[0].count("extra_action") == extra


def test_s9_an_action_with_too_little_skill_is_then_not_allowed():
    weapons = [{"name": "knife", "damage": 0, "skill": "d2"}, *gunner(skill="d4", rate=1)["weapons"]]
    lines = "extra action", "grapple", "attack with fists", "attack with knife", "attack with gun", "retreat"
    scenario = serenity({"name": "Hero", "weapons": weapons}, *lines)
    assert (weapons_used(scenario), checks(scenario, "grapple")) == (["gun"], [])


def test_s9_a_move_may_come_first_and_a_reload_needs_no_skill():
    lines = "move to 0, 1", "extra action", "attack"
    assert turn_summaries(serenity(gunner(skill="d4", clip=1, loaded=0), *lines)) == ["move extra_action reload attack"]


def test_s9_the_penalty_ends_with_the_turn():
    scenario = serenity(gunner(skill="d4"), ("round = 1", "extra action"), "attack", round_limit=2)
    assert attack_dice(scenario) == [[12, 2], [12, 2], [12, 4]]


def test_s9_it_lowers_a_chosen_abilitys_roll_and_a_task_but_not_a_granted_attack():
    check = {"attribute": "agility", "skill": "d8"}
    party = {**gunner(), "abilities": [{"name": "trick", "roll": {**check, "difficulty": 0}, "attack": "gun"}]}
    scenario = serenity(party, ("actions < 2", "extra action"), "use trick", "work")
    scenario = with_side(scenario, objectives=[{"successes": 9, "at": [0, 0], "test": check}])
    found = [die_sizes(checks(scenario, purpose, fights=2)[0].roll.dice) for purpose in ("ability", "task", "attack")]
    assert found == [[12, 6], [12, 6], [12, 8]]


@pytest.mark.parametrize(("rate", "stats", "attacks"), [(None, {}, 1), (2, {}, 2), (None, {"actions": 3}, 3)])
def test_s9_a_weapons_rate_limits_its_attacks_and_is_by_default_its_owners_actions(rate, stats, attacks):
    weapon = {"name": "gun", "damage": 0, "range": 9, "skill": "d8"} | ({"rate": rate} if rate else {})
    scenario = serenity({"name": "Hero", "weapons": [weapon], **stats}, "extra action", "attack with gun")
    assert weapons_used(scenario) == ["gun"] * attacks


def test_s9_h_only_step_dice_with_a_move_and_an_action_have_extra_actions():
    scenario = serenity(gunner(), "extra action", "attack", house_rules={"turn": "two_actions"})
    assert turn_summaries(scenario) == ["attack attack"]
