"""The job behind `run_study` or `stream_study` is deleted, however the call ends."""

import asyncio
import contextlib
import signal

import pytest
from typer.testing import CliRunner

import fracas_sim
from fracas.v1 import job_pb2 as pb
from fracas_cli.main import app
from fracas_client import AsyncClient, Client, JobFailed
from fracas_client._job_calls import JobCalls
from support.helpers import AMBUSH, becomes_idle
from support.job_helpers import ENDLESS, TEXT, error_text, instrumented_server, wait_for_end
from tools.local_server import local_server


@pytest.fixture(scope="module")
def _small_server():
    with local_server("--threads", "1", "--max-jobs", "2") as running:
        yield running


@pytest.fixture
def small_server(_small_server):
    """A server that allows two jobs and holds one, a client, and a function that lists any other jobs."""
    with Client(_small_server.address) as client:
        for job in client.list_jobs().jobs:
            client.delete_job(job.name)
        kept = wait_for_end(client, client.submit_job(TEXT, fights=10).name).name
        yield _small_server, client, lambda: [job.name for job in client.list_jobs().jobs if job.name != kept]
        assert client.get_job(kept).result.complete


def test_finished_studies_leave_no_job(small_server):
    server, client, other_jobs = small_server
    expected = fracas_sim.run_study(TEXT, fights=100)

    async def play():
        async with AsyncClient(server.address) as other:
            assert (await other.run_study(TEXT, fights=100), other_jobs()) == (expected, [])
            async for report in other.stream_study(TEXT, fights=100):
                assert not report.result.complete or other_jobs() == []
            assert report.result == expected

    assert (client.run_study(TEXT, fights=100), other_jobs()) == (expected, [])
    reports = client.stream_study(TEXT, fights=100)
    assert (next(report.result for report in reports if report.result.complete), other_jobs()) == (expected, [])
    asyncio.run(play())
    command = ["study", str(AMBUSH), "--fights", "100", "--server", server.address]
    assert (CliRunner().invoke(app, command).exit_code, other_jobs()) == (0, [])


def test_abandoned_studies_stop_and_leave_no_job(small_server):
    server, client, other_jobs = small_server
    next(reports := client.stream_study(TEXT, fights=ENDLESS))
    assert len(other_jobs()) == 1
    del reports
    assert other_jobs() == []
    assert error_text(client.run_study, TEXT, fights=ENDLESS, timeout=0.3).startswith("DEADLINE_EXCEEDED")
    assert other_jobs() == []
    with Client(server.address) as closing:
        next(held := closing.stream_study(TEXT, fights=ENDLESS))
    assert other_jobs() == []
    held.close()

    async def abandon():
        async with AsyncClient(server.address) as other:
            async with contextlib.aclosing(other.stream_study(TEXT, fights=ENDLESS)) as reports:
                await anext(reports)
            assert other_jobs() == []
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(other.run_study(TEXT, fights=ENDLESS), 0.3)
            assert other_jobs() == []
            await anext(reports := other.stream_study(TEXT, fights=ENDLESS))
        assert other_jobs() == []

    asyncio.run(abandon())
    assert becomes_idle(server)


def test_a_study_that_fails_leaves_its_job_only_in_the_error(small_server):
    _, client, other_jobs = small_server
    next(reports := client.stream_study(TEXT, fights=ENDLESS))
    client.cancel_job(*other_jobs())
    with pytest.raises(JobFailed, match="was cancelled") as failed:
        list(reports)
    assert (failed.value.job.result.fights > 0, other_jobs()) == (True, [])


def test_a_study_that_is_interrupted_before_it_learns_its_jobs_name_leaves_no_job(small_server, monkeypatch):
    server, client, other_jobs = small_server
    submit = JobCalls.submit_job

    async def interrupted(*arguments, **keywords):
        await submit(*arguments, **keywords)
        raise KeyboardInterrupt

    async def cancelled(*arguments, **keywords):
        await submit(*arguments, **keywords)
        raise asyncio.CancelledError

    async def play():
        async with AsyncClient(server.address) as other:
            with pytest.raises(asyncio.CancelledError):
                await other.run_study(TEXT, fights=ENDLESS)

    monkeypatch.setattr(JobCalls, "submit_job", interrupted)
    monkeypatch.setattr(AsyncClient, "submit_job", cancelled)
    with pytest.raises(KeyboardInterrupt):
        client.run_study(TEXT, fights=ENDLESS)
    assert other_jobs() == []
    asyncio.run(play())
    assert other_jobs() == []


@pytest.mark.heavy
def test_a_job_that_a_full_disk_cannot_delete_is_stopped_and_named(tmp_path, caplog):
    (size_limit := tmp_path / "size_limit").write_text("0")
    with instrumented_server(tmp_path / "jobs", size_limit=size_limit) as (server, client):
        next(reports := client.stream_study(TEXT, fights=ENDLESS))
        [job] = client.list_jobs().jobs
        server.process.send_signal(signal.SIGUSR1)
        server.wait_for(r"size_limit=\d")
        reports.close()
        assert f"fracas job delete {job.name}" in caplog.text
        server.process.send_signal(signal.SIGUSR2)
        assert wait_for_end(client, job.name).state == pb.JOB_STATE_CANCELLED
