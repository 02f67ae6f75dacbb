"""The speed of fights, with real content first, and the latency of an estimate over gRPC."""

import itertools
import operator
import statistics
from concurrent.futures import ThreadPoolExecutor

from benchmarks import timing
from benchmarks.environments import measure_environments
from benchmarks.probes.close_fights import stored_fights
from benchmarks.probes.speed import probe_speed
from benchmarks.scenarios import RULESETS, ambush, crowd, everything
from benchmarks.timing import AMBUSH, Rows, estimate_call, median_ratio, print_rows, time_interleaved, timed
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.simulator_pb2 import ValidateRequest
from fracas.v1.tactics_pb2 import Tactics
from fracas_client import Client
from fracas_sim.errors import Problems
from fracas_sim.kernel.compiler import loader
from fracas_sim.kernel.model.state import copy_setup
from fracas_sim.scenario.pack.scenario import pack
from fracas_sim.scenario.prepare import prepare
from tools.local_server import local_server


def measure_real_fights() -> Rows:
    """Close fights between the shipped parties and their bestiaries' foes."""
    for place, is_indoors in ("In the open", False), ("Indoors", True):
        speed = probe_speed(stored_fights(is_indoors))
        yield f"{place}: the default style", f"{speed.default_style:.3f} x C"
        cost = round(speed.estimate_cost, -3)
        yield "  a default estimate", f"{speed.estimate_seconds:.2f} s, {cost:,.0f} of C's fights"
        yield "  tactical", f"{speed.tactical:.3f} x C"


def measure_crowds() -> Rows:
    few, many = time_interleaved(9, estimate_call(crowd(24), 20_000), estimate_call(crowd(240), 500))
    yield "A tactical fight of 240", f"{median_ratio(many, few) * 20_000 / 500:.0f} x the cost of one of 24"


def measure_simple() -> Rows:
    one = timing.compare_with_c(ambush(), fights=100_000, runs=21)
    yield "C, one core", f"{one.c_rate:,.0f} fights/s"
    yield "The benchmark fight, simple", f"{one.fracas_rate:,.0f} fights/s, {one.ratio:.2f} x C"
    alone, paired = time_interleaved(15, estimate_call(ambush(), 200_000), estimate_call(ambush(), 200_000, threads=2))
    gain = median_ratio(alone, paired)
    yield "  on two threads", f"{200_000 / statistics.median(paired):,.0f} fights/s, {gain:.2f} x one thread"
    ten = timing.compare_with_c(ambush(times=10), fights=4_000, runs=11)
    cost = one.fracas_rate / ten.fracas_rate
    yield "  ten times the combatants", f"{ten.fracas_rate:,.0f} fights/s, {cost:.1f} x the cost, {ten.ratio:.2f} x C"


def measure_styles_and_rulesets() -> Rows:
    """Each is compared with the benchmark fight, which is `wasteland` in the `simple` style."""
    full, with_orders = ambush(), ambush()
    full.sides[0].objectives.add(rounds=50)  # No fight lasts long enough to meet it, but it needs the full build.
    for side in with_orders.sides:
        side.tactics.style = Tactics.STYLE_TACTICAL
    others = {"wasteland, simple, on the full build": full, "wasteland, tactical, same standing orders": with_orders}
    others["wasteland, random"] = ambush(style=Tactics.STYLE_RANDOM)
    for rules in RULESETS:
        if rules != "wasteland":
            others[f"{rules}, simple"] = ambush(rules=rules)
        others[f"{rules}, tactical"] = ambush(style=Tactics.STYLE_TACTICAL, rules=rules)
    others["Everything at once"] = everything()
    simple, *times = time_interleaved(7, *(estimate_call(case, 20_000) for case in (ambush(), *others.values())))
    for name, seconds in zip(others, times, strict=True):
        rate, ratio = 20_000 / statistics.median(seconds), median_ratio(simple, seconds)
        yield name, f"{rate:,.0f} fights/s, {ratio:.2f} x the benchmark"


def measure_latency() -> Rows:
    """Each call is compared with its fights alone: direct kernel calls, half on each of two threads."""
    text, message, serial = AMBUSH.read_text(), ambush(), itertools.count()
    template = pack(prepare(ValidateRequest(scenario=message), Problems()))

    def new_message() -> Scenario:
        message.name = f"new {next(serial)}"
        return message

    def time_kernel(first: int, last: int) -> float:
        fight = copy_setup(template)
        fight.now.seed, fight.now.number, fight.now.last_number, fight.now.budget = 1, first, last, 2**62
        return timed(lambda: loader.play(fight))

    with local_server("--threads", "2") as server, Client(server.address) as client, ThreadPoolExecutor(2) as pool:
        fights = client.estimate(text).fights
        calls = {
            "Default estimate over gRPC": lambda: client.estimate(text),
            "  of a message not seen before": lambda: client.estimate(new_message()),
            "  of a text not seen before": lambda: client.estimate(f"{text}# {next(serial)}"),
        }
        alone, call_times = [], {name: list[float]() for name in calls}
        for _ in range(150):
            # How long the fights would take if the two threads shared them in proportion to their current speeds.
            alone.append(statistics.harmonic_mean(list(pool.map(time_kernel, (0, fights // 2), (fights // 2, fights)))))
            for name, call in calls.items():
                call_times[name].append(timed(call))
        empty = time_interleaved(150, client.server_info)[0]
    yield "Empty gRPC call", f"{1000 * statistics.median(empty):.1f} ms"
    yield f"{fights:,} fights alone, on two threads", f"{1000 * statistics.median(alone):.1f} ms"
    for name, times in call_times.items():
        median, p95 = 1000 * statistics.median(times), 1000 * statistics.quantiles(times, n=20)[-1]
        extra = 1000 * statistics.median(map(operator.sub, times, alone))
        yield name, f"{median:.1f} ms (p95 {p95:.1f} ms), {extra:.1f} ms more than its fights"


if __name__ == "__main__":
    loader.load()
    print_rows(measure_real_fights())
    for section in measure_simple, measure_crowds, measure_styles_and_rulesets, measure_environments, measure_latency:
        print_rows(section())
