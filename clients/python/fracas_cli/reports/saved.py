"""`fracas report`, which shows a result that was saved with `--json`."""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, BinaryIO, TypeVar

import typer
from google.protobuf.json_format import ParseDict, ParseError
from google.protobuf.message import Message

from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.findings_pb2 import StudyResult
from fracas.v1.job_pb2 import Job
from fracas.v1.tournament_pb2 import Tournament
from fracas_cli import exit_codes
from fracas_cli.inputs import Inputs
from fracas_cli.options import Csv, Html, Json
from fracas_cli.reports.files import Reports, Result
from fracas_cli.tables import shorten
from fracas_sim.scenario import text
from fracas_sim.scenario.problems import InvalidInput, plain, quote, refusal

M = TypeVar("M", bound=Message)

MOST_BYTES = 256 * 2**20  # Twice what the largest sweep takes.

_NOT_A_RESULT = "this is not what --json saves from fracas estimate, study, tournament or a job"


def report(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A result saved with --json, or - for standard input.")],
    as_json: Json = False,
    html: Html = None,
    csv: Csv = None,
) -> None:
    """Show a saved estimate, study, tournament or job, without playing again."""
    reports, inputs = Reports(html, csv, [file], as_json), Inputs(file, None)
    with inputs.refusing():
        result, job = _result(_read(sys.stdin.buffer) if file == "-" else text.read_with(_read, Path(file)))
        try:
            reports.deliver(result)
        except (LookupError, ArithmeticError, ValueError):  # We write no such file, but anyone can edit one.
            raise refusal("its figures do not fit together; save the result again with --json") from None
    if not as_json:
        Inputs("", None).tell(result.warnings, "warning")  # Their lines are not in this file.
    raise typer.Exit(exit_codes.of_job(job) if job else exit_codes.of_result(result))


def _read(stream: BinaryIO) -> Any:
    data = stream.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise refusal(f"this is over the limit of {MOST_BYTES >> 20} MiB")
    if not data.strip():
        raise refusal("the file is empty")
    try:
        return json.loads(data, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        raise refusal(f"{_NOT_A_RESULT}; as JSON: {error.msg.lower()}", line=error.lineno) from None
    except UnicodeDecodeError:
        raise refusal("this is not text in UTF-8 or UTF-16") from None
    except InvalidInput:
        raise
    except (RecursionError, ValueError):  # Nested too deeply, or a number with thousands of digits.
        raise refusal(_NOT_A_RESULT) from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        [(twice, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise refusal(f"{quote(twice)} is given twice")
    return fields


def _result(fields: Any) -> tuple[Result, Job | None]:
    """The result, and its job if it was saved with one. A server's answer holds either in one field."""
    if not isinstance(fields, dict):
        raise refusal(_NOT_A_RESULT)
    if "state" in fields:
        if "result" not in fields:
            raise refusal("this job has no result yet")
        job = _parse(fields, Job())
        return job.result, job
    for wrapper in "job", "result", "tournament", *["estimate"] * ("confidence" not in fields):
        if wrapper in fields:
            return _result(fields[wrapper])
    if "confidence" not in fields or not {"engine_version", "engineVersion"} & fields.keys():
        raise refusal(_NOT_A_RESULT)
    result: Result = Tournament() if "players" in fields else Estimate() if "sides" in fields else StudyResult()
    return _parse(fields, result), None


def _parse(fields: dict[str, Any], message: M) -> M:
    """A newer Fracas may have saved fields or values that this one does not know."""
    try:
        ParseDict(fields, message, ignore_unknown_fields=True)
    except ParseError as error:
        raise refusal(_first_line(error)) from None
    try:
        ParseDict(fields, type(message)())
    except ParseError as error:
        print(f"note: what this Fracas does not know is left out, first of all: {_first_line(error)}", file=sys.stderr)
    return message


def _first_line(error: BaseException) -> str:
    while isinstance(error.__cause__, ParseError) and "Failed to parse" in str(error.__cause__):
        error = error.__cause__
    return plain(shorten(str(error).partition("\n")[0], 300))
