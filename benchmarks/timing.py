"""Compares the speed of Fracas with that of baseline.c, the C reference program, on the same fight.

Runs are short and interleaved, so that a busy machine slows both programs alike. The result is their median ratio.
"""

import contextlib
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import fracas_sim
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.simulator_pb2 import ValidateRequest
from fracas_sim.errors import Problems
from fracas_sim.kernel.model.setup import ARMOUR, BULLETS, SHIELD
from fracas_sim.scenario.pack.scenario import pack
from fracas_sim.scenario.prepare import prepare
from tools.local_server import FRACAS

HERE = Path(__file__).resolve().parent
AMBUSH = HERE / "ambush.yaml"

Rows = Iterator[tuple[str, str]]  # A label and a result for each line of a report.


class SpeedComparison(NamedTuple):
    ratio: float  # Fracas's speed on one thread, with C as 1.
    fracas_rate: float  # Fights a second.
    c_rate: float


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def time_interleaved(runs: int, *calls: Callable[[], object]) -> list[list[float]]:
    """The time of each call in each run."""
    return [list(times) for times in zip(*([timed(call) for call in calls] for _ in range(runs)), strict=True)]


def measure_command(*arguments: str | Path, env: Mapping[str, str] | None = None) -> tuple[float, float]:
    """Run `fracas`, and return its time in seconds and its peak memory in MB."""
    began = time.perf_counter()
    with subprocess.Popen([*FRACAS, *arguments], env=env, stdout=subprocess.DEVNULL) as run:
        _, status, usage = os.wait4(run.pid, 0)
    if status:
        raise SystemExit(f"fracas {arguments[0]} failed.")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def print_rows(rows: Rows) -> None:
    for label, result in rows:
        print(f"{label:<39} {result}", flush=True)


def median_ratio(slow: list[float], fast: list[float]) -> float:
    return statistics.median(a / b for a, b in zip(slow, fast, strict=True))


def estimate_call(scenario: Scenario, fights: int, threads: int = 1) -> Callable[[], object]:
    return lambda: fracas_sim.estimate(scenario, fights=fights, threads=threads)


@contextlib.contextmanager
def c_program(scenario: Scenario, fights: int) -> Iterator[Callable[[], float]]:
    """A call that plays those fights in C, and returns the party's chance to win."""
    with tempfile.TemporaryDirectory() as scratch:
        program, roster = Path(scratch, "baseline"), _format_roster(scenario)
        subprocess.run(["cc", "-O2", HERE / "baseline.c", "-o", program], check=True)
        yield lambda: float(json.loads(subprocess.check_output([program, str(fights)], input=roster, text=True))["win"])


def compare_with_c(scenario: Scenario, fights: int, runs: int) -> SpeedComparison:
    """Raises if the two do not find the same odds."""
    win = fracas_sim.estimate(scenario, fights=fights).sides[0].win.value
    with c_program(scenario, fights) as run_c:
        c_win = run_c()
        if abs(win - c_win) > 5 * (2 * c_win * (1 - c_win) / fights) ** 0.5 + 5 / fights:
            raise SystemExit(f"Not the same fight: the party wins {win:.4f} here and {c_win:.4f} in C.")
        c_times, fracas_times = time_interleaved(runs, run_c, estimate_call(scenario, fights))
    rates = (fights / statistics.median(times) for times in (fracas_times, c_times))
    return SpeedComparison(median_ratio(c_times, fracas_times), *rates)


def _format_roster(scenario: Scenario) -> str:
    """The fight as the C program reads it: a line of numbers for each combatant."""
    encounter = prepare(ValidateRequest(scenario=scenario), Problems())
    fight, lines = pack(encounter), []
    for who in range(fight.setup.count):
        combatant, stats = fight.fresh[who], fight.stat_blocks[who]
        row = [combatant.side, combatant.ap - encounter.rules.base_ap, combatant.threshold, combatant.reduction]
        row += [combatant.side * fight.setup.min_distance, stats.y, combatant.health, combatant.durability[ARMOUR]]
        row += [combatant.durability[SHIELD], combatant.ammunition[BULLETS], stats.weapon_count]
        for weapon in stats.weapons[: stats.weapon_count]:
            dice = weapon.damage.dice
            row += [dice.count, dice.faces, weapon.damage.bonus, weapon.cost, weapon.range, int(not weapon.melee)]
        lines.append(" ".join(map(str, row)))
    return "\n".join(lines)
