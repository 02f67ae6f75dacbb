"""A map's lists, its door entries, and its errors."""

import math

import pytest

from fracas.v1.scenario_pb2 import Door, Map, Scenario
from fracas_sim import limits
from fracas_sim.errors import Problems
from fracas_sim.formats.reader import read_message
from fracas_sim.formats.writer import write_scenario
from fracas_sim.scenario.maps.resolve import resolve_map
from support.vtt_files import short_walls

OPEN, CLOSED, LOCKED = Door.STATE_OPEN, Door.STATE_CLOSED, Door.STATE_LOCKED
THREE_DOORS = ".......\n#+#/#*#\n......."
SIZE = {"width": 5, "height": 4}


def line(x1, y1, x2, y2):
    return {"x1": x1, "y1": y1, "x2": x2, "y2": y2}


def area(left, top, right, bottom, **name):
    return {"min": {"x": left, "y": top}, "max": {"x": right, "y": bottom}, **name}


def resolve(**fields):
    resolved = resolve_map(Map(**fields), problems := Problems())
    problems.raise_errors()
    return resolved


def test_solid_rectangles_get_one_outline():
    walls = resolve(**SIZE, solid=[area(1, 1, 1, 2), area(1, 1, 3, 2)]).walls
    assert walls == Map(walls=[line(1, 1, 4, 1), line(1, 3, 4, 3), line(1, 1, 1, 3), line(4, 1, 4, 3)]).walls


def test_resolving_again_changes_nothing():
    doors = [{"number": 1, "lock": {"difficulty": 9}}, {"line": line(0, 0, 1 / 3, 1)}]
    resolved = resolve(drawing=THREE_DOORS, square=1.5, open_doors=True, doors=doors, solid=[area(0, 0, 0, 0)])
    assert not {"drawing", "square", "open_doors"} & {field.name for field, _value in resolved.ListFields()}
    assert resolve_map(resolved, Problems()) == resolved


def test_a_result_can_be_changed_without_changing_the_next():
    resolve(**SIZE).width = 1
    assert resolve(**SIZE).width == 5


@pytest.mark.parametrize(
    ("open_doors", "entries", "states"),
    [
        (False, [], [CLOSED, OPEN, LOCKED]),
        (True, [], [OPEN, OPEN, LOCKED]),
        (True, [{"number": 1, "state": CLOSED}, {"number": 3, "name": "vault"}], [CLOSED, OPEN, LOCKED]),
        (True, [{"number": 1, "lock": {}}, {"number": 3, "lock": {}, "state": OPEN}], [LOCKED, OPEN, OPEN]),
        (False, [{"number": 1, "lock": {}, "state": LOCKED}, {"number": 1, "state": OPEN}], [OPEN, OPEN, LOCKED]),
        (True, [{"line": line(0, 0, 1, 0)}], [OPEN, OPEN, LOCKED, CLOSED]),
        (False, [{"number": 4, "state": OPEN}, {"line": line(0, 0, 1, 0), "lock": {}}], [CLOSED, OPEN, LOCKED, OPEN]),
    ],
)
def test_the_state_of_each_door(open_doors, entries, states):
    assert [door.state for door in resolve(drawing=THREE_DOORS, open_doors=open_doors, doors=entries).doors] == states


def test_an_entry_keeps_the_line_of_the_door_that_it_changes():
    door = resolve(drawing=THREE_DOORS, doors=[{"number": 2, "name": "Gate", "object": "Oak"}]).doors[1]
    assert door == Door(name="Gate", object="Oak", line=line(3, 1, 4, 1), state=OPEN)


@pytest.mark.parametrize(
    ("fields", "path", "cause"),
    [
        ({"width": 5}, "map", "width and height"),
        ({"width": 0, "height": 4}, "map.width", "under 1 m"),
        ({"file": "inn.dd2vtt"}, "map.file", "only a scenario that is itself a file"),
        ({"drawing": ".", "imported": SIZE}, "map.drawing", "only one of drawing and file"),
        ({"drawing": ".", "square": math.nan}, "map.square", "over 0"),
        ({"imported": {"width": math.inf, "height": 1}}, "map.imported", "width and height"),
        ({**SIZE, "square": 1.5}, "map.square", "only a drawing or a file"),
        ({**SIZE, "walls": [line(0, 0, 1, 1), line(0, math.nan, 1, 1)]}, "map.walls[1]", "must be a number"),
        ({**SIZE, "windows": [line(0, 0, 1e300, 1)]}, "map.windows[0]", "limit of 1,000,000 m"),
        ({**SIZE, "doors": [{"line": line(0, 0, -math.inf, 1)}]}, "map.doors[0].line", "must be a number"),
        ({**SIZE, "doors": [{"line": line(1, 1, 1, 1)}]}, "map.doors[0].line", "no length"),
        ({**SIZE, "doors": [{"name": "Gate"}]}, "map.doors[0]", "give a line"),
        ({**SIZE, "doors": [{"line": line(0, 0, 1, 1), "number": 1}]}, "map.doors[0]", "but not both"),
        ({"drawing": THREE_DOORS, "doors": [{"number": 4}]}, "map.doors[0].number", "from 1 to 3"),
        ({"drawing": THREE_DOORS, "doors": [{"number": 1, "name": "Door 3"}]}, "map.doors[0].name", "1 and 3 are both"),
        ({**SIZE, "areas": [area(0, 0, 5, 3, name="A")]}, "map.areas[0]", "[0, 0] to [4, 3]"),
        ({**SIZE, "solid": [area(2, 0, 1, 3)]}, "map.solid[0]", "least x and y"),
    ],
)
def test_an_error_names_its_field(fields, path, cause):
    problems = Problems()
    assert resolve_map(Map(**fields), problems) is None
    (error,) = problems.invalid_input().problems
    assert error.field == path
    assert cause in error.message


@pytest.mark.heavy
def test_the_largest_map_is_written_and_read_back_unchanged():
    lines = [line(x1 + 1e-9, y1, x2, y2) for (x1, y1), (x2, y2) in short_walls(limits.MAP_SEGMENTS)]
    doors = [{"line": door} for door in lines[: limits.MAP_DOORS]]
    doors += [{"number": number + 1, "state": OPEN} for number in range(limits.MAP_DOORS)]
    areas = [area(100, 100, 255, 255, name=f"area {number}") for number in range(limits.MAP_AREAS)]
    largest = Map(width=256, height=256, walls=lines[limits.MAP_DOORS :], doors=doors, areas=areas)
    read = read_message(write_scenario(Scenario(map=largest)), Scenario, "", problems := Problems())
    assert resolve_map(read.map, problems) == resolve_map(largest, problems) is not None
