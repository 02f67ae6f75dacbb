"""An observation as a scenario. tests/scenario/test_mid_turn_exports.py compares it with exports of random fights."""

import copy
import functools

import pytest

import fracas_sim
from fracas.v1.agent_pb2 import Briefing, Observation
from fracas.v1.bestiary_pb2 import Bestiary
from fracas_sim import InvalidInput
from support.helpers import ROOT, armed, fight
from support.small_fights import with_side

MID_TURN = ROOT / "tools/fuzz/mid-turn.yaml"


def observations(scenario, play_match=fracas_sim.play_match):
    """Of an agent that takes its last option twice, and then ends its turn."""
    seen = []

    def agent(observation, briefing):
        seen.append((observation, briefing))
        return observation.actions[-1 if len(seen) % 3 else 0]

    play_match(agent, scenario, fights=1, seed=5, effort=0)
    return seen


def test_over_a_socket_an_agent_in_the_scenario_sees_what_the_first_agent_saw(client):
    seen = observations(MID_TURN, client.play_match)
    assert len(seen) > 4
    for observation, briefing in seen:
        scenario = client.export_observation(observation, briefing).scenario
        assert scenario == fracas_sim.export_observation(observation, briefing).scenario
        again = observations(scenario, client.play_match)[0][0]
        again.last_progress = observation.last_progress  # With a round limit, nothing reads it.
        assert again == observation
    with pytest.raises(InvalidInput, match="observation"):
        client.export_observation(Observation(), briefing)


@pytest.mark.parametrize("pool", [{"missions": 2, "luck_spent": 1}, {"luck_tokens": 77}])
def test_it_has_no_orders_and_no_size_of_a_pool(pool):
    scenario = with_side(fight(armed(1), {"health": 50}, rules="punkapocalyptic"), 1, **pool)
    side = fracas_sim.export_observation(*observations(scenario)[0]).scenario.sides[1]
    stated = {field.name: value for field, value in side.ListFields() if field.name not in ("name", "members")}
    assert stated == (pool if "missions" in pool else {})


MISFITS = {
    "briefing.index": lambda seen, briefing: setattr(briefing, "index", 3),
    "briefing: a briefing is required": lambda seen, briefing: briefing.CopyFrom(Briefing()),
    r"briefing.scenario.sides: .*two sides": lambda seen, briefing: briefing.scenario.sides.pop(),
    "observation.combatants: this has 1, and the briefing needs 2": lambda seen, _: seen.combatants.pop(),
    "observation.order": lambda seen, _: seen.order.append(1),
    "observation.actor": lambda seen, _: setattr(seen, "actor", -1),
    "observation.doors": lambda seen, _: seen.doors.append(1),
    "observation.luck_spent": lambda seen, _: seen.luck_spent.pop(),
    "observation.objectives_done": lambda seen, _: seen.objectives_done.append(0),
    "observation.turn": lambda seen, _: seen.ClearField("turn"),
    r"combatants\[1\].side": lambda seen, _: setattr(seen.combatants[1], "side", 0),
    r"combatants\[1\].weapons": lambda seen, _: seen.combatants[1].weapons.add(),
    r"combatants\[0\].ability_uses": lambda seen, _: seen.combatants[0].ability_uses.pop(),
    r"combatants\[0\].bullets": lambda seen, _: setattr(seen.combatants[0], "bullets", 3),
    r"weapons\[0\].effect_uses": lambda seen, _: seen.combatants[0].weapons[0].effect_uses.append(1),
    r"no state of .*members\[0\].at": lambda seen, _: seen.combatants[1].ClearField("at"),
    "no state of .*progress.turn.ap": lambda seen, _: setattr(seen.turn, "ap", 2**31 - 1),
    "no state of .*state.carried": lambda seen, _: setattr(seen.combatants[1].state, "carried", 10),
}


@pytest.fixture(scope="module")
def first():
    return observations(MID_TURN)[0]


@pytest.mark.parametrize("message", MISFITS)
def test_a_briefing_and_an_observation_that_do_not_fit_are_refused(first, message):
    pair = copy.deepcopy(first)
    MISFITS[message](*pair)
    with pytest.raises(InvalidInput, match=message):
        fracas_sim.export_observation(*pair)


def test_a_scenario_that_would_be_too_large_to_use_is_refused():
    wordy = {"count": 200, "abilities": [{"heal": 1, "description": "x" * 2_000}] * 3}
    with pytest.raises(InvalidInput, match="with each combatant written out"):
        fracas_sim.export_observation(*observations(fight({"name": "Hero"}, wordy, distance=500))[0])


def test_it_needs_none_of_the_bestiaries_that_the_scenario_came_from():
    bestiary = Bestiary(
        members=[{"name": "Pup"}, {"name": "Keeper", "abilities": {"items": [{"summon": {"base": "Pup"}}]}}]
    )
    seen = observations(fight("Keeper"), functools.partial(fracas_sim.play_match, bestiaries=[bestiary]))
    party = fracas_sim.export_observation(*seen[0]).scenario.sides[0]
    assert [member.name.split()[0] for member in party.members[:2]] == ["Keeper", "Pup"]
