"""Runs a job for one scheduling quantum. Its study starts from the beginning, and skips checkpointed work."""

import contextlib
import time
from collections.abc import Callable
from datetime import UTC, datetime

from fracas.v1.job_pb2 import JOB_STATE_FAILED, JOB_STATE_RUNNING, JOB_STATE_SUCCEEDED
from fracas.v1.study_pb2 import StudyRequest
from fracas_server.jobs import limits
from fracas_server.jobs.active_job import ActiveJob
from fracas_server.jobs.database import StoreCorrupted, StoreError
from fracas_server.jobs.store import Part
from fracas_server.logging_setup import log
from fracas_sim.cancellation import Cancelled
from fracas_sim.errors import InvalidInput, format_problem, invalid_input
from fracas_sim.execution.backend import Backend, ClusterError, TaskFailed
from fracas_sim.execution.checkpoints import fingerprint
from fracas_sim.execution.runner import Runner
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.studies.run import StudyRun

BackendFactory = Callable[[str, int | None], Backend]
"""Takes an owner and a thread limit. A backend that is unreachable or unusable raises `ConnectionError`."""

_RESULT_SHARE = 0.02  # The fraction of a job's time that may go on building partial results.
_RESUME_SHARE = 0.1  # The fraction of a quantum that may go on getting back to where the last one stopped.
_MAX_PROBLEMS = 20


def run_quantum(active: ActiveJob, make_backend: BackendFactory, should_yield: Callable[[], bool]) -> None:
    """Runs until the job ends, is stopped or yields. An unavailable backend or store never fails the job."""
    try:
        with active.cancel.throttled(is_light=False):
            _run_study(active, make_backend, should_yield)
    except Cancelled:
        pass
    except InvalidInput as error:
        active.end(JOB_STATE_FAILED, error=format_problem(error.problems[0]), faults=error.problems[:_MAX_PROBLEMS])
    except (StoreCorrupted, TaskFailed) as cause:
        active.end(JOB_STATE_FAILED, error=str(cause))
    except (ConnectionError, StoreError) as obstacle:
        _report_obstacle(active, str(obstacle))
        active.cancel.wait(limits.RETRY_SECONDS)
    except Exception:
        log.exception("job failed", job=active.name)
        active.end(JOB_STATE_FAILED, error=f"the server failed; its log has the cause under {active.name}")


def _run_study(active: ActiveJob, make_backend: BackendFactory, should_yield: Callable[[], bool]) -> None:
    began = time.monotonic()
    request = StudyRequest.FromString(active.store.read_part(active.name, Part.STUDY))
    _restart_if_upgraded(active, request)
    backend = make_backend(active.owner, request.threads or None)
    backend.capacity()  # Raises if the backend is still unreachable, so the job keeps its obstacle.
    if obstacle := backend.obstacle:
        raise ClusterError(obstacle)
    started = {} if active.snapshot.job.HasField("start_time") else {"start_time": datetime.now(UTC)}
    active.update(None, state=JOB_STATE_RUNNING, obstacle="", **started)
    study_run = StudyRun.resume(request.study, list(request.bestiaries), active.cancel)
    reached, reported, result_due, quantum_end = active.snapshot.job.progress, began, 0.0, None
    with contextlib.closing(study_run.play(Runner(backend, active.cancel, active))) as steps:
        for progress in steps:
            now = time.monotonic()
            if backend.obstacle != obstacle:
                _report_obstacle(active, obstacle := backend.obstacle)
            if obstacle:  # Waiting does not count as run time, since no other job could run either.
                reported = now
            if progress < reached or now < reported + limits.REPORT_SECONDS:
                continue
            active.seconds, reported = active.seconds + now - reported, now
            if now < result_due:
                active.update(progress=progress)
            else:
                cpu_start = time.thread_time()  # Wall time would turn any stall into a delay 50 times as long.
                active.update(study_run.result().SerializeToString(), progress=progress)
                result_due = now + (time.thread_time() - cpu_start) / _RESULT_SHARE
            quantum_end = quantum_end or began + max(limits.MIN_QUANTUM_SECONDS, (now - began) / _RESUME_SHARE)
            if now >= quantum_end and should_yield():
                return
    active.end(JOB_STATE_SUCCEEDED, study_run.result().SerializeToString(), progress=1)


def _report_obstacle(active: ActiveJob, obstacle: str) -> None:
    if obstacle not in ("", active.snapshot.job.obstacle):
        log.warning("job held up", job=active.name, cause=obstacle)
    active.update(obstacle=obstacle)


def _restart_if_upgraded(active: ActiveJob, request: StudyRequest) -> None:
    """Checkpoint keys include the library's fingerprint, so versions cannot mix. This resets the rest, with a note."""
    old_version = active.snapshot.job.engine_version
    if old_version != ENGINE_VERSION:
        change = f"the server's engine went from version {old_version} to {ENGINE_VERSION}"
        if request.HasField("engine_version"):
            raise invalid_input(f"{change} before the job ended", "engine_version")
        active.restart(change, ENGINE_VERSION, fingerprint())
    elif active.store.read_part(active.name, Part.LIBRARY) != fingerprint():
        active.restart("the server's version of Fracas changed", ENGINE_VERSION, fingerprint())
