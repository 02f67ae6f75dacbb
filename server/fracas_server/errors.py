"""Call failures, as gRPC statuses that follow AIP-193."""

from datetime import timedelta
from typing import Any

from google.protobuf.message import Message
from google.rpc import error_details_pb2, status_pb2
from grpc import StatusCode

from fracas_sim.errors import InvalidInput, WrongEngineVersion, format_problem

# The status and message are sent as headers, and above 8 KB in total a client may drop the call at random.
_MAX_DETAIL_BYTES = 3_000
_MAX_TEXT_BYTES = 400
_MAX_MESSAGE_BYTES = 600


class RpcError(Exception):
    """Ends a call with this status, on either transport."""

    retry_seconds: float | None = None

    def __init__(self, code: StatusCode, cause: str, *details: Message) -> None:
        super().__init__(cause)
        self.code, self._details = code, details

    @property
    def status(self) -> Any:
        """A `google.rpc.Status`."""
        status = status_pb2.Status(code=self.code.value[0], message=_truncate(str(self), _MAX_MESSAGE_BYTES))
        for detail in self._details:
            status.details.add().Pack(detail)
        return status


class BusyError(RpcError):
    """A limit was reached. No work has been done, so the caller can safely retry."""

    def __init__(self, bound: str, cause: str, retry_seconds: float) -> None:
        super().__init__(
            StatusCode.RESOURCE_EXHAUSTED,
            f"{cause}; try again in {retry_seconds:.2g} s",
            error_details_pb2.ErrorInfo(reason="BUSY", domain="fracas", metadata={"bound": bound}),
            error_details_pb2.RetryInfo(retry_delay=timedelta(seconds=retry_seconds)),
        )
        self.bound, self.retry_seconds = bound, retry_seconds


def invalid_input_to_rpc_error(error: InvalidInput, can_validate: bool) -> RpcError:
    """`can_validate` says whether `Validate` takes the same input."""
    problems, wrong_engine = error.problems, isinstance(error, WrongEngineVersion)
    violations = error_details_pb2.BadRequest()
    for problem in problems:
        line = f"line {problem.line}: " if problem.line else ""
        violations.field_violations.add(field=_truncate(problem.field), description=_truncate(line + problem.message))
        if violations.ByteSize() > _MAX_DETAIL_BYTES:
            del violations.field_violations[-1]
            break
    more = f" (and {len(problems) - 1} more{'; Validate lists them all' * can_validate})" if len(problems) > 1 else ""
    reason = "WRONG_ENGINE_VERSION" if wrong_engine else "INVALID_INPUT"
    return RpcError(
        StatusCode.FAILED_PRECONDITION if wrong_engine else StatusCode.INVALID_ARGUMENT,
        _truncate(format_problem(problems[0])) + more,
        error_details_pb2.ErrorInfo(reason=reason, domain="fracas", metadata={"faults": str(len(problems))}),
        violations,
    )


def _truncate(text: str, size: int = _MAX_TEXT_BYTES) -> str:
    encoded = text.encode(errors="replace")
    return encoded[:size].decode(errors="ignore") + "..." * (len(encoded) > size)
