"""Limits that no request field sets: how much a tournament holds at once, and the size of intermediate results."""

import queue
import re

import grpc
import pytest
from call_limits import hard_task
from limit_cases import estimate, match, scenario, study, tournament, weapon
from scenario_limits import entry_of

from fracas.v1.agent_pb2 import Answers, PlayStart
from fracas.v1.agent_pb2_grpc import AgentServiceStub
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import Problems
from fracas_sim.exact_odds.distribution import MAX_VALUES
from fracas_sim.execution.fight_batch import FightBatch
from fracas_sim.execution.fights_work import MAX_RESOLVED_BYTES
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.kernel.model.day import MAX_RESTOCK_ORDERS
from fracas_sim.scenario import prepare
from fracas_sim.scenario.pack.scenario import pack
from fracas_sim.tournaments import limits
from fracas_sim.tournaments.agents.session import start_session
from fracas_sim.tournaments.tournament import play_tournament
from support.capped import run_capped
from support.helpers import ROOT

CROWDS = scenario(sides=[{"members": [{"count": 128, "weapons": [{"damage": 1, "range": 500}] * 8}]}] * 2)


@pytest.fixture
def workers():
    with ThreadPool(1) as pool:
        yield pool


def test_every_tournament_limit_is_tested():
    """Those of the stream itself need a server."""
    tests = [ROOT / "tests/limits/test_internal_limits.py", ROOT / "tests/tournaments/test_agents.py"]
    tests.append(ROOT / "tests/tournaments/test_recordings.py")
    sources = "".join(file.read_text() for file in tests)
    assert [name for name in vars(limits) if name.isupper() and not re.search(rf'limits(\.|, "){name}', sources)] == []


@pytest.mark.parametrize("more", [0, 1])
def test_a_tournament_keeps_its_first_warnings(workers, more):
    with_warning = scenario({"defence": 12})
    request = tournament(scenarios=limits.MAX_WARNINGS + more, data=with_warning, effort=0)
    warnings = play_tournament(request, workers, Cancel()).tournament.warnings
    assert sum("never read" in warning.message for warning in warnings) == limits.MAX_WARNINGS + min(0, more)


@pytest.mark.parametrize("more", [-2, 0, 2])
def test_fight_groups_beyond_the_limit_wait(workers, more):
    """Each scenario needs two fight groups, of one fight each."""
    apart = scenario(distance=1_000)  # So that no fight ends before the agent's turn.
    request = tournament(players=1, scenarios=(limits.MAX_FIGHT_GROUPS + more) // 2, data=apart)
    request.players.add(agent={})
    first = next(start_session(PlayStart(tournament=request), workers, Cancel()))
    assert len(first.observations) == limits.MAX_FIGHT_GROUPS + min(0, more)


def test_crowds_are_held_and_sent_a_few_at_a_time(workers, monkeypatch):
    monkeypatch.setattr(limits, "TARGET_RESPONSE_BYTES", 1 << 19)  # Less than the fights that are held would fill.
    request = match(1_024, CROWDS, fights_at_once=1_024)
    crowds = prepare.prepare(estimate(CROWDS), Problems())
    max_fights = limits.MAX_PAUSED_BYTES // FightBatch.bytes_per_slot(pack(crowds, Cancel()))
    exchange, waiting, sizes = start_session(request.start, workers, Cancel()), set(), []
    response = next(exchange)
    while waiting.isdisjoint(fights := [observation.fight for observation in response.observations]):
        waiting.update(fights)
        sizes.append(response.ByteSize())
        response = exchange.send(Answers(batch=response.batch, answers=[{"fight": n, "action": 0} for n in fights]))
    assert max_fights // 4 <= len(waiting) <= max_fights < 1_024
    assert limits.TARGET_RESPONSE_BYTES <= max(sizes) < 1.1 * limits.TARGET_RESPONSE_BYTES


@pytest.mark.heavy
def test_a_stream_that_never_starts_is_ended(server):
    with grpc.insecure_channel(server.address) as channel:
        silence = queue.SimpleQueue()
        with pytest.raises(grpc.RpcError, match=f"no start came within {limits.START_TIMEOUT_SECONDS} seconds"):
            next(AgentServiceStub(channel).Play(iter(silence.get, None), timeout=10 * limits.START_TIMEOUT_SECONDS))
        silence.put(None)


@pytest.mark.heavy
def test_the_intermediate_values_of_exact_odds():
    """Just under this limit the answer is calculated, and is then too long to return."""
    assert "values in an answer" in run_capped(hard_task(8_266)).outcome
    assert f"limit of {MAX_VALUES:,} values in an intermediate result" in run_capped(hard_task(8_267)).outcome


def test_the_characters_in_a_roll():
    assert run_capped(weapon("1d6+" + "1".rjust(1_996))).outcome == "answered"
    assert "at most 2,000 characters" in run_capped(weapon("1d6+" + "1".rjust(1_997))).outcome


@pytest.mark.heavy
def test_the_items_that_one_stop_buys():
    def shopping(kits):
        gear = [{"name": "club", "damage": 1, "durability": 1, "recipe": {"scrap": 1}}]
        party = scenario({"count": 128, "weapons": gear * 4}, *[{"weapons": gear}] * kits)
        return study(scenario=party, day=["fight", {"stop": {"buy": ["club"] * 16}}])

    assert run_capped(shopping(0)).outcome == "answered"
    assert f"limit of {MAX_RESTOCK_ORDERS:,}" in run_capped(shopping(1)).outcome


@pytest.mark.heavy
def test_the_size_of_a_scenario_after_its_changes():
    def grown(members):
        changes = [{f"A.members[{n}]": "m"} for n in range(members)]
        return study(scenario=scenario(*[{}] * 255), set=changes[:100], compare=[{"set": changes[100:]}], **bestiary)

    bestiary = {"bestiaries": [entry_of(MAX_RESOLVED_BYTES // 199 - 20)]}
    assert run_capped(grown(199)).outcome == "answered"
    assert f"limit of {MAX_RESOLVED_BYTES:,} bytes" in run_capped(grown(200)).outcome
