"""The connection to a Dask scheduler: finds usable workers, runs tasks on them, and retries after failures."""

import asyncio
import contextlib
import logging
import pickle
import ssl
import threading
from collections.abc import AsyncIterator
from concurrent.futures import Future
from typing import Any, NamedTuple, Self

import dask.config
import distributed

from fracas_sim.errors import escape_unprintable
from fracas_sim.execution.backend import TaskFailed
from fracas_sim.execution.checkpoints import fingerprint
from fracas_sim.execution.dask.worker_handle import RemoteError, WorkerDied, WorkerHandle, WorkerUnavailable
from fracas_sim.execution.work import Task, TaskResult

CONNECT_SECONDS = 4.0
RESPONSE_SECONDS = 10.0  # A scheduler that is silent for this long is lost.

_POLL_SECONDS = 0.5
_MAX_ATTEMPTS = 3  # For a task that raises an error.
_ALLOWED_FAILURES = "distributed.scheduler.allowed-failures"
_ADVICE = "see their logs, and check that they have enough memory"
_THREAD = "fracas-cluster"
_log = logging.getLogger("fracas")

for _part in "batched", "client", "comm", "comm.tcp", "core":  # We report our own connection's errors.
    logging.getLogger(f"distributed.{_part}").addFilter(lambda record: record.threadName != _THREAD)


class Outage(NamedTuple):
    """Why the cluster cannot run tasks."""

    cause: str
    is_fatal: bool  # Otherwise the cluster only lacks workers.


class Cluster:
    """It runs in its own thread, and reconnects by itself. A task waits for as long as there is no worker."""

    def __init__(self, address: str, *, logs_fatal_outages: bool = False) -> None:
        """A server logs fatal outages, since there may be no caller to raise them to."""
        self.address, self._logs_fatal_outages, self._source = address, logs_fatal_outages, fingerprint().hex()
        self.outage: Outage | None = None
        self._workers: dict[str, WorkerHandle] = {}  # Other threads read it, so it is replaced, never mutated.
        self._was_ever_ready, self._closing = False, asyncio.Event()
        self._allowed_deaths: int = dask.config.get(_ALLOWED_FAILURES)  # Until the scheduler gives its own.
        self._startup_deaths = 0  # Since a worker was last ready.
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run_loop, name=_THREAD, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join(CONNECT_SECONDS)

    @property
    def threads(self) -> int:
        """The thread count of the workers that are ready."""
        return sum(worker.threads for worker in self._workers.values() if worker.is_ready)

    def submit(self, task: Task) -> Future[TaskResult]:
        return asyncio.run_coroutine_threadsafe(self._run_task(pickle.dumps(task)), self._loop)

    async def _run_task(self, task: bytes) -> TaskResult:
        """Dask counts no more than one death for a task that is pinned to a worker, so we count them."""
        failures = deaths = 0
        while True:
            worker = await self._least_busy()
            try:
                # A task that kills its worker takes the queued ones with it, so the last attempt runs alone.
                is_last = 0 < self._allowed_deaths <= deaths
                async with _reserve(worker) if is_last else contextlib.nullcontext():
                    result: TaskResult = pickle.loads(await worker.call("play", self._source, task))
                return result
            except WorkerDied:
                if (deaths := deaths + 1) > self._allowed_deaths:
                    raise TaskFailed(escape_unprintable(_format_worker_deaths(deaths, worker.address))) from None
            except WorkerUnavailable:
                pass
            except RemoteError as cause:
                failures += await worker.has_same_source()  # An upgrade of the worker does not count.
                worker.discard()
                if failures == _MAX_ATTEMPTS:
                    message = f"the worker at {worker.address} failed with {cause}"
                    raise TaskFailed(escape_unprintable(message)) from None

    async def _least_busy(self) -> WorkerHandle:
        while True:
            if ready := [worker for worker in self._workers.values() if worker.is_ready and not worker.is_reserved]:
                return min(ready, key=lambda worker: worker.task_count / worker.threads)
            await asyncio.sleep(_POLL_SECONDS)

    def _run_loop(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._run_until_closed())

    async def _run_until_closed(self) -> None:
        connected = asyncio.create_task(self._stay_connected())
        await self._closing.wait()
        connected.cancel()
        await asyncio.wait([connected])

    async def _stay_connected(self) -> None:
        while True:
            client, was_reached = None, False
            try:
                async with asyncio.timeout(CONNECT_SECONDS + 1):
                    client = _Client(self.address, timeout=CONNECT_SECONDS, set_as_default=False, asynchronous=True)
                    await client
                was_reached = True
                with contextlib.suppress(ValueError):  # A scheduler may be set to run no functions.
                    async with asyncio.timeout(RESPONSE_SECONDS):
                        self._allowed_deaths = await client.run_on_scheduler(dask.config.get, _ALLOWED_FAILURES)
                while client.status == "running" and client.scheduler is not None:
                    async with asyncio.timeout(RESPONSE_SECONDS):
                        self._update_workers(client, await client.scheduler.ncores_running())
                    await asyncio.sleep(_POLL_SECONDS)
                raise ConnectionError
            except Exception as error:
                lost = f"the Dask scheduler at {self.address} has stopped, or no longer answers"
                self._set_outage(Outage(lost if was_reached else _format_connection_error(self.address, error), True))
            finally:
                for worker in self._workers.values():
                    worker.discard()
                self._workers = {}
                if client is not None:
                    with contextlib.suppress(Exception):
                        await client.close(timeout=1)
            await asyncio.sleep(_POLL_SECONDS)

    def _update_workers(self, client: Any, threads: dict[str, int]) -> None:
        for address, worker in self._workers.items():
            if address not in threads:
                worker.discard()
        known = {address: worker for address, worker in self._workers.items() if not worker.is_gone}
        self._workers = {
            address: known.get(address) or WorkerHandle(client, address, count, self._count_startup_death)
            for address, count in threads.items()
        }
        errors = [worker.error for worker in self._workers.values()]
        if self.threads:
            self._was_ever_ready, self._startup_deaths = True, 0
            self._set_outage(None)
        elif self._startup_deaths > self._allowed_deaths:
            cause = f"the workers of the cluster at {self.address} die while they load the fight kernel; {_ADVICE}"
            self._set_outage(Outage(cause, not self._was_ever_ready))
        elif not errors:
            self._set_outage(Outage(f"the cluster at {self.address} has no workers", False))
        elif all(errors):
            cause = f"the cluster at {self.address} has no usable worker; {errors[0]}"
            self._set_outage(Outage(cause, not self._was_ever_ready))

    def _count_startup_death(self) -> None:
        self._startup_deaths += 1

    def _set_outage(self, outage: Outage | None) -> None:
        if outage != self.outage:
            if outage is None:
                _log.warning("The cluster at %s has workers now.", self.address)
            elif not outage.is_fatal:
                _log.warning("T%s. Waiting for one: dask worker %s", outage.cause[1:], self.address)
            elif self._logs_fatal_outages:
                _log.warning("T%s. Trying again.", outage.cause[1:])
            self.outage = outage


class _Client(distributed.Client):
    async def _reconnect(self) -> None:
        """`Cluster` reconnects by itself. Dask's own attempts end in a traceback."""
        await self._close()

    def _graph_to_futures(self, *arguments: Any, **keywords: Any) -> Any:
        """The scheduler would otherwise keep metadata for every task for ever."""
        return super()._graph_to_futures(*arguments, **{**keywords, "span_metadata": {"collections": []}})


@contextlib.asynccontextmanager
async def _reserve(worker: WorkerHandle) -> AsyncIterator[None]:
    worker.is_reserved = True
    try:
        while worker.task_count:  # noqa: ASYNC110 - it is too rare to need an event
            await asyncio.sleep(_POLL_SECONDS)
        yield
    finally:
        worker.is_reserved = False


def _format_worker_deaths(deaths: int, address: str) -> str:
    count = f"{deaths} worker{'s' * (deaths > 1)} died with the same task, the last at {address}"
    return f"{count}, which is more than Dask's {_ALLOWED_FAILURES}; {_ADVICE}"


def _format_connection_error(address: str, error: BaseException) -> str:
    if "ssl_context" in str(error):
        return f"the Dask scheduler at {address} needs certificates: set distributed.comm.tls in Dask's configuration"
    while error.__cause__ is not None:
        error = error.__cause__
    cause = str(error) or "no response"
    if isinstance(error, ssl.SSLError | ConnectionResetError):
        is_tls = address.startswith("tls")
        cause += "; check that it uses TLS, and your certificates" if is_tls else "; if it uses TLS, write tls://"
    return escape_unprintable(f"the Dask scheduler at {address} cannot be reached: {cause}")
