"""The `script` style among walls and doors, in fights worked out on paper."""

import json

import pytest

import fracas_sim
from fracas.v1.scenario_pb2 import Door
from support.helpers import DUMMY, armed, events, fight
from support.small_fights import events_of, replay_events, with_side

# Three rooms in a row. The cellar door is between [3, 2] and [4, 2], and door 2 between [7, 2] and [8, 2].
WALLS = [[4, 0, 4, 2], [4, 3, 4, 5], [8, 0, 8, 2], [8, 3, 8, 5]]
AREAS = [{"name": "Back Room", "min": [9, 1], "max": [11, 3]}, {"name": "the hall", "min": [5, 0], "max": [7, 0]}]


def rooms(*lines, at=(0, 2), foe=(11, 4), doors=("closed", "closed"), hero=(), rounds=3, **more):
    script = [{"when": line[0], "do": line[1]} if isinstance(line, tuple) else line for line in lines]
    entries = [{"name": "cellar door", "line": [4, 2, 4, 3]}, {"line": [8, 2, 8, 3]}]
    entries = [{**entry, "state": state} for entry, state in zip(entries, doors, strict=True)]
    layout = {"width": 12, "height": 5, "walls": WALLS, "doors": entries, "areas": AREAS, **more}
    member = {**armed("1"), "at": at, **dict(hero)}
    return fight(member, {**DUMMY, "at": foe}, {"script": script}, distance=None, round_limit=rounds, map=layout)


def path(scenario):
    return [(move.to.x, move.to.y) for move in events_of(scenario, "moved", "Hero")]


def door_changes(scenario):
    return [(change.name, Door.State.Name(change.state)) for change in events(scenario, "door_changed")]


BOTH_OPENED = [("cellar door", "STATE_OPEN"), ("door 2", "STATE_OPEN")]


@pytest.mark.parametrize("do", ["open", "open door", "Open the door", "open the nearest door", "open a door"])
def test_open_door_walks_to_each_shut_door_in_turn(do):
    assert (path(rooms(do)), door_changes(rooms(do))) == ([(3, 2), (7, 2)], BOTH_OPENED)


@pytest.mark.parametrize(
    "do", ["open cellar door", "open the Cellar Door", 'open "cellar door"', "open cellar", "open door 1"]
)
def test_open_takes_a_name(do):
    scenario = rooms(do, at=(7, 2))
    assert (path(scenario), door_changes(scenario)) == ([(4, 2)], BOTH_OPENED[:1])


def test_the_way_to_a_named_door_leads_through_others():
    assert door_changes(rooms("open door 2")) == BOTH_OPENED


def test_a_locked_door_is_tried_until_it_opens():
    scenario = rooms("open cellar door", doors=("locked", "closed"), rounds=20)
    results = [check.success for check in events_of(scenario, "checked", "Hero")]
    assert results == [False] * (len(results) - 1) + [True]
    assert door_changes(scenario) == BOTH_OPENED[:1]


@pytest.mark.parametrize(
    ("do", "closed"),
    [
        ("close door", ["door 2", "cellar door"]),
        ("shut the door", ["door 2", "cellar door"]),
        ("close cellar door", ["cellar door"]),
    ],
)
def test_close_walks_to_an_open_door(do, closed):
    assert door_changes(rooms(do, at=(6, 2), doors=("open", "open"))) == [(name, "STATE_CLOSED") for name in closed]


@pytest.mark.parametrize(("do", "state"), [("open door", "open"), ("open door 2", "open"), ("close door", "locked")])
def test_a_line_is_skipped_if_no_door_needs_it(do, state):
    scenario = rooms(do, "move to 1, 2", doors=(state, state))
    assert (path(scenario), door_changes(scenario)) == ([(1, 2)], [])


@pytest.mark.parametrize(
    ("do", "end"),
    [
        ("move to back room", (10, 2)),
        ("go to the Back Room", (10, 2)),
        ('move into "Back Room"', (10, 2)),
        ("move to hall", (6, 0)),
        ("move to 9, 0", (9, 0)),
    ],
)
def test_a_move_opens_the_doors_in_its_way(do, end):
    assert path(rooms(do))[-1] == end


def test_the_middle_of_an_area_is_a_square_that_can_be_stood_on():
    assert path(rooms("move to back room", solid=[{"min": [10, 2], "max": [10, 2]}]))[-1] == (10, 1)


def test_a_large_body_goes_where_it_fits_in_the_area():
    assert path(rooms("move to back room", hero={"size": 3}, foe=(0, 0), at=(5, 1), rounds=6))[-1] == (9, 1)


@pytest.mark.parametrize(("area", "end"), [("a", (1, 0)), ("A", (3, 0)), ("b", (4, 0)), ("7", (5, 0))])
def test_a_drawings_areas_keep_their_case(area, end):
    members = {"name": "Hero", "at": [0, 0]}, {**DUMMY, "at": [6, 0]}
    scenario = fight(*members, {"script": [f"move to {area}"]}, distance=None, map={"drawing": ".a.AB7.\n......."})
    assert path(scenario) == [end]


def test_a_side_gathers_round_the_middle_of_an_area_and_stops():
    scenario = rooms("move to back room", hero={"count": 3}, rounds=8)
    ends = {
        e.combatant.label: (e.moved.to.x, e.moved.to.y, e.round) for e in replay_events(scenario) if e.HasField("moved")
    }
    assert len({end[:2] for end in ends.values()}) == 3
    assert all(9 <= x <= 11 and 1 <= y <= 3 and last_round < 6 for x, y, last_round in ends.values())


@pytest.mark.parametrize("do", ["attack", "approach", "grapple"])
def test_a_line_with_a_target_opens_the_doors_in_its_way(do):
    scenario = rooms(do)
    assert door_changes(scenario) == BOTH_OPENED
    assert path(scenario)[-1] in [(10, 3), (10, 4)]


def test_a_gunner_walks_only_until_it_has_a_shot():
    scenario = rooms("attack", foe=(11, 2), hero=armed("1", ap=4, range=30), doors=("open", "closed"))
    assert path(scenario) == [(7, 2)]
    assert events_of(scenario, "attacked", "Hero")


@pytest.mark.parametrize("do", ["break sight", "break line of sight", "get out of sight", "break_sight"])
def test_break_sight_takes_one_step_from_a_doorway_and_then_allows_hiding(do):
    scenario = rooms(do, "hide", at=(3, 2), foe=(11, 2), doors=("open", "open"))
    assert path(scenario) in ([(x, y)] for x in (2, 3, 4) for y in (1, 3))
    assert events_of(scenario, "checked", "Hero")


@pytest.mark.parametrize("do", ["hold doorway", "hold the doorway", "hold a doorway", "hold the door"])
def test_hold_doorway_stands_just_behind_the_opening(do):
    assert path(rooms(do, doors=("open", "open"))) == [(3, 2)]


def test_retreat_goes_through_an_open_door_and_not_a_shut_one():
    assert path(rooms("retreat", at=(6, 2), foe=(7, 2), doors=("open", "closed")))[-1][0] == 0
    assert path(rooms("retreat", at=(6, 2), foe=(7, 2)))[-1][0] == 4


def test_flee_opens_the_door_to_the_only_way_out():
    drawing = "#######\n#..#...\n#..+...\n#######"
    members = {"name": "Hero", "at": [2, 2]}, {**DUMMY, "at": [1, 1]}
    scenario = fight(*members, {"script": ["flee"]}, distance=None, round_limit=3, map={"drawing": drawing})
    assert (door_changes(scenario), path(scenario)[-1][0]) == ([("door 1", "STATE_OPEN")], 6)
    assert fracas_sim.estimate(scenario, fights=2).sides[0].members[0].fled.value == 1


@pytest.mark.parametrize(
    ("do", "extra"),
    [
        ("take cover", {"ground": [{"kind": "cover", "min": [6, 0], "max": [6, 0]}]}),
        ("work", {"objectives": [{"name": "safe", "effort": 999, "at": [7, 0]}]}),
    ],
)
def test_cover_and_tasks_are_reached_through_a_door(do, extra):
    scenario = with_side(rooms(do), **extra) if do == "work" else json.dumps(json.loads(rooms(do)) | extra)
    assert door_changes(scenario) == BOTH_OPENED[:1]
    assert path(scenario)[-1] in [(6, 0), (6, 1)]


@pytest.mark.parametrize(
    ("when", "if_seen"),
    [
        ("enemy is in sight", True),
        ("self is in sight", True),
        ("in sight", True),
        ("target is in line of sight", True),
        ("enemy is not out of sight", True),
        ("no enemy is in sight", False),
        ("self is not in sight", False),
        ("target is out of sight", False),
    ],
)
@pytest.mark.parametrize("state", ["open", "closed"])
def test_sight_is_tested_through_doors(when, if_seen, state):
    scenario = rooms((when, "approach"), foe=(6, 2), doors=(state, "closed"), rounds=1)
    assert bool(path(scenario)) == (if_seen == (state == "open"))


def test_an_ally_can_be_out_of_sight():
    party = [{"name": "Hero", "at": [0, 0]}, {**DUMMY, "name": "Friend", "at": [2, 0]}]
    tactics = {"script": [{"when": "ally is out of sight", "do": "move to 0, 1"}]}
    scenario = fight(party, {**DUMMY, "at": [2, 2]}, tactics, distance=None, map={"drawing": ".#.\n.#.\n..."})
    assert path(scenario) == [(0, 1)]
