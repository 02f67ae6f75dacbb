"""Everything that `make bench` reports."""

import functools
import json
import os
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterator

import fracas_sim
from benchmarks.race import AMBUSH, HERE, median_ratio, race, timed
from benchmarks.variants import ambush
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.tactics_pb2 import Tactics
from fracas_client import Client
from tools.local_server import FRACAS, local_server

Rows = Iterator[tuple[str, str]]


def turn_about(laps: int, *works: Callable[[], object]) -> list[list[float]]:
    """Each work's time in each lap."""
    return [list(times) for times in zip(*([timed(work) for work in works] for _ in range(laps)), strict=True)]


def playing(scenario: Scenario, fights: int, threads: int = 1) -> Callable[[], object]:
    return functools.partial(fracas_sim.estimate, scenario, fights=fights, threads=threads)


def speed() -> Rows:
    one = race(ambush(), fights=100_000, laps=21)
    yield "C, one core", f"{one.c_rate:,.0f} fights/s"
    yield "Fracas, one thread", f"{one.fracas_rate:,.0f} fights/s, {one.ratio:.2f} x C"
    alone, paired = turn_about(15, playing(ambush(), 200_000), playing(ambush(), 200_000, threads=2))
    gain = median_ratio(alone, paired)
    yield "Fracas, two threads", f"{200_000 / statistics.median(paired):,.0f} fights/s, {gain:.2f} x one thread"
    ten = race(ambush(times=10), fights=4_000, laps=11)
    cost = one.fracas_rate / ten.fracas_rate
    yield "Ten times the combatants", f"{ten.fracas_rate:,.0f} fights/s, {cost:.1f} x the cost, {ten.ratio:.2f} x C"
    others = {
        "Style tactical": ambush(style=Tactics.STYLE_TACTICAL),
        "Style random": ambush(style=Tactics.STYLE_RANDOM),
        "Every rule (everything.yaml)": fracas_sim.load_scenario(HERE / "everything.yaml"),
    }
    simple, *times = turn_about(9, playing(ambush(), 30_000), *(playing(other, 30_000) for other in others.values()))
    for name, took in zip(others, times, strict=True):
        yield name, f"{30_000 / statistics.median(took):,.0f} fights/s, {median_ratio(simple, took):.2f} x simple"


def latency() -> Rows:
    """The fights of a default estimate are timed as their share of a run twenty times as long."""
    text = AMBUSH.read_text()
    with local_server("--threads", "2") as server, Client(server.address) as client:
        fights = client.estimate(text).fights
        extra: dict[str, list[float]] = {"text": [], "message": []}
        whole, bare, empty = [], [], []
        for _ in range(15):
            bare.append(timed(lambda: client.estimate(text, fights=20 * fights)) / 20)
            sources: dict[str, str | Scenario] = {"message": ambush(), "text": text}
            for form, source in sources.items():
                calls = turn_about(10, functools.partial(client.estimate, source))[0]
                extra[form].append(statistics.median(calls) - bare[-1])
            whole += calls
            empty += turn_about(10, client.server_info)[0]
    yield "Empty gRPC call", f"{1000 * statistics.median(empty):.1f} ms"
    median, p95 = 1000 * statistics.median(whole), 1000 * statistics.quantiles(whole, n=20)[-1]
    yield "Default estimate over gRPC", f"{median:.1f} ms (p95 {p95:.1f} ms)"
    yield f"  its {fights:,} fights on two threads", f"{1000 * statistics.median(bare):.1f} ms"
    for form, overheads in extra.items():
        yield f"  the rest, for a scenario as {form}", f"{1000 * statistics.median(overheads):.1f} ms"


def start_up_and_memory() -> Rows:
    with tempfile.TemporaryDirectory() as cache:

        def command(fights: int) -> float:
            """Returns its peak memory in MB."""
            arguments = [*FRACAS, "estimate", str(AMBUSH), "--fights", str(fights), "--json"]
            environment = {**os.environ, "FRACAS_CACHE_DIR": cache}
            with subprocess.Popen(arguments, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
                assert run.stdout is not None
                json.load(run.stdout)
                return os.wait4(run.pid, 0)[2].ru_maxrss / 1024

        yield "First run, which compiles", f"{timed(lambda: command(1)):.1f} s"
        yield "Later runs", f"{statistics.median(turn_about(5, lambda: command(1))[0]):.2f} s"
        yield "Peak memory", f"{command(10**4):.0f} MB for 10^4 fights, {command(10**7):.0f} MB for 10^7"


if __name__ == "__main__":
    # Memory comes first: a child's peak starts from its parent's, which is small until numba is loaded.
    for section in start_up_and_memory, speed, latency:
        for label, figure in section():
            print(f"{label:<40}{figure}", flush=True)
