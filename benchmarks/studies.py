"""What a sweep costs beside a single estimate, and how it grows."""

import json
import statistics
import tempfile
from functools import partial
from pathlib import Path

import fracas_sim
from benchmarks.timing import AMBUSH, Rows, measure_command, print_rows, timed
from fracas_cli.inputs import EXAMPLES

FIGHTS = 10_000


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


def measure_sweeps(file: Path) -> Rows:
    """Each sweep is compared with the estimates just before and after it, which each play half as many fights."""
    half = 1_000 * FIGHTS // 2
    for style, scenario in ("simple", AMBUSH), ("adaptive", EXAMPLES / "ambush.yaml"):
        write_sweep(file, 1_000, scenario)
        fracas_sim.estimate(scenario)
        calls = partial(fracas_sim.estimate, scenario, fights=half), partial(fracas_sim.run_study, file)
        times = [timed(calls[run % 2]) for run in range(7)]
        low, median, high = sorted((times[run - 1] + times[run + 1]) / times[run] for run in (1, 3, 5))
        rate = 2 * half / statistics.median(times[1::2])
        result = f"{rate:,.0f} fights/s, {median:.2f} x one estimate ({low:.2f} to {high:.2f})"
        yield f"Sweep, 1,000 x 10,000 fights, {style}", result


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for section in measure_growth, measure_sweeps:
            print_rows(section(Path(folder, "sweep.json")))
