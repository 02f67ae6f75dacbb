"""Tournaments of built-in players: in the library, on a server, and as a command."""

import asyncio
import json

import grpc
import pytest
from typer.testing import CliRunner

import fracas_sim
from fracas.v1.rules_pb2 import RULESET_PUNKAPOCALYPTIC
from fracas.v1.simulator_pb2_grpc import SimulatorServiceStub
from fracas.v1.tactics_pb2 import Tactics
from fracas.v1.tournament_pb2 import (
    Agent,
    GeneratedParties,
    Outcomes,
    Player,
    PlayTournamentRequest,
    SequentialResult,
    SequentialTest,
)
from fracas_cli.main import app
from fracas_client import AsyncClient, Client
from fracas_sim import InvalidInput, play_tournament
from fracas_sim.scenario.random_parties import mirror_match
from support.heavy import heavy
from support.helpers import AMBUSH, DUMMY, ROOT, armed, fight, stalemate
from tools.local_server import local_server

TWO = ["simple", "tactical"]
FEW = GeneratedParties(count=3)
FOCUS = f"{ROOT}/examples/agents/focus.py:focus"


def fracas(*arguments, stdin=None):
    return CliRunner().invoke(app, ["tournament", *map(str, arguments)], input=stdin, catch_exceptions=False)


def test_the_fights_are_those_of_two_estimates_with_the_sides_swapped():
    scenario = fracas_sim.load_scenario(AMBUSH)
    scenario.sides[0].members[0].tactics.style = Tactics.STYLE_RANDOM  # Which the player replaces.
    result = play_tournament(TWO, scenarios=scenario, pairs=3000, seed=5)
    scenario.sides[0].members[0].ClearField("tactics")
    wins = losses = 0
    for side in 0, 1:
        scenario.sides[side].tactics.CopyFrom(Tactics(style=Tactics.STYLE_SIMPLE))
        scenario.sides[1 - side].tactics.CopyFrom(Tactics(style=Tactics.STYLE_TACTICAL))
        sides = fracas_sim.estimate(scenario, fights=3000, seed=5).sides
        wins, losses = wins + round(3000 * sides[side].win.value), losses + round(3000 * sides[1 - side].win.value)
    assert result.matchups[0].outcomes == Outcomes(wins=wins, losses=losses, draws=6000 - wins - losses)
    assert (result.players[1].outcomes.wins, result.fights) == (losses, 6000)


@pytest.mark.parametrize("style", ["random", "simple", "tactical", heavy("{style: lookahead, rollouts: 4}")])
def test_a_style_ties_every_pair_with_itself(style):
    result = play_tournament([style, style], parties=GeneratedParties(rules=range(1, 6), count=1), pairs=20)
    (matchup,), elo = result.matchups, result.players[1].elo
    assert list(matchup.pairs_by_points) == [0, 0, 20, 0, 0]
    assert matchup.score.low < matchup.score.value == 0.5 < matchup.score.high
    assert elo.low < elo.value == 0 < elo.high
    assert result.players[1].name == f"{result.players[0].name} 2"


def test_default_grit_favours_neither_side_of_a_generated_match():
    scenario, first_views = mirror_match(RULESET_PUNKAPOCALYPTIC, seed=1), []
    fracas_sim.play_match(lambda seen, _briefing: first_views.append(seen.combatants), scenario, fights=1, effort=0)
    grit = [view.grit for view in first_views[0]]
    assert grit[:4] == grit[4:]


def test_default_grit_favours_a_side_and_neither_player():
    fighter, heals = {**armed("1d3"), "health": 12}, "{style: simple, recover: when_hurt}"
    scenario = fight(fighter, fighter, rules="punkapocalyptic", round_limit=None)
    assert list(play_tournament([heals, heals], scenarios=scenario, pairs=50).matchups[0].pairs_by_points)[2] == 50


def test_results_add_up_and_are_the_same_on_any_threads_and_on_a_server(client, server):
    players, options = (
        ["simple", "random", Tactics()],
        {"scenarios": [AMBUSH], "parties": FEW, "pairs": 201, "effort": 2},
    )

    async def ask():
        async with AsyncClient(server.address) as other:
            return await other.play_tournament(players, **options)

    result = play_tournament(players, **options, threads=1)
    assert result == play_tournament(players, **options, threads=7) == client.play_tournament(players, **options)
    assert result == asyncio.run(ask()) != play_tournament(players, **options, seed=2)
    assert (result.pairs, result.fights, result.scenarios[3].name) == (204, 6 * 204, "wasteland party 3")
    assert result.players[1].elo.high < 0 < result.players[2].elo.low
    for place, matchup in enumerate(result.matchups):
        assert matchup.outcomes.wins == sum(each.matchups[place].outcomes.wins for each in result.scenarios)


def test_a_script_is_a_player():
    gives_up = "script:\n  - {when: round > 1, do: surrender}\n  - end turn"
    result = play_tournament(["script: [simple]", "{script: [simple]}", gives_up], parties=FEW, pairs=6)
    assert [player.name for player in result.players] == ["script", "script 2", "script 3"]
    assert (result.matchups[0].score.value, result.players[2].outcomes) == (0.5, Outcomes(losses=24))


def test_waiting_draws_unless_there_is_an_attacker():
    waits = play_tournament(TWO, scenarios=fight(DUMMY), pairs=5).matchups[0]
    loses = play_tournament(TWO, scenarios=fight(DUMMY, attacker="Foes"), pairs=5).matchups[0]
    assert (waits.outcomes, loses.outcomes) == (Outcomes(draws=10), Outcomes(wins=5, losses=5))


@pytest.mark.parametrize(
    ("players", "pairs", "verdict"),
    [
        (TWO, None, "STRONGER"),
        (TWO[::-1], None, "NOT_STRONGER"),
        (TWO[:1] * 2, None, "NOT_STRONGER"),
        (TWO, 6, "CANNOT_TELL"),
    ],
)
def test_the_sequential_test_stops_on_a_prefix_that_can_be_played_again(players, pairs, verdict):
    result = play_tournament(players, parties=FEW, pairs=pairs, test=SequentialTest(), threads=3)
    assert SequentialResult.Verdict.Name(result.test.verdict) == f"VERDICT_{verdict}"
    assert result.pairs < 500
    assert result.scenarios == play_tournament(players, parties=FEW, pairs=result.pairs, threads=1).scenarios


def test_a_clean_sweep_and_orders_that_do_nothing_are_warned_of():
    result = play_tournament(["random", "\nluck: heal"], parties=FEW, pairs=6, effort=0)
    assert [(warning.field, warning.line) for warning in result.warnings] == [
        ("players[1].tactics.luck", 2),
        ("players", 0),
    ]


@pytest.mark.parametrize(
    ("players", "options", "expected"),
    [
        (["simple"], {}, "players: a tournament has 2 to 16"),
        (["simple"] * 17, {}, "players: a tournament has 2 to 16"),
        (["simple", "tacticle"], {}, r'players\[1\]: unknown style "tacticle".*tactical'),
        (["simple", "style: simple\ntraget: weakest"], {}, r"line 2: players\[1\].tactics.traget: unknown key"),
        (["simple", "mine.yaml"], {}, "pass a pathlib.Path"),
        (["simple", "script:\n- simple\n- dance"], {}, r"^line 3: players\[1\].tactics.script\[1\].do: [^\n]*$"),
        (["simple", "script: [attack with harp]"], {}, r'harp.*\(in "wasteland party 1"\)'),
        (["simple", ""], {}, "the player is empty"),
        (["simple", Tactics(rollouts=0)], {}, r"players\[1\].tactics.rollouts: this must be at least 1"),
        ({"a": "simple", "b" * 201: "simple"}, {}, r"players\[1\].name"),
        (
            ["simple", "\nluck: assets"],
            {"scenarios": fight(DUMMY, house_rules={"luck_pool": True})},
            r'^line 2: players\[1\].tactics.luck: only rolls: d20 .* \(in "scenario 1"\)$',
        ),
        (
            TWO,
            {"scenarios": [AMBUSH, fight({"health": 0})]},
            r"line \d+: scenarios\[1\].sides\[0\].members\[0\].health",
        ),
        (TWO, {"scenarios": ROOT / "examples/three-way.yaml"}, r"scenarios\[0\].sides: .* exactly two"),
        (TWO, {"scenarios": [ROOT / "none.yaml"]}, r"scenarios\[0\]: there is no such file"),
        (TWO, {"pairs": 0}, "pairs: this must be at least 1"),
        (TWO, {"pairs": 5 * 10**7 + 1}, "pairs: .* limit of 100,000,000"),
        (["simple", print], {"pairs": 500_001}, "pairs: .* limit of 1,000,000"),
        (TWO, {"parties": GeneratedParties(count=0)}, "parties.count"),
        (TWO, {"parties": GeneratedParties(size=129)}, "parties.size"),
        (TWO, {"parties": GeneratedParties(rules=[9])}, "parties.rules"),
        (TWO, {"parties": GeneratedParties(count=101, rules=[1, 2])}, "limit of 200"),
        (["simple"] * 16, {"parties": GeneratedParties(count=42)}, "limit of 5,000"),
        ([*TWO, "random"], {"test": SequentialTest()}, "exactly two players"),
        (TWO, {"test": SequentialTest(elo0=5, elo1=5)}, "test.elo1"),
        (TWO, {"test": SequentialTest(elo0=float("nan"))}, "test.elo0"),
        (TWO, {"test": SequentialTest(beta=0)}, "test.beta"),
        (TWO, {"confidence": 1}, "confidence"),
        (TWO, {"engine_version": 99}, "engine_version"),
    ],
)
def test_bad_input_names_its_cause(client, players, options, expected):
    for simulator in fracas_sim, client:
        with pytest.raises(InvalidInput, match=expected):
            simulator.play_tournament(players, **options)


def test_the_unary_call_refers_agents_to_the_stream(server):
    request = PlayTournamentRequest(players=[Player(tactics_text="simple"), Player(agent=Agent())])
    with grpc.insecure_channel(server.address) as channel, pytest.raises(grpc.RpcError, match=r"AgentService\.Play"):
        SimulatorServiceStub(channel).PlayTournament(request)


@pytest.mark.heavy
def test_a_long_fight_shares_its_thread_and_stops_with_its_call():
    with local_server("--threads", "1", "--grace", "0") as own, grpc.insecure_channel(own.address) as channel:
        request = PlayTournamentRequest(players=[Player(tactics_text="simple")] * 2, pairs=10**6)
        request.scenarios.add(scenario_text=stalemate(256))
        call = SimulatorServiceStub(channel).PlayTournament.future(request)
        with Client(own.address) as other:
            for _ in range(20):
                assert other.estimate(fight(armed("1d6")), fights=10, timeout=60).fights == 10
        assert call.cancel()
        own.wait_for("code=CANCELLED.*PlayTournament|PlayTournament.*code=CANCELLED", 60)
    assert own.process.returncode == 0  # It waits for its threads, and one that played on would have to be killed.


@pytest.mark.parametrize("flags", [heavy(()), ("--json",)])
def test_the_command_prints_the_same_with_a_server(server, tmp_path, flags):
    (careful := tmp_path / "careful.yaml").write_text("style: simple\nsacrifice_armour: to_survive\n", "utf-16")
    arguments = "Simple", careful, FOCUS, "--parties", 1, "--rules", "dallaire", "--scenario", AMBUSH, "--pairs", 10
    local, remote = (
        fracas(*arguments, "--seed", 3, "--effort", 0, *flags, *where) for where in ((), ("--server", server.address))
    )
    assert (local.exit_code, remote.exit_code, remote.stdout) == (0, 0, local.stdout)
    assert all(name in local.stdout for name in ("careful", "focus", "dallaire party 1"))
    assert not flags or json.loads(local.stdout)["fights"] == "60"


def test_the_command_gives_a_verdict_and_escapes_control_characters():
    scenario = fight(armed("1d6"), name="\x1b[31m[red]")
    run = fracas(*TWO, "--scenario", "-", "--parties", 1, "--elo1", 50, "--alpha", "1%", stdin=scenario)
    assert "Is tactical stronger than simple? Yes" in run.stdout
    assert "SPRT of 0 against 50 Elo, alpha 1%, beta 5%" in run.stdout
    assert "\\x1b[31m[red]" in run.stdout


def test_the_command_names_the_file_or_flag_with_the_error(tmp_path):
    (bad := tmp_path / "bad.yaml").write_text("style: simple\ntarget: tallest\n")
    for arguments, expected in [
        (("simple", bad), f"error: {bad}:2: target: unknown target"),
        (("simple", "simpel"), "error: simpel: unknown style"),
        (("simple", "gone.yaml"), "error: gone.yaml: there is no such file"),
        (("simple", "gone.py:f"), "error: gone.py: there is no such file"),
        (("simple", FOCUS + "s"), "no function named focuss"),
        ((*TWO, "--scenario", bad), f"error: {bad}:1: style: unknown key"),
        ((*TWO, "--parties", "1e12"), "error: --parties: "),
        ((*TWO, "--alpha", "40%"), "error: --alpha: "),
    ]:
        run = fracas(*arguments)
        assert (run.exit_code, run.stdout) == (2, "")
        assert expected in run.stderr


@pytest.mark.parametrize("text", ["- {}", "tactics:\n  script: [{}]", "tactics: [{}]"])
def test_a_player_may_be_bare_lines_or_keep_its_key(text):
    usual, other = (play_tournament(["simple", p.format("attack")], parties=3) for p in ("script: [{}]", text))
    assert other == usual == play_tournament(["simple", "script: [attack]"], parties=FEW)
    with pytest.raises(InvalidInput, match=r"^line \d: players\[1\].tactics.script\[0\].do: unknown action"):
        play_tournament(["simple", text.format("atack")])


def test_a_scenario_given_as_a_player_gets_one_error():
    (error,) = fracas("simple", AMBUSH).stderr.splitlines()
    assert "--scenario" in error


def test_parties_of_another_type_are_rejected():
    with pytest.raises(TypeError, match="GeneratedParties or their count, not str"):
        play_tournament(TWO, parties="3")


def test_one_pair_is_singular():
    assert "2 fights: 1 pair for" in fracas(*TWO, "--parties", 1, "--pairs", 1).stdout


@pytest.mark.parametrize("player", ["[end turn]", lambda seen, _briefing: seen.actions[0]])
def test_many_fights_at_the_round_limit_are_warned_of(player):
    result = play_tournament([player, "simple"], scenarios=fight(DUMMY), pairs=3)
    (warning,) = (warning for warning in result.warnings if warning.field == "scenarios[0].round_limit")
    assert warning.message.startswith("6 of 6 fights reached the round limit of 1, and count as draws")
    assert warning.message.endswith("name an attacker")
    assert not play_tournament(TWO, scenarios=fight(armed("99"), {"health": 1}), pairs=3).warnings


def test_generated_matches_may_have_an_attacker_which_each_player_is_once():
    arguments = *["{script: [end turn]}"] * 2, "--parties", 2, "--pairs", 4
    assert "8 of 8 fights reached the round limit" in (warnings := fracas(*arguments).stderr)
    assert "--party-attacker" in warnings
    result = json.loads(fracas(*arguments, "--party-attacker", "--json").stdout)
    assert [result["players"][0]["outcomes"][end] for end in ("wins", "draws", "losses")] == ["4", "0", "4"]
    assert "losses for the attacker" in result["warnings"][-1]["message"]
