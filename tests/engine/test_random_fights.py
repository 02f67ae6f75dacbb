import json
from collections import Counter

import pytest
from audit import Referee
from hypothesis import given, settings
from hypothesis import strategies as st
from legal_scenarios import scenarios

import fracas_sim
from fracas.v1.estimate_pb2 import Mean

FIGHTS = 3


@settings(max_examples=250)
@given(scenarios, st.integers(0, 2**64 - 1))
def test_replays_obey_the_rules_and_add_up_to_the_estimate(data, seed):
    """This also shows that a fight is the same alone as inside a run."""
    scenario = fracas_sim.load_scenario(json.dumps(data))
    fights = [Referee(scenario).follow(fracas_sim.replay(scenario, seed=seed, fight=n)) for n in range(FIGHTS)]
    estimate = fracas_sim.estimate(scenario, seed=seed, fights=FIGHTS)
    for who, member in enumerate(member for side in estimate.sides for member in side.members):
        sums = sum((bodies[who].sums for bodies in fights), Counter())
        assert member.down.value * FIGHTS == pytest.approx(sums["down"])
        for field, figure in member.ListFields():
            if isinstance(figure, Mean):
                assert figure.mean * FIGHTS == pytest.approx(sums[field.name]), field.name
    party = [[body.health for body in bodies if body.side == 0] for bodies in fights]
    assert estimate.wipe.value == sum(not any(health) for health in party) / FIGHTS
    assert estimate.lose_anyone.value == sum(not all(health) for health in party) / FIGHTS


@settings(max_examples=60)
@given(scenarios, st.data())
def test_an_exported_turn_reads_back_whole_and_is_a_fixed_point(data, draw):
    text = json.dumps(data)
    *_, last = fracas_sim.replay(text)
    exported = fracas_sim.export_turn(text, draw.draw(st.integers(1, last.turn)))
    assert fracas_sim.load_scenario(exported.scenario_text) == exported.scenario
    assert fracas_sim.export_turn(exported.scenario, 1, seed=99).scenario == exported.scenario
