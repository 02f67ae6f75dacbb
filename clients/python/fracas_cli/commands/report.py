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
from fracas_cli.exit_codes import job_exit_code, result_exit_code
from fracas_cli.inputs import Inputs
from fracas_cli.options import Csv, Html, Json
from fracas_cli.reports.outputs import Outputs, Result
from fracas_cli.reports.terminal.tables import shorten
from fracas_sim.errors import InvalidInput, escape_unprintable, invalid_input, quote
from fracas_sim.formats import files

M = TypeVar("M", bound=Message)

MAX_BYTES = 256 * 2**20  # Twice what the largest sweep takes.

_NOT_A_RESULT = "this is not what --json saves from fracas estimate, study, tournament or a job"


def report(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A result saved with --json, or - for standard input.")],
    as_json: Json = False,
    html: Html = None,
    csv: Csv = None,
) -> None:
    """Show a saved estimate, study, tournament or job, without playing again."""
    outputs, inputs = Outputs(html, csv, [file], as_json), Inputs(file, None)
    with inputs.exit_if_invalid():
        fields = _read_json(sys.stdin.buffer) if file == "-" else files.read_with(_read_json, Path(file))
        result, job = _parse_result(fields)
        try:
            outputs.emit(result)
        except (LookupError, ArithmeticError, ValueError):  # We write no such file, but anyone can edit one.
            raise invalid_input("its values are inconsistent; save the result again with --json") from None
    if not as_json:
        Inputs("", None).print_problems(result.warnings, "warning")  # Their lines are not in this file.
    raise typer.Exit(job_exit_code(job) if job else result_exit_code(result))


def _read_json(stream: BinaryIO) -> Any:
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


def _parse_result(fields: Any) -> tuple[Result, Job | None]:
    """The result, and its job if it was saved with one. Either may be wrapped in a server's response."""
    if not isinstance(fields, dict):
        raise invalid_input(_NOT_A_RESULT)
    if "state" in fields:
        if "result" not in fields:
            raise invalid_input("this job has no result yet")
        job = _parse_message(fields, Job())
        return job.result, job
    for wrapper in "job", "result", "tournament", *["estimate"] * ("confidence" not in fields):
        if wrapper in fields:
            return _parse_result(fields[wrapper])
    if "confidence" not in fields or not {"engine_version", "engineVersion"} & fields.keys():
        raise invalid_input(_NOT_A_RESULT)
    result: Result = Tournament() if "players" in fields else Estimate() if "sides" in fields else StudyResult()
    return _parse_message(fields, result), None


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
