"""The first compile, later runs, and their memory.

A child's peak memory starts from its parent's, so this runs in a process of its own, which plays no fights.
"""

import contextlib
import functools
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator

from benchmarks.timing import AMBUSH, Rows, measure_command, print_rows, timed
from fracas_cli.inputs import EXAMPLES

LOAD_EVERY_BUILD = "from fracas_sim.kernel.compiler import loader; loader.load()"


@contextlib.contextmanager
def empty_cache() -> Iterator[dict[str, str]]:
    """The environment for a child."""
    with tempfile.TemporaryDirectory() as cache:
        yield {**os.environ, "FRACAS_CACHE_DIR": cache}


def measure_compiles() -> Rows:
    with empty_cache() as env:
        seconds, _megabytes = measure_command("estimate", EXAMPLES / "ambush.yaml", env=env)
    yield "First default estimate, which compiles", f"{seconds:.1f} s"
    with empty_cache() as env:
        seconds = timed(lambda: subprocess.run([sys.executable, "-c", LOAD_EVERY_BUILD], env=env, check=True))
    yield "Every build, as for a server", f"{seconds:.1f} s"


def measure_later_runs() -> Rows:
    estimate = functools.partial(measure_command, "estimate", AMBUSH, "--json", "--fights")
    _first, *later = (seconds for seconds, _ in map(estimate, ["1"] * 6))
    (_, few), (_, many) = estimate("10000"), estimate("10000000")
    yield "Later runs", f"{statistics.median(later):.2f} s"
    yield "Peak memory", f"{few:.0f} MB for 10^4 fights, {many:.0f} MB for 10^7"


if __name__ == "__main__":
    for section in measure_later_runs, measure_compiles:
        print_rows(section())
