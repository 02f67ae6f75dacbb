"""Reads a result that was saved with `--json`, or from a server's response."""

import json
import sys
from collections import Counter
from typing import Any, BinaryIO, TypeVar

from google.protobuf.json_format import ParseDict, ParseError
from google.protobuf.message import Message

from fracas.v1.advice_pb2 import Advice, Review
from fracas.v1.agent_pb2 import Match
from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.findings_pb2 import StudyResult
from fracas.v1.job_pb2 import Job
from fracas.v1.tournament_pb2 import Tournament
from fracas_cli.reports.model import Result
from fracas_cli.reports.terminal.tables import shorten
from fracas_sim.errors import InvalidInput, escape_unprintable, invalid_input, quote

M = TypeVar("M", bound=Message)

MAX_BYTES = 256 * 2**20  # Twice what the largest sweep takes.

_NOT_A_RESULT = "this is not what --json saves from fracas estimate, study, tournament, match, advise, review or a job"
_WRAPPERS = "job", "result", "tournament", "match", "advice", "review"
# The first of these fields that a result has tells its kind. A server's JSON leaves out any that are 0 or empty.
_KINDS: dict[str, type[Result]] = {
    "players": Tournament,
    "sides": Estimate,
    "outcomes": Match,
    "options": Advice,
    "side": Review,
}


def read_json(stream: BinaryIO) -> Any:
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise invalid_input(f"this is over the limit of {MAX_BYTES >> 20} MiB")
    if not data.strip():
        raise invalid_input("the file is empty")
    try:
        return json.loads(data, object_pairs_hook=_reject_duplicate_keys)
    except json.JSONDecodeError as error:
        raise invalid_input(f"{_NOT_A_RESULT}; as JSON: {error.msg.lower()}", line=error.lineno) from None
    except UnicodeDecodeError:
        raise invalid_input("this is not text in UTF-8 or UTF-16") from None
    except InvalidInput:
        raise
    except (RecursionError, ValueError):  # Nested too deeply, or a number with thousands of digits.
        raise invalid_input(_NOT_A_RESULT) from None


def _reject_duplicate_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        [(duplicate, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise invalid_input(f"{quote(duplicate)} is given twice")
    return fields


def parse_result(fields: Any) -> tuple[Result, Job | None]:
    """The result, and its job if it was saved with one. Either may be wrapped in a server's response."""
    if not isinstance(fields, dict):
        raise invalid_input(_NOT_A_RESULT)
    if "state" in fields:
        if "result" not in fields:
            raise invalid_input("this job has no result yet")
        job = _parse_message(fields, Job())
        return job.result, job
    for wrapper in *_WRAPPERS, *["estimate"] * ("confidence" not in fields):
        if wrapper in fields:
            return parse_result(fields[wrapper])
    if "confidence" not in fields or not {"engine_version", "engineVersion"} & fields.keys():
        raise invalid_input(_NOT_A_RESULT)
    kind = next((kind for field, kind in _KINDS.items() if field in fields), StudyResult)
    return _parse_message(fields, kind()), None


def _parse_message(fields: dict[str, Any], message: M) -> M:
    """A newer Fracas may have saved fields or values that this one does not know."""
    try:
        ParseDict(fields, message, ignore_unknown_fields=True)
    except ParseError as error:
        raise invalid_input(_first_line(error)) from None
    try:
        ParseDict(fields, type(message)())
    except ParseError as error:
        print(f"note: what this Fracas does not know is left out, starting with: {_first_line(error)}", file=sys.stderr)
    return message


def _first_line(error: BaseException) -> str:
    while isinstance(error.__cause__, ParseError) and "Failed to parse" in str(error.__cause__):
        error = error.__cause__
    return escape_unprintable(shorten(str(error).partition("\n")[0], 300))
