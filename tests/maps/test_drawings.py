"""Drawings, as people type them."""

import json
import textwrap

import pytest
import yaml

from fracas.v1.scenario_pb2 import Door, Map, Scenario
from fracas_sim.errors import Problems
from fracas_sim.formats.reader import read_message
from fracas_sim.formats.writer import write_scenario
from fracas_sim.scenario.maps.resolve import resolve_map

ROWS = ["####=##", "#AA#..#", "#AA+..#", "####//#", "#B....#", "#######"]


def read(text):
    problems = Problems()
    return resolve_map(read_message(text, Scenario, "", problems).map, problems), problems


def block(rows, header="|", keys=""):
    return f"map:\n  drawing: {header}\n" + "".join(f"    {row}\n" for row in rows) + textwrap.indent(keys, "  ")


def drawn(rows, keys=""):
    resolved, problems = read(block(rows, keys=keys))
    problems.raise_errors()
    return resolved


def ends(line):
    return line.x1, line.y1, line.x2, line.y2


def squares(areas):
    return sorted((x, y) for a in areas for x in range(a.min.x, a.max.x + 1) for y in range(a.min.y, a.max.y + 1))


def test_each_character_is_read():
    room = drawn(ROWS)
    assert (room.width, room.height) == (7, 6)
    assert squares(room.solid) == sorted((x, y) for y, row in enumerate(ROWS) for x in range(7) if row[x] == "#")
    assert [(door.name, ends(door.line), door.state) for door in room.doors] == [
        ("door 1", (3, 2, 3, 3), Door.STATE_CLOSED),
        ("door 2", (4, 3, 6, 3), Door.STATE_OPEN),
    ]
    assert list(map(ends, room.windows)) == [(4, 0, 5, 0), (4, 1, 5, 1)]
    assert [(area.name, squares([area])) for area in room.areas] == [
        ("A", [(1, 1), (1, 2), (2, 1), (2, 2)]),
        ("B", [(1, 4)]),
    ]


def test_runs_of_wall_are_merged():
    hall = drawn(["#" * 200, *["#" + "." * 198 + "#"] * 198, "#" * 200])
    assert (len(hall.solid), len(hall.walls)) == (4, 8)


def test_a_door_in_the_outer_wall_is_on_its_inner_face():
    doors = drawn(["#*#", "+.+", "#+#"]).doors
    assert [ends(door.line) for door in doors] == [(1, 1, 2, 1), (1, 1, 1, 2), (2, 1, 2, 2), (1, 2, 2, 2)]
    assert doors[0].state == Door.STATE_LOCKED


def test_different_openings_side_by_side_are_separate():
    room = drawn(["......", "#=+/=#", "......"])
    assert [ends(door.line) for door in room.doors] == [(2, 1, 3, 1), (3, 1, 4, 1)]
    assert len(room.windows) == 4


@pytest.mark.parametrize("square", ["1.5", "1.5 m", "5 ft", "5'"])
def test_a_scaled_drawing_stays_on_the_grid(square):
    room = drawn([".#A", ".+.", ".#."], f"square: {square}")
    assert (room.width, room.height, ends(room.doors[0].line)) == (4, 4, (1, 1, 1, 3))
    assert (squares(room.solid), squares(room.areas)) == ([(1, 0), (1, 3), (2, 0), (2, 3)], [(3, 0)])


@pytest.mark.parametrize(
    "text",
    [
        block(ROWS).replace("\n", "\r\n"),
        block(ROWS, "|-"),
        block(ROWS, "|+  # The inn") + "\n\n",
        block(ROWS) + "# A comment.\n",
        block(ROWS) + "#comment\n",
        block([f"{row}  \t" for row in ROWS]),
        block([row.replace(".", " ") for row in ROWS]),
        block([row.replace(".", "\u00a0") for row in ROWS]),
        block([row.replace("...", "…") for row in ROWS]),
        block([row.replace("#", "█").replace(".", "·") for row in ROWS]),
        block([" ".join(row) for row in ROWS]),
        block(["+--+=-+", "|AA|..|", "|AA+..|", "+---//+", "|B....|", "+-----+"]),
        block(["┌──┬=─┐", "│AA│..│", "│AA+..│", "├──┘//┤", "│B....│", "└─────┘"]),
        block([f"- '{row}'" for row in ROWS], ""),
        block(ROWS).replace("map:\n  drawing:", "map:"),
        json.dumps({"map": {"drawing": ROWS}}),
        json.dumps({"map": ROWS}),
        json.dumps({"map": {"drawing": "\n  " + "\r\n  ".join(ROWS) + "\n  "}}),
        yaml.safe_dump({"map": {"drawing": "\n".join(ROWS)}}),
    ],
)
def test_other_ways_to_type_it_give_the_same_map(text):
    assert read(text)[0] == drawn(ROWS)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (block(ROWS, ""), "starts with # as a comment"),
        ("map:\n  #####\n  #...#\n", "starts with # as a comment"),
        ("map:\n  drawing: #..#\n", "starts with # as a comment"),
        (block(["#####", "A...B", "#####"], ""), "as a comment; write `drawing: |`"),
        (block(["A...B", "....."], ""), "one line with spaces"),
        (block(ROWS, ">"), "joins the rows"),
        (block([f"- {row}" for row in ROWS], ""), "put quotes around row 1"),
        (block(["  ###", "###.#", "#####"]), "line 4 is indented less than the first row"),
        ("map:\n  drawing: |\n\t###\n", "or with a tab"),
        ('map: {drawing: " "}', "the drawing is empty"),
        (block(["#.#", "#\t#"]), "row 2, column 2 is a tab"),
        (block(["#.#", "#.@"]), 'row 2, column 3: "@" means nothing in a drawing; the characters are # wall'),
        (block(["....", "#+..", "...."]), "row 2, column 2: this door (+) needs a wall at each end"),
        (block(["###", "#=#", "###"]), "row 2, column 2: this window (=) has walls on all four sides"),
        (block(["." * 257]), "limit of 256 m"),
        (block(["." * 200], keys="square: 2"), "400 m at 2 m a square, over the limit of 256 m"),
        (block(ROWS, keys="square: 0.5"), "at least 1 m"),
        (block(ROWS, keys="width: 8"), "the drawing has a width of 7 m"),
        (block(["#." * 128, ".#" * 128] * 128), "limit of 20,000 solid rectangles"),
        (block(["#." * 128, "." * 256] * 128), "limit of 20,000 segments"),
        (block(["AB" * 128, "BA" * 128] * 128), "limit of 1,024 rectangles"),
        ("map: tavern", '"tavern" is not a map'),
    ],
    ids=lambda text: text[:60],
)
def test_a_mistake_gets_its_cause(text, cause):
    resolved, problems = read(text)
    error = problems.invalid_input().problems[0]
    assert resolved is None
    assert cause in error.message
    assert error.line


def test_a_letter_that_may_be_meant_as_a_door_is_warned_of():
    (warning,) = read(block(["...", "#D#", "..."]))[1].warnings()
    assert warning.message == "row 2, column 2: D is open floor in an area; a door is +"
    assert read(block(["####", "#DD#", "####"]))[1].warnings() == []


def test_a_short_row_is_filled_with_floor_and_warned_of():
    resolved, problems = read(block(["####", "#.#", "####"]))
    assert resolved == drawn(["####", "#.#.", "####"])
    assert "row 2 has 3 characters and the others have 4" in problems.warnings()[0].message


@pytest.mark.parametrize("drawing", ["\n".join(ROWS), "  ##  \r\n###.\r\n", "A.B", "\n.\n\n#\n\n"])
def test_a_drawing_is_written_as_a_block_that_reads_back(drawing):
    text = write_scenario(Scenario(map=Map(drawing=drawing), name="Inn"))
    assert "drawing: |" in text
    assert read(text)[0] == resolve_map(Map(drawing=drawing), Problems()) is not None
