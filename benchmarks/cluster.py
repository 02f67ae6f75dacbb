"""Compares two Dask workers with two threads, and measures a task's CPU cost in the client and the scheduler."""

import contextlib
import functools
import signal
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Any

import psutil

import fracas_sim
from benchmarks.scenarios import ambush
from benchmarks.timing import Rows, print_rows, timed
from fracas.v1.changes_pb2 import ScenarioRef
from fracas.v1.study_pb2 import Study
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import Problems
from fracas_sim.execution.backend_factory import ClusterBackend, create_cluster
from fracas_sim.execution.fights_work import FightsWork
from fracas_sim.execution.runner import Runner
from fracas_sim.execution.work import FightRange, Task, TaskResult
from fracas_sim.formats.reader import read_message
from tools.local_cluster import LocalCluster, local_cluster

RUNS, VARIANTS, FIGHTS, TASKS = 3, 1_000, 10_000, 500


def measure_cluster() -> Rows:
    sweep = read_message("sweep: {vary: {distance: 1..40, Bruiser.health: 1..25}}", Study, "", Problems())
    sweep.scenario.CopyFrom(ScenarioRef(scenario=ambush()))
    run_estimate = functools.partial(fracas_sim.estimate, ambush(), fights=VARIANTS * FIGHTS)
    run_sweep = functools.partial(fracas_sim.run_study, sweep, fights=FIGHTS)
    with local_cluster() as dask:
        yield "A Dask task", _measure_task_cost(dask)  # It also warms the workers up.
        yield "An estimate on two Dask workers", _compare_with_threads(dask, run_estimate)
        began = time.process_time()
        run_sweep(fights=100, cluster=dask.address)
        yield "A variant on a cluster", f"{1000 * (time.process_time() - began) / VARIANTS:.2f} ms here"
        yield "A sweep on two Dask workers", _compare_with_threads(dask, run_sweep)


def _compare_with_threads(dask: LocalCluster, play: Callable[..., Any]) -> str:
    """Each call on the cluster pays for its own connection, and for checking the workers."""
    ratios, results = [], []
    for _ in range(RUNS):
        with _suspended(dask):
            threads = timed(lambda: results.append(play(threads=2)))
        ratios.append(threads / timed(lambda: results.append(play(cluster=dask.address))))
    if any(result != results[0] for result in results):
        raise SystemExit("The cluster and the threads gave different results.")
    return f"{statistics.median(ratios):.2f} x two threads ({min(ratios):.2f} to {max(ratios):.2f})"


@contextlib.contextmanager
def _suspended(dask: LocalCluster) -> Iterator[None]:
    """Even when idle, Dask would take some of the threads' time."""
    for child in dask.processes:
        child.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        for child in dask.processes:
            child.process.send_signal(signal.SIGCONT)


class _CountingBackend(ClusterBackend):
    tasks = 0

    def submit(self, task: Task, cancel: Cancel) -> Future[TaskResult]:
        self.tasks += 1
        return super().submit(task, cancel)


def _measure_task_cost(dask: LocalCluster) -> str:
    """One task's CPU time in this process and in the scheduler, and the size of its sums."""
    scheduler = psutil.Process(dask.scheduler.process.pid)

    def clocks() -> tuple[float, float]:
        return time.process_time(), sum(scheduler.cpu_times()[:2])

    with create_cluster(dask.address) as connected:
        backend = _CountingBackend(connected, None)
        endless = FightRange(FightsWork(ambush().SerializeToString(), 1), 0, 10**12)
        with contextlib.closing(Runner(backend, Cancel()).play([endless], max_seconds=0.005)) as reports:
            size = len(next(report.sums for report in reports if report.sums).to_bytes())
            before, backend.tasks = clocks(), 0
            while backend.tasks < TASKS:
                next(reports)
            here, there = (1000 * (now - then) / backend.tasks for now, then in zip(clocks(), before, strict=True))
    return f"{here:.1f} ms here and {there:.1f} ms in the scheduler, for {size / 1e3:.0f} KB of sums"


if __name__ == "__main__":
    print_rows(measure_cluster())
