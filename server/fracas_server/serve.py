"""The server's life: listen, load the kernel, serve, and stop gracefully."""

import asyncio
import contextlib
import functools
import gc
import os
import signal
import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

from grpc_health.v1 import health_pb2
from grpc_reflection.v1alpha import reflection_pb2

from fracas.v1 import agent_pb2, job_pb2, simulator_pb2
from fracas_server import grpc_port, metrics
from fracas_server.agents import Agents
from fracas_server.calls import House
from fracas_server.door import Door
from fracas_server.jobs.database import StoreError
from fracas_server.jobs.limits import Quota
from fracas_server.jobs.opening import Opener
from fracas_server.jobs.rota import Rota
from fracas_server.jobs.service import Jobs
from fracas_server.logs import configure_logs, log
from fracas_server.pool import Pool, Share
from fracas_server.rooms import open_rooms
from fracas_server.routes import routes_of
from fracas_server.service import Simulator
from fracas_server.settings import CannotServe, Settings
from fracas_server.standard import Health, Reflection
from fracas_sim.kernel import ENGINE_VERSION, engine
from fracas_sim.run.crews import Crew, Threads
from fracas_sim.run.hiring import ClusterCrew
from fracas_sim.scenario.bestiary import Shelf

if TYPE_CHECKING:
    from fracas_sim.run.cluster import Cluster

SIMULATOR = simulator_pb2.DESCRIPTOR.services_by_name["SimulatorService"]
AGENTS = agent_pb2.DESCRIPTOR.services_by_name["AgentService"]
JOBS = job_pb2.DESCRIPTOR.services_by_name["JobService"]
HEALTH = health_pb2.DESCRIPTOR.services_by_name["Health"]
REFLECTION = reflection_pb2.DESCRIPTOR.services_by_name["ServerReflection"]

_STOP_SIGNALS = signal.SIGINT, signal.SIGTERM
_SWITCH_SECONDS = 0.0005  # A call takes the interpreter dozens of times, and Python's 5 ms would be its wait for each.

Stop = Callable[[float | None], Awaitable[object]]
"""Closes a port, after giving its calls so many seconds. It is called again with None, to end what is left."""


def serve(settings: Settings, shelf: Shelf, cluster: "Cluster | None") -> None:
    """Serve until SIGINT or SIGTERM. Calls under way then get the grace period, which a second signal cuts short."""
    configure_logs(settings.json_logs)
    sys.setswitchinterval(_SWITCH_SECONDS)
    rooms = open_rooms(settings.max_calls)
    with (
        contextlib.closing(Pool(settings.threads)) as pool,
        ThreadPoolExecutor(sum(2 * room.each for room in rooms.values()), "fracas-calls") as clerks,
        cluster or contextlib.nullcontext(),
    ):

        def hire(owner: str, threads: int | None) -> Crew:
            if cluster:  # A job's tasks wait for a worker to restart, or their count of deaths would be lost.
                return ClusterCrew(cluster, threads, waits=True)
            return Threads(Share(pool, owner, is_long=True), threads)

        simulator = Simulator(pool.threads, shelf, functools.partial(ClusterCrew, cluster) if cluster else None)
        quota = Quota(settings.max_jobs, settings.max_store_bytes)
        with contextlib.closing(Opener(settings.store, Rota(hire), shelf, quota)) as opener:
            asyncio.run(_Server(settings, House(pool, clerks, rooms), opener, simulator, Agents(shelf)).run())
    log.info("stopped")


class _Server:
    def __init__(self, settings: Settings, house: House, opener: Opener, simulator: Simulator, agents: Agents) -> None:
        self._settings, self._house, self._opener, self._jobs = settings, house, opener, Jobs(opener.office)
        self._health = Health(service.full_name for service in (SIMULATOR, AGENTS, JOBS))
        servicers: dict[Any, object] = {SIMULATOR: simulator, AGENTS: agents, JOBS: self._jobs, HEALTH: self._health}
        servicers[REFLECTION] = Reflection(service.full_name for service in (*servicers, REFLECTION))
        self._routes = [route for service, servicer in servicers.items() for route in routes_of(service, servicer)]
        self._metrics = metrics.Metrics(house, lambda: opener.rota.owners().total())
        self._door = Door(house, settings.tokens, settings.max_call_seconds, self._metrics)
        self._signals, self._stops = asyncio.Queue[int](), list[Stop]()

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        for number in _STOP_SIGNALS:
            signal.signal(number, lambda received, _: loop.call_soon_threadsafe(self._signals.put_nowait, received))
        try:
            async with contextlib.AsyncExitStack() as ports:
                log.info("listening", **(addresses := await self._listen(ports)))
                self._warn()
                if not await self._unless_signalled(loop.run_in_executor(self._house.clerks, engine.load)):
                    log.info("stopped while compiling")
                    os._exit(0)  # The compiler's thread cannot be interrupted, and there is no work to lose.
                gc.freeze()  # Compiling leaves so many objects that a full collection would stall a call.
                self._start_work()
                log.info("serving", **addresses, threads=self._house.pool.threads, engine_version=ENGINE_VERSION)
                await self._signals.get()
                await self._drain()
        finally:
            for number in _STOP_SIGNALS:
                signal.signal(number, signal.SIG_IGN)  # Nothing is left to cut short, and the loop is about to close.
            await asyncio.gather(*(stop(None) for stop in self._stops))
            if ending := asyncio.all_tasks() - {asyncio.current_task()}:  # Handlers of the calls that were cut off.
                await asyncio.wait(ending, timeout=1)

    async def _listen(self, ports: contextlib.AsyncExitStack) -> dict[str, str]:
        """The addresses that it got."""
        settings = self._settings
        server, address = grpc_port.open_port(settings.listen, self._routes, self._door, settings.tls)
        addresses = {"address": str(address)}
        if settings.http:
            from fracas_server.web.port import open_port  # It needs an extra.

            listener = open_port(settings.http, self._routes, self._door, self._health, settings)
            self._stops.append(listener.stop)
            addresses["http"] = str(listener.address)
        if settings.metrics:
            scraped, address = await metrics.open_port(settings.metrics, self._metrics, settings)
            ports.callback(scraped.close)
            addresses["metrics"] = str(address)
        try:
            self._opener.open_at_start()
        except StoreError as error:
            raise CannotServe(str(error)) from None
        await server.start()
        self._stops.append(server.stop)
        return addresses

    def _warn(self) -> None:
        for address in map(str, self._settings.exposed):
            if not self._settings.tokens:
                log.warning("anyone who can reach this address can use the server", address=address)
            elif not self._settings.tls:
                log.warning("without TLS, tokens cross the network in clear text", address=address)

    def _start_work(self) -> None:
        """Jobs are served only once there is a store, which may be later or never."""
        loop, health = asyncio.get_running_loop(), self._health
        self._opener.rota.start()
        self._opener.on_opening = lambda: loop.call_soon_threadsafe(health.report_serving, JOBS.full_name)
        health.report_serving("", SIMULATOR.full_name, AGENTS.full_name, *[JOBS.full_name] * self._opener.is_open)

    async def _drain(self) -> None:
        grace = self._settings.grace_seconds
        log.info("stopping", grace_seconds=grace)
        self._health.report_stopping()
        await asyncio.to_thread(self._opener.rota.stop)
        self._jobs.is_stopping = True
        await self._unless_signalled(asyncio.gather(*(stop(grace) for stop in self._stops)))

    async def _unless_signalled(self, work: asyncio.Future[Any]) -> bool:
        """Whether it ended before a signal came."""
        signalled = asyncio.create_task(self._signals.get())
        await asyncio.wait([work, signalled], return_when=asyncio.FIRST_COMPLETED)
        signalled.cancel()
        if work.done():
            work.result()
        return work.done()
