"""Free attacks, and withdrawing."""

import pytest

from support.helpers import fight
from support.small_fights import (
    GAMES,
    actions,
    attacks_made,
    bystander,
    chance,
    each_turn,
    event_subjects,
    events_of,
    member_results,
    metres_moved,
    script,
    turn_summaries,
    weapons_used,
)
from support.small_maps import room

PUNK = {"rules": "punkapocalyptic"}
WITH_AP = {"house_rules": {"free_attacks": True}}
CLUB = {"name": "club", "damage": 2, "ap": 6}
GUN = {"name": "gun", "damage": 2, "range": 9}


def walker(*lines, **stats):
    return bystander("Hero", 0, tactics=script(*lines), **stats)


def guard(x=-1, y=0, name="Guard", **stats):
    return bystander(name, x, y, **{"weapons": [CLUB], **stats})


def stops(scenario):
    """Where each part of the hero's moves ended, along x."""
    return [move.to.x for move in events_of(scenario, "moved", "Hero")]


@pytest.mark.parametrize("rules", ["wasteland", *GAMES])
def test_n7_h_the_switch_is_on_only_in_punkapocalyptic(rules):
    def attacks(**top):
        return len(attacks_made(fight(walker("move to 4, 0"), guard(), rules=rules, **top)))

    assert attacks() == (rules == "punkapocalyptic")
    assert [attacks(house_rules={"free_attacks": on}) for on in (False, True)] == [0, 1]


def test_n7_it_is_an_ordinary_attack():
    (hero,) = member_results(fight(walker("move to 4, 0", health=2, defence=16), guard(), **PUNK))
    assert hero.down.value == chance(5 / 20)


@pytest.mark.parametrize(
    ("weapons", "used"), [([GUN, CLUB], "club"), ([GUN], "fists"), ([{**CLUB, "durability": 0}], "fists")]
)
def test_n7_it_uses_the_first_usable_melee_weapon_or_fists(weapons, used):
    assert weapons_used(fight(walker("move to 4, 0"), guard(weapons=weapons), **PUNK)) == [used]


@pytest.mark.parametrize(("goal", "parts"), [(2, [2]), (3, [2, 3]), (5, [2, 5])])
def test_n7_it_comes_just_before_the_step_out_of_reach_and_the_move_goes_on(goal, parts):
    scenario = fight(walker(f"move to {goal}, 0"), guard(weapons=[{**CLUB, "reach": 3}]), **PUNK)
    assert (stops(scenario), len(attacks_made(scenario))) == (parts, len(parts) - 1)


def test_n7_d2_a_move_in_parts_is_paid_for_as_one():
    scenario = fight(walker("move to 12, 0"), guard(2, 1), rules="dallaire", **WITH_AP)
    assert (stops(scenario)[0], stops(scenario)[-1]) == (3, 12)
    assert sum(move.actions for move in events_of(scenario, "moved")) == 2


def test_n7_walking_past_draws_one_from_each_enemy_and_none_from_allies_objects_or_the_downed():
    foes = [guard(5, 1, "Second"), guard(2, -1, "First"), guard(3, 1, "Fallen", state={"down": True})]
    foes.append({"name": "Crate", "traits": ["object"], "at": [3, -1], "health": 1})
    scenario = fight([walker("move to 9, 0"), guard(name="Ally")], foes, **WITH_AP)
    assert (event_subjects(scenario, "attacked"), stops(scenario)) == (["First", "Second"], [3, 6, 9])


def test_n7_a_mover_who_goes_down_stays_where_it_was():
    scenario = fight([walker("move to 9, 0", health=2), guard(name="Ally")], guard(2, 1), **WITH_AP)
    assert (stops(scenario), event_subjects(scenario, "downed")) == ([3], ["Hero"])


def test_n7_a_mover_who_is_moved_by_force_does_not_go_on():
    shover = guard(2, 1, weapons=[{**CLUB, "effects": [{"push": 2}]}])
    scenario = fight(walker(("ap = 10", "move to 9, 0")), shover, **WITH_AP)
    assert (stops(scenario), event_subjects(scenario, "shoved")) == ([3], ["Hero"])


def test_n7_a_move_ends_if_the_attack_slows_the_mover():
    """The first action's move ends after 3 m. The second is 6 - 2 m."""
    slow = {"when": "rolls", "condition": {"name": "hamstrung", "speed": -2}}
    hamstringer = guard(2, 1, weapons=[{**CLUB, "effects": [slow]}])
    assert stops(fight(walker("move to 12, 0"), hamstringer, rules="dallaire", **WITH_AP)) == [3, 7]


@pytest.mark.parametrize("top", [PUNK, WITH_AP])
def test_n7_it_makes_only_one_between_its_turns(top):
    """In each of two rounds, both walk past it."""
    lines = ("round = 1", "move to 5, 0"), ("round = 2", "move to 0, 0")
    party = [walker(*lines), {**walker(*lines), "name": "Second"}]
    scenario = fight(party, guard(2, 1, weapons=[{**CLUB, "ap": 1}]), round_limit=2, **top)
    assert attacks_made(scenario) == [("Guard", "Hero")] * 2


@pytest.mark.parametrize(("speed", "ap", "attacks"), [(0, 4, 1), (-4, 0, 1), (-5, 5, 0)])
def test_n7_f15_under_action_points_it_costs_the_weapons_ap(speed, ap, attacks):
    scenario = fight(walker("move to 4, 0"), guard(speed=speed), **WITH_AP)
    assert (events_of(scenario, "turn_started", "Guard")[0].ap, len(attacks_made(scenario))) == (ap, attacks)


def test_n7_it_uses_the_same_reaction_as_any_other():
    snarl = {"when": "turn_starts", "who": "enemy", "reaction": True, "damage": 0}
    assert attacks_made(fight(walker("move to 4, 0"), guard(abilities=[snarl]), **PUNK)) == []


def test_n7_c14_being_pushed_or_fleeing_from_the_edge_draws_none():
    scenario = fight(walker("end turn"), guard(abilities=[each_turn(push=5)]), **PUNK)
    assert (event_subjects(scenario, "shoved"), attacks_made(scenario)) == (["Hero"], [])
    scenario = fight(walker("flee"), guard(1), progress={"field": {"min": [0, 0], "max": [9, 9]}}, **PUNK)
    assert (turn_summaries(scenario), attacks_made(scenario)) == (["flee"], [])


@pytest.mark.parametrize(("walls", "attacks"), [([], 1), ([[0, 1, 9, 1]], 0)])
def test_n7_m3_on_a_map_reach_needs_sight(walls, attacks):
    scenario = fight(walker("move to 5, 0"), guard(1, 1), map=room(walls=walls), distance=None, **PUNK)
    assert (len(attacks_made(scenario)), stops(scenario)[-1]) == (attacks, 5)


@pytest.mark.parametrize(
    ("rules", "cost", "metres"),
    [("punkapocalyptic", (0, 1), 2 + 5), ("dallaire", (0, 1), 3 + 6), ("flare_fall", (4, 0), 3 + 6)],
)
def test_n7_withdrawing_gives_half_a_move_that_draws_none(rules, cost, metres):
    first_action = {"punkapocalyptic": "actions = 1", "dallaire": "actions = 2", "flare_fall": "ap = 10"}[rules]
    scenario = fight(walker((first_action, "withdraw"), "retreat"), guard(), rules=rules, **WITH_AP)
    assert [(group["acted"].ap, group["acted"].actions) for group in actions(scenario, "withdraw")] == [cost]
    assert (metres_moved(scenario), attacks_made(scenario)) == (metres, [])


@pytest.mark.parametrize(("reach", "attacks"), [(2, 0), (3, 1)])
def test_n7_only_that_many_metres_are_safe(reach, attacks):
    """Half of a Speed of 5 is 2 m. It starts 1 m from the guard, so it leaves a reach of 3 with its third."""
    scenario = fight(walker("withdraw", "retreat"), guard(weapons=[{**CLUB, "reach": reach}]), **PUNK)
    assert len(attacks_made(scenario)) == attacks


def test_n7_safe_metres_do_not_last_into_the_next_turn():
    scenario = fight(walker(("round = 1", "withdraw"), ("round = 2", "retreat")), guard(), round_limit=2, **PUNK)
    assert (turn_summaries(scenario)[0], len(attacks_made(scenario))) == ("withdraw", 1)


def test_n7_n9_withdrawing_does_not_avoid_other_abilities():
    trip = {"name": "trip", "when": "enemy_leaves", "damage": 1}
    scenario = fight(walker("withdraw", "retreat"), guard(abilities=[trip]), **PUNK)
    assert [used.name for used in events_of(scenario, "ability_used")] == ["trip"]


def test_n7_g1_the_held_cannot_withdraw():
    assert turn_summaries(fight(walker("withdraw", state={"held_by": "Guard"}), guard(), **PUNK)) == [""]
