"""Tasks that kill their workers, on a cluster whose nanny restarts them."""

import contextlib
import os
import subprocess
import sys
import time

import grpc
import pytest
from crashing_work import CrashingWork

import fracas_sim
from fracas.v1.job_pb2 import JOB_STATE_FAILED, JOB_STATE_SUCCEEDED
from fracas_client import Client
from fracas_sim.execution.backend_factory import create_cluster
from fracas_sim.execution.work import FightRange, Task
from support.helpers import AMBUSH
from tools.local_cluster import local_cluster
from tools.local_server import local_server

pytestmark = pytest.mark.heavy

ALLOWED_FAILURES = "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES"

# Makes a function of `worker_tasks` misbehave in the workers, for as long as a file of its name exists.
FAULT_INJECTION = """
import os, pathlib, pkgutil
resolve_name = pkgutil.resolve_name
def resolve(name):
    flag = pathlib.Path(__file__).with_name(name.partition(":")[2] or "none")
    if flag.exists():
        eval(flag.read_text())
    return resolve_name(name)
pkgutil.resolve_name = resolve
"""


@contextlib.contextmanager
def nanny_of(dask, folder):
    (folder / "sitecustomize.py").write_text(FAULT_INJECTION)
    env = {**os.environ, "PYTHONPATH": os.pathsep.join([str(folder), *sys.path])}
    env["DASK_DISTRIBUTED__WORKER__MEMORY__PAUSE"] = "False"  # Or Dask would undo the pause that a test makes.
    flags = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--nthreads", "1"
    flags += "--death-timeout", "30", "--local-directory", str(folder)
    command = [sys.executable, "-m", "dask", "worker", dask.address, *flags]
    with subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL) as nanny:
        try:
            yield nanny
        finally:
            nanny.terminate()


@pytest.fixture(scope="module")
def _dask(tmp_path_factory):
    with local_cluster(0, {ALLOWED_FAILURES: "1"}) as dask, nanny_of(dask, folder := tmp_path_factory.mktemp("worker")):
        yield dask.address, folder


@pytest.fixture
def dask(_dask):
    yield _dask
    for name in "play", "warm_up":
        (_dask[1] / name).unlink(missing_ok=True)


def build_task(tries, **options):
    tries.write_text("")
    return Task([FightRange(CrashingWork(str(tries), **options), 0, 1)], 1)


def survives(future):
    return "it survived" in str(future.result(60).sums[0])


@pytest.mark.parametrize("how", ["kill", "pause"])
def test_a_task_fails_after_the_schedulers_allowed_failures_and_its_neighbour_does_not(dask, tmp_path, how):
    with create_cluster(dask[0]) as cluster:
        deadly = cluster.submit(build_task(tmp_path / "deadly", how=how))
        while not (tmp_path / "deadly").read_text():
            assert not deadly.done()
            time.sleep(0.01)
        neighbour = cluster.submit(build_task(tmp_path / "harmless", times=0))
        with pytest.raises(ConnectionError, match=r"2 workers died with the same task, the last at tcp://127\.0\.0\.1"):
            deadly.result(40)
        assert (tmp_path / "deadly").read_text() == "xx"
        assert survives(neighbour)


def test_workers_that_shut_down_count_against_no_task(dask, tmp_path):
    with create_cluster(dask[0]) as cluster:
        assert survives(cluster.submit(build_task(tmp_path / "tries", how="close", times=2)))


@pytest.mark.parametrize(("failure", "cause"), [("os._exit(1)", "2 workers died"), ("1 / 0", "ZeroDivisionError")])
def test_a_job_fails_with_the_cause_and_the_next_one_is_played(dask, failure, cause):
    address, folder = dask
    (folder / "play").write_text(failure)
    with local_server("--cluster", address) as server, Client(server.address) as client:
        *_, job = client.watch_job(client.submit_job(AMBUSH, fights=2).name, timeout=40)
        assert (job.state, cause in job.error) == (JOB_STATE_FAILED, True)
        if failure == "1 / 0":
            with pytest.raises(grpc.RpcError, match=cause) as failed:
                client.estimate(AMBUSH, fights=2, timeout=40)
            assert failed.value.code() == grpc.StatusCode.INTERNAL
        (folder / "play").unlink()
        *_, job = client.watch_job(client.submit_job(AMBUSH, fights=100).name, timeout=60)
        assert (job.state, job.result) == (JOB_STATE_SUCCEEDED, fracas_sim.run_study(AMBUSH, fights=100))


def test_workers_that_die_while_they_load_the_kernel_fail_the_call(dask):
    address, folder = dask
    (folder / "warm_up").write_text("os._exit(1)")
    deadline, reports = time.monotonic() + 40, fracas_sim.stream_estimate(AMBUSH, cluster=address)
    with pytest.raises(ConnectionError, match="die while they load the fight kernel"):
        any(time.monotonic() > deadline for _ in reports)


def test_a_job_outlives_a_stopped_worker_and_a_lost_scheduler_when_no_failure_is_allowed(tmp_path):
    with (
        local_cluster(0, strict := {ALLOWED_FAILURES: "0"}) as dask,
        nanny_of(dask, tmp_path) as nanny,
        local_server("--cluster", dask.address) as server,
        Client(server.address) as client,
    ):
        name = client.submit_job(AMBUSH, fights=10**10).name

        def until(wanted):
            job = next(job for job in client.watch_job(name, timeout=60) if wanted(job) or job.error)
            assert not job.error
            return job.progress

        until(lambda job: job.result.fights > 10_000)
        nanny.terminate()
        reached = until(lambda job: "has no workers" in job.obstacle)
        dask.start_workers()
        until(lambda job: job.progress > reached and not job.obstacle)
        dask.scheduler.process.kill()
        reached = until(lambda job: "scheduler" in job.obstacle)
        dask.start_scheduler(strict)
        dask.start_workers()
        until(lambda job: job.progress > reached and not job.obstacle)
