"""Creates the backend for a caller's `threads` and `cluster` options."""

import contextlib
import re
from collections.abc import Iterator
from concurrent.futures import Future
from typing import TYPE_CHECKING

from fracas_sim.cancellation import Cancel
from fracas_sim.errors import invalid_input, quote
from fracas_sim.execution.backend import Backend, ClusterError, ThreadBackend
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.execution.work import Task, TaskResult

if TYPE_CHECKING:
    from fracas_sim.execution.dask.cluster import Cluster

TASK_SECONDS = 0.5  # A task costs Dask about 10 ms in all.
MAX_TASKS_PER_SECOND = 50  # On a large cluster tasks get longer, so that Dask's scheduler keeps up.

_ADDRESS = re.compile(r"(?:(tcp|tls)://)?(\[[0-9a-f:.]+\]|[\w.-]+):([0-9]{1,5})/?", re.ASCII)


class ClusterBackend:
    """One caller's use of a cluster, on at most `threads` of its threads."""

    def __init__(self, cluster: "Cluster", threads: int | None, *, waits: bool = False) -> None:
        """With `waits`, it waits while the cluster has no workers. Any other outage raises `ClusterError`."""
        self._cluster, self._threads, self._waits = cluster, threads, waits

    @property
    def obstacle(self) -> str:
        return outage.cause if (outage := self._cluster.outage) else ""

    @property
    def seconds(self) -> float:
        threads = self._cluster.threads
        return max(TASK_SECONDS, min(threads, self._threads or threads) / MAX_TASKS_PER_SECOND)

    def capacity(self) -> int:
        """Each thread has a second task queued, so that it is not idle while the first one's result is sent back."""
        outage, threads = self._cluster.outage, self._cluster.threads
        if outage and (outage.is_fatal or not self._waits):
            raise ClusterError(outage.cause)
        return self._threads if self._threads and self._threads < threads else 2 * threads

    def submit(self, task: Task, cancel: Cancel) -> Future[TaskResult]:
        return self._cluster.submit(task)


@contextlib.contextmanager
def open_backend(threads: int | None, cluster: str | None) -> Iterator[Backend]:
    """For one call of the library."""
    if cluster is None:
        with ThreadPool(threads) as pool:
            yield ThreadBackend(pool)
    else:
        with create_cluster(cluster) as connected:
            yield ClusterBackend(connected, threads, waits=True)


def create_cluster(address: str, *, logs_fatal_outages: bool = False) -> "Cluster":
    """It connects when it is entered. Raises `InvalidInput`, or `ModuleNotFoundError` without the extra."""
    if not isinstance(address, str):
        raise TypeError(f"a cluster is its scheduler's address as a str, not {type(address).__name__}")
    parts = _ADDRESS.fullmatch(address.strip().lower())
    if parts is None or not 0 < int(parts[3]) <= 65535:
        raise invalid_input(f"{quote(address)} is not HOST:PORT, tcp://HOST:PORT or tls://HOST:PORT", "cluster")
    try:
        from fracas_sim.execution.dask.cluster import Cluster
    except ModuleNotFoundError as missing:
        advice = "install Fracas with its `cluster` extra, as in pip install '.[cluster]'"
        raise ModuleNotFoundError(f"a cluster needs Dask: {advice}", name=missing.name) from missing
    return Cluster(f"{parts[1] or 'tcp'}://{parts[2]}:{parts[3]}", logs_fatal_outages=logs_fatal_outages)
