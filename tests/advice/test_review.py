import json

import pytest
from google.protobuf import json_format
from typer.testing import CliRunner

import fracas_sim
from fracas.v1.advice_pb2 import Review
from fracas.v1.agent_pb2 import Action
from fracas_cli.main import app
from fracas_sim import InvalidInput
from fracas_sim.advice import review as reviews
from support.heavy import heavy_except
from support.helpers import ROOT, fight
from support.legal_maps import legal_map_scenario
from support.legal_scenarios import legal_scenario


def gunman(name, damage, x, **stats):
    weapon = {"name": "gun", "damage": damage, "ap": 10, "range": 50}
    return {"name": name, "at": [x, 0], "health": 1, "threshold": 5, "weapons": [weapon], **stats}


def standoff(tactics):
    """One sure shot a turn. The Sniper's d10 drops the hero with 6/10, and the nearer Thug's d5 with 1/5."""
    foes = [gunman("Thug", "1d5", 3), gunman("Sniper", "1d10", 9)]
    rules = {"rules": "flare_fall", "house_rules": {"exploding_dice": False}, "distance": None, "round_limit": 2}
    return fight(gunman("Hero", 5, 0), foes, tactics, **rules)


@pytest.mark.parametrize("number", range(3))
def test_it_prices_the_wrong_target_as_on_paper_whatever_the_dice_then_did(number):
    review = fracas_sim.review(standoff("simple"), fight=number, side="Crew")
    (mistake,) = review.mistakes
    assert (mistake.description, mistake.better.description) == ("Attack Thug with gun.", "Attack Sniper with gun.")
    assert (mistake.round, mistake.turn, mistake.after_actions, mistake.actor.label) == (1, 1, 0, "Hero")
    assert mistake.cost.low <= 4 / 5 - 4 / 10 <= mistake.cost.high <= mistake.cost.value + 0.02
    assert "Sniper" in review.summary


def test_it_finds_nothing_in_a_fight_that_was_played_right():
    review = fracas_sim.review(standoff({"script": ["attack Sniper", "attack Thug"]}), side="Crew")
    assert review.decisions > 0
    assert not review.mistakes
    assert "None of its" in review.summary


def test_it_finds_a_blunder_planted_in_an_agent(client):
    """The Crew plays as `tactical`, but once ends a turn in which it could have attacked twice."""
    planted = []

    def agent(obs, briefing):
        can_attack = any(action.kind == Action.KIND_ATTACK for action in obs.actions)
        if can_attack and obs.points >= 8 and obs.actor == 1 and not planted:
            planted.append((obs.round, briefing.combatants[obs.actor].label))
            return obs.actions[0]
        return "tactical"

    both = {"name": "Brawler", "count": 2, "health": 4, "threshold": 6, "weapons": [{"name": "axe", "damage": "1d8"}]}
    scenario = fight(both, {**both, "name": "Rival"}, foe_tactics="tactical", round_limit=None, distance=1)
    match = client.play_match(agent, scenario, fights=1, seed=2)
    review = client.review(match, max_mistakes=1)
    (worst,) = review.mistakes
    assert (review.side, [(worst.round, worst.actor.label)]) == ("Crew", planted)
    assert worst.description.startswith("End the turn")
    assert Action.KIND_ATTACK in [action.kind for action in worst.better.actions]
    position = client.export_turn(match, worst.turn, after_actions=worst.after_actions).scenario
    assert client.advise(position, effort=0).options[0].win.value == pytest.approx(worst.better.win.value, abs=0.05)


def test_a_forfeit_is_reported():
    review = fracas_sim.review(fracas_sim.play_match(lambda *_: None, standoff("simple"), fights=1))
    assert review.forfeited
    assert review.summary.startswith("Crew forfeited.")


def test_by_default_it_reviews_the_side_that_lost():
    reviewed = [fracas_sim.review(standoff("simple"), fight=number, precision=0.2) for number in range(6)]
    assert {(review.side, review.winner) for review in reviewed} == {("Crew", "Foes"), ("Foes", "Crew")}


def test_the_command_the_library_and_a_server_agree(server):
    duel = ROOT / "examples/duel.yaml"
    arguments = ["review", str(duel), "--fight", "2", "--effort", "0", "--precision", "5%", "--json"]
    local, served = (CliRunner().invoke(app, arguments + more) for more in ([], ["--server", server.address]))
    assert local.stdout == served.stdout
    assert json_format.Parse(local.stdout, Review()) == fracas_sim.review(
        duel, fight=2, effort=0, precision=0.05, threads=1
    )


def test_it_says_where_it_stopped_in_a_long_fight(monkeypatch):
    monkeypatch.setattr(reviews, "MAX_DECISIONS", 3)
    review = fracas_sim.review(fight({"name": "Hero"}, round_limit=5))
    assert review.decisions == 3
    assert "only the first 3 decisions" in review.warnings[-1].message


@pytest.mark.parametrize("options", [{"side": "Nobody"}, {"precision": 0.001}, {"max_mistakes": 0}, {"confidence": 2}])
def test_a_bad_option_is_named(options):
    with pytest.raises(InvalidInput) as error:
        fracas_sim.review(standoff("simple"), **options)
    assert [problem.field for problem in error.value.problems] == list(options)


@pytest.mark.parametrize("generate", [legal_scenario, legal_map_scenario])
@pytest.mark.parametrize("seed", heavy_except([6], range(8)))
def test_each_mistake_begins_with_what_was_played(monkeypatch, generate, seed):
    for name, value in (
        ("MAX_DECISIONS", 5),
        ("SCREENING_SEARCH_FIGHTS", 100),
        ("SCREENING_FIGHTS", 30),
        ("SEARCH_FIGHTS", 200),
    ):
        monkeypatch.setattr(reviews, name, value)
    review = fracas_sim.review(json.dumps(generate(seed)), precision=0.2, threads=1, effort=10)
    assert review.decisions <= 5
    for mistake in review.mistakes:
        assert mistake.played.description.split()[0].strip(",.") == mistake.description.split()[0].strip(",.")
        assert mistake.cost.value == pytest.approx(mistake.better.win.value - mistake.played.win.value)
