"""How often a running job builds a partial result."""

import contextlib
import time

from fracas.v1.study_pb2 import StudyRequest
from fracas_server.jobs.limits import Quota
from fracas_server.jobs.manager import JobManager
from fracas_server.jobs.scheduler import JobScheduler
from fracas_server.jobs.worker import run_quantum
from fracas_sim.cancellation import Cancel
from fracas_sim.execution.backend import ThreadBackend
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES
from fracas_sim.studies.run import StudyRun
from support.job_helpers import ENDLESS, TEXT


def test_a_stall_while_building_a_partial_result_does_not_delay_the_next(tmp_path, monkeypatch):
    """As when a busy machine does not run the thread. Charged as work, one second would delay the next by 50."""
    scheduler, build_result, built = JobScheduler(None), StudyRun.result, []

    def stall_once(study_run):
        time.sleep(0 if built else 1)
        built.append(time.monotonic())
        if len(built) == 2:
            active.cancel.set()
        return build_result(study_run)

    with (
        contextlib.closing(JobManager(tmp_path / "jobs", scheduler, BUILT_IN_BESTIARIES, Quota(9, 1 << 30))) as manager,
        ThreadPool(1) as pool,
    ):
        active = scheduler.find(manager.submit("", StudyRequest(study_text=TEXT, fights=ENDLESS), "", Cancel()).name)
        monkeypatch.setattr(StudyRun, "result", stall_once)
        run_quantum(active, lambda _owner, _threads: ThreadBackend(pool), lambda: False)
    assert built[1] - built[0] < 30
