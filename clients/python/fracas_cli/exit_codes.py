"""The exit code for a result, whether it was just played, is a job's, or was saved."""

from google.protobuf.message import Message

from fracas.v1.findings_pb2 import CheckResult, StudyResult
from fracas.v1.job_pb2 import JOB_STATE_SUCCEEDED, Job
from fracas_cli.session import FAILED

UNFINISHED = 5

_TOO_CLOSE = 4  # Also for a later version's verdict, which is not known to be a pass.
_VERDICTS = {CheckResult.VERDICT_PASSED: 0, CheckResult.VERDICT_FAILED: 3}


def of_result(result: Message) -> int:
    if not isinstance(result, StudyResult):
        return 0
    if not result.complete:
        return UNFINISHED
    return _VERDICTS.get(result.check.verdict, _TOO_CLOSE) if result.HasField("check") else 0


def of_job(job: Job) -> int:
    if job.state == JOB_STATE_SUCCEEDED:
        return of_result(job.result)
    return FAILED if job.HasField("end_time") else UNFINISHED
