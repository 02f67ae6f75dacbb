"""A soak test: clients make and abandon calls of every kind, and the idle server's resource use must not grow."""

import asyncio
import gc
import time
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, Self

import psutil

from benchmarks.soak_client import SoakClient
from tools.local_server import LocalServer, local_server

CLIENTS = 8
RUNS = 12
IDLE_SECONDS = 1

Check = tuple[bool, str]  # Whether a target was met, and a description.


class ResourceUsage(NamedTuple):
    megabytes: float
    threads: int
    files: int

    @classmethod
    def of(cls, server: LocalServer) -> Self:
        process = psutil.Process(server.process.pid)
        return cls(process.memory_info().rss / 2**20, process.num_threads(), process.num_fds())

    @classmethod
    def minimum(cls, readings: list[Self]) -> Self:
        return cls._make(map(min, zip(*readings, strict=True)))

    def __str__(self) -> str:
        return f"{self.megabytes:.1f} MB, {self.threads} threads, {self.files} open files"


# In the second half. Pools and caches fill in the first, and gRPC starts and ends a few threads unpredictably.
MAX_GROWTH = ResourceUsage(megabytes=8, threads=4, files=0)


def run_soak(seconds: float) -> Iterator[Check]:
    done, failures, readings = Counter[str](), Counter[str](), []

    async def run_clients(server: LocalServer, run: int) -> None:
        clients = (SoakClient(server.address, server.http_address, f"{run} {number}") for number in range(CLIENTS))
        await asyncio.gather(*(client.run(seconds / RUNS, done, failures) for client in clients))

    with local_server("--http", "127.0.0.1:0") as server:
        for run in range(1, RUNS + 1):
            asyncio.run(run_clients(server, run))
            gc.collect()  # Until then, an abandoned call can keep its closed channel connected.
            time.sleep(IDLE_SECONDS)
            readings.append(ResourceUsage.of(server))
            print(f"  run {run}: {readings[-1]}, after {done.total():,} operations", flush=True)
        tracebacks = [number for number, line in enumerate(server.log) if "Traceback" in line]
        for number in tracebacks[:1]:
            print("".join(server.log[max(0, number - 1) : number + 40]))
    print("  " + ", ".join(f"{name} {count:,}" for name, count in sorted(done.items())))
    # What the allocator keeps varies by tens of megabytes, but only a leak raises the minimum of several readings.
    start, middle, end = (ResourceUsage.minimum(readings[last - 3 : last]) for last in (3, RUNS // 2, RUNS))
    print(f"  start: {start}\n  middle: {middle}\n  end: {end}")
    yield not failures, f"{failures.total()} operations ended unexpectedly {dict(failures) or ''}".rstrip()
    yield not tracebacks, f"{len(tracebacks)} tracebacks in the server's log"
    for name, before, after, limit in zip(ResourceUsage._fields, middle, end, MAX_GROWTH, strict=True):
        yield after - before <= limit, f"{name} changed by {after - before:+.3g} in the second half (at most {limit})"
