"""Importing a Universal VTT file (M6), in the library and through both clients."""

import asyncio
import json

import pytest

import fracas_sim
from fracas.v1.scenario_pb2 import Door
from fracas_client import AsyncClient
from fracas_sim import InvalidInput, limits
from support.vtt_files import DOORWAY, points, vtt


def ends(lines):
    return [(line.x1, line.y1, line.x2, line.y2) for line in lines]


def imported(**keys):
    return fracas_sim.import_map(vtt(**keys)).map


def test_the_origin_is_subtracted_before_scaling_and_the_size_is_rounded_down():
    text = vtt([[(11, 20), (11, 21.123456), (12, 22)]], [[(12, 22), (13, 22)]], size=(5.0, 3), origin=(10, 20))
    result = fracas_sim.import_map(text, square=1.5)
    assert (result.map.width, result.map.height, result.warnings) == (7, 4, [])
    assert ends(result.map.walls) == [
        (1.5, 0, 1.5, pytest.approx(1.6852, abs=2e-4)),
        (1.5, result.map.walls[0].y2, 3, 3),
    ]
    assert ends(door.line for door in result.map.doors) == [(3, 3, 4.5, 3)]


def test_rounding_error_does_not_cost_a_metre():
    assert fracas_sim.import_map(vtt(size=(100, 100)), square=0.29).map.width == 29


@pytest.mark.parametrize(("open_doors", "state"), [(None, Door.STATE_CLOSED), (True, Door.STATE_OPEN)])
def test_a_closed_portal_is_a_door_and_any_other_a_window(open_doors, state):
    result = fracas_sim.import_map(vtt(windows=[[(0, 1), (0, 2)]]), open_doors=open_doors)
    assert [(door.name, door.state) for door in result.map.doors] == [("door 1", state)]
    assert ends(result.map.windows) == [(0, 1, 0, 2)]
    assert "read as a window" in result.warnings[0].message


def test_the_outlines_of_objects_are_walls():
    assert ends(imported(walls=[], objects_line_of_sight=[points((1, 1), (2, 1))]).walls) == [(1, 1, 2, 1)]


def test_what_lies_outside_is_dropped_and_what_is_on_the_edge_is_kept():
    walls = [[(-9, 1), (-2, 1)], [(-4, 2), (20, 2)], [(0, 0), (0, 4)], [(-3, 1), (1, -3)], [(5, 3), (105, 103)]]
    cropped = imported(walls=walls, doors=[[(40, 1), (40, 2)], [(6, 1), (6, 2)]])
    assert ends(cropped.walls) == [(-0.01, 2, 6.01, 2), (0, 0, 0, 4), (5, 3, 6.01, 4.01)]
    assert ends(door.line for door in cropped.doors) == [(6, 1, 6, 2)]


def test_only_harmless_walls_are_dropped():
    walls = [[(1, 1), (1, 1), (2, 1), (1, 1)], [(4, 2), (4, 2)], [(5, 3)], []]
    assert ends(imported(walls=walls).walls) == [(1, 1, 2, 1), (4, 2, 4, 2)]


def test_a_portal_with_no_length_and_a_map_with_no_walls_are_warned_of():
    result = fracas_sim.import_map(vtt(walls=[], doors=[[(1, 1), (1, 1)], DOORWAY]))
    assert len(result.map.doors) == 1
    assert ["no length" in result.warnings[0].message, "no walls" in result.warnings[1].message] == [True, True]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_file_in_any_encoding(tmp_path, encoding):
    text = json.dumps(json.loads(vtt(image="C:\\Cartes\\forêt.png")), indent=2, ensure_ascii=False)
    (file := tmp_path / "inn.UVTT").write_text(text, encoding=encoding, newline="\r\n")
    assert fracas_sim.import_map(file).map == imported()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it is empty"),
        ("sides: []", "not a JSON object"),
        ("[1, 2]", "no resolution.map_size"),
        ('{"header": {}, "world": {}}', "Dungeondraft project"),
        (b"\x89PNG\r\n\x1a\n\0\0", "a picture"),
        (b"\xff\xfe\xfd", "not a JSON object"),
        (vtt()[:-40], "cut short"),
        (vtt().replace(":", "=", 1), "line 1, column 10"),
        pytest.param('{"a":' + "[" * 900_000, "nested too deeply", id="deep"),
        pytest.param(vtt(lights=[0] * 1_000_000), "limit of 1,000,000 values", id="long"),
        (vtt(size=(0, 4)), "no area"),
        (vtt(size=(0.5, 4)), "under 1 m"),
        (vtt(size=("6", 4)), "resolution.map_size has a point that is not two numbers"),
        (vtt(line_of_sight={"x": 1}), "line_of_sight must be a list"),
        (vtt(line_of_sight=[[], [[1, 2], [3, 4]]]), "line_of_sight[1] has a point"),
        (vtt([[(0, 0), (float("nan"), 1)]]), "not within the limit"),
        (vtt([[(0, 0), (10**400, 1)]]), "not within the limit"),
        (vtt(portals=[7]), "portals[0] needs bounds"),
        (vtt(portals=[{"bounds": points(*DOORWAY), "closed": "no"}]), "true or false"),
    ],
)
def test_a_file_that_is_no_map_gets_its_cause(tmp_path, content, cause):
    (file := tmp_path / "inn.dd2vtt").write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(InvalidInput) as caught:
        fracas_sim.import_map(file)
    assert cause in caught.value.problems[0].message


def test_a_str_is_never_taken_for_a_path(tmp_path):
    (file := tmp_path / "inn.dd2vtt").write_text(vtt())
    with pytest.raises(InvalidInput, match=r"pass a pathlib\.Path"):
        fracas_sim.import_map(str(file))


def test_the_clients_send_no_picture_and_agree_with_the_library(tmp_path, server, client):
    (file := tmp_path / "inn.dd2vtt").write_text(vtt(image="A" * 2 * limits.REQUEST_BYTES))

    async def import_asynchronously():
        async with AsyncClient(server.address) as asynchronous:
            return await asynchronous.import_map(file.read_text(), square=2, open_doors=True)

    expected = fracas_sim.import_map(vtt(), square=2, open_doors=True)
    assert client.import_map(file, square=2, open_doors=True) == asyncio.run(import_asynchronously()) == expected
    with pytest.raises(InvalidInput, match="square: this must be over 0"):
        client.import_map(file, square=0)


def test_a_file_over_the_limit_is_refused(tmp_path):
    with (file := tmp_path / "inn.dd2vtt").open("wb") as stream:
        stream.truncate(limits.MAP_FILE_BYTES + 1)
    with pytest.raises(InvalidInput, match="64 MiB"):
        fracas_sim.import_map(file)
