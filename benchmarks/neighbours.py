"""The latency of estimates and health checks beside noisy neighbours: the heaviest clients within the limits."""

import contextlib
import itertools
import json
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from statistics import median_high
from typing import Any, cast

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest
from grpc_health.v1.health_pb2_grpc import HealthStub

from benchmarks.timing import AMBUSH, Rows, print_rows, timed
from fracas.v1 import simulator_pb2 as pb
from fracas_client import Client
from fracas_sim import limits
from tools.local_server import local_server

SECONDS = 8

Workload = Callable[[threading.Event], object]


def largest_scenario() -> str:
    """Every combatant is written out, with all the weapons and dice that it may have."""
    dice = "+".join(f"1d{faces}" for faces in range(limits.FACES - 50, limits.FACES))
    weapons = [{"name": f"gun {slot}", "damage": f"{dice}+{slot}", "range": 500} for slot in range(limits.WEAPONS)]
    members = [{"health": 9, "threshold": 30_000, "weapons": weapons}] * (limits.COMBATANTS // limits.SIDES)
    return json.dumps({"sides": [{"members": members}] * limits.SIDES})


def build_workloads(channel: grpc.Channel, client: Client) -> dict[str, tuple[int, Workload]]:
    """Each workload with its number of clients. They do not parse responses, so they cost this process little."""
    text, serial = largest_scenario(), itertools.count()
    endless = {"count": 128, "health": 100_000, "threshold": 100_000, "weapons": [{"damage": "1d6", "range": 500}]}
    replay = pb.ReplayRequest(scenario_text=json.dumps({"round_limit": 1000, "sides": [{"members": [endless]}] * 2}))

    def call(method: str, request: Any) -> Any:
        return channel.unary_stream(f"/fracas.v1.SimulatorService/{method}")(request.SerializeToString())

    def estimate_the_largest(_ended: threading.Event) -> None:
        list(call("Estimate", pb.EstimateRequest(scenario_text=f"{text} #{next(serial)}", fights=2)))

    def read_quickly(ended: threading.Event) -> None:
        pages = call("Replay", replay)
        any(ended.is_set() for _page in pages)
        pages.cancel()

    def stop_reading(ended: threading.Event) -> None:
        next(pages := call("Replay", replay))
        ended.wait()
        pages.cancel()

    def sweep_the_largest(ended: threading.Event) -> None:
        study = f'{{"scenario": {text}, "fights": 2, "sweep": {{"vary": {{"distance": "1..1000"}}}}}}'
        name = client.submit_job(study).name
        ended.wait()
        client.delete_job(name)

    return {
        "nobody": (1, threading.Event.wait),
        "16 stalled readers": (16, stop_reading),
        "8 endless replays": (8, read_quickly),
        f"4 estimates of {len(text) / 2**20:.1f} MiB": (4, estimate_the_largest),
        "a sweep of that scenario": (1, sweep_the_largest),
    }


@contextlib.contextmanager
def background_load(count: int, workload: Workload) -> Iterator[None]:
    ended = threading.Event()

    def repeat() -> None:
        while not ended.is_set():
            workload(ended)

    with ThreadPoolExecutor(count) as pool:
        futures = [pool.submit(repeat) for _ in range(count)]
        try:
            yield
        finally:
            ended.set()
    for future in futures:
        future.result()


def measure_latency_under_load() -> Rows:
    with local_server() as server, Client(server.address) as client, grpc.insecure_channel(server.address) as channel:
        health, text = cast(Any, HealthStub(channel)), AMBUSH.read_text()
        probes: dict[str, Callable[[], object]] = {
            "estimate": lambda: client.estimate(text),
            "health": lambda: health.Check(HealthCheckRequest()),
        }
        client.estimate(text)
        for name, (count, workload) in build_workloads(channel, client).items():
            times, until = {probe: list[float]() for probe in probes}, time.monotonic() + SECONDS
            with background_load(count, workload):
                while time.monotonic() < until:
                    for probe, call in probes.items():
                        times[probe].append(1000 * timed(call))
                        time.sleep(0.02)
            summaries = (f"{probe} {median_high(ms):.0f} ms, at worst {max(ms):.0f}" for probe, ms in times.items())
            yield f"Beside {name}", "; ".join(summaries)


if __name__ == "__main__":
    print_rows(measure_latency_under_load())
