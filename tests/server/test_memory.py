"""A call reserves memory in proportion to its scenario, and frees it when it ends."""

import gc
import json
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

import fracas_sim
from fracas_client import Client
from fracas_sim.kernel.compiler import structs
from fracas_sim.kernel.model.state import Fight
from fracas_sim.replays import playback
from support.helpers import AMBUSH, EVERYTHING, armed, fight, stalemate
from tools.local_server import FRACAS, local_server

CAP_KILOBYTES = 700_000


@pytest.fixture(scope="module")
def capped_client():
    command = ["sh", "-c", f'ulimit -d {CAP_KILOBYTES} && exec "$@"', "sh", *FRACAS]
    with local_server("--threads", "2", command=command) as server, Client(server.address) as client:
        yield client


@pytest.mark.heavy
def test_600_estimates_of_100_scenarios_under_a_cap(capped_client):
    scenarios = [AMBUSH.read_text() + f"\nround_limit: {100 + number}\n" for number in range(100)]
    assert [capped_client.estimate(scenario, fights=100).fights for scenario in scenarios * 6] == [100] * 600


def test_16_replays_at_once_under_a_cap(capped_client):
    streams = [capped_client.replay(stalemate(), timeout=120) for _ in range(16)]
    with ThreadPoolExecutor(16) as pool:
        assert all(event.HasField("fight_started") for event in pool.map(next, streams))
    assert capped_client.estimate(AMBUSH, fights=100).fights == 100
    for stream in streams:
        stream.close()


@pytest.mark.parametrize(
    "call",
    [
        lambda text: fracas_sim.estimate(text, fights=5_000, by_skill=True),
        lambda text: next(fracas_sim.stream_estimate(text, fights=10**7)),
        lambda text: list(fracas_sim.replay(text)),
        lambda text: next(fracas_sim.replay(text)),
        lambda text: fracas_sim.export_turn(text, 1),
        lambda text: fracas_sim.run_study(json.dumps({"scenario": json.loads(text), "fights": 100, "weights": "all"})),
        lambda text: fracas_sim.play_tournament(["simple", "random"], scenarios=[text], pairs=10),
    ],
    ids=["estimate", "dropped stream", "replay", "dropped replay", "export", "study", "tournament"],
)
def test_records_are_freed_without_the_garbage_collector(call, monkeypatch):
    """Each record is mapped, and a mapping can be watched."""
    mapped, real = weakref.WeakSet(), structs.mmap.mmap

    def mmap(*arguments, **options):
        mapped.add(memory := real(*arguments, **options))
        return memory

    text = fight(armed("1d6"), armed("1d6"), round_limit=20) + " " * 70_000  # Too long to be cached.
    monkeypatch.setattr(structs.mmap, "mmap", mmap)
    watched = structs.allocate(Fight)
    assert len(mapped) == 1
    del watched
    gc.disable()
    try:
        call(text)
        assert eventually(lambda: not mapped), len(mapped)
    finally:
        gc.enable()


def eventually(condition):
    """A thread may still be ending its slice."""
    deadline = time.monotonic() + 10
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def test_a_replay_is_the_same_when_its_log_has_to_grow(monkeypatch):
    whole = list(fracas_sim.replay(EVERYTHING))
    monkeypatch.setattr(playback, "INITIAL_LOG_LENGTH", 1)
    assert list(fracas_sim.replay(EVERYTHING)) == whole


def test_a_replay_is_refused_when_one_action_outgrows_the_longest_log(monkeypatch):
    monkeypatch.setattr(playback, "MAX_LOG_LENGTH", 50)
    scenario = {"sides": [{"members": [{"weapons": [{"damage": "100d2", "range": 99}]}]}, {"members": [{}]}]}
    with pytest.raises(fracas_sim.InvalidInput, match="too many to replay"):
        list(fracas_sim.replay(json.dumps(scenario), effort=0))
