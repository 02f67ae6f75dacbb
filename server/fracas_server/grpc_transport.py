"""Serves the routes over gRPC.

Each is registered as a bidirectional stream of bytes, which is the same on the wire. So a request is not read until its
call has been admitted, and a call keeps its slot until its response has been read.
"""

import asyncio
import contextlib
import contextvars
import functools
import logging
import math
import time
from collections.abc import AsyncIterator, Iterable
from typing import Any
from urllib.parse import unquote

import grpc
from google.protobuf.message import Message

from fracas_server.admission import Admission
from fracas_server.call_context import CallContext
from fracas_server.errors import RpcError
from fracas_server.routes import Route
from fracas_server.settings import Address, Tls
from fracas_sim import limits
from fracas_sim.errors import invalid_input

Context = grpc.aio.ServicerContext[bytes, bytes]

MAX_CONNECTIONS = 1_000

_read_failed = contextvars.ContextVar("read_failed", default=False)  # gRPC logs in the task that reads.

_OPTIONS = [
    ("grpc.so_reuseport", 0),  # Otherwise a second server would silently share the port.
    ("grpc.max_receive_message_length", limits.REQUEST_BYTES),
    ("grpc.max_allowed_incoming_connections", MAX_CONNECTIONS),
    ("grpc.max_concurrent_streams", 1_024),  # Above our limits, so excess calls are rejected instead of queued.
    ("grpc.server_max_unrequested_time_in_server", 2),  # Seconds. Calls can arrive faster than Python rejects them.
    ("grpc.server_handshake_timeout_ms", 10_000),
    ("grpc.max_connection_idle_ms", 300_000),
    ("grpc.keepalive_time_ms", 60_000),  # So that a caller that has vanished releases its slots.
    ("grpc.http2.min_ping_interval_without_data_ms", 1_000),  # By default a client may ping only every five minutes.
    ("grpc.keepalive_permit_without_calls", 1),
]


def build_server(
    address: Address, routes: Iterable[Route], admission: Admission, tls: Tls | None
) -> tuple[grpc.aio.Server, Address]:
    """Returns a server that has not been started, and the address that it is bound to."""
    logger = logging.getLogger("grpc._cython.cygrpc")
    logger.setLevel(logging.DEBUG)
    logger.addFilter(_demote_failed_status)
    logger.addFilter(_detect_failed_read)
    server = grpc.aio.server(options=_OPTIONS)
    for route in routes:
        handler: Any = grpc.stream_stream_rpc_method_handler(functools.partial(_handle, admission, route))
        service = route.method.containing_service.full_name
        server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(service, {route.method.name: handler})])
    try:
        if tls is None:
            return server, address._replace(port=server.add_insecure_port(str(address)))
        credentials = grpc.ssl_server_credentials([(tls.key.read_bytes(), tls.cert.read_bytes())])
        return server, address._replace(port=server.add_secure_port(str(address), credentials))
    except RuntimeError:
        raise address.listen_error() from None


async def _handle(admission: Admission, route: Route, _requests: object, context: Context) -> None:
    host = unquote(context.peer()).partition(":")[2].rpartition(":")[0].strip("[]")
    call = CallContext(context.invocation_metadata() or (), host)
    if (remaining := context.time_remaining()) is not None:
        call.deadline = time.monotonic() + remaining
    context.set_trailing_metadata(tuple(call.trailers()))
    try:
        async with admission.admit(route, call):
            try:
                await _respond(route, call, context)
            except grpc.aio.BaseError:  # From a write to a caller that has disconnected.
                raise asyncio.CancelledError from None
    except RpcError as error:
        status = error.status
        trailers = [("grpc-status-details-bin", status.SerializeToString()), *call.trailers(error)]
        if error.code is grpc.StatusCode.RESOURCE_EXHAUSTED:  # gRPC's retry policies read only this trailer.
            wait = math.ceil(1000 * error.retry_seconds) if error.retry_seconds else -1  # Negative means do not retry.
            trailers.append(("grpc-retry-pushback-ms", str(wait)))
        await context.abort(error.code, status.message, tuple(trailers))


async def _respond(route: Route, call: CallContext, context: Context) -> None:
    request: Message | AsyncIterator[Message] | None
    if route.method.client_streaming:
        await context.send_initial_metadata(())  # Otherwise no status could follow a first write that blocks.
        request = _read_requests(route, call, context)
    elif (request := await _read_request(route, call, context)) is None:
        await context.send_initial_metadata(())  # This fails if the stream ended because the caller disconnected.
        raise invalid_input("the call had no request")
    else:
        call.wait_timeout = None  # A slow reader holds only its own slot.
    if not route.method.server_streaming:
        await context.write((await route.handler(request, call)).SerializeToString())
        return
    async with contextlib.aclosing(route.handler(request, call)) as responses:
        async for response in responses:
            async with call.waiting_for_caller():
                await context.write(response.SerializeToString())


async def _read_request(route: Route, call: CallContext, context: Context) -> Message | None:
    async with call.waiting_for_caller():
        data = await context.read()
    if _read_failed.get():
        cause = f"the request is over the limit of {limits.REQUEST_BYTES:,} bytes"
        raise RpcError(grpc.StatusCode.RESOURCE_EXHAUSTED, cause)
    return route.parse(data) if isinstance(data, bytes) else None  # None at the end of the stream.


async def _read_requests(route: Route, call: CallContext, context: Context) -> AsyncIterator[Message]:
    while (request := await _read_request(route, call, context)) is not None:
        yield request


def _demote_failed_status(record: logging.LogRecord) -> bool:
    """A log filter. gRPC logs an error if a call ends just before its status is sent, which is no fault of ours."""
    if str(record.msg).startswith("ExecuteBatchError raised in core"):
        record.levelno, record.levelname = logging.DEBUG, "DEBUG"
    return True


def _detect_failed_read(record: logging.LogRecord) -> bool:
    """A log filter that notices when gRPC rejects a request as too large. Debug records stay hidden unless enabled.

    gRPC sends RESOURCE_EXHAUSTED by itself, and gives the handler the same end of stream as when a caller cancels. Only
    its debug log tells the two apart. Lifting its limit to apply our own would let any caller make us buffer 2 GiB.
    """
    if str(record.msg).startswith("Failed to receive any message"):
        _read_failed.set(True)
    return logging.getLogger("grpc").isEnabledFor(record.levelno)
