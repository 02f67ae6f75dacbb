"""The errors and warnings of a scenario with a map or `blocking`, each with its field and its cause."""

import pytest
from arena_helpers import BLOCKING, DOWN, OBJECT, area, at, only_error, prepared, rooms, side, warnings

from support.helpers import crowd

HERO, FOE, GATE = at(0, 0, name="Hero"), at(8, 0, name="Foe"), {"name": "Gate", **OBJECT}
FIRST, SECOND = "sides[0].members[0]", "sides[1].members[0]"
ROOMS = {"map": rooms()}
SEALED = {"width": 10, "height": 5, "walls": [[5, 0, 5, 5]]}
CELL = {"map": rooms() | {"walls": [[1, 1, 2, 1], [2, 1, 2, 2], [2, 2, 1, 2], [1, 2, 1, 1]]}}
TWO_DOORS = rooms() | {"doors": [{"line": [5, 2, 5, 3], "object": "Gate"}, {"line": [2, 0, 2, 1]}]}


def with_task(x, y):
    return side(HERO, objectives=[{"effort": 5, "at": [x, y]}])


def field(x, y):
    return {"progress": {"field": {"min": [0, 0], "max": [x, y]}}}


@pytest.mark.parametrize(
    ("party", "foes", "top", "path", "cause"),
    [
        (
            at(10, 0),
            FOE,
            ROOMS,
            f"{FIRST}.at",
            "[10, 0], which is off the map, whose squares run from [0, 0] to [9, 4]",
        ),
        (at(0, -1, count=3), FOE, ROOMS, f"{FIRST}.at", "off the map"),
        (at(9, 4), FOE, ROOMS, f"{FIRST}.at", "inside a wall"),
        (at(1, 1), FOE, CELL, f"{FIRST}.at", "inside a wall"),
        (side(HERO, at(9, 4, **DOWN)), FOE, ROOMS, "sides[0].members[1].at", "inside a wall"),
        (HERO, at(0, 0), ROOMS, f"{SECOND}.at", 'taken by "Hero"'),
        (side(HERO, at(8, 0, **GATE)), FOE, ROOMS, f"{SECOND}.at", 'taken by "Gate"'),
        (at(9, 0, name="Hero"), {}, {"distance": "2-20", **BLOCKING}, SECOND, '[9, 0], which is taken by "Hero"'),
        ({"size": 3}, {}, {"distance": "2-20", **BLOCKING}, SECOND, "give it at, or more distance"),
        (at(0, 0, count=26), FOE, ROOMS, f"{FIRST}.at", "there is no room for"),
        (HERO, {}, ROOMS, SECOND, "give it at, or its side a start"),
        (HERO, {}, {"distance": "6-8", **ROOMS}, "distance", "cannot be a range"),
        (side(start="east"), {}, {}, "sides[0].start", "has no map"),
        ({"start": "east"}, {}, BLOCKING, f"{FIRST}.start", "has no map"),
        (at(0, 0, start="east"), FOE, ROOMS, f"{FIRST}.start", "not both"),
        (side(start="eats"), FOE, ROOMS, "sides[0].start", 'did you mean "east"?'),
        (side(start="east"), FOE, {"map": SEALED}, "sides[0].start", "the map has no areas"),
        (side(crowd(14), start="east"), FOE, ROOMS, "sides[0].start", "too small: it has 14 squares"),
        ({"start": "a"}, FOE, {"map": rooms() | {"areas": [area("a", 9, 4, 9, 4)]}}, f"{FIRST}.start", "0 squares"),
        (at(0, 0, size=9), FOE, ROOMS, f"{FIRST}.size", "limit of 8"),
        ({}, {}, {"distance": 3_000, **BLOCKING}, "house_rules.blocking", "limit of 65,536 squares"),
        ({}, {}, field(256, 255) | BLOCKING, "progress.field", "limit of 65,536 squares"),
        ({}, {}, field(5, 5) | BLOCKING, SECOND, "off the field"),
        (HERO, FOE, field(9, 5) | ROOMS, "progress.field", "the field is the map"),
        (with_task(3, 5), FOE, ROOMS, "sides[0].objectives[0].at", "off the map"),
        (with_task(9, 4), FOE, ROOMS, "sides[0].objectives[0].at", "inside a wall"),
        (HERO, FOE, {"map": rooms(lock={"attribute": "wits"})}, "map.doors[0].lock.attribute", "wits"),
        (HERO, FOE, {"map": rooms(object="Foe")}, "map.doors[0].object", "does not have the trait object"),
        (HERO, side(FOE, at(7, 1, **GATE)), {"map": rooms(object="Gait")}, "map.doors[0].object", '"Gate"?'),
        (HERO, side(FOE, GATE | {"count": 2}), {"map": rooms(object="Gate")}, "map.doors[0].object", "more than one"),
        (HERO, side(FOE, GATE), {"map": rooms(object="Gate", line=[5, 0, 5, 1])}, "map.doors[0].object", "no step"),
        (
            HERO,
            side(FOE, GATE),
            {"map": TWO_DOORS | {"doors": [*TWO_DOORS["doors"], {"number": 2, "object": "Gate"}]}},
            "map.doors[2].object",
            'already "door 1"',
        ),
        (HERO, FOE, {"map": SEALED}, "sides[0]", "can never reach or see an enemy"),
        (side(HERO, at(7, 0, **DOWN), at(7, 1, **GATE)), FOE, {"map": SEALED}, "sides[0]", "never reach or see"),
        (
            at(0, 0, count=2, state={"hidden": True}),
            {},
            BLOCKING | {"ground": [area("a", 0, 0, 1, 1) | {"kind": "cover"}]},
            f"{FIRST}.state.hidden",
            "[0, -1] has none",
        ),
    ],
)
def test_an_error(party, foes, top, path, cause):
    error = only_error(party, foes, **top)
    assert error.startswith(f"{path}: ")
    assert cause in error


@pytest.mark.parametrize(
    ("party", "foes", "top"),
    [
        (HERO, FOE, {"map": rooms(state="locked", lock={"attribute": "luck"})}),
        (HERO, FOE, {"map": rooms() | {"doors": [], "windows": [[5, 2, 5, 3]]}}),
        (HERO, FOE, {"map": SEALED | {"walls": [[5, 0, 5, 2.2], [5, 2.3, 5, 5]]}}),  # A slit that no step passes.
        (HERO | {"state": {"hidden": True}}, at(1, 0), ROOMS),
        (HERO, FOE, field(9, 4) | ROOMS),
        (at(1, 1), FOE, {"map": SEALED | {"walls": CELL["map"]["walls"][1:], "doors": [{"line": [1, 1, 2, 1]}]}}),
        (at(9, 0), {}, {"distance": "10-20", **BLOCKING}),
    ],
)
def test_a_valid_scenario_has_no_warning(party, foes, top):
    assert warnings(party, foes, **top) == []


@pytest.mark.parametrize(
    ("party", "top", "start"),
    [
        (side(at(7, 0), HERO), {"map": SEALED}, 'sides[0].members[1]: "Hero" can never reach or see an enemy'),
        (side(HERO, objectives=[{"rounds": 3}]), {"map": SEALED}, f'{FIRST}: "Hero" can never'),
        (HERO, {"map": SEALED, "progress": {"round": 4}}, f'{FIRST}: "Hero" can never'),
        (HERO, {"map": rooms(line=[5, 0, 5, 1])}, 'map.doors[0]: nobody can open or close "door 1"'),
        (HERO, {"distance": 5, **ROOMS}, "distance: distance is never read"),
        (side(HERO, start="east"), ROOMS, "sides[0].start: start is never read"),
    ],
)
def test_a_warning(party, top, start):
    assert warnings(party, FOE, **top)[0].startswith(start)


def test_the_side_that_is_cut_off_is_named():
    assert only_error(HERO, at(1, 0), side(FOE, name="Cellar"), map=SEALED).startswith('sides[2]: the side "Cellar"')


def test_the_largest_map_is_refused_when_a_wall_of_many_pieces_divides_it():
    zigzag = [[100 + n % 2 * 0.7, n / 4, 100.7 - n % 2 * 0.7, (n + 1) / 4] for n in range(1_024)]
    given = {"width": 256, "height": 256, "walls": zigzag}
    assert "never reach or see" in only_error(HERO, at(200, 200), map=given)
    assert prepared(HERO, at(200, 200), map=given | {"walls": zigzag[:500] + zigzag[510:]}).warnings == []
