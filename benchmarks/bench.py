"""Everything that `make bench` reports."""

import functools
import itertools
import json
import operator
import os
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import fracas_sim
from benchmarks.learning import learning
from benchmarks.race import AMBUSH, median_ratio, race, timed
from benchmarks.variants import RULESETS, ambush, everything
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.simulator_pb2 import ValidateRequest
from fracas.v1.tactics_pb2 import Tactics
from fracas_client import Client
from fracas_sim.kernel import engine
from fracas_sim.kernel.state import copy_setup
from fracas_sim.scenario.encounter import prepare
from fracas_sim.scenario.pack import pack
from fracas_sim.scenario.problems import Problems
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


def styles_and_rulesets() -> Rows:
    """Each against the benchmark fight, which is `wasteland` in the `simple` style."""
    others = {"wasteland, simple, on the full build": _with_an_unused_feature(ambush())}
    others["wasteland, tactical, its orders kept"] = _in_style(ambush(), Tactics.STYLE_TACTICAL)
    others["wasteland, random"] = ambush(style=Tactics.STYLE_RANDOM)
    for rules in RULESETS:
        others |= {f"{rules}, simple": ambush(rules=rules)} if rules != "wasteland" else {}
        others[f"{rules}, tactical"] = ambush(style=Tactics.STYLE_TACTICAL, rules=rules)
    others["Everything at once"] = everything()
    simple, *times = turn_about(7, playing(ambush(), 20_000), *(playing(other, 20_000) for other in others.values()))
    for name, took in zip(others, times, strict=True):
        yield (
            name,
            f"{20_000 / statistics.median(took):,.0f} fights/s, {median_ratio(simple, took):.2f} x the benchmark",
        )


def _in_style(scenario: Scenario, style: Tactics.Style.ValueType) -> Scenario:
    for side in scenario.sides:
        side.tactics.style = style
    return scenario


def _with_an_unused_feature(scenario: Scenario) -> Scenario:
    """An objective that no fight lasts long enough to meet. Only the full build can play it."""
    scenario.sides[0].objectives.add(rounds=50)
    return scenario


def latency() -> Rows:
    """Each call is set against its fights alone: bare calls of the kernel, half on each of two threads."""
    text, message, serial = AMBUSH.read_text(), ambush(), itertools.count()
    template = pack(prepare(ValidateRequest(scenario=message), Problems()))

    def new_message() -> Scenario:
        message.name = f"new {next(serial)}"
        return message

    def bare(first: int, last: int) -> float:
        fight = copy_setup(template)
        fight.now.seed, fight.now.number, fight.now.last_number, fight.now.budget = 1, first, last, 2**62
        return timed(lambda: engine.play(fight))

    with local_server("--threads", "2") as server, Client(server.address) as client, ThreadPoolExecutor(2) as pool:
        fights = client.estimate(text).fights
        calls = {
            "Default estimate over gRPC": lambda: client.estimate(text),
            "  of a message not seen before": lambda: client.estimate(new_message()),
            "  of a text not seen before": lambda: client.estimate(f"{text}# {next(serial)}"),
        }
        alone, took = [], {name: list[float]() for name in calls}
        for _ in range(150):
            # The time in which two threads, at the speeds that they have just now, would share the fights.
            alone.append(statistics.harmonic_mean(list(pool.map(bare, (0, fights // 2), (fights // 2, fights)))))
            for name, call in calls.items():
                took[name].append(timed(call))
        empty = turn_about(150, client.server_info)[0]
    yield "Empty gRPC call", f"{1000 * statistics.median(empty):.1f} ms"
    yield f"{fights:,} fights alone, on two threads", f"{1000 * statistics.median(alone):.1f} ms"
    for name, times in took.items():
        median, p95 = 1000 * statistics.median(times), 1000 * statistics.quantiles(times, n=20)[-1]
        extra = 1000 * statistics.median(map(operator.sub, times, alone))
        yield name, f"{median:.1f} ms (p95 {p95:.1f} ms), {extra:.1f} ms more than its fights"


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
    for section in start_up_and_memory, speed, styles_and_rulesets, learning, latency:
        for label, figure in section():
            print(f"{label:<40}{figure}", flush=True)
