import json
import runpy

import pytest
from google.protobuf import json_format
from typer.testing import CliRunner

import fracas_sim
from fracas.v1.advice_pb2 import Advice
from fracas.v1.agent_pb2 import Action
from fracas.v1.tournament_pb2 import SequentialResult, SequentialTest
from fracas_cli.main import app
from fracas_sim import InvalidInput
from support.heavy import heavy_except
from support.helpers import ROOT, armed, fight
from support.legal_maps import legal_map_scenario
from support.legal_scenarios import legal_scenario

IN_PROGRESS = ROOT / "examples/in-progress.yaml"
DUEL = fight(armed("1d8", ap=4), {**armed("1d8", ap=4), "name": "Foe"}, round_limit=None)


def test_the_command_the_library_and_a_server_agree_on_any_threads(server):
    arguments = ["advise", str(IN_PROGRESS), "--fights", "40", "--effort", "2", "--json"]
    local, served = (CliRunner().invoke(app, arguments + more) for more in ([], ["--server", server.address]))
    assert local.stdout == served.stdout
    assert json_format.Parse(local.stdout, Advice()) == fracas_sim.advise(IN_PROGRESS, fights=40, effort=2, threads=1)
    options = json.loads(local.stdout)["options"]
    assert [option["win"]["value"] for option in options] == sorted((o["win"]["value"] for o in options), reverse=True)
    assert sum(option["description"].startswith("End the turn") for option in options) == 1


@pytest.mark.parametrize("precision", [0.1, 0.03, 0.01])
def test_every_interval_keeps_to_the_precision(precision):
    advice = fracas_sim.advise(DUEL, precision=precision)
    spans = [span for option in advice.options for span in (option.win, option.gap)]
    assert precision / 2 < max(max(span.high - span.value, span.value - span.low) for span in spans) <= precision


@pytest.mark.parametrize("seconds", [1e-6, 0.1])
def test_a_time_budget_gives_an_answer_however_short_it_is(seconds):
    advice = fracas_sim.advise(ROOT / "examples/ambush.yaml", time_budget=seconds, effort=1_000_000)
    assert advice.fights >= 1
    assert advice.effort < 1_000_000
    assert len(advice.options) >= 2


def test_max_options_limits_the_list_but_never_drops_the_end_of_the_turn():
    best, ending = fracas_sim.advise(DUEL, fights=500, max_options=2).options
    assert [action.kind for action in ending.actions] == [Action.KIND_END_TURN]
    assert best.actions[0].kind == Action.KIND_ATTACK


def test_actions_give_their_costs_and_a_move_its_square():
    best = fracas_sim.advise(fight(armed(5, ap=6), {"name": "Foe", "health": 1}, distance=5), fights=50).options[0]
    assert best.description == "Move 4 m to [4, 0], then attack Foe with weapon 1."
    move, attack = best.actions
    assert (move.id, move.cost, move.metres, move.toward.x, attack.cost, attack.weapon) == (-1, 4, 4, 4, 6, 0)


def test_names_are_never_read_as_fields():
    scenario = fight({"weapons": [{"name": "{target}", "damage": 5}]}, {"name": "{0} {item}", "health": 1})
    assert fracas_sim.advise(scenario, fights=20).options[0].description == "Attack {0} {item} with {target}."


def test_it_says_what_it_fixed_that_the_scenario_left_to_chance():
    scenario = fight(armed(5), {"name": "Foe"}, rules="dallaire", first=None, distance={"min": 2, "max": 6})
    warnings = {warning.field: warning.message for warning in fracas_sim.advise(scenario, fights=20).warnings}
    assert "the advice is for 4 m" in warnings["distance"]
    assert "left to chance" in warnings["progress.next"]
    assert not fracas_sim.advise(DUEL, fights=20).warnings


def test_an_actor_who_loses_its_turn_can_only_end_it():
    advice = fracas_sim.advise(fight({**armed(5), "state": {"conditions": ["stunned"]}}, {"name": "Foe"}), fights=20)
    assert [option.description for option in advice.options] == ["End the turn."]
    assert "nothing to decide" in advice.warnings[-1].message


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"max_options": 1}, "max_options"),
        ({"fights": 0}, "fights"),
        ({"fights": 20_000_000}, "fights"),
        ({"precision": 0.0002}, "precision"),
        ({"precision": float("nan")}, "precision"),
        ({"confidence": 1}, "confidence"),
        ({"time_budget": 0}, "time_budget"),
        ({"engine_version": 1}, "engine_version"),
    ],
)
def test_a_bad_option_is_named(client, options, field):
    with pytest.raises(InvalidInput) as error:
        client.advise(DUEL, **options)
    assert [problem.field for problem in error.value.problems] == [field]


@pytest.mark.parametrize("generate", [legal_scenario, legal_map_scenario])
@pytest.mark.parametrize("seed", heavy_except([1, 2], range(12)))
def test_an_agent_can_take_the_first_action_of_any_option(generate, seed):
    asked = []

    def agent(obs, briefing):
        if len(asked) == 4:
            return "tactical"
        scenario = fracas_sim.export_observation(obs, briefing).scenario
        asked.append(advice := fracas_sim.advise(scenario, fights=8, effort=0, threads=1))
        assert advice.actor.index == obs.actor
        action = advice.options[(seed + len(asked)) % len(advice.options)].actions[0]
        if action.id >= 0:
            (listed,) = (each for each in obs.actions if each.id == action.id)
            assert (listed.kind, listed.target, listed.cost) == (action.kind, action.target, action.cost)
        return action

    assert fracas_sim.play_match(agent, json.dumps(generate(seed)), fights=1, seed=seed).outcomes.forfeits == 0


@pytest.mark.heavy
def test_an_agent_that_follows_the_advice_beats_tactical():
    advised = runpy.run_path(str(ROOT / "examples/agents/advised.py"))["advised"]
    result = fracas_sim.play_tournament(
        ["tactical", advised],
        scenarios=ROOT / "examples/duel.yaml",
        test=SequentialTest(elo0=0, elo1=100),
        seed=1,
        pairs=200,
    )
    assert result.test.verdict == SequentialResult.VERDICT_STRONGER
