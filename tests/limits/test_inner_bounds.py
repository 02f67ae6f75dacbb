"""Bounds that are not a size to ask for: how much a contest holds at once, and what a step of the work may reach."""

import queue

import grpc
import pytest
from call_limits import hard_task
from limit_cases import estimate, match, scenario, study, tournament, weapon
from scenario_limits import entry_of

from capped import capped
from fracas.v1.agent_pb2 import Answers, PlayStart
from fracas.v1.agent_pb2_grpc import AgentServiceStub
from fracas_sim.cancelling import Cancel
from fracas_sim.kernel.travel import MOST_ORDERS
from fracas_sim.run.table import Table
from fracas_sim.run.threads import Workers
from fracas_sim.scenario import encounter
from fracas_sim.scenario.pack import pack
from fracas_sim.scenario.problems import Problems
from fracas_sim.studies.contests import limits
from fracas_sim.studies.contests.hosting import host
from fracas_sim.studies.contests.tournament import play_tournament
from fracas_sim.studies.odds.spread import MOST_VALUES
from fracas_sim.studies.playing import FILLED_BYTES
from helpers import ROOT

CROWDS = scenario(sides=[{"members": [{"count": 128, "weapons": [{"damage": 1, "range": 500}] * 8}]}] * 2)


@pytest.fixture
def workers():
    with Workers(1) as hired:
        yield hired


def test_every_bound_of_a_contest_is_tried():
    """Those of the stream itself need a server."""
    tests = [ROOT / "tests/limits/test_inner_bounds.py", ROOT / "tests/api/test_agents.py"]
    sources = "".join(file.read_text() for file in tests)
    assert [name for name in vars(limits) if name.isupper() and f"limits.{name}" not in sources] == []


@pytest.mark.parametrize("more", [-1, 0, 1])
def test_a_tournament_keeps_its_first_warnings(workers, more):
    suspect = scenario({"defence": 12})
    request = tournament(scenarios=limits.WARNINGS + more, data=suspect)
    warnings = play_tournament(request, workers, Cancel()).tournament.warnings
    assert sum("never read" in warning.message for warning in warnings) == limits.WARNINGS + min(0, more)


@pytest.mark.parametrize("more", [-2, 0, 2])
def test_tables_beyond_the_bound_wait(workers, more):
    """Each scenario needs two tables, of one fight each."""
    apart = scenario(distance=1_000)  # So that no fight ends before the agent's turn.
    request = tournament(players=1, scenarios=(limits.TABLES + more) // 2, data=apart)
    request.players.add(agent={})
    first = next(host(PlayStart(tournament=request), workers, Cancel()))
    assert len(first.observations) == limits.TABLES + min(0, more)


def test_crowds_are_held_and_sent_a_few_at_a_time(workers):
    request = match(1_024, CROWDS, fights_at_once=1_024)
    crowds = encounter.prepare(estimate(CROWDS), Problems())
    room = limits.SEAT_BYTES // Table.bytes_for_a_seat(pack(crowds, Cancel()))
    conversation, waiting, sizes = host(request.start, workers, Cancel()), set(), []
    response = next(conversation)
    while waiting.isdisjoint(asked := [seen.fight for seen in response.observations]):
        waiting.update(asked)
        sizes.append(response.ByteSize())
        response = conversation.send(Answers(batch=response.batch, answers=[{"fight": n, "action": 0} for n in asked]))
    assert room // 4 <= len(waiting) <= room < 1_024
    assert limits.RESPONSE_BYTES <= max(sizes) < 1.1 * limits.RESPONSE_BYTES


@pytest.mark.heavy
def test_a_stream_that_never_starts_is_ended(server):
    with grpc.insecure_channel(server.address) as channel:
        silence = queue.SimpleQueue()
        with pytest.raises(grpc.RpcError, match=f"no start came within {limits.START_SECONDS} seconds"):
            next(AgentServiceStub(channel).Play(iter(silence.get, None), timeout=10 * limits.START_SECONDS))
        silence.put(None)


def test_the_values_along_the_way_to_exact_odds():
    """Just under this bound the answer is worked out, and is then too long to give."""
    assert "values in an answer" in capped(hard_task(8_266)).ending
    assert f"limit of {MOST_VALUES:,} values along the way" in capped(hard_task(8_267)).ending


def test_the_characters_in_a_roll():
    assert capped(weapon("1d6+" + "1".rjust(1_996))).ending == "answered"
    assert "at most 2,000 characters" in capped(weapon("1d6+" + "1".rjust(1_997))).ending


def test_the_items_that_one_stop_buys():
    def shopping(kits):
        gear = [{"name": "club", "damage": 1, "durability": 1, "recipe": {"scrap": 1}}]
        party = scenario({"count": 128, "weapons": gear * 4}, *[{"weapons": gear}] * kits)
        return study(scenario=party, day=["fight", {"stop": {"buy": ["club"] * 16}}])

    assert capped(shopping(0)).ending == "answered"
    assert f"limit of {MOST_ORDERS:,}" in capped(shopping(1)).ending


@pytest.mark.heavy
def test_the_size_of_a_scenario_after_its_changes():
    def grown(members):
        changes = [{f"A.members[{n}]": "m"} for n in range(members)]
        return study(scenario=scenario(*[{}] * 255), set=changes[:100], compare=[{"set": changes[100:]}], **bestiary)

    bestiary = {"bestiaries": [entry_of(FILLED_BYTES // 199 - 20)]}
    assert capped(grown(199)).ending == "answered"
    assert f"limit of {FILLED_BYTES:,} bytes" in capped(grown(200)).ending
