"""From a caller's `threads` and `cluster` to a crew."""

import contextlib
import re
from collections.abc import Iterator
from concurrent.futures import Future
from typing import TYPE_CHECKING

from fracas_sim.cancelling import Cancel
from fracas_sim.run.crews import ClusterError, Crew, Threads
from fracas_sim.run.threads import Workers
from fracas_sim.run.work import Bundle, Played
from fracas_sim.scenario.problems import quote, refusal

if TYPE_CHECKING:
    from fracas_sim.run.cluster import Cluster

BUNDLE_SECONDS = 0.5  # A task costs Dask about 10 ms in all.
TASKS_A_SECOND = 50  # In all. On a large cluster bundles grow longer, so that the scheduler keeps up.

_ADDRESS = re.compile(r"(?:(tcp|tls)://)?(\[[0-9a-f:.]+\]|[\w.-]+):([0-9]{1,5})/?", re.ASCII)


class ClusterCrew:
    """One caller's use of a cluster, on at most `threads` of its threads."""

    def __init__(self, cluster: "Cluster", threads: int | None, *, waits: bool = False) -> None:
        """One that `waits` sits out a lack of workers. Any other trouble raises `ClusterError`."""
        self._cluster, self._threads, self._waits = cluster, threads, waits

    @property
    def obstacle(self) -> str:
        return trouble.cause if (trouble := self._cluster.trouble) else ""

    @property
    def seconds(self) -> float:
        threads = self._cluster.threads
        return max(BUNDLE_SECONDS, min(threads, self._threads or threads) / TASKS_A_SECOND)

    def room(self) -> int:
        """Each thread has a second bundle waiting, so that it does not idle while the first goes home."""
        trouble, threads = self._cluster.trouble, self._cluster.threads
        if trouble and (trouble.is_grave or not self._waits):
            raise ClusterError(trouble.cause)
        return self._threads if self._threads and self._threads < threads else 2 * threads

    def submit(self, bundle: Bundle, cancel: Cancel) -> Future[Played]:
        return self._cluster.submit(bundle)


@contextlib.contextmanager
def workers_or_cluster(threads: int | None, cluster: str | None) -> Iterator[Workers | ClusterCrew]:
    """For one call of the library."""
    if cluster is None:
        with Workers(threads) as workers:
            yield workers
    else:
        with cluster_at(cluster) as connected:
            yield ClusterCrew(connected, threads, waits=True)


@contextlib.contextmanager
def hire(threads: int | None, cluster: str | None) -> Iterator[Crew]:
    """The same, for a `Runner`."""
    with workers_or_cluster(threads, cluster) as workers:
        yield Threads(workers) if isinstance(workers, Workers) else workers


def cluster_at(address: str, *, is_lasting: bool = False) -> "Cluster":
    """It connects when it is entered. Raises `InvalidInput`, or `ModuleNotFoundError` without the extra."""
    if not isinstance(address, str):
        raise TypeError(f"a cluster is its scheduler's address as a str, not {type(address).__name__}")
    parts = _ADDRESS.fullmatch(address.strip().lower())
    if parts is None or not 0 < int(parts[3]) <= 65535:
        raise refusal(f"{quote(address)} is not HOST:PORT, tcp://HOST:PORT or tls://HOST:PORT", "cluster")
    try:
        from fracas_sim.run.cluster import Cluster
    except ModuleNotFoundError as missing:
        advice = "install Fracas with its `cluster` extra, as in pip install '.[cluster]'"
        raise ModuleNotFoundError(f"a cluster needs Dask: {advice}", name=missing.name) from missing
    return Cluster(f"{parts[1] or 'tcp'}://{parts[2]}:{parts[3]}", is_lasting=is_lasting)
