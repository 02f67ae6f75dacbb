"""What every call gets: a request id, a line in the log, an end to its work when it ends, and clean errors."""

import asyncio
import contextlib
import re
import secrets
import time
from collections.abc import AsyncIterator
from typing import Any, cast

import grpc
from grpc_status import rpc_status

from fracas_server.errors import status_of
from fracas_server.logs import log
from fracas_sim.cancelling import Cancel
from fracas_sim.run.crews import ClusterError
from fracas_sim.scenario.problems import InvalidInput

Context = grpc.aio.ServicerContext[Any, Any]

REQUEST_ID = "x-request-id"
_MOST_CAUSE = 600  # Characters. It travels as a header.
_TAME_ID = re.compile(r"[\w.:-]{1,64}", re.ASCII)


class Ended(Exception):
    """The server ends a call, for a cause that is not its input."""

    def __init__(self, code: grpc.StatusCode, cause: str) -> None:
        super().__init__(cause)
        self.code = code


@contextlib.asynccontextmanager
async def handling(method: str, context: Context, *, can_validate: bool = True) -> AsyncIterator[Cancel]:
    """Gives the event that tells the call's threads to stop. gRPC cancels the handler at a deadline too."""
    request_id = _request_id(context)
    trailers = ((REQUEST_ID, request_id),)
    context.set_trailing_metadata(trailers)
    began, code, cancel = time.perf_counter(), "OK", Cancel()

    def log_call(_context: object) -> None:
        milliseconds = round(1000 * (time.perf_counter() - began), 1)
        log.info("call", method=method, code=code, ms=milliseconds, request_id=request_id)

    context.add_done_callback(cast(Any, log_call))  # After the answer has gone, so the caller does not wait for it.
    try:
        yield cancel
    except InvalidInput as refused:
        status = rpc_status.to_status(status_of(refused, can_validate))
        code = status.code.name
        await context.abort(status.code, status.details, (*status.trailing_metadata, *trailers))
    except Ended as ended:
        code = ended.code.name
        await context.abort(ended.code, str(ended), trailers)
    except ClusterError as trouble:
        code = "UNAVAILABLE"
        await context.abort(grpc.StatusCode.UNAVAILABLE, str(trouble)[:_MOST_CAUSE], trailers)
    except (asyncio.CancelledError, grpc.aio.BaseError):  # A write to a caller who has left raises the second.
        left = context.time_remaining()
        code = "DEADLINE_EXCEEDED" if left is not None and left < 0.01 else "CANCELLED"
        raise asyncio.CancelledError from None
    except Exception:
        code = "INTERNAL"
        log.exception("failed", method=method, request_id=request_id)
        await context.abort(
            grpc.StatusCode.INTERNAL, f"the server failed; its log has request id {request_id}", trailers
        )
    finally:
        cancel.set()


def _request_id(context: Context) -> str:
    """The caller's own, if it is fit for a log and a header."""
    for key, value in context.invocation_metadata() or ():
        if key == REQUEST_ID and isinstance(value, str) and _TAME_ID.fullmatch(value):
            return value
    return secrets.token_hex(8)
