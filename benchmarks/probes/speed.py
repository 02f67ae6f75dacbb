"""How fast are `tactical` and a whole default estimate on one thread, against the C program on its own fight?"""

import functools
import statistics
from collections.abc import Mapping
from typing import NamedTuple

import fracas_sim
from benchmarks.probes.close_fights import FIGHTS, in_style
from benchmarks.scenarios import ambush
from benchmarks.timing import c_program, estimate_call, timed
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.planning import planner

C_FIGHTS = 50_000
MIN_RATIO, MAX_COST = 0.15, 450_000


class Speed(NamedTuple):
    """Geometric means over the fights."""

    ratio: float  # Of `tactical` to C.
    cost: int  # Of a default estimate, planning included, in C's fights.

    def __str__(self) -> str:
        return (
            f"tactical runs at {self.ratio:.3f} x C. A default estimate takes as long as {self.cost:,} of C's fights."
        )

    def failures(self, min_ratio: float = MIN_RATIO, max_cost: float = MAX_COST) -> list[str]:
        tests = {
            f"Too slow: tactical is under {min_ratio:.3f} x C.": self.ratio < min_ratio,
            f"Too slow: a default estimate takes over {max_cost:,.0f} of C's fights.": self.cost > max_cost,
        }
        return [failure for failure, has_failed in tests.items() if has_failed]


def probe_speed(fights: Mapping[str, Scenario]) -> Speed:
    ratios, costs = [], []
    with c_program(ambush(), C_FIGHTS) as run_c:
        for scenario in fights.values():
            tactical = in_style(scenario, Tactics.STYLE_TACTICAL)
            fracas_sim.estimate(tactical, fights=1)
            planner.clear_cache()
            seconds, c_fight = timed(estimate_call(tactical, FIGHTS)), timed(run_c) / C_FIGHTS
            ratios.append(FIGHTS * c_fight / seconds)
            costs.append(timed(functools.partial(fracas_sim.estimate, scenario, threads=1)) / c_fight)
    return Speed(round(statistics.geometric_mean(ratios), 3), int(round(statistics.geometric_mean(costs), -3)))
