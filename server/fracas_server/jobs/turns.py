"""One turn of a job: its study runs from the top, and skips whatever its ledger holds."""

import contextlib
import time
from collections.abc import Callable
from datetime import UTC, datetime

from fracas.v1.job_pb2 import JOB_STATE_FAILED, JOB_STATE_RUNNING, JOB_STATE_SUCCEEDED
from fracas.v1.study_pb2 import StudyRequest
from fracas_server.jobs import limits
from fracas_server.jobs.database import Damaged, StoreError
from fracas_server.jobs.live import LiveJob
from fracas_server.jobs.store import Part
from fracas_server.logs import log
from fracas_sim.cancelling import Cancelled
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.run.crews import ClusterError, Crew, TaskFailed
from fracas_sim.run.ledger import fingerprint
from fracas_sim.run.runner import Runner
from fracas_sim.scenario.problems import InvalidInput, describe, refusal
from fracas_sim.studies.balance.studying import Studying

Hire = Callable[[str, int | None], Crew]
"""Gives an owner a crew that uses at most so many threads. One that is lost or refused raises `ConnectionError`."""

_RESULT_SHARE = 0.02  # Of a job's time, for building partial results.
_CATCHING_UP_SHARE = 0.1  # Of a turn, for getting back to where the last one stopped.
_MOST_FAULTS = 20


def take_turn(live: LiveJob, hire: Hire, gives_way: Callable[[], bool]) -> None:
    """Play until the job ends, is stopped or gives way. Trouble that is not the job's own never fails it."""
    try:
        with live.cancel.pacing(is_light=False):
            _play(live, hire, gives_way)
    except Cancelled:
        pass
    except InvalidInput as refused:
        live.end(JOB_STATE_FAILED, error=describe(refused.problems[0]), faults=refused.problems[:_MOST_FAULTS])
    except (Damaged, TaskFailed) as cause:
        live.end(JOB_STATE_FAILED, error=str(cause))
    except (ConnectionError, StoreError) as obstacle:
        _report_obstacle(live, str(obstacle))
        live.cancel.wait(limits.RETRY_SECONDS)
    except Exception:
        log.exception("job failed", job=live.name)
        live.end(JOB_STATE_FAILED, error=f"the server failed; its log has the cause under {live.name}")


def _play(live: LiveJob, hire: Hire, gives_way: Callable[[], bool]) -> None:
    began = time.monotonic()
    request = StudyRequest.FromString(live.store.part(live.name, Part.STUDY))
    _allow_for_an_upgrade(live, request)
    crew = hire(live.owner, request.threads or None)
    crew.room()  # If it is still lost, the job's obstacle stays.
    if obstacle := crew.obstacle:
        raise ClusterError(obstacle)
    first = {} if live.view.job.HasField("start_time") else {"start_time": datetime.now(UTC)}
    live.update(None, state=JOB_STATE_RUNNING, obstacle="", **first)
    studying = Studying.resume(request.study, list(request.bestiaries), live.cancel)
    reached, reported, result_due, turn_ends = live.view.job.progress, began, 0.0, None
    with contextlib.closing(studying.play(Runner(crew, live.cancel, live))) as steps:
        for progress in steps:
            now = time.monotonic()
            if crew.obstacle != obstacle:
                _report_obstacle(live, obstacle := crew.obstacle)
            if obstacle:  # Waiting is not playing, and no other job could use the turn.
                reported = now
            if progress < reached or now < reported + limits.REPORT_SECONDS:
                continue
            live.seconds, reported = live.seconds + now - reported, now
            if now < result_due:
                live.update(progress=progress)
            else:
                live.update(studying.result().SerializeToString(), progress=progress)
                result_due = now + (time.monotonic() - now) / _RESULT_SHARE
            turn_ends = turn_ends or began + max(limits.TURN_SECONDS, (now - began) / _CATCHING_UP_SHARE)
            if now >= turn_ends and gives_way():
                return
    live.end(JOB_STATE_SUCCEEDED, studying.result().SerializeToString(), progress=1)


def _report_obstacle(live: LiveJob, obstacle: str) -> None:
    if obstacle not in ("", live.view.job.obstacle):
        log.warning("job held up", job=live.name, cause=obstacle)
    live.update(obstacle=obstacle)


def _allow_for_an_upgrade(live: LiveJob, request: StudyRequest) -> None:
    """A ledger's keys hold the library's fingerprint, so nothing could mix. This clears the rest, and says so."""
    was = live.view.job.engine_version
    if was != ENGINE_VERSION:
        change = f"the server's engine went from version {was} to {ENGINE_VERSION}"
        if request.HasField("engine_version"):
            raise refusal(f"{change} before the job ended", "engine_version")
        live.start_again(change, ENGINE_VERSION, fingerprint())
    elif live.store.part(live.name, Part.LIBRARY) != fingerprint():
        live.start_again("the server's version of Fracas changed", ENGINE_VERSION, fingerprint())
