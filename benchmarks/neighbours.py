"""How long estimates and health checks take beside the worst neighbours that stay within the limits."""

import contextlib
import itertools
import json
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, cast

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest
from grpc_health.v1.health_pb2_grpc import HealthStub

from benchmarks.race import AMBUSH, timed
from fracas.v1 import simulator_pb2 as pb
from fracas_client import Client
from fracas_sim import limits
from tools.local_server import local_server

SECONDS = 8

Visit = Callable[[threading.Event], object]


def largest() -> str:
    """Every combatant is written out, with all the weapons and dice that it may have."""
    dice = "+".join(f"1d{faces}" for faces in range(limits.FACES - 50, limits.FACES))
    weapons = [{"name": f"gun {slot}", "damage": f"{dice}+{slot}", "range": 500} for slot in range(limits.WEAPONS)]
    members = [{"health": 9, "threshold": 30_000, "weapons": weapons}] * (limits.COMBATANTS // limits.SIDES)
    return json.dumps({"sides": [{"members": members}] * limits.SIDES})


def neighbours(channel: grpc.Channel, client: Client) -> dict[str, tuple[int, Visit]]:
    """Each with how many of it there are. They leave the answers unread, so as to cost this process little."""
    text, serial = largest(), itertools.count()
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
def visiting(count: int, visit: Visit) -> Iterator[None]:
    ended = threading.Event()

    def stay() -> None:
        while not ended.is_set():
            visit(ended)

    with ThreadPoolExecutor(count) as pool:
        stays = [pool.submit(stay) for _ in range(count)]
        try:
            yield
        finally:
            ended.set()
    for stayed in stays:
        stayed.result()


def beside_neighbours() -> Iterator[tuple[str, str]]:
    with local_server() as server, Client(server.address) as client, grpc.insecure_channel(server.address) as channel:
        health, text = cast(Any, HealthStub(channel)), AMBUSH.read_text()
        probes: dict[str, Callable[[], object]] = {
            "estimate": lambda: client.estimate(text),
            "health": lambda: health.Check(HealthCheckRequest()),
        }
        client.estimate(text)
        for name, (count, visit) in neighbours(channel, client).items():
            times, until = {probe: list[float]() for probe in probes}, time.monotonic() + SECONDS
            with visiting(count, visit):
                while time.monotonic() < until:
                    for probe, ask in probes.items():
                        times[probe].append(1000 * timed(ask))
                        time.sleep(0.02)
            said = (f"{probe} {sorted(ms)[len(ms) // 2]:.0f} ms, at worst {max(ms):.0f}" for probe, ms in times.items())
            yield f"Beside {name}", "; ".join(said)


if __name__ == "__main__":
    for label, figure in beside_neighbours():
        print(f"{label:<40}{figure}", flush=True)
