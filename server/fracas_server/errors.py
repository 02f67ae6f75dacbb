"""Refusals as gRPC statuses, after AIP-193."""

from typing import Any

from google.rpc import code_pb2, error_details_pb2, status_pb2

from fracas_sim.scenario.problems import InvalidInput, WrongEngineVersion, describe

# Status and message travel as headers, and past 8 KB in all a client may drop the call at random.
_DETAIL_BYTES = 3_000
_TEXT_BYTES = 400


def status_of(refused: InvalidInput, can_validate: bool = True) -> Any:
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
    status = status_pb2.Status(
        code=code_pb2.FAILED_PRECONDITION if wrong_engine else code_pb2.INVALID_ARGUMENT,
        message=_cut(describe(problems[0])) + more,
    )
    reason = "WRONG_ENGINE_VERSION" if wrong_engine else "INVALID_INPUT"
    status.details.add().Pack(
        error_details_pb2.ErrorInfo(reason=reason, domain="fracas", metadata={"faults": str(len(problems))})
    )
    status.details.add().Pack(violations)
    return status


def _cut(text: str) -> str:
    encoded = text.encode()
    return text if len(encoded) <= _TEXT_BYTES else encoded[:_TEXT_BYTES].decode(errors="ignore") + "..."
