"""Measures a server of its own under load: beside a long job, past its capacity, and in a soak. It needs Linux.

python -m benchmarks.serving [beside] [overload] [soak] [--seconds N] [--fights N]
"""

import argparse
import contextlib
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait

from benchmarks.serving_callers import AMBUSH
from benchmarks.serving_soak import Vitals, soak
from fracas.v1.job_pb2 import JOB_STATE_RUNNING
from fracas.v1.simulator_pb2 import EstimateRequest
from fracas_cli.loadtest_driver import Driver
from fracas_cli.loadtest_figures import Figures, Times
from fracas_client import Client
from fracas_client._access import Access
from tools.local_server import LocalServer, local_server

TIMEOUT_SECONDS = 3  # What a chat bot has. A later answer is of no use, and counts as a failure.
LIGHT_LOAD = 0.3  # Of the rate at which one caller is answered.
MOST_SLOWDOWN = 3
OVERLOAD = 5
LEAST_USEFUL = 0.8
MOST_GROWTH = 1.05  # Of memory, over the last two thirds of the overload.


def drive(server: LocalServer, request: EstimateRequest, rate: float, seconds: float) -> Figures:
    with contextlib.closing(Driver(Access(server.address, None, None), request, TIMEOUT_SECONDS)) as driver:
        driver.warm_up()
        return driver.run(rate, seconds)


def rate_of_one_caller(server: LocalServer, request: EstimateRequest) -> float:
    times = Times()
    with Client(server.address) as client:
        for _ in range(15):
            began = time.perf_counter()
            client.batch_estimate([request])
            times.add(time.perf_counter() - began)
    return 1000 / times.percentile(50)


def show(name: str, figures: Figures) -> None:
    parts = [f"{figures.throughput:.1f} answered of {figures.rate:.1f} a second"]
    for word, times in ("answers", figures.answered), ("refusals", figures.refused):
        if times.count:
            parts.append(f"{times.count:,} {word}, p50 {times.percentile(50):g} ms, p99 {times.percentile(99):g} ms")
    parts += [f"{count:,} {code} ({figures.causes[code]})" for code, count in figures.failed.items()]
    if figures.fell_behind:
        parts.append(f"the driver fell behind by {figures.lateness.percentile(99):g} ms, {figures.unsent} unsent")
    print(f"  {name}: {'; '.join(parts)}", flush=True)


def judge(is_met: bool, finding: str) -> bool:
    print(f"{'met' if is_met else 'MISSED'}: {finding}", flush=True)
    return is_met


def beside(server: LocalServer, request: EstimateRequest, seconds: float) -> bool:
    rate = LIGHT_LOAD * rate_of_one_caller(server, request)
    show("idle", idle := drive(server, request, rate, seconds))
    with Client(server.address) as client:
        name = client.submit_job(AMBUSH, fights=10**9).name
        before = next(job for job in client.watch_job(name, omit_result=True, timeout=60) if job.progress)
        show("beside the job", busy := drive(server, request, rate, seconds))
        after = client.get_job(name, omit_result=True)
        client.delete_job(name)
    played = round(10**9 * (after.progress - before.progress))
    ratio = busy.answered.percentile(99) / idle.answered.percentile(99)
    is_whole = all(figures.answered.count == figures.lateness.count for figures in (idle, busy))
    return all(
        [
            judge(after.state == JOB_STATE_RUNNING and played > 0, f"the job ran throughout, for {played:,} fights"),
            judge(is_whole, "every call is to be answered"),
            judge(ratio <= MOST_SLOWDOWN, f"p99 beside the job is {ratio:.2f} times idle (at most {MOST_SLOWDOWN})"),
        ]
    )


def find_capacity(server: LocalServer, request: EstimateRequest, seconds: float) -> float:
    """The best throughput, as the rate rises until the server has twice failed to keep up."""
    rate, peak, misses = 0.8 * rate_of_one_caller(server, request), 0.0, 0
    while misses < 2:
        show("rising", figures := drive(server, request, rate, seconds))
        misses += figures.throughput < 0.95 * rate
        rate, peak = 1.2 * rate, max(peak, figures.throughput)
    return peak


def overload(server: LocalServer, request: EstimateRequest, seconds: float) -> bool:
    peak = find_capacity(server, request, max(1, seconds / 10))
    memory = [Vitals.of(server).megabytes]
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(drive, server, request, OVERLOAD * peak, seconds)
        for _ in range(12):
            wait([running], seconds / 12)
            memory.append(Vitals.of(server).megabytes)
    show(f"{OVERLOAD} times capacity", figures := running.result())
    print(f"  megabytes, every {seconds / 12:.2g} s: {' '.join(f'{sample:.0f}' for sample in memory)}")
    share, growth = figures.throughput / peak, max(memory[5:]) / memory[4]
    lost = figures.failed.total() + figures.unsent
    return all(
        [
            judge(share >= LEAST_USEFUL, f"useful throughput is {share:.0%} of its peak (at least {LEAST_USEFUL:.0%})"),
            judge(not lost, f"{lost:,} calls were neither answered nor told when to come back"),
            judge(growth <= MOST_GROWTH, f"memory changed by {growth - 1:+.1%} (at most {MOST_GROWTH - 1:.0%})"),
        ]
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help="beside, overload or soak; by default all")
    parser.add_argument("--seconds", type=float, help="of each measurement; by default 60, and 600 for the soak")
    parser.add_argument("--fights", type=int, help="in each estimate; by default enough for 1%%")
    given, known = parser.parse_args(), ["beside", "overload", "soak"]
    if unknown := [part for part in given.parts if part not in known]:
        parser.error(f"there is no part called {unknown[0]}")
    request, verdicts = EstimateRequest(scenario_text=AMBUSH, fights=given.fights), []
    for part in given.parts or known:
        print(part, flush=True)
        if part == "soak":
            verdicts += [judge(*finding) for finding in soak(given.seconds or 600)]
        else:
            with local_server() as server:
                verdicts.append((beside if part == "beside" else overload)(server, request, given.seconds or 60))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
