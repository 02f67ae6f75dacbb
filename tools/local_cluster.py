"""A private Dask scheduler and its workers, started with Dask's commands on free loopback ports."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Iterator, Mapping

from tools.local_server import LocalServer

_LOOPBACK = ("--protocol", "tcp", "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class LocalCluster:
    """If the parent process dies, the scheduler stops after its idle timeout, and the workers stop with it."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self.processes: list[LocalServer] = []
        self.address = ""

    def start_scheduler(self, env: Mapping[str, str] | None = None) -> LocalServer:
        """A restarted scheduler reuses the first one's address."""
        port = self.address.rpartition(":")[2] or "0"
        self.scheduler = self._start(env or {}, "scheduler", "--port", port, "--idle-timeout", "600s")
        self.address = self.scheduler.wait_for(r"Scheduler at: +(\S+)", 60)[1]
        return self.scheduler

    def start_workers(self, count: int = 1, env: Mapping[str, str] | None = None) -> list[LocalServer]:
        """Each worker is one process with one thread, and is not restarted if it dies."""
        flags = ("--nthreads", "1", "--no-nanny", "--death-timeout", "30", "--local-directory", self._folder)
        workers = [self._start(env or {}, "worker", self.address, *flags) for _ in range(count)]
        for worker in workers:
            worker.address = worker.wait_for(r"Start worker at: +(\S+)", 60)[1]
            worker.wait_for("Registered to:", 60)
        return workers

    def stop(self) -> None:
        for child in self.processes:
            child.process.kill()
            child.process.wait()

    def _start(self, env: Mapping[str, str], *arguments: str) -> LocalServer:
        command = [sys.executable, "-m", "dask", *arguments, *_LOOPBACK]
        environment = {**os.environ, "DASK_TEMPORARY_DIRECTORY": self._folder, **env}
        self.processes.append(LocalServer(command, environment))
        return self.processes[-1]


@contextlib.contextmanager
def local_cluster(workers: int = 2, scheduler_env: Mapping[str, str] | None = None) -> Iterator[LocalCluster]:
    with tempfile.TemporaryDirectory() as folder:
        cluster = LocalCluster(folder)
        try:
            cluster.start_scheduler(scheduler_env)
            cluster.start_workers(workers)
            yield cluster
        finally:
            cluster.stop()
