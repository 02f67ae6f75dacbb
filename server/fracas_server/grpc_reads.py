"""Reads a gRPC request, and finds out whether gRPC refused it for its size.

gRPC sends RESOURCE_EXHAUSTED by itself, and gives the handler the same end of stream as when a caller cancels. Its API
has no way to tell the two apart, but its debug log does. Lifting its limit to apply our own would let any caller make
us buffer 2 GiB.
"""

import contextvars
import logging

import grpc

from fracas_server.errors import Ended
from fracas_sim import limits

_FAILED_READ = "Failed to receive any message"

_has_failed = contextvars.ContextVar("has_failed", default=False)  # gRPC logs in the task that reads.


def detect_failed_reads() -> None:
    logger = logging.getLogger("grpc._cython.cygrpc")
    logger.setLevel(logging.DEBUG)
    logger.addFilter(_note)


async def read_message(context: grpc.aio.ServicerContext[bytes, bytes]) -> bytes | None:
    """None at the end of the stream."""
    data = await context.read()
    if _has_failed.get():
        cause = f"the request is over the limit of {limits.REQUEST_BYTES:,} bytes"
        raise Ended(grpc.StatusCode.RESOURCE_EXHAUSTED, cause)
    return data if isinstance(data, bytes) else None


def _note(record: logging.LogRecord) -> bool:
    """Passes only the records that would be logged without us."""
    if str(record.msg).startswith(_FAILED_READ):
        _has_failed.set(True)
    return logging.getLogger("grpc").isEnabledFor(record.levelno)
