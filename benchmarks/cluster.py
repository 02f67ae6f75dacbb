"""Sets a scheduler with two worker processes against two threads, and measures what a cluster costs at its centre."""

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
from benchmarks.race import timed
from benchmarks.variants import ambush
from fracas.v1.changes_pb2 import ScenarioRef
from fracas.v1.study_pb2 import Study
from fracas_sim.cancelling import Cancel
from fracas_sim.run.hiring import ClusterCrew, cluster_at
from fracas_sim.run.runner import Runner
from fracas_sim.run.work import Bundle, Played, Portion
from fracas_sim.scenario.problems import Problems
from fracas_sim.scenario.reader import read_message
from fracas_sim.studies.playing import Fights
from tools.local_cluster import LocalCluster, local_cluster

LAPS, VARIANTS, FIGHTS, TASKS = 3, 1_000, 10_000, 500


def cluster() -> Iterator[tuple[str, str]]:
    sweep = read_message("sweep: {vary: {distance: 1..40, Bruiser.health: 1..25}}", Study, "", Problems())
    sweep.scenario.CopyFrom(ScenarioRef(scenario=ambush()))
    estimating = functools.partial(fracas_sim.estimate, ambush(), fights=VARIANTS * FIGHTS)
    sweeping = functools.partial(fracas_sim.run_study, sweep, fights=FIGHTS)
    with local_cluster() as dask:
        here, there, size = _costs_of_a_task(dask)  # It also warms the workers up.
        yield "A Dask task", f"{here:.1f} ms here and {there:.1f} ms in the scheduler, for {size / 1e3:.0f} KB of sums"
        yield "An estimate on two Dask workers", _race(dask, estimating)
        began = time.process_time()
        sweeping(fights=100, cluster=dask.address)
        yield "A variant on a cluster", f"{1000 * (time.process_time() - began) / VARIANTS:.2f} ms here"
        yield "A sweep on two Dask workers", _race(dask, sweeping)


def _race(dask: LocalCluster, play: Callable[..., Any]) -> str:
    """Each call on the cluster pays for its own connection, and for checking the workers."""
    ratios, results = [], []
    for _ in range(LAPS):
        with _frozen(dask):
            threads = timed(lambda: results.append(play(threads=2)))
        ratios.append(threads / timed(lambda: results.append(play(cluster=dask.address))))
    if any(result != results[0] for result in results):
        raise SystemExit("The cluster's result is not the threads'.")
    return f"{statistics.median(ratios):.2f} x two threads ({min(ratios):.2f} to {max(ratios):.2f})"


@contextlib.contextmanager
def _frozen(dask: LocalCluster) -> Iterator[None]:
    """Even when idle, Dask would take some of the threads' time."""
    for started in dask.started:
        started.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        for started in dask.started:
            started.process.send_signal(signal.SIGCONT)


class _Counted(ClusterCrew):
    tasks = 0

    def submit(self, bundle: Bundle, cancel: Cancel) -> Future[Played]:
        self.tasks += 1
        return super().submit(bundle, cancel)


def _costs_of_a_task(dask: LocalCluster) -> tuple[float, float, int]:
    """Milliseconds of processor time in this process and in the scheduler, and the bytes of its sums."""
    scheduler = psutil.Process(dask.scheduler.process.pid)

    def clocks() -> tuple[float, float]:
        return time.process_time(), sum(scheduler.cpu_times()[:2])

    with cluster_at(dask.address) as connected:
        crew, endless = _Counted(connected, None), Portion(Fights(ambush().SerializeToString(), 1), 0, 10**12)
        with contextlib.closing(Runner(crew, Cancel()).play([endless], longest=0.005)) as reports:
            size = len(next(report.sums for report in reports if report.sums).to_bytes())
            before, crew.tasks = clocks(), 0
            while crew.tasks < TASKS:
                next(reports)
            here, there = (1000 * (now - then) / crew.tasks for now, then in zip(clocks(), before, strict=True))
    return here, there, size


if __name__ == "__main__":
    for label, figure in cluster():
        print(f"{label:<40}{figure}", flush=True)
