"""Doors, and hiding out of sight."""

import pytest

import fracas_sim
from support.small_fights import (
    GAMES,
    ROOTED,
    actions,
    chance,
    checks,
    event_kinds,
    event_subjects,
    events_of,
    win_rate,
)
from support.small_maps import (
    DIVIDING_WALLS,
    dummy,
    fighter,
    map_fight,
    move_costs,
    room,
    script,
    squares_walked,
    two_rooms,
)

DOOR = {"name": "Door", "traits": ["object"], "health": 1, "threshold": 1}
IMPOSSIBLE = {"difficulty": 99}


def gunner(x, y, ap=7, metres=99):
    return fighter(x, y, weapons=[{"damage": 1, "ap": ap, "range": metres}])


@pytest.mark.parametrize("rules", GAMES)
@pytest.mark.parametrize(("verb", "state"), [("open", "closed"), ("close", "open")])
@pytest.mark.parametrize("x", [4, 5])
def test_m4_a_door_costs_3_ap_or_one_action_from_either_side(rules, verb, state, x):
    foe = {"name": "Post", "at": [9, 0], "health": 9, "state": {"conditions": ["stunned", ROOTED]}}
    scenario = map_fight(two_rooms(state=state), fighter(x, 2, health=9), foe, script(f"{verb} door"), rules=rules)
    (group,) = actions(scenario, verb, "Hero")
    assert (group["acted"].ap, group["acted"].actions) == ((3, 0) if rules == "flare_fall" else (0, 1))
    assert ("door_changed" in group, squares_walked(scenario)) == (True, [])


def test_m4_a_door_is_not_opened_from_beside_its_post():
    """The diagonal step from [4, 1] meets the door, but the wall too."""
    assert squares_walked(map_fight(two_rooms(), fighter(4, 1), dummy(9, 0), script("open door"))) == [(4, 2)]


def test_m4_t_simple_walks_to_a_door_opens_it_and_walks_on():
    scenario = map_fight(two_rooms(), fighter(0, 2), dummy(9, 2))
    assert event_kinds(scenario, "Hero")[1:5] == ["moved", "acted", "door_changed", "moved"]
    assert move_costs(scenario) == [4, 10 - 4 - 3]


def test_m4_t_at_a_door_that_simple_cannot_pay_for_its_turn_ends():
    scenario = map_fight(two_rooms(), fighter(0, 2, speed=-4), dummy(9, 2))
    assert (move_costs(scenario), events_of(scenario, "turn_ended", "Hero")[0].ap_banked) == ([4], 2)


def test_m4_t_simple_opens_a_door_only_to_see_through_it():
    scenario = map_fight(two_rooms(), gunner(4, 2), dummy(9, 2))
    assert event_kinds(scenario, "Hero")[1:4] == ["acted", "door_changed", "attacked"]


@pytest.mark.parametrize(("wall_end", "opens"), [(4, False), (6, True)])
def test_m4_t_simple_counts_a_door_as_3_m(wall_end, opens):
    """To be beside [7, 2] costs 2 + 3 through the door, and 4 or 8 round the end of the wall."""
    spec = room(10, 8, walls=[[5, 0, 5, 2], [5, 3, 5, wall_end]], doors=[{"line": [5, 2, 5, 3]}])
    scenario = map_fight(spec, fighter(4, 2), dummy(7, 2))
    assert ("door_changed" in event_kinds(scenario), sum(move_costs(scenario))) == (opens, 2 if opens else 4)


def test_m4_a_failure_at_a_lock_spends_the_cost():
    scenario = map_fight(two_rooms(lock=IMPOSSIBLE), fighter(4, 2), dummy(9, 0), script("open door"))
    assert ([check.success for check in checks(scenario, "lock")], events_of(scenario, "door_changed")) == (
        [False] * 3,
        [],
    )
    assert events_of(scenario, "turn_ended", "Hero")[0].ap_banked == 1


def test_m4_a_lock_takes_its_check():
    """It has the AP for one try and one shot, and a d12 + 2 reaches 10 on five faces."""
    hero = gunner(4, 2) | {"attributes": {"vigor": 2}}
    foe = dummy(9, 2, health=1, threshold=1)
    assert win_rate(map_fight(two_rooms(lock={"attribute": "vigor"}), hero, foe)) == chance(5 / 12)


def test_m4_a_door_is_never_locked_again():
    tactics, lock = script("close door", "open door"), {"difficulty": 0}
    scenario = map_fight(two_rooms(lock=lock), fighter(4, 2), dummy(9, 0), tactics)
    assert (len(events_of(scenario, "door_changed")), len(checks(scenario, "lock"))) == (3, 1)


@pytest.mark.parametrize(("metres", "walk"), [(5, []), (4, [1])])
def test_m4_c13_a_doors_range_is_1_m_more_than_that_of_the_square_before_it(metres, walk):
    scenario = map_fight(
        two_rooms(object="Door"), gunner(0, 2, 9, metres), [DOOR, dummy(9, 0)], script("attack Door with weapon 1")
    )
    assert (move_costs(scenario), event_subjects(scenario, "downed")) == (walk, ["Door"])


def test_m4_c13_a_broken_door_is_open_for_good():
    spec, tactics = two_rooms(object="Door", lock=IMPOSSIBLE), script("attack Door", "close door", "move to 6, 2")
    scenario = map_fight(spec, gunner(4, 2, ap=1), [DOOR, dummy(9, 0)], tactics)
    assert [change.broken for change in events_of(scenario, "door_changed")] == [True]
    assert squares_walked(scenario)[-1] == (6, 2)


def test_m4_an_exported_turn_has_the_doors_as_they_stand():
    scenario = map_fight(two_rooms(), fighter(4, 2), dummy(9, 2))
    before, after = (fracas_sim.export_turn(scenario, turn).scenario.map.doors[0] for turn in (1, 2))
    assert (before.state == before.STATE_OPEN, after.state == after.STATE_OPEN) == (False, True)


@pytest.mark.parametrize(("foes", "hides"), [([(9, 0)], True), ([(5, 0)], True), ([(9, 0), (0, 5)], False)])
def test_m4_g2_whoever_no_enemy_sees_may_hide(foes, hides):
    """An enemy within 2 m does not notice it through a wall."""
    watchers = [dummy(x, y, f"Watcher {x}") for x, y in foes]
    scenario = map_fight(two_rooms(), fighter(4, 0, attributes={"speed": 20}), watchers, script("hide"))
    assert ("hid" in event_kinds(scenario)) == hides


@pytest.mark.parametrize(("goal", "revealed"), [("0, 0", []), ("3, 2", ["Hero"])])
def test_m4_g2_the_hidden_are_revealed_by_moving_into_sight(goal, revealed):
    lurker = fighter(4, 0, state={"hidden": True})
    scenario = map_fight(room(walls=DIVIDING_WALLS), lurker, dummy(9, 2), script(f"move to {goal}"))
    assert event_subjects(scenario, "revealed") == revealed


@pytest.mark.parametrize(("goal", "revealed"), [("4, 2", []), ("5, 2", ["Dummy"])])
def test_m4_g2_the_hidden_are_revealed_when_an_enemy_comes_into_sight(goal, revealed):
    lurker = dummy(5, 5, state={"hidden": True})
    scenario = map_fight(room(walls=DIVIDING_WALLS), fighter(0, 2), lurker, script(f"move to {goal}"))
    assert event_subjects(scenario, "revealed") == revealed


@pytest.mark.parametrize(("x", "has_cover", "revealed"), [(6, True, ["Dummy"]), (7, True, []), (7, False, ["Dummy"])])
def test_m4_g2_opening_a_door_reveals_the_hidden_unless_they_have_cover_over_2_m_away(x, has_cover, revealed):
    lurker, cover = dummy(x, 2, state={"hidden": True}), [{"kind": "cover", "min": [6, 2], "max": [7, 2]}]
    scenario = map_fight(two_rooms(), fighter(4, 2), lurker, script("open door"), ground=cover * has_cover)
    assert event_subjects(scenario, "revealed") == revealed
