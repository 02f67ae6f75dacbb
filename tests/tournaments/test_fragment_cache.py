"""Observations are the same with their caches as without."""

import json
import random

import pytest

import fracas_sim
from fracas.v1.agent_pb2 import Action
from fracas_sim.tournaments.agents.fragments import FragmentCache
from support.heavy import heavy
from support.helpers import ROOT
from support.legal_maps import legal_map_scenario
from support.legal_scenarios import legal_scenario


def assert_same_without_caches(play, monkeypatch):
    def observations():
        rng, seen = random.Random(1), []

        def agent(observation, _briefing):
            seen.append(observation.SerializeToString(deterministic=True))
            stays = [a for a in observation.actions if a.kind not in (Action.KIND_FLEE, Action.KIND_SURRENDER)]
            kind = rng.choice(sorted({action.kind for action in stays}) + [Action.KIND_ATTACK] * 4)
            return rng.choice([action for action in stays if action.kind == kind] or stays)

        play(agent)
        return seen

    cached = observations()
    with monkeypatch.context() as patch:
        patch.setattr(FragmentCache, "get", lambda _cache, _key: None)
        patch.setattr(FragmentCache, "template", lambda _cache, _key: None)
        uncached = observations()
    assert [n for n, (one, other) in enumerate(zip(cached, uncached, strict=True)) if one != other] == []
    return len(cached)


def without_planning(scenario):
    for side in scenario["sides"]:
        for owner in side, *side["members"]:
            owner["tactics"] = "random"
    return json.dumps(scenario)


@pytest.mark.parametrize("generate", [legal_scenario, legal_map_scenario])
@pytest.mark.parametrize("count", [2, heavy(20)])
def test_random_scenarios(count, generate, monkeypatch):
    def play(agent):
        for seed in range(count):
            fracas_sim.play_match(agent, without_planning(generate(seed)), fights=4, seed=seed)

    assert assert_same_without_caches(play, monkeypatch) > 25 * count


def test_scenarios_that_share_a_cache(monkeypatch):
    duel = (ROOT / "examples/duel.yaml").read_text()
    scenarios = [duel, duel.replace("damage: 1d", "damage: 2d")]
    assert scenarios[0] != scenarios[1]

    def play(agent):
        fracas_sim.play_tournament(["simple", agent], scenarios=scenarios, pairs=16, seed=1)

    assert assert_same_without_caches(play, monkeypatch) > 100
