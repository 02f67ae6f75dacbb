"""How fast are real fights on one thread, against the C program on its own fight?"""

import functools
import statistics
from collections.abc import Callable, Mapping
from typing import NamedTuple

import fracas_sim
from benchmarks.probes.close_fights import FIGHTS, in_style
from benchmarks.scenarios import ambush
from benchmarks.timing import c_program, estimate_call, timed
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.planning import planner

C_FIGHTS = 50_000
MIN_TACTICAL, MAX_ESTIMATE_COST = 0.18, 350_000  # In the open.


class Speed(NamedTuple):
    """Geometric means over the fights."""

    default_style: float  # Once it has its plans, with C as 1.
    tactical: float
    estimate_cost: float  # Of a default estimate of a new scenario, planning included, in C's fights.
    estimate_seconds: float

    def __str__(self) -> str:
        cost = round(self.estimate_cost, -3)
        return (
            f"The default style runs at {self.default_style:.3f} x C, and tactical at {self.tactical:.3f}. "
            f"A default estimate takes {self.estimate_seconds:.2f} s, as long as {cost:,.0f} of C's fights."
        )

    def failures(self) -> list[str]:
        is_too_costly = self.estimate_cost > MAX_ESTIMATE_COST
        tests = {
            f"Too slow: tactical is under {MIN_TACTICAL} x C.": self.tactical < MIN_TACTICAL,
            f"Too slow: a default estimate takes over {MAX_ESTIMATE_COST:,} of C's fights.": is_too_costly,
        }
        return [failure for failure, has_failed in tests.items() if has_failed]


def probe_speed(fights: Mapping[str, Scenario]) -> Speed:
    with c_program(ambush(), C_FIGHTS) as run_c:
        speeds = [_measure(scenario, run_c) for scenario in fights.values()]
    return Speed(*map(statistics.geometric_mean, zip(*speeds, strict=True)))


def _measure(scenario: Scenario, run_c: Callable[[], object]) -> Speed:
    """Each call is compared with the runs of C just before and after it."""
    tactical = in_style(scenario, Tactics.STYLE_TACTICAL)
    fracas_sim.estimate(tactical, fights=1)
    planner.clear_cache()
    whole = functools.partial(fracas_sim.estimate, scenario, threads=1)
    calls = whole, estimate_call(scenario, FIGHTS), estimate_call(tactical, FIGHTS)
    times = [timed(run_c), *(timed(work) for call in calls for work in (call, run_c))]
    costs = [2 * C_FIGHTS * times[run] / (times[run - 1] + times[run + 1]) for run in (1, 3, 5)]
    return Speed(FIGHTS / costs[1], FIGHTS / costs[2], costs[0], times[1])
