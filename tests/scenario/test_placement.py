"""Where everyone starts, on a map or with `blocking`."""

import pytest
from arena_helpers import BLOCKING, DOWN, OBJECT, area, at, only_error, prepared, rooms, side, squares

from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.scenario_pb2 import Door
from support.helpers import crowd

FOE = at(8, 0)
NO_BLOCKING = {"house_rules": {"blocking": False}}


def test_open_ground_has_no_arena():
    assert prepared({}, {}).arena is None


def test_a_column_leaves_room_for_sizes_on_a_field_that_covers_every_distance():
    task = {"effort": 5, "at": [0, -20]}
    party = side({"size": 3}, {"size": 0.5}, {"size": 2, "count": 2}, objectives=[task])
    arena = prepared(party, {}, distance="6-30", **BLOCKING).arena
    assert arena.squares == [(None, 0), (None, 3), (None, 4), (None, 6), (None, 0)]
    assert (arena.map, arena.sizes, list(arena.footprints)) == (None, [3, 1, 2, 2, 1], [2, 3])
    assert arena.layout[:4] == (-12, -32, 12 + 31 + 12, 32 + 7 + 12)
    assert prepared(at(100, 0), {}, distance="6-30", **BLOCKING).arena.layout.left == 6 - 12


def test_a_given_field_is_the_layout():
    progress = {"field": {"min": [-2, -1], "max": [12, 3]}}
    assert prepared({}, {}, progress=progress, **BLOCKING).arena.layout[:4] == (-2, -1, 15, 5)


def test_a_count_fills_the_nearest_squares_and_the_field_grows_with_it():
    arena = prepared(at(0, 0, count=9), at(30, 0), **BLOCKING).arena
    assert arena.squares[:5] == [(0, 0), (0, -1), (-1, 0), (1, 0), (0, 1)]
    assert set(arena.squares[5:9]) == {(-1, -1), (1, -1), (-1, 1), (1, 1)}
    assert (arena.layout.left, arena.layout.top) == (-13, -13)


def test_a_count_gives_way_to_exact_squares_and_to_a_column_at_any_distance():
    assert squares(side(at(5, 5, count=2), at(5, 5)), {}, **BLOCKING)[:3] == [(5, 4), (4, 5), (5, 5)]
    assert squares(side(at(5, 5, count=2), at(5, 4, count=1)), {}, **BLOCKING)[:3] == [(5, 5), (4, 5), (5, 4)]
    assert all(y != 0 for _x, y in squares(at(9, 0, count=6), {}, distance="2-20", **BLOCKING)[:6])


@pytest.mark.parametrize(("state", "passes"), [("closed", False), ("locked", False), ("open", True)])
def test_a_count_spreads_by_walking(state, passes):
    placed = squares(at(4, 2, count=25), FOE, map=rooms(state=state))[:25]
    assert len(set(placed)) == 25
    assert any(x > 4 for x, _y in placed) == passes


def test_without_blocking_squares_are_shared_and_sizes_are_1():
    arena = prepared(at(1, 1, count=3, size=20), at(1, 1), map=rooms(), **NO_BLOCKING).arena
    assert (arena.squares, arena.sizes, arena.footprints) == ([(1, 1)] * 4, [1] * 4, {})
    placed = squares(side(crowd(28), start="east"), at(0, 0), map=rooms(), **NO_BLOCKING)[:28]
    assert {placed.count(square) for square in placed} == {2}


def test_the_downed_and_those_who_left_share_squares():
    party = side(at(1, 1, **DOWN), at(1, 1), at(1, 1, state={"left": "fled"}), at(1, 1, count=2, **DOWN))
    assert squares(party, FOE, map=rooms())[:5] == [(1, 1)] * 5
    assert len(set(squares(side(DOWN, crowd(14), start="east"), at(0, 0), map=rooms())[1:15])) == 14


def test_an_area_fills_from_its_middle():
    party = side(crowd(5), at(0, 0), {"start": "EAST"}, start="west_room")
    assert squares(party, FOE, map=rooms()) == [(2, 2), (2, 1), (1, 2), (3, 2), (2, 3), (0, 0), (8, 2), (8, 0)]


def test_rectangles_that_share_a_name_are_one_area_and_an_exact_name_wins():
    given = rooms() | {"areas": [area("a", 0, 0, 0, 1), area("a", 3, 3, 3, 3), area("A", 8, 4, 9, 4)]}
    placed = squares(side(crowd(3), start="a"), {"start": "A"}, map=given)
    assert (set(placed[:3]), placed[3]) == ({(0, 0), (0, 1), (3, 3)}, (8, 4))


def test_an_area_that_a_wall_divides_fills_its_larger_part_first():
    given = rooms() | {"doors": [], "windows": [[5, 2, 5, 3]], "areas": [area("a", 2, 0, 6, 4)]}
    assert all(x < 5 for x, _y in squares(side(crowd(15), start="a"), FOE, map=given)[:15])


def test_large_bodies_are_placed_first_and_fill_an_area_exactly():
    given = rooms() | {"areas": [area("a", 0, 0, 3, 3)]}
    placed = squares(side(crowd(4), {"size": 2, "count": 3}, start="a"), FOE, map=given)
    taken = placed[:4] + [(x + dx, y + dy) for x, y in placed[4:7] for dx in (0, 1) for dy in (0, 1)]
    assert sorted(taken) == [(x, y) for x in range(4) for y in range(4)]
    assert squares({"size": 3, "start": "West Room"}, FOE, map=rooms())[0] == (1, 1)


def test_a_large_body_takes_nothing_beyond_a_wall_or_a_door():
    assert squares(at(4, 1, size=3), at(5, 2), map=rooms(state="open")) == [(4, 1), (5, 2)]
    assert "at a size of 3 overlaps" in only_error(at(4, 3), at(2, 1, size=3), map=rooms())


def test_a_column_on_a_map_has_an_x():
    assert squares({"count": 2, "size": 2}, {}, map=rooms(), distance=7) == [(0, 0), (0, 2), (7, 0)]


@pytest.mark.parametrize(
    ("entry", "own", "square"),
    [({"at": {"x": 0, "y": 0}}, {"start": "east"}, (8, 2)), ({"start": "east"}, at(1, 1), (1, 1))],
)
def test_a_members_place_replaces_its_entrys(entry, own, square):
    bestiary = Bestiary(members=[{"name": "Guard", "health": 9, **entry}])
    encounter = prepared({"name": "Guard", **own}, FOE, map=rooms(), bestiaries=[bestiary])
    assert (encounter.arena.squares[0], encounter.combatants[0].member.health) == (square, 9)


@pytest.mark.parametrize(("state", "door"), [({}, Door.STATE_LOCKED), (DOWN, Door.STATE_OPEN)])
def test_a_doors_object_takes_no_square(state, door):
    gate = at(-7, 99, name="Gate", size=30, **OBJECT, **state)
    encounter = prepared(at(4, 2), side(FOE, gate), map=rooms(object="gate", state="locked"))
    arena = encounter.arena
    assert (arena.squares, arena.sizes, arena.door_objects) == ([(4, 2), (8, 0), (4, 2)], [1, 1, 1], [2])
    assert (arena.map.doors[0].state, encounter.scenario.map.doors[0].state) == (door, Door.STATE_LOCKED)
