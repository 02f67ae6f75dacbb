"""`fracas map`."""

import json

import pytest
from typer.testing import CliRunner

from fracas.v1.scenario_pb2 import Scenario
from fracas_cli.main import app
from fracas_sim import import_map
from fracas_sim.errors import Problems
from fracas_sim.formats.reader import read_message
from support.vtt_files import vtt

ROOMS = """\
map:
  drawing: |
    AA#...
    ..*...
    ..#...
  areas: [{name: "[red]\\e[2Jyard", min: [5, 2], max: [5, 2]}]
"""
SIDES = """\
sides:
- {name: Crew, members: [{name: <b>Rex</b>, at: [0, 2], weapons: [{damage: 1}]}]}
- {name: Foes, members: [{name: Ogre, size: 2, at: [4, 0]}]}
"""


def fracas_map(*arguments, stdin=None, **runner):
    runner = CliRunner(env={"COLUMNS": "80"}, **runner)
    return runner.invoke(app, ["map", *map(str, arguments)], input=stdin, catch_exceptions=False)


def test_a_vtt_file_is_drawn_with_what_bars_each_step(tmp_path):
    walls = [[(3, 0), (3, 1)], [(3, 2), (3, 3)], [(0.9, 1.1), (1.1, 0.9)]]
    (file := tmp_path / "inn.df2vtt").write_text(vtt(walls, windows=[[(4, 2), (5, 2)]], size=(6, 3)))
    output = fracas_map(file).stdout
    assert output.splitlines()[2:8] == [
        "y\\x   0  1  2  3  4  5",
        "  0   .  .  .│ .  .  .",
        "       x     │",
        "  1   .  .  .+ .  .  .",
        "             │  ╶==╴",
        "  2   .  .  .│ .  .  .",
    ]
    assert "1     door 1  closed  [2, 1] and [3, 1]" in output


def test_a_door_that_only_diagonal_steps_cross_is_drawn_at_their_corner():
    narrow = vtt([[(1, 0), (1, 0.6)], [(1, 1.4), (1, 2)]], doors=[[(1, 0.6), (1, 1.4)]], size=(2, 2))
    assert fracas_map("-", stdin=narrow).stdout.splitlines()[3:6] == ["  0   .│ .", "       +", "  1   .│ ."]


def test_a_scenario_shows_its_areas_and_where_everyone_starts():
    result = fracas_map("-", stdin=ROOMS + SIDES)
    assert result.exit_code == 0
    assert result.stdout.splitlines()[3:8:2] == [
        "  0   A  A│##│ .  2  2",
        "  1   .  .* .  .  2  2",
        "  2   1  .│##│ .  .  a",
    ]
    for row in "a     [red]\\x1b[2Jyard  [5, 2]", "1          <b>Rex</b>  Crew  [0, 2]", "door 1  locked":
        assert row in result.stdout


def test_a_map_needs_no_sides():
    assert fracas_map("-", stdin=ROOMS).exit_code == 0


def test_the_map_is_shown_even_if_someone_is_misplaced():
    result = fracas_map("-", stdin=ROOMS + SIDES.replace("[0, 2]", "[2, 2]"))
    assert (result.exit_code, "  2   .  .│##│" in result.stdout) == (2, True)
    assert "standard input:8: sides[0].members[0].at" in result.stderr


def test_a_wide_map_is_drawn_in_strips_that_fit():
    lines = fracas_map("-", stdin=vtt(size=(120, 3))).stdout.splitlines()
    assert [line for line in lines if line.startswith("x from")] == [
        f"x from {x} to {x + 23}" for x in range(0, 120, 24)
    ]
    assert max(map(len, lines)) <= 80


def test_a_terminal_without_unicode_gets_ascii():
    assert "  0   A  A|##| .  .  ." in fracas_map("-", stdin=ROOMS, charset="ascii").stdout


def test_the_map_as_segments():
    flags, expected = ("-", "--square", "5ft", "--open-doors"), import_map(vtt(), square=1.5, open_doors=True).map
    assert read_message(fracas_map(*flags, "--yaml", stdin=vtt()).stdout, Scenario, "", Problems()).map == expected
    as_json = fracas_map(*flags, "--json", stdin=vtt()).stdout
    assert read_message(json.dumps({"map": json.loads(as_json)}), Scenario, "", Problems()).map == expected


@pytest.mark.parametrize(
    ("name", "content", "flags", "cause"),
    [
        ("inn.uvtt", "{}", [], "inn.uvtt: this is not a Universal VTT map"),
        ("inn.png", "GIF89a", [], "it is a picture"),
        ("inn.json", vtt(), ["--square", "0"], "--square: this must be over 0"),
        ("inn.yaml", SIDES, [], "has no map"),
        ("inn.yaml", ROOMS.replace("*", "?") + SIDES, [], "inn.yaml:2: map.drawing: row 2, column 3"),
        ("inn.yaml", ROOMS, ["--open-doors"], "are for a Universal VTT file"),
        ("inn.yaml", ROOMS, ["--json", "--yaml"], "only one of"),
    ],
)
def test_bad_input_exits_2_with_its_cause(tmp_path, name, content, flags, cause):
    (tmp_path / name).write_text(content)
    result = fracas_map(tmp_path / name, *flags)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
