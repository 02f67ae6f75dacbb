"""Which options advice and reviews list, and how they describe them."""

import itertools
import time

import pytest

import fracas_sim
from fracas.v1.agent_pb2 import Action
from fracas_sim.advice.rollouts import Rollouts
from support.helpers import ROOT, armed, fight

SHOOTER = {"name": "Foe", "at": [9, 0], "health": 1, "weapons": [{"damage": 50, "range": 50}]}


def placed(hero, foe=SHOOTER, **top):
    return fight({"at": [0, 0], **hero}, foe, **{"distance": None, "rules": "flare_fall", **top})


@pytest.mark.parametrize("seed", range(6))
def test_an_actor_that_may_drop_as_its_turn_starts_is_advised_for_when_it_does_not(seed):
    """It burns to death on 3 faces of 4. Otherwise only its sure shot wins."""
    state = {"conditions": [{"name": "burning", "damage": "1d4-1"}]}
    hero = {**armed(50, range=50), "health": 1, "threshold": 1, "state": state}
    advice = fracas_sim.advise(
        placed(hero, house_rules={"exploding_dice": False}), fights=2000, seed=seed, confidence=0.999
    )
    best = advice.options[0]
    assert best.description == "Attack Foe with weapon 1."
    assert best.win.low <= 1 / 4 <= best.win.high
    assert ["can lose this turn" in warning.message for warning in advice.warnings] == [True]


def test_no_option_takes_aim_and_then_loses_it_by_moving():
    advice = fracas_sim.advise(ROOT / "examples/ambush.yaml", fights=100, effort=0, max_options=64)
    pairs = {(a.kind, b.kind) for option in advice.options for a, b in itertools.pairwise(option.actions)}
    assert (Action.KIND_AIM_AT, Action.KIND_ATTACK) in pairs
    assert (Action.KIND_AIM_AT, Action.KIND_MOVE) not in pairs


def test_cover_does_not_keep_two_moves_from_becoming_one():
    cover = [{"kind": "cover", "min": [2, 2], "max": [3, 3]}]
    foe = {**armed("1d8", ap=4), "name": "Foe", "at": [5, 0]}
    scenario = placed(armed("1d8", ap=4), foe, ground=cover, round_limit=10)
    for option in fracas_sim.advise(scenario, fights=100, max_options=64).options:
        assert (Action.KIND_MOVE,) * 2 not in itertools.pairwise(action.kind for action in option.actions)


def test_a_move_to_a_task_is_not_called_a_retreat():
    scenario = """
rules: flare_fall
round_limit: 2
progress: {next: Hero}
sides:
  - objectives: [{name: the lever, at: [-14, 0], successes: 1}]
    members: [{name: Hero, at: [0, 0]}]
  - members: [{name: Foe, at: [40, 0]}]
"""
    assert " m toward the lever, to [" in fracas_sim.advise(scenario, fights=100).options[0].description


def test_a_move_that_is_tried_again_says_so():
    scenario = """
rules: flare_fall
ground: [{kind: climb, min: [1, -30], max: [3, 30], difficulty: 9}]
progress: {next: Hero}
sides:
  - members: [{name: Hero, at: [0, 0], speed: 20}]
    tactics: tactical
  - members: [{name: Foe, at: [6, 0], weapons: [{damage: 1d6, range: 20}]}]
    tactics: tactical
"""
    retried = 0
    for option in fracas_sim.advise(scenario, fights=200, max_options=64).options:
        pairs = itertools.pairwise(option.actions)
        is_retried = any(a.kind == Action.KIND_MOVE and (a.toward, a.metres) == (b.toward, b.metres) for a, b in pairs)
        assert (" tries" in option.description) == is_retried
        retried += is_retried
    assert retried


def test_it_says_when_nothing_makes_a_difference():
    advice = fracas_sim.advise(placed({"health": 1}, {**SHOOTER, "at": [30, 0]}), fights=100)
    assert advice.summary.endswith("under 1%. No other option that was tried made any difference.")


def test_with_no_time_it_plays_each_option_once_and_claims_little(monkeypatch):
    play, played = Rollouts.play, []
    monkeypatch.setattr(Rollouts, "play", lambda *args: played.append(len(args[1]) * len(args[2])) or play(*args))
    advice = fracas_sim.advise(placed(armed(50, range=50)), time_budget=1e-6)
    assert played == [2]
    assert "The chance to win is then from 17% to 100%." in advice.summary


def test_a_wait_for_a_thread_does_not_shrink_the_search(monkeypatch):
    """The pilot's time runs out during its first fight."""
    play, delays = Rollouts.play, [0.05]
    monkeypatch.setattr(Rollouts, "play", lambda *args: time.sleep(delays.pop() if delays else 0) or play(*args))
    advice = fracas_sim.advise(ROOT / "examples/duel.yaml", time_budget=1, effort=0)
    assert advice.considered > 10


def test_a_review_names_a_surrender():
    def quitter(obs, _briefing):
        return next(action for action in obs.actions if action.kind == Action.KIND_SURRENDER)

    (mistake,) = fracas_sim.review(fracas_sim.play_match(quitter, placed(armed(50, range=50)), fights=1)).mistakes
    assert (mistake.description, mistake.played.description) == ("Surrender.", "Surrender.")
    assert [action.kind for action in mistake.played.actions] == [Action.KIND_SURRENDER]
    assert (mistake.better.description, mistake.cost.value) == ("Attack Foe with weapon 1.", 1)


def test_a_review_takes_a_side_by_its_name_only():
    with pytest.raises(TypeError, match="side's name, not int"):
        fracas_sim.review(placed(armed(5)), side=1)


def test_a_review_of_a_side_that_never_decided_says_so():
    match = fracas_sim.play_match(lambda *_: None, placed(armed(5)), fights=1)
    assert fracas_sim.review(match).summary == "Crew forfeited. It made no decision."
