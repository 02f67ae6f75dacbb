"""Caching members changes no error, warning or record. FRACAS_SCENARIOS=2000 makes this a longer search."""

import json
import os
import random

import pytest

from fracas.v1.scenario_pb2 import Scenario
from fracas_sim.errors import InvalidInput, Problems
from fracas_sim.formats.reader import read_message
from fracas_sim.kernel.compiler.structs import bytes_of
from fracas_sim.scenario import member_cache
from fracas_sim.scenario.pack import stat_block
from fracas_sim.scenario.pack.scenario import pack
from fracas_sim.scenario.prepare import prepare_scenario
from fracas_sim.scenario.validate import scenario as validation
from support.legal_scenarios import legal_scenario
from tools.fuzz import corpus, messages

ARRAYS = "fresh", "fresh_extras", "fresh_conditions", "stat_blocks", "abilities", "conditions", "terms"


def copy_of(scenario):
    return Scenario.FromString(scenario.SerializeToString())


def outcome(scenario):
    try:
        encounter = prepare_scenario(copy_of(scenario), Problems())
    except InvalidInput as error:
        return sorted((problem.field, problem.message) for problem in error.problems)
    fight = pack(encounter)
    records = [bytes(bytes_of(getattr(fight, name))) for name in ("setup", *ARRAYS)]
    return encounter.scenario, encounter.warnings, records


def variants(seed):
    """A scenario, and then others that differ from it in a member, a state, a place or the rules."""
    rng, files = random.Random(seed), [one for one in corpus.messages(Scenario) if not one.HasField("map")]
    first = rng.choice(files) if seed % 2 else read_message(json.dumps(legal_scenario(seed)), Scenario, "", Problems())
    yield first
    for _ in range(4):
        scenario = copy_of(first)
        members = [member for side in scenario.sides for member in side.members]
        member = rng.choice(members or [scenario.sides[0].members.add()])
        part = rng.choice((member, member.state, member.state, member.at, scenario.house_rules, scenario))
        for _ in range(rng.randint(1, 2)):
            messages.mutate(part, rng, invalid_rate=0.1)
        scenario.DiscardUnknownFields()
        scenario.sunlight ^= rng.random() < 0.2
        yield scenario


def test_results_are_the_same_without_the_cache(monkeypatch):
    for seed in range(int(os.environ.get("FRACAS_SCENARIOS", 24))):
        for number, scenario in enumerate(variants(seed)):
            cached = outcome(scenario)
            with monkeypatch.context() as patch:
                patch.setattr(member_cache, "MAX_KEY_BYTES", -1)
                assert outcome(scenario) == cached, (seed, number)


def test_a_new_position_validates_and_packs_no_stat_block_again(monkeypatch):
    scenario = read_message("sides: [{members: [{health: 3}]}, {members: [{health: 4}]}]", Scenario, "", Problems())
    outcome(scenario)
    for module, name in (validation, "validate_member"), (stat_block, "_pack_stat_block"):
        monkeypatch.setattr(module, name, lambda *_arguments: pytest.fail("it was not cached"))
    member = scenario.sides[0].members[0]
    member.at.x, member.at.y, member.state.health_lost = 3, 4, 2
    fight = pack(prepare_scenario(scenario, Problems()))
    assert (fight.stat_blocks[0].x, fight.stat_blocks[0].y, fight.fresh[0].health) == (3, 4, 1)
