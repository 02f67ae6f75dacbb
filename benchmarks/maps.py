"""What a map costs: the benchmark fight's combatants under `tactical` indoors, against the same on open ground.

With no arguments it uses the maps of the indoor probes. For another, give a scenario file whose map has areas A and B.
"""

import functools
import multiprocessing
import statistics
import sys
from pathlib import Path

import psutil
import yaml

import fracas_sim
from benchmarks.probes.close_fights import HERE
from benchmarks.scenarios import ambush
from benchmarks.timing import Rows, median_ratio, print_rows, time_interleaved, timed
from fracas.v1.scenario_pb2 import Map, Scenario
from fracas.v1.simulator_pb2 import ValidateRequest
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.errors import Problems
from fracas_sim.kernel.compiler import loader
from fracas_sim.kernel.model.state import Fight
from fracas_sim.scenario.maps import geometry_cache
from fracas_sim.scenario.pack.scenario import pack
from fracas_sim.scenario.prepare import prepare

FIGHTS = 2_000  # In each timed run.
RUNS = 9
TEN_TIMES = 10**0.5  # Each way.


def on_map(given: Map | None) -> Scenario:
    scenario = ambush(style=Tactics.STYLE_TACTICAL)
    if given is not None:
        scenario.ClearField("distance")
        scenario.map.CopyFrom(given)
        scenario.sides[0].start, scenario.sides[1].start = "A", "B"
    return scenario


def packed(scenario: Scenario) -> Fight:
    return pack(prepare(ValidateRequest(scenario=scenario), Problems()))


def play(fight: Fight, first: int, last: int) -> int:
    """Returns the turns of the last fight."""
    fight.now.seed, fight.now.number, fight.now.last_number, fight.now.budget = 1, first, last, 2**62
    loader.play(fight)
    return fight.turn.number


def time_preparing(given: Map) -> float:
    """With the first fight, which fills the tables that it needs."""

    def prepare_new() -> None:
        geometry_cache.clear()
        play(packed(on_map(given)), 0, 1)

    return statistics.median(timed(prepare_new) for _ in range(RUNS))


def memory_growth(serialized_map: bytes) -> float:
    """In MB, from preparing the map and playing on it. Call it in a new process, which has no freed memory to reuse."""
    play(packed(on_map(None)), 0, 1)
    before = psutil.Process().memory_info().rss
    fight = packed(on_map(Map.FromString(serialized_map)))
    play(fight, 0, FIGHTS)
    return float(psutil.Process().memory_info().rss - before) / 1e6


def measure_maps(maps: dict[str, Map]) -> Rows:
    fights = [packed(on_map(given)) for given in (None, *maps.values())]
    turns = [statistics.mean(play(fight, n, n + 1) for n in range(FIGHTS)) for fight in fights]
    times = time_interleaved(RUNS, *(functools.partial(play, fight, 0, FIGHTS) for fight in fights))
    per_turn = [[seconds / FIGHTS / count for seconds in runs] for runs, count in zip(times, turns, strict=True)]
    yield "Open ground", f"{1e9 * statistics.median(per_turn[0]):,.0f} ns a turn"
    for (name, given), seconds in zip(maps.items(), per_turn[1:], strict=True):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            megabytes = pool.apply(memory_growth, [given.SerializeToString()])
        preparing, ratio = time_preparing(given), median_ratio(seconds, per_turn[0])
        yield name, f"{ratio:.1f} x as long a turn; prepared in {1000 * preparing:.0f} ms; {megabytes:.1f} MB"


def own_maps() -> dict[str, Map]:
    drawings = yaml.safe_load((HERE / "maps.yaml").read_text(encoding="utf-8"))
    maps = {name: Map(drawing=drawing) for name, drawing in drawings.items()}
    return maps | {"inn, ten times the area": Map(drawing=drawings["inn"], square=TEN_TIMES)}


if __name__ == "__main__":
    named = {Path(file).stem: fracas_sim.load_scenario(Path(file)).map for file in sys.argv[1:]}
    print_rows(measure_maps(named or own_maps()))
