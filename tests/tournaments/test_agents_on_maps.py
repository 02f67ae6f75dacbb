"""Agents on maps, through a server on loopback."""

import json
import random
import runpy

import pytest

import fracas_sim
from fracas.v1.agent_pb2 import Action
from fracas.v1.scenario_pb2 import Door, Square
from fracas_sim.tournaments.agents.fragments import FragmentCache
from support.helpers import AMBUSH, DUMMY, ROOT, armed, fight
from support.indoor_fights import CELLAR

focus = runpy.run_path(str(ROOT / "examples/agents/focus.py"))["focus"]
DRAWING = """\
##########
#...#....#
#...+....#
#...#....#
##########
"""


def watch(client, agent, scenario, **options):
    """The match, and each decision in it as an observation, a briefing and an action."""
    decisions = []

    def watched(seen, briefing):
        decisions.append((seen, briefing, agent(seen, briefing)))
        return decisions[-1][2]

    return client.play_match(watched, scenario, seed=1, **options), decisions


def any_kind(dice):
    def agent(seen, _briefing):
        skipped = Action.KIND_SURRENDER, Action.KIND_AIM_AT  # An aim would take half of the AP for moves and doors.
        kind = dice.choice(sorted({(a.kind, a.move) for a in seen.actions if a.kind not in skipped}))
        return dice.choice([action for action in seen.actions if (action.kind, action.move) == kind])

    return agent


def test_the_example_gets_through_a_door_as_worked_out_on_paper(client):
    members = {**armed("9", ap=1), "at": [1, 2]}, {**DUMMY, "health": 1, "threshold": 1, "at": [7, 2]}
    match, decisions = watch(client, focus, fight(*members, distance=None, map={"drawing": DRAWING}), fights=1)
    assert match.win.value == 1
    assert [(a.kind, a.move, a.cost, a.metres, a.toward.x) for _, _, a in decisions] == [
        (Action.KIND_APPROACH, Action.MOVE_APPROACH, 2, 2, 3),
        (Action.KIND_OPEN, Action.MOVE_UNSPECIFIED, 3, 0, 0),
        (Action.KIND_APPROACH, Action.MOVE_APPROACH, 3, 3, 6),
        (Action.KIND_ATTACK, Action.MOVE_UNSPECIFIED, 1, 0, 0),
    ]
    assert [action.HasField("door") for _, _, action in decisions] == [False, True, False, False]
    assert [(list(seen.doors), list(seen.in_sight), list(seen.walking_distances)) for seen, _, _ in decisions] == [
        ([Door.STATE_CLOSED], [True, False], [0, 6]),
        ([Door.STATE_CLOSED], [True, False], [0, 4]),
        ([Door.STATE_OPEN], [True, True], [0, 4]),
        ([Door.STATE_OPEN], [True, True], [0, 1]),
    ]


def test_the_briefing_has_the_resolved_map_the_sizes_and_the_doors_objects(client):
    foes = [{**DUMMY, "at": [6, 1], "size": 2}, {"name": "Planks", "traits": ["object"]}]
    layout = {"drawing": DRAWING, "doors": [{"number": 1, "name": "hatch", "object": "Planks", "state": "locked"}]}
    scenario = fight({"at": [1, 1]}, foes, distance=None, map=layout)
    _, ((seen, briefing, _),) = watch(client, lambda seen, _: seen.actions[0], scenario, fights=1)
    (door,) = briefing.map.doors
    assert (briefing.map.width, briefing.map.height, briefing.map.drawing) == (10, 5, "")
    assert (door.name, door.state, door.line.x1, door.line.x2) == ("hatch", Door.STATE_LOCKED, 4, 4)
    assert [(sheet.size, sheet.HasField("door")) for sheet in briefing.combatants] == [
        (1, False),
        (2, False),
        (1, True),
    ]
    assert (seen.field.max, list(seen.doors)) == (Square(x=9, y=4), [Door.STATE_LOCKED])


def test_without_a_map_an_observation_has_nothing_of_one(client):
    _, ((seen, briefing, _), *_) = watch(client, focus, AMBUSH, fights=1)
    assert not any((briefing.HasField("map"), seen.doors, seen.in_sight, seen.walking_distances))
    assert {sheet.size for sheet in briefing.combatants} == {1}
    assert {action.move for action in seen.actions if action.kind == Action.KIND_MOVE} == {
        Action.MOVE_STEP,
        Action.MOVE_LONG_STEP,
        Action.MOVE_TO_EDGE,
    }


@pytest.mark.parametrize("rules", ["wasteland", "dallaire"])
def test_each_move_ends_where_it_says_and_each_door_changes_as_it_says(client, rules):
    scenario = json.dumps(json.loads(CELLAR.replace(', "ap": 4', "")) | {"rules": rules, "round_limit": 6})
    match, decisions = watch(client, any_kind(random.Random(1)), scenario, fights=40, fights_at_once=5)
    latest, checked = {}, set()
    for seen, _, action in decisions:
        before, taken = latest.get(seen.fight, (None, None))
        latest[seen.fight] = seen, action
        if before is None or (before.round, before.actor) != (seen.round, seen.actor):
            continue
        spent = before.points - seen.points
        assert spent == taken.cost
        assert taken.HasField("ground") == (taken.move == Action.MOVE_TO_GROUND)
        if taken.move:
            assert seen.combatants[seen.actor].at == taken.toward
        elif taken.HasField("door"):
            assert seen.doors[taken.door] == (Door.STATE_OPEN if taken.kind == Action.KIND_OPEN else Door.STATE_CLOSED)
        checked.add(Action.Move.Name(taken.move) if taken.move else Action.Kind.Name(taken.kind))
    assert match.outcomes.forfeits == 0
    assert checked >= {"KIND_OPEN", "KIND_CLOSE", *Action.Move.keys()} - {"MOVE_UNSPECIFIED", "MOVE_TO_TASK"}


def test_a_match_is_the_same_on_a_server_and_with_any_number_of_fights_at_once(client):
    match = client.play_match(focus, CELLAR, fights=40, seed=2, fights_at_once=40)
    assert match == fracas_sim.play_match(focus, CELLAR, fights=40, seed=2, fights_at_once=1)
    assert match.outcomes.draws == 0 < match.outcomes.wins


def test_the_fragment_cache_changes_no_observation(monkeypatch):
    def observed():
        return [seen for seen, _, _ in watch(fracas_sim, any_kind(random.Random(1)), CELLAR, fights=6)[1]]

    cached = observed()
    monkeypatch.setattr(FragmentCache, "get", lambda _cache, _key: None)
    assert cached == observed()
