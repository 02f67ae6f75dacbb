"""The server's lifecycle: listen, load the kernel, serve, and stop gracefully."""

import asyncio
import contextlib
import gc
import os
import signal
import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

from fracas_server import grpc_transport, metrics
from fracas_server.admission import Admission
from fracas_server.call_context import ServerResources
from fracas_server.concurrency_limits import build_concurrency_limits
from fracas_server.fair_pool import FairPool, PoolHandle
from fracas_server.http.router import HttpRouter
from fracas_server.jobs.database import StoreError
from fracas_server.jobs.limits import Quota
from fracas_server.jobs.open_store import StoreOpener
from fracas_server.jobs.scheduler import JobScheduler
from fracas_server.logging_setup import configure_logging, log
from fracas_server.routes import build_routes
from fracas_server.services.agents import AgentService
from fracas_server.services.health import HealthService
from fracas_server.services.jobs import JobService
from fracas_server.services.reflection import ReflectionService
from fracas_server.services.simulator import SimulatorService
from fracas_server.settings import Settings, StartupError
from fracas_sim.execution.backend import Backend, ThreadBackend
from fracas_sim.execution.backend_factory import ClusterBackend
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.kernel.compiler import loader
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain

if TYPE_CHECKING:
    from fracas_sim.execution.dask.cluster import Cluster

SIMULATOR, AGENTS, JOBS = "fracas.v1.SimulatorService", "fracas.v1.AgentService", "fracas.v1.JobService"
HEALTH, REFLECTION = "grpc.health.v1.Health", "grpc.reflection.v1alpha.ServerReflection"

_STOP_SIGNALS = signal.SIGINT, signal.SIGTERM
_GIL_SWITCH_SECONDS = 0.0005  # A call takes the GIL dozens of times, and by default could wait 5 ms for each.

StopListener = Callable[[float | None], Awaitable[object]]
"""Closes a port after a grace period in seconds. It is called again with None, to abort the remaining calls."""


def serve(settings: Settings, bestiaries: BestiaryChain, cluster: "Cluster | None") -> None:
    """Serve until SIGINT or SIGTERM. Calls in progress then get the grace period, which a second signal cuts short."""
    configure_logging(settings.json_logs)
    sys.setswitchinterval(_GIL_SWITCH_SECONDS)
    call_limits = build_concurrency_limits(settings.max_calls)
    with (
        contextlib.closing(FairPool(settings.threads)) as pool,
        ThreadPoolExecutor(sum(2 * limit.per_caller for limit in call_limits.values()), "fracas-calls") as io_executor,
        cluster or contextlib.nullcontext(),
    ):

        def make_backend(owner: str, threads: int | None) -> Backend:
            if cluster:  # A job's tasks wait for a worker to restart, or their count of worker deaths would be lost.
                return ClusterBackend(cluster, threads, waits=True)
            return ThreadBackend(PoolHandle(pool, owner, is_long=True), threads)

        resources = ServerResources(pool, io_executor, call_limits)
        simulator = SimulatorService(pool.threads, bestiaries, cluster)
        quota = Quota(settings.max_jobs, settings.max_store_bytes)
        with contextlib.closing(StoreOpener(settings.store, JobScheduler(make_backend), bestiaries, quota)) as opener:
            servicers = {SIMULATOR: simulator, AGENTS: AgentService(bestiaries)}
            asyncio.run(_Server(settings, resources, opener, servicers).run())
    log.info("stopped")


class _Server:
    def __init__(
        self, settings: Settings, resources: ServerResources, opener: StoreOpener, servicers: dict[str, object]
    ) -> None:
        self._settings, self._resources, self._opener = settings, resources, opener
        self._jobs, self._health = JobService(opener.open), HealthService([SIMULATOR, AGENTS, JOBS])
        servicers = {**servicers, JOBS: self._jobs, HEALTH: self._health}
        servicers[REFLECTION] = ReflectionService([*servicers, REFLECTION])
        self._routes = [route for service, servicer in servicers.items() for route in build_routes(service, servicer)]
        self._metrics = metrics.Metrics(resources, lambda: opener.scheduler.count_by_owner().total())
        self._admission = Admission(resources, settings, self._metrics)
        self._signals, self._stops = asyncio.Queue[int](), list[StopListener]()

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        for number in _STOP_SIGNALS:
            signal.signal(number, lambda received, _: loop.call_soon_threadsafe(self._signals.put_nowait, received))
        try:
            async with contextlib.AsyncExitStack() as ports:
                log.info("listening", **(addresses := await self._listen(ports)))
                self._warn_if_insecure()
                if not await self._until_signal(loop.run_in_executor(self._resources.io_executor, loader.load)):
                    log.info("stopped while compiling")
                    os._exit(0)  # The compiler's thread cannot be interrupted, and there is no work to lose.
                gc.freeze()  # Compiling leaves so many objects that a full collection would stall a call.
                self._start_work()
                log.info("serving", **addresses, threads=self._resources.pool.threads, engine_version=ENGINE_VERSION)
                await self._signals.get()
                await self._drain()
        finally:
            for number in _STOP_SIGNALS:
                signal.signal(number, signal.SIG_IGN)  # The event loop is about to close.
            await asyncio.gather(*(stop(None) for stop in self._stops))
            if pending := asyncio.all_tasks() - {asyncio.current_task()}:  # Handlers of the aborted calls.
                await asyncio.wait(pending, timeout=1)

    async def _listen(self, ports: contextlib.AsyncExitStack) -> dict[str, str]:
        settings = self._settings
        server, address = grpc_transport.build_server(settings.listen, self._routes, self._admission, settings.tls)
        addresses = {"address": str(address)}
        if settings.http:
            try:
                from fracas_server.http.listener import Listener
            except ModuleNotFoundError as missing:
                advice = "install Fracas with its `http` extra, as in pip install '.[http]'"
                raise StartupError(f"--http needs {missing.name}: {advice}") from None
            router = HttpRouter(self._routes, self._admission, self._health, settings)
            listener = Listener(router.handle, settings.http, settings.tls.context() if settings.tls else None)
            self._stops.append(listener.stop)
            addresses["http"] = str(listener.address)
        if settings.metrics:
            metrics_server, address = await metrics.start_server(settings.metrics, self._metrics, settings)
            ports.callback(metrics_server.close)
            addresses["metrics"] = str(address)
        try:
            self._opener.open()
        except StoreError as error:
            if settings.store:  # Only the default store is optional.
                raise StartupError(str(error)) from None
            log.warning("serving without jobs", cause=str(error))
        await server.start()
        self._stops.append(server.stop)
        return addresses

    def _warn_if_insecure(self) -> None:
        for address in map(str, self._settings.exposed):
            if not self._settings.tokens:
                log.warning("anyone who can reach this address can use the server", address=address)
            elif not self._settings.tls:
                log.warning("without TLS, tokens cross the network in clear text", address=address)

    def _start_work(self) -> None:
        """Jobs are served only once there is a store, which may be later or never."""
        loop, health = asyncio.get_running_loop(), self._health
        self._opener.scheduler.start()
        self._opener.on_open = lambda: loop.call_soon_threadsafe(health.report_serving, JOBS)
        health.report_serving("", SIMULATOR, AGENTS, *([JOBS] if self._opener.manager else []))

    async def _drain(self) -> None:
        grace = self._settings.grace_seconds
        log.info("stopping", grace_seconds=grace)
        self._health.report_stopping()
        await asyncio.to_thread(self._opener.scheduler.stop)
        self._jobs.is_stopping = True
        await self._until_signal(asyncio.gather(*(stop(grace) for stop in self._stops)))

    async def _until_signal(self, work: asyncio.Future[Any]) -> bool:
        """Waits for `work` or a stop signal, and returns whether the work finished."""
        signalled = asyncio.create_task(self._signals.get())
        await asyncio.wait([work, signalled], return_when=asyncio.FIRST_COMPLETED)
        signalled.cancel()
        if work.done():
            work.result()
        return work.done()
