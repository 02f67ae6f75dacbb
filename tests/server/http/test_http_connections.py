"""The listener around a stub application, with limits small enough to reach at once."""

import asyncio
import contextlib
import logging
import socket

import pytest

from fracas_server.http import listener
from fracas_server.settings import Address

MEBIBYTE = 1 << 20


def head(path, length=0):
    headers = f"host: a\r\ncontent-type: application/json\r\ncontent-length: {length}"
    return f"POST {path} HTTP/1.1\r\n{headers}\r\n\r\n".encode()


class Harness:
    def __init__(self):
        self.sent, self.release, self.begun, self.writers = 0, asyncio.Event(), asyncio.Semaphore(0), []
        self.listener = listener.Listener(self.handle, Address("127.0.0.1", 0), None)

    async def handle(self, exchange):
        if exchange.path == "/nowhere":
            await exchange.write(b"", status=404, is_last=True)
            return
        with contextlib.suppress(ConnectionError):
            async for _ in exchange.body():
                pass
        if exchange.path == "/held":
            self.begun.release()
            await self.release.wait()
        for _ in range(4 if exchange.path == "/large" else 0):
            await exchange.write(bytes(16 * MEBIBYTE))
            self.sent += 1
        if exchange.path == "/late":
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(0.1):
                    await exchange.write(bytes(64 * MEBIBYTE))
            self.begun.release()
        await exchange.write(b"the end", is_last=True)

    async def open(self, data=b""):
        plain = socket.socket()
        plain.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
        plain.connect(tuple(self.listener.address))
        reader, writer = await asyncio.open_connection(sock=plain)
        writer.write(data)
        self.writers.append(writer)
        return reader

    async def hold(self):
        reader = await self.open(head("/held"))
        await self.begun.acquire()
        return reader


async def rest_of(reader):
    """All that comes before the connection ends."""
    with contextlib.suppress(ConnectionError):
        return await reader.read()
    return b""


async def is_answered(reader):
    return b"200 OK" in await reader.readuntil(b"the end\r\n0\r\n\r\n")


def with_harness(**bounds):
    def decorate(test):
        async def run():
            harness = Harness()
            try:
                await asyncio.wait_for(test(harness), 20)
            finally:
                harness.release.set()
                for writer in harness.writers:
                    writer.close()
                await harness.listener.stop(None)

        def wrapped(monkeypatch, caplog):
            for name, bound in bounds.items():
                monkeypatch.setattr(listener, name, bound)
            asyncio.run(run())
            assert not [record for record in caplog.records if record.levelno >= logging.WARNING]

        return wrapped

    return decorate


@with_harness(IDLE_TIMEOUT_SECONDS=0.3)
async def test_a_caller_that_keeps_the_server_waiting_is_dropped_but_a_long_call_is_not(harness):
    working = await harness.hold()
    silent, half_head, half_body = [await harness.open(data) for data in (b"", b"POST /qu", head("/quick", 9) + b"{")]
    idle = await harness.open(head("/quick"))
    assert await is_answered(idle)
    assert [await rest_of(reader) for reader in (silent, half_head, half_body, idle)] == [b""] * 4
    harness.release.set()
    assert await is_answered(working)


@with_harness(IDLE_TIMEOUT_SECONDS=0.3)
async def test_a_trickle_does_not_renew_the_time_to_send_a_request(harness):
    for start in b"POST /quick HTTP/1.1\r\nx: ", head("/quick", 10_000):
        ended = asyncio.create_task(rest_of(await harness.open(start)))
        while not ended.done():
            harness.writers[-1].write(b"a")
            await asyncio.sleep(0.03)
        assert ended.result() == b""


@with_harness()
async def test_writes_wait_for_the_reader(harness):
    reader = await harness.open(head("/large"))
    await reader.readline()
    assert await is_answered(await harness.open(head("/quick")))
    await asyncio.sleep(0.2)
    assert harness.sent == 0
    await reader.readexactly(64 * MEBIBYTE)
    assert harness.sent >= 3


@with_harness(IDLE_TIMEOUT_SECONDS=0.6)
async def test_a_reader_that_has_stopped_is_dropped_and_a_slow_one_is_not(harness):
    stopped, slow = await harness.open(head("/large")), await harness.open(head("/large"))
    for _ in range(16):
        await slow.readexactly(2 * MEBIBYTE)
        await asyncio.sleep(0.08)
    assert len(await rest_of(stopped)) < 16 * MEBIBYTE


@with_harness()
async def test_nothing_follows_a_message_that_was_cut_off(harness):
    reader = await harness.open(head("/late"))
    await harness.begun.acquire()
    assert b"the end" not in await rest_of(reader)


@with_harness(MAX_CONNECTIONS=3)
async def test_at_the_limit_idle_connections_are_evicted_and_calls_are_not(harness):
    first, older, idle = await harness.hold(), await harness.open(b"PO"), await harness.open()
    second = await harness.hold()
    assert await rest_of(older) == b""
    third = await harness.hold()
    assert await rest_of(idle) == b""
    assert await rest_of(await harness.open(head("/quick"))) == b""
    harness.release.set()
    assert [await is_answered(reader) for reader in (first, second, third)] == [True] * 3
    assert await is_answered(await harness.open(head("/quick")))


@with_harness()
async def test_what_is_not_http_is_rejected_without_a_line_in_the_log(harness):
    chunked = b"POST %s HTTP/1.1\r\nhost: a\r\ncontent-type: application/json\r\ntransfer-encoding: chunked\r\n\r\n"
    torn = [chunked % path + b"zz\r\n" for path in (b"/quick", b"/nowhere")]
    for data in b"\x16\x03\x01\r\n\r\n", head("/quick", "9" * 5000), *torn:
        assert (await rest_of(await harness.open(data))).startswith(b"HTTP/1.1 400")
    rejected = await harness.open(chunked % b"/nowhere")
    assert b"404" in await rejected.readuntil(b"0\r\n\r\n")
    harness.writers[-1].write(b"zz\r\n")
    assert await rest_of(rejected) == b""


@with_harness()
async def test_stopping_closes_the_idle_and_lets_calls_finish(harness):
    silent, idle, working = await harness.open(), await harness.open(head("/quick")), await harness.hold()
    assert await is_answered(idle)
    stopping = asyncio.create_task(harness.listener.stop(60))
    assert (await rest_of(silent), await rest_of(idle)) == (b"", b"")
    with pytest.raises(ConnectionRefusedError):
        await asyncio.open_connection(*harness.listener.address)
    harness.release.set()
    assert await is_answered(working)
    await stopping


@with_harness()
async def test_a_second_stop_cuts_the_grace_short(harness):
    working = await harness.hold()
    stopping = asyncio.create_task(harness.listener.stop(60))
    await asyncio.sleep(0.05)
    await harness.listener.stop(None)
    assert await rest_of(working) == b""
    await stopping
