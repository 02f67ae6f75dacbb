"""The soak test's client. Each operation raises unless it has the expected outcome."""

import asyncio
import contextlib
import random
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Coroutine
from typing import Any

import grpc

from benchmarks.soak_sockets import build_http_estimate, connect, drop, relay, send_request
from fracas.v1.agent_pb2 import Briefing, Observation
from fracas.v1.job_pb2 import JOB_STATE_CANCELLED, JOB_STATE_SUCCEEDED
from fracas_cli.inputs import EXAMPLES
from fracas_client import AsyncClient, InvalidInput
from fracas_client._errors import retry_delay

AMBUSH = (EXAMPLES / "ambush.yaml").read_text()
ENDLESS_FIGHTS = 10**8


class SoakClient:
    def __init__(self, address: str, http: str, seed: str) -> None:
        self.client, self._address, self._http, self._rng = AsyncClient(address), address, http, random.Random(seed)

    async def run(self, seconds: float, done: Counter[str], failures: Counter[str]) -> None:
        """Perform random operations for this long, and count their outcomes."""
        operations = [
            *(self.estimate, self.stream, self.replay, self.bad_input, self.agent, self.job, self.cancelled_job),
            *(self.cancel, self.deadline, self.dropped_connection),
            *(self.http_estimate, self.http_deadline, self.http_dropped_connection),
        ]
        end = time.monotonic() + seconds
        async with self.client:
            while time.monotonic() < end:
                operation = self._rng.choice(operations)
                try:
                    await asyncio.wait_for(operation(), 60)
                    done[operation.__name__] += 1
                except grpc.RpcError as error:
                    if retry_delay(error) is None:
                        failures[f"{operation.__name__}: {error.code().name}: {error.details()}"] += 1
                    else:
                        done["rejected"] += 1
                except Exception as error:
                    failures[f"{operation.__name__}: {error!r}"] += 1

    async def estimate(self) -> None:
        assert (await self.client.estimate(self._scenario(), fights=500)).fights == 500

    async def stream(self) -> None:
        assert [report async for report in self.client.stream_estimate(self._scenario(), fights=2000)][-1].done

    async def replay(self) -> None:
        assert [event async for event in self.client.replay(self._scenario(), fight=self._rng.randrange(1000))]

    async def bad_input(self) -> None:
        with contextlib.suppress(InvalidInput):
            await self.client.estimate(self._scenario() + "\ndistanse: 3")
            raise AssertionError("invalid input was accepted")

    async def agent(self) -> None:
        assert (await self.client.play_match(_default_agent, self._scenario(), fights=2)).ByteSize()

    async def job(self) -> None:
        async with self._job(2000) as name:
            assert [job async for job in self.client.watch_job(name)][-1].state == JOB_STATE_SUCCEEDED

    async def cancelled_job(self) -> None:
        async with self._job(ENDLESS_FIGHTS) as name:
            await self._pause()
            assert (await self.client.cancel_job(name)).state == JOB_STATE_CANCELLED

    async def cancel(self) -> None:
        async with self._endless(self.client, None) as call:
            await self._pause()
            call.cancel()
            with contextlib.suppress(asyncio.CancelledError):
                await call

    async def deadline(self) -> None:
        async with self._endless(self.client, self._rng.uniform(0.001, 0.1)) as call:
            await _expect_status(call, grpc.StatusCode.DEADLINE_EXCEEDED)

    async def dropped_connection(self) -> None:
        """The connection goes through a relay, which breaks it in the middle of a call."""
        async with relay(self._address, self._rng) as (address, cut), AsyncClient(address, retries=0) as client:
            await client.server_info()
            async with self._endless(client, 0.5) as call:  # A watch would try again for a minute.
                await self._pause()
                cut()
                await _expect_status(call, grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED)

    async def http_estimate(self) -> None:
        answer = await send_request(self._http, self._http_request(500))
        assert b'"estimate"' in answer or b"resource_exhausted" in answer, answer[:300]

    async def http_deadline(self) -> None:
        answer = await send_request(self._http, self._http_request(ENDLESS_FIGHTS, self._rng.randint(1, 100)))
        assert b"deadline_exceeded" in answer or b"resource_exhausted" in answer, answer[-300:]

    async def http_dropped_connection(self) -> None:
        """In the headers, in the body, or while the fights are played."""
        request = self._http_request(ENDLESS_FIGHTS)
        _, writer = await connect(self._http)
        writer.write(request[: self._rng.choice([40, -40, None, None])])
        await self._pause()
        drop(writer, self._rng)

    def _http_request(self, fights: int, timeout_ms: int = 60_000) -> bytes:
        return build_http_estimate(self._http, self._scenario(), fights, self._rng.random() < 0.5, timeout_ms)

    def _scenario(self) -> str:
        """Never the same twice, so that an unbounded cache would show up as a leak."""
        return AMBUSH.replace("name: Ambush", f"name: Ambush {self._rng.getrandbits(64)}", 1)

    async def _pause(self) -> None:
        await asyncio.sleep(self._rng.uniform(0, 0.1))

    @contextlib.asynccontextmanager
    async def _job(self, fights: int) -> AsyncIterator[str]:
        name = (await self.client.submit_job(self._scenario(), fights=fights)).name
        try:
            yield name
        finally:
            await self.client.delete_job(name)

    @contextlib.asynccontextmanager
    async def _endless(self, client: AsyncClient, timeout: float | None) -> AsyncIterator[asyncio.Task[object]]:
        """A call of any kind that will not end by itself."""
        scenario, kind = self._scenario(), self._rng.randrange(4)
        async with contextlib.AsyncExitStack() as stack:
            call: Coroutine[Any, Any, object]
            if kind == 0:
                call = client.estimate(scenario, fights=ENDLESS_FIGHTS, timeout=timeout)
            elif kind == 1:
                call = _drain(client.stream_estimate(scenario, fights=ENDLESS_FIGHTS, timeout=timeout))
            elif kind == 2:
                call = client.play_match(_default_agent, scenario, fights=100_000, fights_at_once=4, timeout=timeout)
            else:
                name = await stack.enter_async_context(self._job(ENDLESS_FIGHTS))
                call = _drain(client.watch_job(name, timeout=timeout))
            yield asyncio.create_task(call)


def _default_agent(_observation: Observation, _briefing: Briefing) -> None:
    """An agent that leaves every choice to the server."""


async def _drain(stream: AsyncIterator[object]) -> None:
    async for _ in stream:
        pass


async def _expect_status(call: Awaitable[object], *codes: grpc.StatusCode) -> None:
    try:
        await call
    except grpc.RpcError as error:
        if error.code() not in codes:
            raise
    else:
        raise AssertionError("the call succeeded")
