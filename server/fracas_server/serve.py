"""The server's life: listen, load the kernel, serve, and stop gracefully."""

import asyncio
import contextlib
import functools
import gc
import ipaddress
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from fracas.v1 import agent_pb2, agent_pb2_grpc, job_pb2, job_pb2_grpc, simulator_pb2, simulator_pb2_grpc
from fracas_server.agents import Agents
from fracas_server.jobs.database import StoreError
from fracas_server.jobs.opening import Opener
from fracas_server.jobs.rota import Rota
from fracas_server.jobs.service import Jobs
from fracas_server.jobs.turns import Hire
from fracas_server.logs import configure_logs, log
from fracas_server.service import Simulator
from fracas_sim import limits
from fracas_sim.kernel import ENGINE_VERSION, engine
from fracas_sim.run.crews import Threads
from fracas_sim.run.hiring import ClusterCrew
from fracas_sim.run.threads import Workers
from fracas_sim.scenario.bestiary import Shelf

if TYPE_CHECKING:
    from fracas_sim.run.cluster import Cluster

JOB_SERVICE = job_pb2.DESCRIPTOR.services_by_name["JobService"].full_name
SERVICES = (
    simulator_pb2.DESCRIPTOR.services_by_name["SimulatorService"].full_name,
    agent_pb2.DESCRIPTOR.services_by_name["AgentService"].full_name,
    JOB_SERVICE,
)
CLERKS = 64  # Calls being worked on at once. More wait their turn.

_OPTIONS = [
    ("grpc.so_reuseport", 0),  # Or a second server would share the port without a word.
    ("grpc.max_receive_message_length", limits.REQUEST_BYTES),
]


class CannotServe(Exception):
    """The address or the job store cannot be had."""


def serve(
    host: str,
    port: int,
    threads: int | None,
    grace_seconds: float,
    shelf: Shelf,
    store: Path | None,
    cluster: "Cluster | None",
) -> None:
    """Serve until SIGINT or SIGTERM. Calls under way then get the grace period, which a second signal cuts short."""
    configure_logs()
    with (
        Workers(threads) as workers,
        ThreadPoolExecutor(CLERKS, "fracas-calls") as clerks,
        cluster or contextlib.nullcontext(),
    ):
        hire = functools.partial(ClusterCrew, cluster) if cluster else None
        rota = Rota(hire or functools.partial(Threads, workers))  # Every job's crew comes from here.
        with contextlib.closing(Opener(store, rota, shelf)) as opener:
            asyncio.run(_serve(host, port, workers, clerks, grace_seconds, shelf, opener, hire))
    log.info("stopped")


async def _serve(
    host: str,
    port: int,
    workers: Workers,
    clerks: ThreadPoolExecutor,
    grace_seconds: float,
    shelf: Shelf,
    opener: Opener,
    hire: Hire | None,
) -> None:
    server, checker = grpc.aio.server(options=_OPTIONS), cast(Any, health).aio.HealthServicer()
    simulator_pb2_grpc.add_SimulatorServiceServicer_to_server(
        cast(Any, Simulator(workers, clerks, shelf, hire)), server
    )
    agent_pb2_grpc.add_AgentServiceServicer_to_server(cast(Any, Agents(workers, clerks, shelf)), server)
    jobs = Jobs(opener.office, clerks)
    job_pb2_grpc.add_JobServiceServicer_to_server(cast(Any, jobs), server)
    health_pb2_grpc.add_HealthServicer_to_server(checker, server)
    reflection.enable_server_reflection([*SERVICES, health.SERVICE_NAME, reflection.SERVICE_NAME], server)
    try:
        address = f"{host}:{server.add_insecure_port(f'{host}:{port}')}"
    except RuntimeError:
        raise CannotServe(
            f"cannot listen on {host}:{port}: the port is in use, or the address is not this machine's"
        ) from None
    try:
        opener.open_at_start()
    except StoreError as error:
        raise CannotServe(str(error)) from None

    loop, signals = asyncio.get_running_loop(), asyncio.Queue[int]()
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda received, _frame: loop.call_soon_threadsafe(signals.put_nowait, received))
    for service in "", *SERVICES:
        await checker.set(service, health_pb2.HealthCheckResponse.NOT_SERVING)
    await server.start()
    log.info("listening", address=address)
    if not _is_loopback(host):
        log.warning("anyone who can reach this address can use the server", address=address)
    try:
        loaded, signalled = loop.run_in_executor(clerks, engine.load), asyncio.create_task(signals.get())
        await asyncio.wait(list[asyncio.Future[Any]]([loaded, signalled]), return_when=asyncio.FIRST_COMPLETED)
        if not loaded.done():
            log.info("stopped while compiling")
            os._exit(0)  # The compiler's thread cannot be interrupted, and there is no work to lose.
        await loaded
        gc.freeze()  # Compiling leaves so many objects that a full collection would stall a call.
        opener.rota.start()
        await _report_serving(checker, opener)
        log.info("serving", address=address, threads=workers.threads, engine_version=ENGINE_VERSION)

        await signalled
        log.info("stopping", grace_seconds=grace_seconds)
        await checker.enter_graceful_shutdown()
        await asyncio.to_thread(opener.rota.stop)
        jobs.is_stopping = True
        drained, hurried = asyncio.create_task(server.stop(grace_seconds)), asyncio.create_task(signals.get())
        await asyncio.wait([drained, hurried], return_when=asyncio.FIRST_COMPLETED)
        hurried.cancel()
    finally:
        await server.stop(None)
        if ending := asyncio.all_tasks() - {asyncio.current_task()}:  # Handlers of the calls that were cut off.
            await asyncio.wait(ending, timeout=1)


async def _report_serving(checker: Any, opener: Opener) -> None:
    """Jobs are served only once there is a store, which may be later or never."""
    loop, serving = asyncio.get_running_loop(), health_pb2.HealthCheckResponse.SERVING
    opener.on_opening = lambda: asyncio.run_coroutine_threadsafe(checker.set(JOB_SERVICE, serving), loop)
    for service in "", *SERVICES:
        if service != JOB_SERVICE or opener.is_open:
            await checker.set(service, serving)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"
