"""Bestiaries, rulesets and gear: in the library, on a server and from the command."""

import asyncio
import json
import os

import grpc
import pytest
import yaml
from typer.testing import CliRunner

import fracas_sim
from fracas.v1 import rules_pb2
from fracas.v1 import simulator_pb2 as pb
from fracas.v1.crafting_pb2 import Supplies
from fracas.v1.simulator_pb2_grpc import SimulatorServiceStub
from fracas_cli.main import app
from fracas_client import AsyncClient, Client, InvalidInput
from support.helpers import ROOT, fight
from tools.local_server import local_server

MENAGERIE = ROOT / "tests/formats/stored_v1/bestiaries/menagerie.yaml"
GANGS = "{sunlight: on, sides: [grunt gang, {name: Loner, members: [{from: big grunt, name: Solo}]}]}"
QUESTION = "{actor: big grunt, target: grunt}"
OWN = {"bestiaries": [MENAGERIE]}


def fracas(*arguments, stdin=GANGS, env=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=stdin, env=env, catch_exceptions=False)


def every_answer(simulator, **own):
    return [
        simulator.estimate(GANGS, fights=50, **own),
        list(simulator.stream_estimate(GANGS, fights=50, **own))[-1],
        simulator.validate(GANGS, **own),
        list(simulator.replay(GANGS, **own)),
        simulator.export_turn(GANGS, 2, **own),
        simulator.appraise_gear(GANGS, **own),
        simulator.odds(QUESTION, **own),
        simulator.list_bestiaries(rules="Flare Fall", **own),
        simulator.list_rulesets(),
    ]


def test_every_call_takes_bestiaries_and_the_server_keeps_none(client):
    expected = every_answer(fracas_sim, **OWN)
    assert every_answer(client, **OWN) == expected
    batch = client.batch_estimate([GANGS] * 2, fights=50, bestiaries=iter([MENAGERIE]))
    assert [result.estimate for result in batch] == [expected[0]] * 2
    assert not client.validate(GANGS).valid


def test_the_asyncio_client_answers_the_same(server):
    async def ask():
        async with AsyncClient(server.address) as client:
            assert await client.validate(GANGS, **OWN) == fracas_sim.validate(GANGS, **OWN)
            assert await client.appraise_gear(GANGS, **OWN) == fracas_sim.appraise_gear(GANGS, **OWN)
            assert await client.odds(QUESTION, **OWN) == fracas_sim.odds(QUESTION, **OWN)
            assert await client.list_bestiaries(rules=3, **OWN) == fracas_sim.list_bestiaries(rules="dallaire", **OWN)
            assert await client.list_rulesets() == fracas_sim.list_rulesets()
            for call in client.odds("2d"), client.appraise_gear(GANGS), client.list_bestiaries(rules=99):
                with pytest.raises(InvalidInput):
                    await call

    asyncio.run(ask())


@pytest.mark.heavy
def test_a_servers_own_bestiaries_come_after_the_callers():
    with local_server("--bestiary", str(MENAGERIE)) as server, Client(server.address) as client:
        assert every_answer(client) == every_answer(fracas_sim, **OWN)
        assert client.batch_estimate([GANGS], fights=5)[0].estimate.fights == 5
        own = "{name: Mine, members: [{name: grunt, from: grunt, health: 77}]}"
        assert client.odds(QUESTION, bestiaries=[own]).attack.health == 77
        assert [bestiary.name for bestiary in client.list_bestiaries(bestiaries=[own])[:2]] == ["Mine", "Menagerie"]


def test_a_server_never_reads_a_path_that_a_request_names(server, tmp_path):
    """Each file would make its request valid, if it were read."""
    (tmp_path / "question.yaml").write_text("2d6")
    (tmp_path / "fight.yaml").write_text(fight({}))
    with grpc.insecure_channel(server.address) as channel:
        stub = SimulatorServiceStub(channel)
        for named in f"{MENAGERIE}/big grunt", f"{MENAGERIE.with_suffix('')}/big grunt", str(MENAGERIE):
            assert not stub.Validate(pb.ValidateRequest(scenario_text=fight({"from": named}))).valid
        for request in (
            {"scenario_text": fight("big grunt", bestiary=str(MENAGERIE))},
            {"scenario_text": fight("big grunt"), "bestiaries": [{"name": str(MENAGERIE)}]},
        ):
            assert "unknown bestiary entry" in str(stub.Validate(pb.ValidateRequest(**request)).faults)
        with pytest.raises(grpc.RpcError, match="a file's name"):
            stub.CalculateOdds(pb.CalculateOddsRequest(question_text=str(tmp_path / "question.yaml")))
        with pytest.raises(grpc.RpcError, match="a file's name"):
            stub.AppraiseGear(pb.AppraiseGearRequest(scenario_text=str(tmp_path / "fight.yaml")))


def test_the_rulesets_are_listed_with_every_switch():
    listed = fracas_sim.list_rulesets()
    assert [ruleset.name for ruleset in listed.rulesets][::2] == ["wasteland", "dallaire", "serenity"]
    assert [ruleset.switches.wear for ruleset in listed.rulesets] == [True, False, True, False, False]
    assert {len(ruleset.switches.ListFields()) for ruleset in listed.rulesets} == {len(listed.switches)}
    for switch in listed.switches:
        for value in switch.choices or [0, switch.most]:
            member = {"health": 5, "speed": 5}
            rules = {"harm": "health", "order": "listed", switch.name: value}
            assert not fracas_sim.validate(fight(member, member, rules="serenity", house_rules=rules)).faults


def test_bestiaries_are_listed_in_the_order_of_the_search():
    own = ["rules: serenity", "name: Any"]
    assert [b.rules for b in fracas_sim.list_bestiaries(bestiaries=own)] == [5, 0, 1, 2, 3, 4, 5]
    assert [b.rules for b in fracas_sim.list_bestiaries(rules=rules_pb2.RULESET_DALLAIRE, bestiaries=own)] == [0, 3]
    with pytest.raises(InvalidInput, match='did you mean "serenity"'):
        fracas_sim.list_bestiaries(rules="serenety")


def test_gear_is_worth_its_ingredients_times_its_tech_level():
    gang, _ = fracas_sim.appraise_gear(GANGS, **OWN)
    assert [(item.name, item.owner, item.quantity, item.chips, item.stopped_by_sunlight) for item in gang.items] == [
        ("test maul", "Big Grunt", 1, 2, False),
        ("test zapper", "Big Grunt", 1, 9, True),
        ("test vest", "Big Grunt", 1, 6, False),
        ("test tonic", "Big Grunt", 2, 4, False),
        ("test club", "Grunt 1", 2, 2, False),
        ("test vest", "Grunt 1", 2, 6, False),
    ]
    assert (gang.chips, gang.items[0].recipe.tech) == (41, 1)


def test_who_can_craft_and_what_they_lack():
    weapons = [{"damage": 1, "recipe": {"scrap": 5, "energy": 1, "tech": tech}} for tech in range(1, 6)]
    party = [
        {"name": "None", "weapons": [*weapons, {"damage": 1}], "supplies": {"energy": 9}},
        {"name": "One", "count": 2, "abilities": ["test knack"], "supplies": {"scrap": 2}},
        {"name": "Three", "abilities": ["test knack"] * 3},
        {"name": "Door", "traits": "object"},
    ]
    crew, foes = fracas_sim.appraise_gear(fight(party, {"supplies": {"scrap": 9}}), **OWN)
    skilled = ["One 1", "One 2", "Three"]
    assert [item.crafters for item in crew.items] == [["None", *skilled], skilled, ["Three"], [], []]
    assert (crew.items[0].lacking, crew.chips, foes.chips) == (Supplies(scrap=1), 90, 0)


def test_an_appraisal_too_large_to_send_is_refused():
    members = [{"from": "m", "name": f"{n:x>200}"} for n in range(255)]
    own = json.dumps({"members": [{"name": "m", "weapons": [{"damage": 1, "recipe": {}}] * 8}]})
    with pytest.raises(InvalidInput, match="over the limit"):
        fracas_sim.appraise_gear(fight(members), bestiaries=[own])


@pytest.mark.parametrize("as_json", [(), ("--json",)])
@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        (("estimate", "-", "--fights", 20), "Big Grunt"),
        (("replay", "-"), "Big Grunt"),
        (("gear", "-"), "test zapper"),
        (("bestiary",), "test warps"),
        (("bestiary", "grunt gang", "--rules", "dallaire"), "test maul"),
        (("odds", "--actor", "big grunt", "--weapon", "Test Zapper"), "test zapper"),
        (("rules",), "deadly_criticals"),
    ],
)
def test_each_command_prints_the_same_here_and_on_a_server(server, arguments, shown, as_json):
    flags = [*arguments, *as_json, *(("--bestiary", MENAGERIE) if arguments != ("rules",) else ())]
    here, there = fracas(*flags), fracas(*flags, "--server", server.address)
    assert (here.exit_code, there.exit_code, there.stdout, shown in here.stdout) == (0, 0, here.stdout, True)
    assert not as_json or json.loads(here.stdout)


def test_an_entry_is_shown_filled_in_as_a_bestiary_of_its_own():
    shown = fracas("bestiary", "BIG_GRUNT", "--bestiary", MENAGERIE).stdout
    assert yaml.safe_load(shown)["members"][0]["attributes"] == {"vigor": 3, "luck": 2}
    alone, whole = (fracas_sim.load_scenario(fight("big grunt"), bestiaries=own) for own in (shown, MENAGERIE))
    assert alone == whole
    missed = fracas("bestiary", "big grnt", "--bestiary", MENAGERIE)
    assert (missed.exit_code, 'did you mean "Big Grunt"' in missed.stderr) == (2, True)


def test_the_list_of_entries_has_their_stats_and_a_members_inherited_ones(tmp_path):
    own = {
        "weapons": [{"name": "burner", "damage": "1d6", "type": "fire", "range": 5, "clip": 2, "attacks": 3}],
        "armour": [{"name": "plate", "threshold": 2, "defence": 1}],
        "abilities": [{"name": "snap", "when": "is_hit", "reaction": True, "damage": 1}],
        "members": [
            {"name": "imp", "actions": 2, "resists": ["fire", "acid"], "abilities": ["snap"]},
            {"name": "old imp", "from": "imp", "immune": ["fear"]},
        ],
    }
    (tmp_path / "own.json").write_text(json.dumps(own))
    listed = fracas("bestiary", "--rules", "serenity", "--bestiary", tmp_path / "own.json").stdout
    assert [" ".join(line.split()) for line in listed.split("\n\n")[0].splitlines()[1:]] == [
        "weapons burner 1d6 fire, range 5, clip 2, attacks 3",
        "armour plate threshold 2, defence 1",
        "abilities snap reaction, damage",
        "members imp",
        "actions 2; resists fire, acid; reacts with snap",
        "old imp from imp",
        "actions 2; resists fire, acid; immune fear; reacts with snap",
    ]


def test_the_environment_adds_bestiaries_after_the_flags(tmp_path):
    for name in "flag", "standing":
        (tmp_path / name).write_text(f"name: {name}")
    env = {"FRACAS_BESTIARY": os.pathsep.join([str(tmp_path / "standing"), "", str(MENAGERIE)])}
    listed = json.loads(fracas("bestiary", "--json", "--bestiary", tmp_path / "flag", env=env).stdout)
    assert [bestiary["name"] for bestiary in listed["bestiaries"][:3]] == ["flag", "standing", "Menagerie"]


@pytest.mark.parametrize("command", ["estimate -", "validate -", "gear -", "bestiary", "odds 2d6", "serve"])
@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("members:\n- name: a\n  healht: 1", ':3: members[0].healht: unknown key "healht"'),
        ("members:\n- name: a\n  from: grnt", ':3: members[0].from: unknown bestiary entry "grnt"'),
        ("members:\n\t- a", ":2: there is a tab"),
        (None, ": there is no such file"),
    ],
)
def test_a_bestiarys_error_names_its_own_file_and_line(server, tmp_path, command, text, error):
    file = tmp_path / "mine.yaml"
    if text:
        file.write_text(text)
    for where in [("--listen", server.address)] if command == "serve" else [(), ("--server", server.address)]:
        run = fracas(*command.split(), "--bestiary", MENAGERIE, "--bestiary", file, *where)
        assert (run.exit_code, run.stdout, run.stderr.startswith(f"error: {file}{error}")) == (2, "", True), run.stderr


@pytest.mark.parametrize("command", [("bestiary",), ("bestiary", "w"), ("gear", "-"), ("odds", "--actor", "w")])
def test_names_stay_plain_text(command, tmp_path):
    name = "[red]\x1b[2J\n\u202e"
    member = {"name": "w", "role": name, "weapons": [{"name": name, "damage": 1, "recipe": {}}]}
    (tmp_path / "own.json").write_text(json.dumps({"name": name, "members": [member]}))
    run = fracas(*command, "--bestiary", tmp_path / "own.json", stdin=fight({"from": "w", "name": name}))
    assert "[red]" in run.stdout
    assert all(line.isprintable() for line in (run.stdout + run.stderr).split("\n"))
