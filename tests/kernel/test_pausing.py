"""The loop can stop after any action, and all its progress is in the record."""

import functools
import json
import operator

import pytest

import fracas_sim
from benchmarks.scenarios import RULESETS, ambush, everything
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.execution import fights_work
from fracas_sim.kernel.compiler import loader
from fracas_sim.kernel.model.action_kinds import ActionKind
from fracas_sim.kernel.model.enums import Feature, Status, Style
from support.generators.chains import chain_scenario
from support.heavy import heavy_except
from support.helpers import AMBUSH, DUMMY, ROOT, armed, fight
from support.indoor_fights import CELLAR
from support.legal_maps import legal_map_scenario
from support.legal_scenarios import legal_scenario
from support.records import packed, tally_of


@pytest.mark.parametrize("rules", RULESETS)
@pytest.mark.parametrize("style", [None, Tactics.STYLE_TACTICAL, Tactics.STYLE_RANDOM])
def test_every_build_that_can_play_a_fight_plays_it_alike(rules, style, monkeypatch):
    scenario = ambush(rules=rules, style=style)
    assert loader.build_for(packed(scenario)).name != "full"
    assert_every_build_agrees(scenario, monkeypatch)


@pytest.mark.parametrize("rules", RULESETS)
@pytest.mark.parametrize(("count", "is_crowd"), [(16, False), (17, True)])
def test_a_fight_with_abilities_needs_the_full_build_from_17_combatants(rules, count, is_crowd, monkeypatch):
    foe = next(member for member in fracas_sim.list_bestiaries(rules=rules)[0].members if member.role == "minion")
    sides = ["party", {"members": [{"from": foe.name, "count": count - 4}]}]
    scenario = json.dumps({"rules": rules, "sides": sides})
    assert packed(scenario).setup.count == count
    assert loader.build_for(packed(scenario)).name == ("full" if is_crowd else rules.replace("wasteland", "flare_fall"))
    assert_every_build_agrees(scenario, monkeypatch)


def assert_every_build_agrees(scenario, monkeypatch):
    builds, tallies = [build for build in loader.BUILDS if not packed(scenario).setup.features & ~build.features], set()
    assert loader.build_for(packed(scenario)) == builds[0]
    for build in builds:
        monkeypatch.setattr(loader, "build_for", lambda _fight, build=build: build)
        record = packed(scenario, 50)
        assert loader.play(record) == Status.DONE
        tallies.add(tally_of(record))
    assert len(tallies) == 1


def test_the_benchmark_fight_has_no_features_and_everything_a_map_and_stat_blocks_have_the_rest():
    assert packed(AMBUSH).setup.features == Feature.ACTION_POINTS | Feature.D12 | Feature.THRESHOLDS
    assert loader.build_for(packed(AMBUSH)).features & Feature.ANY == 0
    features = functools.reduce(operator.or_, (packed(everything(rules)).setup.features for rules in RULESETS))
    features |= packed(CELLAR).setup.features | packed(ROOT / "tools/fuzz/stat-blocks.yaml").setup.features
    assert features & Feature.ANY | Feature.LOOKAHEAD == Feature.ANY  # That one would make it a thousand times slower.


@pytest.mark.parametrize("rules", RULESETS)
def test_one_action_at_a_time_ends_as_all_at_once(rules):
    whole, stepped = packed(everything(rules), 50), packed(everything(rules), 50)
    assert loader.play(whole) == Status.DONE
    stepped.now.budget, pauses = 1, 0
    while loader.play(stepped) == Status.PAUSED:
        stepped.now.budget, pauses = 1, pauses + 1
    assert pauses > 1000
    assert tally_of(stepped) == tally_of(whole)


@pytest.mark.parametrize("seed", heavy_except(range(5), range(20)))
@pytest.mark.parametrize("generate", [legal_scenario, legal_map_scenario, chain_scenario])
def test_one_action_at_a_time_in_a_random_scenario_ends_as_all_at_once(generate, seed):
    whole, stepped = (packed(json.dumps(generate(seed)), 20) for _ in range(2))
    assert loader.play(whole) == Status.DONE
    stepped.now.budget, pauses = 1, 0
    while loader.play(stepped) == Status.PAUSED:
        stepped.now.budget, pauses = 1, pauses + 1
    assert pauses >= 20
    assert tally_of(stepped) == tally_of(whole)


def test_it_waits_for_each_decision_from_outside():
    record = packed(fight(armed(5, ap=4), {**DUMMY, "health": 2, "threshold": 5}, distance=3))
    record.fresh[0].orders.style, record.setup.features = Style.EXTERNAL, record.setup.features | Feature.MANOEUVRES
    decision = record.turn.decision
    assert [loader.play(record), loader.play(record), record.combatants[0].ap_left] == [
        Status.WAITING,
        Status.WAITING,
        10,
    ]
    decision.kind, decision.x, decision.y, decision.metres = ActionKind.MOVE, 3, 0, 2
    assert (loader.play(record), record.positions.x[0], record.combatants[0].ap_left) == (Status.WAITING, 2, 8)
    decision.kind, decision.target, decision.slot = ActionKind.ATTACK, 1, 0
    assert (loader.play(record), record.combatants[1].health) == (Status.WAITING, 1)
    decision.kind = ActionKind.ATTACK
    assert (loader.play(record), record.now.winner) == (Status.DONE, 0)


@pytest.mark.parametrize("scenario", [AMBUSH, *map(everything, RULESETS)], ids=["ambush", *RULESETS])
def test_results_are_identical_however_the_run_is_cut(scenario, monkeypatch):
    alone = fracas_sim.estimate(scenario, fights=1_001, effort=20, threads=1)
    for count, actions in (2, 200_000), (7, 997):
        monkeypatch.setattr(fights_work, "cached_actions_per_slice", lambda *_, actions=actions: actions)
        assert fracas_sim.estimate(scenario, fights=1_001, effort=20, threads=count) == alone


@pytest.mark.parametrize("seed", heavy_except(range(2), range(10)))
@pytest.mark.parametrize("generate", [legal_scenario, legal_map_scenario, chain_scenario])
def test_results_of_a_random_scenario_are_identical_however_the_run_is_cut(generate, seed, monkeypatch):
    scenario = json.dumps(generate(seed))
    alone = fracas_sim.estimate(scenario, fights=301, threads=1)
    monkeypatch.setattr(fights_work, "cached_actions_per_slice", lambda *_: 997)
    for count in 2, 7:
        assert fracas_sim.estimate(scenario, fights=301, threads=count) == alone


def test_neighbouring_seeds_share_no_fights():
    def dice(**options):
        return list(fracas_sim.replay(AMBUSH, **options))[1:]

    assert dice(seed=1, fight=1) == dice(seed=1, fight=1) != dice(seed=2, fight=0)
