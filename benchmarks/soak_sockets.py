"""Connections that the soak test can break, and raw HTTP requests that it can truncate anywhere."""

import asyncio
import contextlib
import json
import random
import socket
import struct
from collections.abc import AsyncIterator, Callable


async def connect(address: str) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    host, _, port = address.rpartition(":")
    return await asyncio.open_connection(host, int(port))


def drop(writer: asyncio.StreamWriter, rng: random.Random) -> None:
    """Close the connection or reset it, with equal probability."""
    if not writer.is_closing() and rng.random() < 0.5:
        writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    writer.transport.abort()


def build_http_estimate(address: str, scenario: str, fights: int, is_stream: bool, timeout_ms: int) -> bytes:
    """A whole Connect request, which asks the server to close the connection after its response."""
    request = {"scenario_text": scenario, "fights": fights}
    body = json.dumps({"request": request} if is_stream else request).encode()
    body = struct.pack(">BI", 0, len(body)) + body if is_stream else body
    head = [
        f"POST /fracas.v1.SimulatorService/{'Stream' * is_stream}Estimate HTTP/1.1",
        f"host: {address}",
        f"content-type: application/{'connect+' * is_stream}json",
        f"content-length: {len(body)}",
        f"connect-timeout-ms: {timeout_ms}",
        "connection: close",
    ]
    return "\r\n".join([*head, "", ""]).encode() + body


async def send_request(address: str, request: bytes) -> bytes:
    reader, writer = await connect(address)
    with contextlib.closing(writer):
        writer.write(request)
        return await reader.read()


@contextlib.asynccontextmanager
async def relay(target: str, rng: random.Random) -> AsyncIterator[tuple[str, Callable[[], None]]]:
    """An address that leads to the target, and a function that closes or resets every connection through it."""
    ends = list[asyncio.StreamWriter]()

    async def pump(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.suppress(ConnectionError), contextlib.closing(writer):
            while (data := await reader.read(1 << 16)) and not writer.is_closing():
                writer.write(data)

    async def join(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        far_reader, far_writer = await connect(target)
        ends.extend((writer, far_writer))
        await asyncio.gather(pump(reader, far_writer), pump(far_reader, writer))

    def cut() -> None:
        listener.close()
        for end in ends:
            drop(end, rng)

    listener = await asyncio.start_server(join, "127.0.0.1", 0)
    try:
        yield f"127.0.0.1:{listener.sockets[0].getsockname()[1]}", cut
    finally:
        cut()
