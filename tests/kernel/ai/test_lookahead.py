"""`lookahead` plays better, sees nothing that a player would not, and its rollouts leave no trace."""

import itertools
import statistics

import pytest

import fracas_sim
from benchmarks.scenarios import RULESETS, ambush, everything
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.execution import fights_work
from fracas_sim.scenario.random_parties import mirror_match
from support.helpers import DUMMY, armed, events, fight


def with_lookahead(scenario, rollouts=20):
    scenario.sides[0].tactics.CopyFrom(Tactics(style=Tactics.STYLE_LOOKAHEAD, rollouts=rollouts))
    return scenario


def first_choice(scenario, seed):
    """The first event of the first turn, without its dice."""
    for event in fracas_sim.replay(scenario, seed=seed):
        if event.turn == 1 and not event.HasField("turn_started"):
            if event.HasField("attacked"):
                event.attacked.ClearField("damage")
            return event.SerializeToString()
    raise AssertionError


@pytest.mark.parametrize("style", ["tactical", "lookahead"])
@pytest.mark.parametrize("rules", RULESETS)
def test_a_choice_depends_on_neither_the_seed_nor_the_luck_pool(rules, style):
    """Both differ between seeds. With so few rollouts and so many targets, reading either would change the choice."""
    foes = [{**armed("1d8", ap=4, range=20), "health": 6, "at": [5, y]} for y in range(5)]
    tactics = {"style": style, **({"rollouts": 12} if style == "lookahead" else {})}
    text = fight(
        armed("2d8", ap=4, range=20), foes, tactics, rules=rules, round_limit=9, house_rules={"luck_pool": True}
    )
    scenario = fracas_sim.load_scenario(text)
    scenario.sides[0].missions = scenario.sides[1].missions = 0
    scenario.sides[0].plan.complete = True  # A mixed plan differs between fights on purpose.
    pools = {fracas_sim.export_turn(scenario, 1, seed=seed).scenario.sides[0].luck_tokens for seed in range(12)}
    assert len(pools) > 3
    assert len({first_choice(scenario, seed) for seed in range(12)}) == 1


def test_it_finds_a_retreat_that_tactical_does_not():
    """The brute strikes within 7 m. The archer can shoot and step back for ever, or stand and die."""
    archer = {**armed(5, ap=4, range=30), "health": 1, "threshold": 5, "speed": 4}
    brute = {**armed(50, ap=4), "health": 6, "threshold": 5}
    wins = [
        fracas_sim.estimate(fight(archer, brute, style, distance=6, round_limit=9), fights=1).sides[0].win.value
        for style in ("tactical", "lookahead")
    ]
    assert wins == [0, 1]


@pytest.mark.heavy
@pytest.mark.parametrize("rules", RULESETS)
def test_it_beats_tactical_in_mirror_matches(rules):
    wins = []
    for seed, side in itertools.product(range(100, 110), (0, 1)):
        scenario = mirror_match(RULESETS[rules], seed)
        scenario.sides[side].tactics.CopyFrom(Tactics(style=Tactics.STYLE_LOOKAHEAD, rollouts=100))
        wins.append(fracas_sim.estimate(scenario, fights=8, seed=seed).sides[side].win.value)
    assert statistics.mean(wins) > 0.5


@pytest.mark.parametrize("rules", RULESETS)
def test_pausing_inside_a_rollout_changes_nothing(rules, monkeypatch):
    scenario = with_lookahead(everything(rules), rollouts=12)
    unpaused = fracas_sim.estimate(scenario, fights=2, effort=0, threads=1)
    monkeypatch.setattr(fights_work, "cached_actions_per_slice", lambda *_: 97)
    assert fracas_sim.estimate(scenario, fights=2, effort=0, threads=3) == unpaused


def test_a_replay_and_an_export_show_only_the_real_fight():
    scenario = with_lookahead(ambush())
    estimate, replay = fracas_sim.estimate(scenario, fights=1), list(fracas_sim.replay(scenario))
    dealt = sum(member.damage_dealt.mean for side in estimate.sides for member in side.members)
    assert sum(event.damaged.damage for event in replay) == dealt
    for start in (event for event in replay if event.HasField("turn_started")):
        progress = fracas_sim.export_turn(scenario, start.turn).scenario.progress
        assert (progress.round, progress.next) == (start.round, start.combatant.label)


@pytest.mark.parametrize("style", ["tactical", "lookahead"])
@pytest.mark.parametrize("rules", RULESETS)
def test_after_two_quiet_rounds_it_closes_as_fast_as_it_can(rules, style):
    def metres(quiet_rounds):
        progress = {"round": 5, "quiet_rounds": quiet_rounds}
        scenario = fight(armed("2d6"), armed("2d6"), style, rules=rules, distance=12, round_limit=50, progress=progress)
        return sum(event.moved.metres for event in fracas_sim.replay(scenario) if event.turn == 1)

    assert metres(2) >= 10
    assert metres(1) < 10 or style == "lookahead"  # It may choose to rush anyway.


def test_one_rollout_is_enough_to_play():
    assert events(fight(armed(3, ap=4), DUMMY, {"style": "lookahead", "rollouts": 1}), "attacked")


@pytest.mark.parametrize("style", ["tactical", "lookahead"])
@pytest.mark.parametrize("rules", ["dallaire", "punkapocalyptic", "serenity"])
@pytest.mark.parametrize("deadline", ["attacker", "objective"])
def test_it_does_not_wait_while_its_time_runs_out(deadline, rules, style):
    def wins(style):
        ogres, guard = {**armed("3d6"), "count": 3}, {"health": 2, "tactics": {"script": ["end turn"]}}
        scenario = fracas_sim.load_scenario(fight(ogres, guard, style, rules=rules, distance=20, round_limit=3))
        if deadline == "attacker":
            scenario.attacker = "Crew"
        else:
            scenario.sides[1].objectives.add(rounds=3)
        return fracas_sim.estimate(scenario, fights=200).sides[0].win.value

    assert wins(style) > wins("simple") - 0.15 > 0.3
