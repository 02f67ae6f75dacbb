"""Prometheus metrics, and the port that serves them."""

import asyncio
import contextlib
import http.client
import io
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

import prometheus_client
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from fracas_server.call_context import ServerResources
from fracas_server.settings import Address, Settings

_BUCKETS = 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 3, 10, 60, 600
_SCRAPE_TIMEOUT_SECONDS, _MAX_SCRAPES = 5, 16


class Metrics:
    """No label holds anything that a caller chose, so the series are few and fixed."""

    def __init__(self, resources: ServerResources, unfinished_jobs: Callable[[], int]) -> None:
        prometheus_client.disable_created_metrics()  # type: ignore[no-untyped-call]
        self._resources, self._unfinished_jobs = resources, unfinished_jobs
        self.registry = registry = CollectorRegistry()
        self.calls = Counter("fracas_calls", "Calls that have ended.", ["method", "code"], registry=registry)
        self.latency = Histogram("fracas_call_seconds", "OK calls.", ["method"], buckets=_BUCKETS, registry=registry)
        self.rejections = Counter("fracas_refusals", "Calls rejected at a limit.", ["bound"], registry=registry)
        ProcessCollector(registry=registry)
        registry.register(self)

    def collect(self) -> Iterator[Metric]:
        slots = GaugeMetricFamily("fracas_calls_under_way", "Calls that hold a slot.", labels=["bound"])
        for kind, limit in self._resources.call_limits.items():
            slots.add_metric([kind.name.lower()], limit.total)
        busy = CounterMetricFamily("fracas_fight_seconds", "Time of the threads that play fights.", labels=["work"])
        for is_long, seconds in self._resources.pool.seconds.items():
            busy.add_metric(["long" if is_long else "short"], seconds)
        yield from (slots, busy)
        yield GaugeMetricFamily("fracas_fight_threads", "Threads that play fights.", self._resources.pool.threads)
        yield GaugeMetricFamily("fracas_unfinished_jobs", "Jobs that are queued or running.", self._unfinished_jobs())
        yield GaugeMetricFamily("process_threads", "Threads of the process.", _count_threads())


def _count_threads() -> int:
    """On Linux this includes gRPC's native threads."""
    tasks = Path("/proc/self/task")
    return len(list(tasks.iterdir())) if tasks.is_dir() else threading.active_count()


async def start_server(address: Address, metrics: Metrics, settings: Settings) -> tuple[asyncio.Server, Address]:
    """prometheus_client's own server starts a thread for each connection, has no timeout, and checks no tokens."""
    slots = asyncio.Semaphore(_MAX_SCRAPES)

    def respond(head: bytes) -> tuple[str, bytes]:
        line, _, headers = head.partition(b"\r\n")
        authorization = http.client.parse_headers(io.BytesIO(headers)).get("authorization", "")
        if settings.tokens and not settings.tokens.owner_of(str(authorization)):
            return "401 Unauthorized", b"send authorization: Bearer TOKEN\n"
        if not line.startswith((b"GET /metrics ", b"GET /metrics?")):
            return "404 Not Found", b"try GET /metrics\n"
        return "200 OK", prometheus_client.generate_latest(metrics.registry)

    async def scrape(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        ignored = OSError, EOFError, asyncio.LimitOverrunError, http.client.HTTPException
        with contextlib.closing(writer), contextlib.suppress(*ignored, asyncio.CancelledError):  # Or asyncio logs it.
            if slots.locked():
                return
            async with slots, asyncio.timeout(_SCRAPE_TIMEOUT_SECONDS):
                status, body = respond(await reader.readuntil(b"\r\n\r\n"))
                head = f"Content-Type: {CONTENT_TYPE_PLAIN_0_0_4}\r\nContent-Length: {len(body)}\r\nConnection: close"
                writer.write(f"HTTP/1.1 {status}\r\n{head}\r\n\r\n".encode() + body)
                await writer.drain()

    try:
        tls = settings.tls and settings.tls.context()
        server = await asyncio.start_server(scrape, address.host.strip("[]"), address.port, ssl=tls)
    except OSError:
        raise address.listen_error() from None
    return server, address._replace(port=server.sockets[0].getsockname()[1])
