"""The command's exit codes, and exiting with an error message."""

import sys
from typing import NoReturn

import typer
from google.protobuf.message import Message

from fracas.v1.findings_pb2 import CheckResult, StudyResult
from fracas.v1.job_pb2 import JOB_STATE_SUCCEEDED, Job
from fracas_sim.errors import escape_unprintable

FAILED, INVALID, CHECK_FAILED, CHECK_TOO_CLOSE, UNFINISHED, INTERRUPTED = 1, 2, 3, 4, 5, 130

# Any other verdict, even a later version's, is not known to be a pass, and so counts as too close.
_VERDICTS = {CheckResult.VERDICT_PASSED: 0, CheckResult.VERDICT_FAILED: CHECK_FAILED}


def fail(message: str, code: int = FAILED) -> NoReturn:
    print(f"error: {escape_unprintable(message)}", file=sys.stderr)
    raise typer.Exit(code)


def result_exit_code(result: Message) -> int:
    if not isinstance(result, StudyResult):
        return 0
    if not result.complete:
        return UNFINISHED
    return _VERDICTS.get(result.check.verdict, CHECK_TOO_CLOSE) if result.HasField("check") else 0


def job_exit_code(job: Job) -> int:
    if job.state == JOB_STATE_SUCCEEDED:
        return result_exit_code(job.result)
    return FAILED if job.HasField("end_time") else UNFINISHED
