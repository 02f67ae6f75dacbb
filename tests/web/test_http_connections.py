"""The listener and the gate around a stand-in application, with bounds small enough to reach at once."""

import asyncio
import contextlib
import logging
import socket

import pytest

from fracas_server.web import connections
from fracas_server.web.gate import Gate

WATCH = "/grpc.health.v1.Health/Watch"
MEBIBYTE = 1 << 20


def head(path, length=0):
    headers = f"host: a\r\ncontent-type: application/json\r\ncontent-length: {length}"
    return f"POST {path} HTTP/1.1\r\n{headers}\r\n\r\n".encode()


class Rig:
    def __init__(self):
        self.sent, self.release, self.begun, self.writers = 0, asyncio.Event(), asyncio.Semaphore(0), []
        gate = Gate(self.application, dict.fromkeys(["/quick", "/held", "/large", WATCH], False), [], is_local=False)
        self.listener = connections.Listener(gate, "127.0.0.1", 0, None)

    async def application(self, scope, receive, send):
        while (await receive()).get("more_body"):
            pass
        if scope["path"] in ("/held", WATCH):
            self.begun.release()
            await self.release.wait()
        await send({"type": "http.response.start", "status": 200, "headers": []})
        for _ in range(4 if scope["path"] == "/large" else 0):
            await send({"type": "http.response.body", "body": bytes(16 * MEBIBYTE), "more_body": True})
            self.sent += 1
        await send({"type": "http.response.body", "body": b"the end"})

    async def open(self, data=b""):
        plain = socket.socket()
        plain.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
        plain.connect(("127.0.0.1", int(self.listener.address.rpartition(":")[2])))
        reader, writer = await asyncio.open_connection(sock=plain)
        writer.write(data)
        self.writers.append(writer)
        return reader

    async def hold(self, path="/held"):
        reader = await self.open(head(path))
        await self.begun.acquire()
        return reader


async def rest_of(reader):
    """All that comes before the connection ends."""
    with contextlib.suppress(ConnectionError):
        return await reader.read()
    return b""


async def is_answered(reader):
    return b"200 OK" in await reader.readuntil(b"the end\r\n0\r\n\r\n")


def with_rig(**bounds):
    def decorate(test):
        async def run():
            rig = Rig()
            try:
                await asyncio.wait_for(test(rig), 20)
            finally:
                rig.release.set()
                for writer in rig.writers:
                    writer.close()
                await rig.listener.stop(None)

        def wrapped(monkeypatch, caplog):
            for name, bound in bounds.items():
                monkeypatch.setattr(connections, name, bound)
            asyncio.run(run())
            assert not [record for record in caplog.records if record.levelno >= logging.WARNING]

        return wrapped

    return decorate


@with_rig(PATIENCE_SECONDS=0.3)
async def test_a_caller_that_keeps_the_server_waiting_is_dropped_but_a_long_call_is_not(rig):
    working = await rig.hold()
    silent, half_head, half_body = [await rig.open(data) for data in (b"", b"POST /qu", head("/quick", 9) + b"{")]
    idle = await rig.open(head("/quick"))
    assert await is_answered(idle)
    assert [await rest_of(reader) for reader in (silent, half_head, half_body, idle)] == [b""] * 4
    rig.release.set()
    assert await is_answered(working)


@with_rig(PATIENCE_SECONDS=0.3)
async def test_a_trickle_does_not_renew_the_time_to_send_a_request(rig):
    for start in b"POST /quick HTTP/1.1\r\nx: ", head("/quick", 10_000):
        ended = asyncio.create_task(rest_of(await rig.open(start)))
        while not ended.done():
            rig.writers[-1].write(b"a")
            await asyncio.sleep(0.03)
        assert ended.result() == b""


@with_rig()
async def test_writes_wait_for_the_reader(rig):
    reader = await rig.open(head("/large"))
    await reader.readline()
    assert await is_answered(await rig.open(head("/quick")))
    await asyncio.sleep(0.2)
    assert rig.sent == 0
    await reader.readexactly(64 * MEBIBYTE)
    assert rig.sent >= 3


@with_rig(PATIENCE_SECONDS=0.6)
async def test_a_reader_that_has_stopped_is_dropped_and_a_slow_one_is_not(rig):
    stopped, slow = await rig.open(head("/large")), await rig.open(head("/large"))
    for _ in range(16):
        await slow.readexactly(2 * MEBIBYTE)
        await asyncio.sleep(0.08)
    assert len(await rest_of(stopped)) < 16 * MEBIBYTE


@with_rig(MOST_CONNECTIONS=3)
async def test_at_the_bound_spare_connections_make_room_and_calls_do_not(rig):
    first, watcher, idler = await rig.hold(), await rig.hold(WATCH), await rig.open()
    second = await rig.hold()
    assert await rest_of(watcher) == b""
    third = await rig.hold()
    assert await rest_of(idler) == b""
    assert await rest_of(await rig.open(head("/quick"))) == b""
    rig.release.set()
    assert [await is_answered(reader) for reader in (first, second, third)] == [True] * 3
    assert await is_answered(await rig.open(head("/quick")))


@with_rig()
async def test_what_is_not_http_is_turned_away_without_a_line_in_the_log(rig):
    chunked = b"POST %s HTTP/1.1\r\nhost: a\r\ncontent-type: application/json\r\ntransfer-encoding: chunked\r\n\r\n"
    for data in b"\x16\x03\x01\r\n\r\n", chunked % b"/quick" + b"zz\r\n", chunked % b"/nowhere" + b"zz\r\n":
        assert (await rest_of(await rig.open(data))).startswith(b"HTTP/1.1 400")
    refused = await rig.open(chunked % b"/nowhere")
    assert b"404" in await refused.readuntil(b"0\r\n\r\n")
    rig.writers[-1].write(b"zz\r\n")
    assert await rest_of(refused) == b""


@with_rig()
async def test_stopping_closes_the_idle_and_lets_calls_finish(rig):
    silent, idle, working = await rig.open(), await rig.open(head("/quick")), await rig.hold()
    assert await is_answered(idle)
    stopping = asyncio.create_task(rig.listener.stop(60))
    assert (await rest_of(silent), await rest_of(idle)) == (b"", b"")
    with pytest.raises(ConnectionRefusedError):
        await asyncio.open_connection(*rig.listener.address.split(":"))
    rig.release.set()
    assert await is_answered(working)
    await stopping


@with_rig()
async def test_a_second_stop_cuts_the_grace_short(rig):
    working = await rig.hold()
    stopping = asyncio.create_task(rig.listener.stop(60))
    await asyncio.sleep(0.05)
    await rig.listener.stop(None)
    assert await rest_of(working) == b""
    await stopping
