"""What a sweep costs beside a single estimate, and how it grows."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import fracas_sim
from benchmarks.race import AMBUSH, timed
from tools.local_server import FRACAS

FIGHTS = 10_000


def sweep_of(variants: int, fights: int = FIGHTS) -> str:
    """Each variant is checked, packed and played apart, but all cost what the benchmark fight does."""
    vary = {"round_limit": "41..50", "Bruiser.luck": "1..10", "Warlord.luck": f"1..{variants // 100}"}
    return json.dumps({"scenario": str(AMBUSH), "fights": fights, "sweep": {"vary": vary}})


def sweeps() -> Iterator[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "sweep.json")
        file.write_text(sweep_of(1_000))
        half = 1_000 * FIGHTS // 2

        def estimate() -> float:
            return timed(lambda: fracas_sim.estimate(AMBUSH, fights=half))

        fracas_sim.estimate(AMBUSH)
        laps = [(estimate(), timed(lambda: fracas_sim.run_study(file)), estimate()) for _ in range(3)]
        rate = 2 * half / statistics.median(swept for _, swept, _ in laps)
        ratio = statistics.median((before + after) / swept for before, swept, after in laps)
        yield "Sweep, 1,000 x 10,000 fights", f"{rate:,.0f} fights/s, {ratio:.2f} x one estimate"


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
