"""Measures a local server under load: beside a long job, past its capacity, and in a soak test. It needs Linux.

python -m benchmarks.serving [beside] [overload] [soak] [--seconds N] [--fights N]
"""

import argparse
import contextlib
import statistics
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait

from benchmarks.soak import Check, ResourceUsage, run_soak
from benchmarks.soak_client import AMBUSH
from benchmarks.timing import timed
from fracas.v1.job_pb2 import JOB_STATE_RUNNING
from fracas.v1.simulator_pb2 import EstimateRequest
from fracas_cli.loadtest.driver import LoadDriver
from fracas_cli.loadtest.stats import LoadStats
from fracas_client import Client
from fracas_client._credentials import ChannelConfig
from tools.local_server import LocalServer, local_server

TIMEOUT_SECONDS = 3  # A chat bot's deadline. A later answer is of no use, and counts as a failure.
LIGHT_LOAD = 0.3  # Of the rate at which a single client is answered.
MAX_SLOWDOWN = 3
OVERLOAD_FACTOR = 5
MIN_GOODPUT = 0.8
MAX_MEMORY_GROWTH = 1.05  # Over the last two thirds of the overload.


def run_load(server: LocalServer, request: EstimateRequest, rate: float, seconds: float) -> LoadStats:
    with contextlib.closing(LoadDriver(ChannelConfig(server.address, None, None), request, TIMEOUT_SECONDS)) as driver:
        driver.warm_up()
        return driver.run(rate, seconds)


def single_client_rate(server: LocalServer, request: EstimateRequest) -> float:
    with Client(server.address) as client:
        return 1 / statistics.median(timed(lambda: client.batch_estimate([request])) for _ in range(15))


def print_stats(name: str, stats: LoadStats) -> None:
    parts = [f"{stats.throughput:.1f} answered of {stats.rate:.1f} a second"]
    for word, times in ("answers", stats.answered), ("rejections", stats.refused):
        if times.count:
            parts.append(f"{times.count:,} {word}, p50 {times.percentile(50):g} ms, p99 {times.percentile(99):g} ms")
    parts += [f"{count:,} {code} ({stats.causes[code]})" for code, count in stats.failed.items()]
    if stats.fell_behind:
        parts.append(f"the driver fell behind by {stats.lateness.percentile(99):g} ms, {stats.unsent} unsent")
    print(f"  {name}: {'; '.join(parts)}", flush=True)


def measure_beside_job(server: LocalServer, request: EstimateRequest, seconds: float) -> Iterator[Check]:
    rate = LIGHT_LOAD * single_client_rate(server, request)
    print_stats("idle", idle := run_load(server, request, rate, seconds))
    with Client(server.address) as client:
        name = client.submit_job(AMBUSH, fights=10**9).name
        before = next(job for job in client.watch_job(name, omit_result=True, timeout=60) if job.progress)
        print_stats("beside the job", busy := run_load(server, request, rate, seconds))
        after = client.get_job(name, omit_result=True)
        client.delete_job(name)
    played = round(10**9 * (after.progress - before.progress))
    ratio = busy.answered.percentile(99) / idle.answered.percentile(99)
    all_answered = all(stats.answered.count == stats.lateness.count for stats in (idle, busy))
    yield after.state == JOB_STATE_RUNNING and played > 0, f"the job ran throughout, for {played:,} fights"
    yield all_answered, "every call must be answered"
    yield ratio <= MAX_SLOWDOWN, f"p99 beside the job is {ratio:.2f} times idle (at most {MAX_SLOWDOWN})"


def find_capacity(server: LocalServer, request: EstimateRequest, seconds: float) -> float:
    """The best throughput, as the rate rises until the server has twice failed to keep up."""
    rate, peak, misses = 0.8 * single_client_rate(server, request), 0.0, 0
    while misses < 2:
        print_stats("rising", stats := run_load(server, request, rate, seconds))
        misses += stats.throughput < 0.95 * rate
        rate, peak = 1.2 * rate, max(peak, stats.throughput)
    return peak


def measure_overload(server: LocalServer, request: EstimateRequest, seconds: float) -> Iterator[Check]:
    peak = find_capacity(server, request, max(1, seconds / 10))
    memory = [ResourceUsage.of(server).megabytes]
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(run_load, server, request, OVERLOAD_FACTOR * peak, seconds)
        for _ in range(12):
            wait([running], seconds / 12)
            memory.append(ResourceUsage.of(server).megabytes)
    print_stats(f"{OVERLOAD_FACTOR} times capacity", stats := running.result())
    print(f"  megabytes, every {seconds / 12:.2g} s: {' '.join(f'{sample:.0f}' for sample in memory)}")
    share, growth = stats.throughput / peak, max(memory[5:]) / memory[4]
    lost = stats.failed.total() + stats.unsent
    yield share >= MIN_GOODPUT, f"useful throughput is {share:.0%} of its peak (at least {MIN_GOODPUT:.0%})"
    yield not lost, f"{lost:,} calls were neither answered nor given a retry delay"
    yield growth <= MAX_MEMORY_GROWTH, f"memory changed by {growth - 1:+.1%} (at most {MAX_MEMORY_GROWTH - 1:.0%})"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help="beside, overload or soak; by default all")
    parser.add_argument("--seconds", type=float, help="of each measurement; by default 60, and 600 for the soak")
    parser.add_argument("--fights", type=int, help="in each estimate; by default enough for 1%%")
    flags, known = parser.parse_args(), ["beside", "overload", "soak"]
    if unknown := [part for part in flags.parts if part not in known]:
        parser.error(f"there is no part called {unknown[0]}")
    request, verdicts = EstimateRequest(scenario_text=AMBUSH, fights=flags.fights), []
    for part in flags.parts or known:
        print(part, flush=True)
        if part == "soak":
            checks = list(run_soak(flags.seconds or 600))
        else:
            measure = measure_beside_job if part == "beside" else measure_overload
            with local_server() as server:
                checks = list(measure(server, request, flags.seconds or 60))
        for is_met, description in checks:
            print(f"{'met' if is_met else 'MISSED'}: {description}", flush=True)
            verdicts.append(is_met)
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
