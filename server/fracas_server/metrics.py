"""Figures for Prometheus, and the port that it reads them from."""

import asyncio
import contextlib
import http.client
import io
import os
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client import disable_created_metrics as leave_out_creation_times
from prometheus_client import generate_latest as as_text
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from fracas_server.calls import House
from fracas_server.settings import Address, Settings

_SECONDS = 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 3, 10, 60, 600
_SCRAPE_SECONDS, _SCRAPES = 5, 16


class Metrics:
    """No label holds anything that a caller chose, so the series are few and fixed."""

    def __init__(self, house: House, unfinished_jobs: Callable[[], int]) -> None:
        leave_out_creation_times()  # type: ignore[no-untyped-call]
        self._house, self._unfinished_jobs, self._registry = house, unfinished_jobs, CollectorRegistry()
        ours = self._registry
        self._calls = Counter("fracas_calls", "Calls that have ended.", ["method", "code"], registry=ours)
        self._times = Histogram("fracas_call_seconds", "Of OK calls.", ["method"], buckets=_SECONDS, registry=ours)
        self.refusals = Counter("fracas_refusals", "Calls that were told to try again.", ["bound"], registry=ours)
        ProcessCollector(registry=ours)
        ours.register(self)

    def count(self, method: str, code: str, seconds: float) -> None:
        self._calls.labels(method, code).inc()
        if code == "OK":
            self._times.labels(method).observe(seconds)

    def collect(self) -> Iterator[Metric]:
        places = GaugeMetricFamily("fracas_calls_under_way", "Calls that hold a place.", labels=["bound"])
        for kind, room in self._house.rooms.items():
            places.add_metric([kind.name.lower()], room.in_all)
        played = CounterMetricFamily("fracas_fight_seconds", "Time of the threads that play fights.", labels=["work"])
        for is_long, seconds in self._house.pool.seconds.items():
            played.add_metric(["long" if is_long else "short"], seconds)
        yield from (places, played)
        yield GaugeMetricFamily("fracas_fight_threads", "Threads that play fights.", self._house.pool.threads)
        yield GaugeMetricFamily("fracas_unfinished_jobs", "Jobs that are queued or running.", self._unfinished_jobs())
        yield GaugeMetricFamily("process_threads", "Threads of the process.", _count_threads())

    def as_text(self) -> bytes:
        return as_text(self._registry)


def _count_threads() -> int:
    """Linux also tells of gRPC's own."""
    tasks = Path(f"/proc/{os.getpid()}/task")
    return len(list(tasks.iterdir())) if tasks.is_dir() else threading.active_count()


async def open_port(address: Address, metrics: Metrics, settings: Settings) -> tuple[asyncio.Server, Address]:
    """The packaged server starts a thread for each connection, waits on it for ever, and knows no tokens."""
    places = asyncio.Semaphore(_SCRAPES)

    def answer(head: bytes) -> tuple[str, bytes]:
        line, _, headers = head.partition(b"\r\n")
        authorization = http.client.parse_headers(io.BytesIO(headers)).get("authorization", "")
        if settings.tokens and not settings.tokens.owner_of(str(authorization)):
            return "401 Unauthorized", b"send authorization: Bearer TOKEN\n"
        if not line.startswith((b"GET /metrics ", b"GET /metrics?")):
            return "404 Not Found", b"try GET /metrics\n"
        return "200 OK", metrics.as_text()

    async def scrape(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        unfit = OSError, EOFError, asyncio.LimitOverrunError, http.client.HTTPException
        with contextlib.closing(writer), contextlib.suppress(*unfit, asyncio.CancelledError):  # Or it is logged.
            if places.locked():
                return
            async with places, asyncio.timeout(_SCRAPE_SECONDS):
                status, body = answer(await reader.readuntil(b"\r\n\r\n"))
                head = f"Content-Type: {CONTENT_TYPE_PLAIN_0_0_4}\r\nContent-Length: {len(body)}\r\nConnection: close"
                writer.write(f"HTTP/1.1 {status}\r\n{head}\r\n\r\n".encode() + body)
                await writer.drain()

    try:
        tls = settings.tls and settings.tls.context()
        server = await asyncio.start_server(scrape, address.host.strip("[]"), address.port, ssl=tls)
    except OSError:
        raise address.is_taken() from None
    return server, address._replace(port=server.sockets[0].getsockname()[1])
