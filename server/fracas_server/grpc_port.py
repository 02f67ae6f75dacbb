"""Carries the routes over gRPC.

Each is registered as a two-way stream of bytes, which is the same on the wire. So a request is not read until its call
has been let in, and a call keeps its place until its answer has been taken.
"""

import asyncio
import contextlib
import functools
import math
import time
from collections.abc import AsyncIterator, Iterable
from typing import Any
from urllib.parse import unquote

import grpc
from google.protobuf.message import Message

from fracas_server.calls import Call
from fracas_server.door import Door
from fracas_server.errors import Ended
from fracas_server.grpc_reads import detect_failed_reads, read_message
from fracas_server.routes import Route
from fracas_server.settings import Address, Tls
from fracas_sim import limits
from fracas_sim.scenario.problems import refusal

Context = grpc.aio.ServicerContext[bytes, bytes]

CONNECTIONS = 1_000

_OPTIONS = [
    ("grpc.so_reuseport", 0),  # Or a second server would share the port without a word.
    ("grpc.max_receive_message_length", limits.REQUEST_BYTES),
    ("grpc.max_allowed_incoming_connections", CONNECTIONS),
    ("grpc.max_concurrent_streams", 1_024),  # More than the rooms hold, so that calls are refused and not held back.
    ("grpc.server_max_unrequested_time_in_server", 2),  # Seconds. Calls can come faster than Python can refuse them.
    ("grpc.server_handshake_timeout_ms", 10_000),
    ("grpc.max_connection_idle_ms", 300_000),
    ("grpc.keepalive_time_ms", 60_000),  # So that a caller who has vanished gives up its places.
    ("grpc.http2.min_ping_interval_without_data_ms", 1_000),  # By default a client may ping only every five minutes.
    ("grpc.keepalive_permit_without_calls", 1),
]


def open_port(
    address: Address, routes: Iterable[Route], door: Door, tls: Tls | None
) -> tuple[grpc.aio.Server, Address]:
    """A server that is yet to be started, and the address that it got."""
    detect_failed_reads()
    server = grpc.aio.server(options=_OPTIONS)
    for route in routes:
        handler: Any = grpc.stream_stream_rpc_method_handler(functools.partial(_handle, door, route))
        service = route.method.containing_service.full_name
        server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(service, {route.method.name: handler})])
    try:
        if tls is None:
            return server, address._replace(port=server.add_insecure_port(str(address)))
        credentials = grpc.ssl_server_credentials([(tls.key.read_bytes(), tls.cert.read_bytes())])
        return server, address._replace(port=server.add_secure_port(str(address), credentials))
    except RuntimeError:
        raise address.is_taken() from None


async def _handle(door: Door, route: Route, _requests: object, context: Context) -> None:
    host = unquote(context.peer()).partition(":")[2].rpartition(":")[0].strip("[]")
    call = Call(context.invocation_metadata() or (), host)
    if (left := context.time_remaining()) is not None:
        call.deadline = time.monotonic() + left
    context.set_trailing_metadata(tuple(call.trailers()))
    try:
        async with door.admit(route, call):
            try:
                await _answer(route, call, context)
            except grpc.aio.BaseError:  # From a write to a caller who has left.
                raise asyncio.CancelledError from None
    except Ended as ended:
        status = ended.status
        details = "grpc-status-details-bin", status.SerializeToString()
        await context.abort(ended.code, status.message, (details, *call.trailers(ended), *_pushback(ended)))


def _pushback(ended: Ended) -> list[tuple[str, str]]:
    """gRPC's retry policies read only this trailer. A negative wait tells them not to try again."""
    if ended.code is not grpc.StatusCode.RESOURCE_EXHAUSTED:
        return []
    return [("grpc-retry-pushback-ms", str(math.ceil(1000 * ended.retry_seconds) if ended.retry_seconds else -1))]


async def _answer(route: Route, call: Call, context: Context) -> None:
    request: Message | AsyncIterator[Message] | None
    if route.method.client_streaming:
        await context.send_initial_metadata(())  # Now, or no status could follow a first write that is stuck.
        request = _requests(route, call, context)
    elif (request := await _read(route, call, context)) is None:
        await context.send_initial_metadata(())  # It fails if the stream ended because the caller left.
        raise refusal("the call had no request")
    else:
        call.patience = None  # A slow reader holds only its own place.
    if not route.method.server_streaming:
        await context.write((await route.answer(request, call)).SerializeToString())
        return
    async with contextlib.aclosing(route.answer(request, call)) as responses:
        async for response in responses:
            async with call.patiently():
                await context.write(response.SerializeToString())


async def _read(route: Route, call: Call, context: Context) -> Message | None:
    async with call.patiently():
        data = await read_message(context)
    return None if data is None else route.parse(data)


async def _requests(route: Route, call: Call, context: Context) -> AsyncIterator[Message]:
    while (request := await _read(route, call, context)) is not None:
        yield request
