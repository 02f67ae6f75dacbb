"""Races Fracas against yardstick.c on the same fight.

Laps are short and taken turn about, and a result is the median of their ratios, so that a busy machine slows both
runners alike.
"""

import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import fracas_sim
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.simulator_pb2 import ValidateRequest
from fracas_sim.kernel.sheets import ARMOUR, BULLETS, SHIELD
from fracas_sim.scenario.encounter import prepare
from fracas_sim.scenario.pack import pack
from fracas_sim.scenario.problems import Problems

HERE = Path(__file__).resolve().parent
AMBUSH = HERE / "ambush.yaml"


class Race(NamedTuple):
    ratio: float  # Fracas's speed on one thread, with C as 1.
    fracas_rate: float  # Fights a second.
    c_rate: float


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def median_ratio(slow: list[float], fast: list[float]) -> float:
    return statistics.median(a / b for a, b in zip(slow, fast, strict=True))


def race(scenario: Scenario, fights: int, laps: int) -> Race:
    """Raises if the two do not find the same odds."""
    win, roster = fracas_sim.estimate(scenario, fights=fights).sides[0].win.value, _roster(scenario)
    c_times, fracas_times = [], []
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch, "yardstick")
        subprocess.run(["cc", "-O2", HERE / "yardstick.c", "-o", program], check=True)

        def run_c() -> float:
            printed = subprocess.run(
                [program, str(fights)], input=roster, stdout=subprocess.PIPE, text=True, check=True
            )
            return float(json.loads(printed.stdout)["win"])

        c_win = run_c()
        if abs(win - c_win) > 5 * (2 * c_win * (1 - c_win) / fights) ** 0.5 + 5 / fights:
            raise SystemExit(f"Not the same fight: the party wins {win:.4f} here and {c_win:.4f} in C.")
        for _ in range(laps):
            c_times.append(timed(run_c))
            fracas_times.append(timed(lambda: fracas_sim.estimate(scenario, fights=fights, threads=1)))
    rates = (fights / statistics.median(times) for times in (fracas_times, c_times))
    return Race(median_ratio(c_times, fracas_times), *rates)


def _roster(scenario: Scenario) -> str:
    """The fight as the C program reads it: a line of numbers for each combatant."""
    encounter = prepare(ValidateRequest(scenario=scenario), Problems())
    fight, lines = pack(encounter), []
    for who in range(fight.setup.count):
        body, sheet = fight.fresh[who], fight.sheets[who]
        row = [body.side, body.ap - encounter.rules.base_ap, body.threshold, body.reduction]
        row += [body.side * fight.setup.least_distance, sheet.y, body.health, body.durability[ARMOUR]]
        row += [body.durability[SHIELD], body.ammunition[BULLETS], sheet.weapon_count]
        for weapon in sheet.weapons[: sheet.weapon_count]:
            dice = weapon.damage.dice
            row += [dice.count, dice.faces, weapon.damage.bonus, weapon.cost, weapon.range, int(not weapon.melee)]
        lines.append(" ".join(map(str, row)))
    return "\n".join(lines)
