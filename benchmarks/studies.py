"""What a sweep costs beside a single estimate, what its plans cost, and how it grows."""

import json
import statistics
import tempfile
from functools import partial
from pathlib import Path

import fracas_sim
from benchmarks.timing import AMBUSH, HERE, Rows, measure_command, print_rows, timed
from fracas_sim.planning import planner

FIGHTS = 10_000
BESTIARY_SWEEP = HERE / "data/bestiary_sweep.yaml"


def write_sweep(file: Path, variants: int, scenario: Path) -> None:
    """Each variant is validated, packed and played separately, but its fights cost the same as the scenario's."""
    vary = {"round_limit": "41..50", "Bruiser.luck": "1..10", "Warlord.luck": f"1..{variants // 100}"}
    file.write_text(json.dumps({"scenario": str(scenario), "fights": FIGHTS, "sweep": {"vary": vary}}))


def measure_growth(file: Path) -> Rows:
    """The time and peak memory of the whole command, which writes every metric as CSV."""
    for variants in 1_000, 10_000:
        write_sweep(file, variants, AMBUSH)
        seconds, megabytes = measure_command("study", file, "--csv", file.with_suffix(".csv"))
        yield f"Sweep of {variants:,}", f"{seconds:.1f} s, {megabytes:.0f} MB"


def measure_sweep(file: Path) -> Rows:
    """Each sweep is compared with the estimates just before and after it, which each play half as many fights."""
    half = 1_000 * FIGHTS // 2
    write_sweep(file, 1_000, AMBUSH)
    fracas_sim.estimate(AMBUSH)
    calls = partial(fracas_sim.estimate, AMBUSH, fights=half), partial(fracas_sim.run_study, file)
    times = [timed(calls[run % 2]) for run in range(7)]
    low, median, high = sorted((times[run - 1] + times[run + 1]) / times[run] for run in (1, 3, 5))
    rate = 2 * half / statistics.median(times[1::2])
    result = f"{rate:,.0f} fights/s, {median:.2f} x one estimate ({low:.2f} to {high:.2f})"
    yield "Sweep, 1,000 x 10,000 fights, simple", result


def measure_plans(file: Path) -> Rows:
    """A sweep in the default style, with no plans in the cache, against those in `tactical` before and after it."""
    file.write_text(BESTIARY_SWEEP.read_text() + "set: {tactics.style: tactical}\n")
    variants, times = len(fracas_sim.run_study(file, fights=2).sweep.variants), []
    for run in range(7):
        planner.clear_cache()
        times.append(timed(partial(fracas_sim.run_study, BESTIARY_SWEEP if run % 2 else file)))
    low, median, high = sorted((times[run - 1] + times[run + 1]) / 2 / times[run] for run in (1, 3, 5))
    result = f"{statistics.median(times[1::2]):.1f} s, {median:.2f} x tactical ({low:.2f} to {high:.2f})"
    yield f"Sweep, {variants} x 10,000 fights, default", result


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for section in measure_sweep, measure_plans, measure_growth:
            print_rows(section(Path(folder, "sweep.yaml")))
