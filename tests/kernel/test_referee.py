"""The referee can fail: it rejects a replay whose events, map or stat blocks have been altered."""

import json

import pytest

import fracas_sim
from fracas.v1.scenario_pb2 import Square
from referee.fight import check_replay
from support.helpers import DUMMY, armed, fight
from support.small_fights import each_turn
from support.small_maps import DIVIDING_WALLS, dummy, fighter, map_fight, room, script, shooter, two_rooms

WALK = script("move to 6, 2")
ACROSS = [[5, 0, 5, 5]]


def played(scenario):
    return list(fracas_sim.replay(scenario))


def first(events, kind):
    return next(getattr(event, kind) for event in events if event.HasField(kind))


def assert_rejected(scenario, events, cause, **map_changes):
    data = json.loads(scenario)
    data["map"] |= map_changes
    with pytest.raises(AssertionError, match=cause):
        check_replay(fracas_sim.load_scenario(json.dumps(data)), events)


def with_path(scenario, *squares):
    """The events, with another path for the first move, at 1 AP a step."""
    events = played(scenario)
    move = first(events, "moved")
    del move.path[:]
    move.path.extend(Square(x=x, y=y) for x, y in squares)
    move.to.CopyFrom(move.path[-1])
    move.metres = move.ap = len(squares)
    return events


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ([(4, 1), (5, 1), (6, 2)], r"from \(4, 1\) to \(5, 1\) is barred"),
        ([(4, 1), (5, 2), (6, 2)], r"from \(4, 1\) to \(5, 2\) is barred"),
        ([(4, 2), (6, 2)], r"from \(4, 2\) to \(6, 2\) is barred"),
        ([(4, 2), (5, 2), (6, 1), (6, 2)], "in the way"),
        ([(4, 2), (5, 2), (6, 3)], "ends on someone"),
    ],
    ids=["through a wall", "round a corner", "a jump", "through an enemy", "onto an ally"],
)
def test_an_illegal_path_is_rejected(path, cause):
    scenario = map_fight(room(walls=DIVIDING_WALLS), [fighter(3, 2), dummy(6, 3, "Ally")], dummy(6, 1), WALK)
    assert_rejected(scenario, with_path(scenario, *path), cause)


def test_a_step_through_a_window_or_a_closed_door_is_rejected():
    scenario = map_fight(two_rooms(state="open"), fighter(3, 2), dummy(9, 0), WALK)
    assert_rejected(scenario, played(scenario), "is barred", windows=ACROSS)
    events = played(scenario)
    door = first(events, "fight_started").map.doors[0]
    door.state = door.STATE_CLOSED
    assert_rejected(scenario, events, "is barred", **two_rooms())


def test_a_shot_without_sight_is_rejected():
    scenario = map_fight(room(), shooter(1, 2), dummy(8, 2), script("attack with weapon 1"))
    assert_rejected(scenario, played(scenario), "out of sight", walls=ACROSS)


def test_a_blast_through_a_wall_is_rejected():
    scenario = map_fight(room(), shooter(1, 2, blast=1), [dummy(4, 2), dummy(5, 2, "Other")])
    assert_rejected(scenario, played(scenario), "expected turn_ended", walls=ACROSS)


def test_a_push_through_a_wall_is_rejected():
    scenario = map_fight(room(), fighter(1, 2, abilities=[each_turn(push=5)]), dummy(2, 2), script("end turn"))
    assert_rejected(scenario, played(scenario), r"\(4, 2\)", walls=ACROSS)


def test_a_door_opened_from_afar_is_rejected():
    scenario = map_fight(two_rooms(), fighter(4, 2), dummy(9, 0), script("open door"))
    assert_rejected(scenario, played(scenario), "not at the door", doors=[{"line": [7, 2, 7, 3]}])


def test_squeezing_for_the_price_of_a_walk_is_rejected():
    scenario = map_fight(room(10, 2), fighter(0, 0, size=2), dummy(9, 0), script("move to 7, 0"))
    assert_rejected(scenario, played(scenario), "difficult_metres", walls=[[5, 1, 5, 2]])


@pytest.mark.parametrize(
    ("path", "cause"),
    [([(0, 1), (1, 2), (2, 2), (3, 2), (4, 2)], "no cheapest way"), ([(1, 2), (2, 2)], "stops short")],
)
def test_simple_must_take_a_cheapest_way_as_far_as_it_can(path, cause):
    scenario = map_fight(room(), fighter(0, 2), dummy(5, 2))
    assert_rejected(scenario, with_path(scenario, *path), cause)


def test_simple_must_attack_the_nearest():
    scenario = map_fight(room(), shooter(0, 2), [dummy(3, 2), dummy(5, 2, "Other")])
    events = played(scenario)
    first(events, "attacked").target.index = 2
    assert_rejected(scenario, events, "attacks the nearest")


def trait(when, **keys):
    return {"abilities": [{"name": "trait", "when": when, **keys}]}


def gun(**keys):
    return armed("1d4", ap=3, range=2, **keys)


# The keys of the hero and of its foe as the fight is played, and then as the referee is told that they were.
MISSTATED = {
    "a bigger clip": (gun(clip=1), {}, gun(clip=2), {}),
    "a slower reload": (gun(clip=1, reload=1), {}, gun(clip=1, reload=2), {}),
    "fewer actions": ({"actions": 3}, {}, {"actions": 2}, {}),
    "more attacks": (gun(attacks=2), {}, gun(attacks=3), {}),
    "a lower rate": (gun(), {}, gun(rate=2), {}),
    "another die kept": (armed("9d6kh"), {}, armed("9d6kl"), {}),
    "no reroll": (armed("9d2r1"), {}, armed("9d2"), {}),
    "another multiplier": (armed("2*1d6"), {}, armed("3*1d6"), {}),
    "a bonus from elsewhere": ({**armed("1d6"), "attributes": {"vigor": 2}}, {}, armed("1d6+2"), {}),
    "a resistance": (gun(type="fire"), {}, gun(type="fire"), {"resists": ["fire"]}),
    "an immunity": (gun(type="fire"), {}, gun(type="fire"), {"immune": ["fire"]}),
    "armour with a threshold": ({}, {}, {}, {"armour": {"threshold": 1}}),
    "a trait that never worked": ({}, {}, {}, trait("is_hit", damage=1)),
    "another event": ({}, trait("is_hit", damage=1), {}, trait("is_attacked", damage=1)),
    "a test that fails": ({}, trait("is_hit", damage=1), {}, trait("is_hit", damage=1, test="attack is ranged")),
    "a trait that repeats": ({}, trait("is_hit", damage=1), {}, trait("is_hit", damage=1, repeats=True)),
    "a reaction for free": ({}, trait("is_hit", damage=1), {}, trait("is_hit", damage=1, reaction=True)),
    "morale that never broke": ({}, {}, {"morale": "round = 1"}, {}),
}


@pytest.mark.parametrize("case", MISSTATED)
def test_a_replay_of_other_stat_blocks_is_rejected(case):
    def scenario(hero, foe):
        return fracas_sim.load_scenario(fight(hero, DUMMY | foe, house_rules={"exploding_dice": False}))

    true, misstated = scenario(*MISSTATED[case][:2]), scenario(*MISSTATED[case][2:])
    check_replay(true, played(true))
    with pytest.raises(AssertionError):
        check_replay(misstated, played(true))


@pytest.mark.parametrize("has_free_attacks", [False, True])
def test_a_free_attack_that_is_missing_or_is_not_due_is_rejected(has_free_attacks):
    def scenario(free_attacks):
        rules = {"house_rules": {"free_attacks": free_attacks}, "rules": "dallaire"}
        return fracas_sim.load_scenario(fight({"health": 99}, {}, script("retreat"), **rules))

    events = played(scenario(has_free_attacks))
    first(events, "fight_started").switches.free_attacks = not has_free_attacks
    with pytest.raises(AssertionError, match="no step sets off" if has_free_attacks else "expected ability_used"):
        check_replay(scenario(not has_free_attacks), events)
