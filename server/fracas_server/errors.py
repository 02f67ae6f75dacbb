"""Every way in which a call can fail, as a status after AIP-193."""

from datetime import timedelta
from typing import Any

from google.protobuf.message import Message
from google.rpc import error_details_pb2, status_pb2
from grpc import StatusCode

from fracas_sim.scenario.problems import InvalidInput, WrongEngineVersion, describe

# Status and message travel as headers, and past 8 KB in all a client may drop the call at random.
_DETAIL_BYTES = 3_000
_TEXT_BYTES = 400
_CAUSE_BYTES = 600


class Ended(Exception):
    """A call ends with this status, whatever carries it."""

    retry_seconds: float | None = None

    def __init__(self, code: StatusCode, cause: str, *details: Message) -> None:
        super().__init__(cause)
        self.code, self._details = code, details

    @property
    def status(self) -> Any:
        """A `google.rpc.Status`."""
        status = status_pb2.Status(code=self.code.value[0], message=_cut(str(self), _CAUSE_BYTES))
        for detail in self._details:
            status.details.add().Pack(detail)
        return status


class Busy(Ended):
    """Past a bound. No work has been done, so the caller can safely send the same again."""

    def __init__(self, bound: str, cause: str, retry_seconds: float) -> None:
        super().__init__(
            StatusCode.RESOURCE_EXHAUSTED,
            f"{cause}; try again in {retry_seconds:.2g} s",
            error_details_pb2.ErrorInfo(reason="BUSY", domain="fracas", metadata={"bound": bound}),
            error_details_pb2.RetryInfo(retry_delay=timedelta(seconds=retry_seconds)),
        )
        self.bound, self.retry_seconds = bound, retry_seconds


def bad_input(refused: InvalidInput, can_validate: bool) -> Ended:
    """`can_validate` says whether `Validate` takes the same input."""
    problems, wrong_engine = refused.problems, isinstance(refused, WrongEngineVersion)
    violations = error_details_pb2.BadRequest()
    for problem in problems:
        line = f"line {problem.line}: " if problem.line else ""
        violations.field_violations.add(field=_cut(problem.field), description=_cut(line + problem.message))
        if violations.ByteSize() > _DETAIL_BYTES:
            del violations.field_violations[-1]
            break
    more = f" (and {len(problems) - 1} more{'; Validate lists them all' * can_validate})" if len(problems) > 1 else ""
    reason = "WRONG_ENGINE_VERSION" if wrong_engine else "INVALID_INPUT"
    return Ended(
        StatusCode.FAILED_PRECONDITION if wrong_engine else StatusCode.INVALID_ARGUMENT,
        _cut(describe(problems[0])) + more,
        error_details_pb2.ErrorInfo(reason=reason, domain="fracas", metadata={"faults": str(len(problems))}),
        violations,
    )


def _cut(text: str, size: int = _TEXT_BYTES) -> str:
    encoded = text.encode(errors="replace")
    return encoded[:size].decode(errors="ignore") + "..." * (len(encoded) > size)
