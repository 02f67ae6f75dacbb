"""Studies change a scenario's members, and each must still have a place on its map."""

import pytest
from arena_helpers import OBJECT, at, prepared, rooms, scenario, side

from fracas.v1.scenario_pb2 import Member, Side
from fracas_sim.cancellation import Cancel
from fracas_sim.execution.fights_work import validate_resolved
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES
from fracas_sim.studies.variants import matchups
from fracas_sim.studies.variants.changes import Edit, apply_edits
from support.study_helpers import run_study

GATE = {"name": "Gate", **OBJECT}
PLACES = {
    "side": (side({}, GATE, start="West Room"), side({"health": 2}, start="east")),
    "member": (side({"start": "West Room"}, GATE), side({"start": "east"})),
    "at": (side(at(2, 2), GATE), side(at(8, 2))),
}


def after(*edits, sides=PLACES["member"]):
    return validate_resolved(apply_edits(prepared(*sides, map=rooms(object="Gate")).scenario, edits), Cancel())


def edit(path, value):
    return Edit(path, value, BUILT_IN_BESTIARIES, Cancel())


@pytest.mark.parametrize(
    ("place", "path", "value", "foes"),
    [
        ("side", "sides[1].members[0].count", "3", [(8, 2), (8, 1), (7, 2)]),
        ("member", "sides[1].members[0]", "{name: Other, health: 2}", [(8, 2)]),
        ("member", "sides[1].members[0]", "{at: [6, 0]}", [(6, 0)]),
        ("member", "sides[1].members[0].at", "[6, 0]", [(6, 0)]),
        ("at", "sides[1].members[0].start", "West Room", [(2, 1)]),
        ("at", "sides[1].members[0].count", "2", [(8, 2), (8, 1)]),
    ],
)
def test_a_change(place, path, value, foes):
    assert after(edit(path, value), sides=PLACES[place]).arena.squares[2:] == foes


def test_removing_the_map_removes_the_starts():
    assert after(edit("map", "default")).arena is None


@pytest.mark.parametrize("place", PLACES)
def test_a_sweeps_parties_and_foes_take_the_places_of_those_they_replace(place):
    entries = Side(members=[{}, {}, {}]), Member(name="Rat", count=2)
    party, foe = (matchups._Entry("entry", entry, BUILT_IN_BESTIARIES, Cancel()) for entry in entries)
    arena = after(party, foe, sides=PLACES[place]).arena
    assert arena.squares == [(2, 2), (2, 1), (1, 2), (4, 2), (8, 2), (8, 1)]
    assert arena.door_objects == [3]


@pytest.mark.parametrize("place", PLACES)
def test_a_day_takes_its_party_from_a_map_to_another_and_to_open_ground(place):
    hall = {"width": 6, "height": 6, "areas": [{"name": "hall", "min": [0, 0], "max": [5, 5]}]}
    base = scenario(side({"start": "hall"}, {"start": "hall"}), {"start": "hall"}, map=hall, round_limit=1)
    indoors = scenario(*PLACES[place], map=rooms(object="Gate"), round_limit=1)
    fights = [
        {"scenario": indoors, "foes": [{"health": 1}, {"health": 2}]},
        {"scenario": scenario({}, {}, round_limit=1)},
    ]
    result = run_study(base, fights=2, day=[{"fight": fight} for fight in fights])
    assert len(result.day.steps) == 2
