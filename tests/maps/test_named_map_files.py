"""A scenario that is itself a file may name a map's file, and nothing else may."""

import json
import textwrap
from pathlib import Path

import pytest
from typer.testing import CliRunner

import fracas_sim
from fracas.v1.scenario_pb2 import Door, Scenario
from fracas_cli.main import app
from fracas_sim import InvalidInput
from fracas_sim.errors import Problems
from fracas_sim.formats import vtt_json
from fracas_sim.formats.reader import read_message
from fracas_sim.scenario.maps.resolve import resolve_map
from support.vtt_files import vtt

SIDES = """\
round_limit: 3
sides:
- {name: Crew, tactics: simple, members: [{at: [0, 1], weapons: [{damage: 1d6}]}]}
- {name: Foes, tactics: simple, members: [{at: [5, 1]}]}
"""
SCENARIO = "map: {file: maps/inn.dd2vtt}\n" + SIDES
REFUSAL = "only a scenario that is itself a file"


@pytest.fixture
def write(tmp_path):
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/inn.dd2vtt").write_text(vtt())

    def write_file(text, name="fight.yaml"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write_file


def fracas(*arguments, stdin=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def map_of(scenario):
    return resolve_map(scenario.map, Problems())


@pytest.mark.parametrize(
    "text",
    [
        SCENARIO,
        "map: maps/inn.dd2vtt  # The short form.\n" + SIDES,
        "\ufeffname: É😀\r\nMap:\r\n  File: 'maps\\inn.dd2vtt'\r\n" + SIDES,
        "map:\n  file:\n    FOLDER/maps/inn.dd2vtt\n  square: 1\n" + SIDES,
        "map:\n  file: >\n    maps/inn.dd2vtt\n  square: 1\n" + SIDES,
        "x-name: &name maps/inn.dd2vtt\nx-inn: &inn {file: *name}\nmap: {<<: *inn}\n" + SIDES,
        "map: {file: “maps/inn.dd2vtt”}\n" + SIDES,
        '{"name": "\\ud83d\\ude00", "map":{"file":"maps/inn.dd2vtt"},'
        '"sides":[{"members":[{"at":[0,1]}]},{"members":[{"at":[5,1]}]}]}',
    ],
)
def test_ways_to_name_the_file(write, tmp_path, text):
    file = write(text.replace("FOLDER", str(tmp_path)))
    assert map_of(fracas_sim.load_scenario(file)) == fracas_sim.import_map(vtt()).map


def test_the_other_keys_apply_to_the_file(write):
    keys = "square: 2, open_doors: true, doors: [{line: [0, 4, 1, 4]}, {number: 1, name: Gate}], walls: [[8, 0, 8, 1]]"
    resolved = map_of(fracas_sim.load_scenario(write(f"map: {{file: maps/inn.dd2vtt, {keys}}}\n{SIDES}")))
    assert (resolved.width, len(resolved.walls)) == (12, 3)
    assert [(door.name, door.state) for door in resolved.doors] == [
        ("Gate", Door.STATE_OPEN),
        ("door 2", Door.STATE_CLOSED),
    ]


def test_errors_keep_their_lines(write, client):
    text = "map:\n  file: >\n    maps/inn.dd2vtt\n  doors:\n  - number: 2\n" + SIDES.replace("1d6", "1x6")
    for simulator in fracas_sim, client:
        assert [(fault.line, fault.field) for fault in simulator.validate(write(text)).faults] == [
            (5, "map.doors[0].number"),
            (8, "sides[0].members[0].weapons.items[0].damage"),
        ]


@pytest.mark.parametrize(
    ("name", "cause"), [("gone.dd2vtt", "no such file"), ("maps", "a folder"), ("fight.yaml", "not a Universal VTT")]
)
def test_a_file_that_cannot_be_read_is_reported_at_its_key(write, name, cause):
    file = write(f"{SIDES}map:\n  file: {name}\n")
    result = fracas("estimate", file)
    assert result.exit_code == 2
    assert f"{file}:6: map.file: " in result.stderr
    assert name in result.stderr.partition("map.file")[2]
    assert cause in result.stderr


def test_a_map_is_not_taken_for_a_scenario(write):
    path = write(vtt(), "inn.DD2VTT")
    assert "this is a map, not a scenario" in fracas("estimate", str(path)).stderr


def test_every_call_takes_the_path(write, client):
    file, loaded = write(SCENARIO), fracas_sim.load_scenario(write(SCENARIO))
    expected = fracas_sim.estimate(loaded, fights=20).sides
    assert client.batch_estimate([file], fights=20)[0].estimate.sides == expected
    for simulator in fracas_sim, client:
        assert simulator.estimate(file, fights=20).sides == expected
        assert list(simulator.replay(file)) == list(fracas_sim.replay(loaded))
        assert simulator.play_tournament(["simple", "random"], scenarios=file, pairs=2).fights == 4
        assert simulator.play_match(lambda *_: None, file, fights=2).fights == 2
        exported = simulator.export_turn(file, 1).scenario_text
        assert map_of(read_message(exported, Scenario, "", Problems())) == map_of(loaded)


def test_every_command_takes_the_path(write, server):
    file, remote = write(SCENARIO), ("--server", server.address)
    for command in ["validate"], ["estimate", "--fights", 2], ["replay"], ["gear"], ["study", "--fights", 2]:
        assert [fracas(*command, file, *where).exit_code for where in ((), remote)] == [0, 0], command
    assert fracas("tournament", "simple", "random", "--scenario", file, "--pairs", 2).exit_code == 0
    assert fracas("job", "submit", file, "--fights", 2, *remote).exit_code == 0
    assert json.loads(fracas("loadtest", file, "--time", 0.2, "--fights", 2, "--json", *remote).stdout)["failed"] == {}


@pytest.mark.parametrize("kind", ["sweep: {vary: {map.open_doors: [no, yes]}}", "day: [fight, {fight: maps/b.yaml}]"])
@pytest.mark.parametrize("scenario", [" fight.yaml", " maps/b.yaml", "\n" + textwrap.indent(SCENARIO, "  ")])
def test_a_study_reads_the_maps_of_its_scenarios(write, client, scenario, kind):
    write(SCENARIO)
    write(SCENARIO.replace("maps/", ""), "maps/b.yaml")
    study = write(f"fights: 2\n{kind}\nscenario:{scenario}\n", "study.yaml")
    assert fracas_sim.run_study(study).fights == client.run_study(study).fights >= 2


def test_an_error_in_the_map_of_a_named_scenario_names_that_scenario(write):
    file = write(SIDES + "map: gone.dd2vtt")
    assert f"{file}:5: map.file: " in fracas("study", write("scenario: fight.yaml", "study.yaml")).stderr


def test_text_messages_and_changes_open_no_path(write, tmp_path, monkeypatch, client):
    text = SCENARIO.replace("maps/", f"{tmp_path}/maps/")
    write("map: {width: 6, height: 4}\n" + SIDES)
    changed = write("scenario: fight.yaml\nset: {map.file: maps/inn.dd2vtt}", "study.yaml")
    monkeypatch.setattr(vtt_json, "read_vtt_file", lambda path: pytest.fail(f"{Path(path)} was opened"))
    for simulator in fracas_sim, client:
        for source in text, read_message(text, Scenario, "", Problems()):
            assert REFUSAL in simulator.validate(source).faults[0].message
        for study in text, changed:
            with pytest.raises(InvalidInput, match=REFUSAL):
                simulator.run_study(study)
    for command in "estimate", "study":
        assert REFUSAL in fracas(command, "-", stdin=text).stderr
