"""What a sweep costs beside a single estimate, and how it grows."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import fracas_sim
from benchmarks.race import AMBUSH, timed
from fracas_cli.inputs import EXAMPLES
from tools.local_server import FRACAS

FIGHTS = 10_000


def sweep_of(variants: int, scenario: Path = AMBUSH) -> str:
    """Each variant is checked, packed and played apart, but all cost what the scenario does."""
    vary = {"round_limit": "41..50", "Bruiser.luck": "1..10", "Warlord.luck": f"1..{variants // 100}"}
    return json.dumps({"scenario": str(scenario), "fights": FIGHTS, "sweep": {"vary": vary}})


def sweeps() -> Iterator[tuple[str, str]]:
    for style, scenario in ("simple", AMBUSH), ("tactical", EXAMPLES / "ambush.yaml"):
        yield f"Sweep, 1,000 x 10,000 fights, {style}", _race(scenario)


def _race(scenario: Path) -> str:
    half = 1_000 * FIGHTS // 2
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "sweep.json")).write_text(sweep_of(1_000, scenario))
        fracas_sim.estimate(scenario)
        works: list[Callable[[], object]] = [
            lambda: fracas_sim.estimate(scenario, fights=half),
            lambda: fracas_sim.run_study(file),
        ]
        times = [timed(works[lap % 2]) for lap in range(7)]
    ratios = sorted((times[lap - 1] + times[lap + 1]) / times[lap] for lap in (1, 3, 5))
    rate = 2 * half / statistics.median(times[1::2])
    return f"{rate:,.0f} fights/s, {ratios[1]:.2f} x one estimate ({ratios[0]:.2f} to {ratios[2]:.2f})"


def growth() -> Iterator[tuple[str, str]]:
    """Of the whole command, which writes every figure as CSV."""
    with tempfile.TemporaryDirectory() as folder:
        for variants in 1_000, 10_000:
            Path(folder, "sweep.json").write_text(sweep_of(variants))
            began = time.perf_counter()
            command = [*FRACAS, "study", f"{folder}/sweep.json", "--csv", f"{folder}/sweep.csv"]
            with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
                _, status, usage = os.wait4(run.pid, 0)
            if status:
                raise RuntimeError("the sweep failed")
            yield f"Sweep of {variants:,}", f"{time.perf_counter() - began:.1f} s, {usage.ru_maxrss / 1024:.0f} MB"


if __name__ == "__main__":
    for section in growth, sweeps:
        for label, figure in section():
            print(f"{label:<40}{figure}", flush=True)
