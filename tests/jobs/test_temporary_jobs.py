"""The job behind `run_study` or `stream_study` is deleted, however the call ends."""

import asyncio
import contextlib
import signal

import pytest
from job_helpers import ENDLESS, TEXT, ended, refused, rigged
from typer.testing import CliRunner

import fracas_sim
from fracas.v1 import job_pb2 as pb
from fracas_cli.main import app
from fracas_client import AsyncClient, Client, JobFailed
from helpers import AMBUSH, comes_to_rest
from tools.local_server import local_server


@pytest.fixture(scope="module")
def _small():
    with local_server("--threads", "1", "--max-jobs", "2") as running:
        yield running


@pytest.fixture
def small(_small):
    """A server with room for one more job than the one that was submitted, which must be all that is left."""
    with Client(_small.address) as client:
        for job in client.list_jobs().jobs:
            client.delete_job(job.name)
        kept = ended(client, client.submit_job(TEXT, fights=10).name).name
        yield _small, client, lambda: [job.name for job in client.list_jobs().jobs if job.name != kept]
        assert client.get_job(kept).result.complete


def test_finished_studies_leave_no_job(small):
    server, client, left = small
    expected = fracas_sim.run_study(TEXT, fights=100)

    async def play():
        async with AsyncClient(server.address) as other:
            assert (await other.run_study(TEXT, fights=100), left()) == (expected, [])
            async for report in other.stream_study(TEXT, fights=100):
                assert not report.result.complete or left() == []
            assert report.result == expected

    assert (client.run_study(TEXT, fights=100), left()) == (expected, [])
    reports = client.stream_study(TEXT, fights=100)
    assert (next(report.result for report in reports if report.result.complete), left()) == (expected, [])
    asyncio.run(play())
    command = ["study", str(AMBUSH), "--fights", "100", "--server", server.address]
    assert (CliRunner().invoke(app, command).exit_code, left()) == (0, [])


def test_abandoned_studies_stop_and_leave_no_job(small):
    server, client, left = small
    next(reports := client.stream_study(TEXT, fights=ENDLESS))
    assert len(left()) == 1
    del reports
    assert left() == []
    assert refused(client.run_study, TEXT, fights=ENDLESS, timeout=0.5).startswith("DEADLINE_EXCEEDED")
    assert left() == []
    with Client(server.address) as closing:
        next(held := closing.stream_study(TEXT, fights=ENDLESS))
    assert left() == []
    held.close()

    async def abandon():
        async with AsyncClient(server.address) as other:
            async with contextlib.aclosing(other.stream_study(TEXT, fights=ENDLESS)) as reports:
                await anext(reports)
            assert left() == []
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(other.run_study(TEXT, fights=ENDLESS), 0.5)
            assert left() == []
            await anext(reports := other.stream_study(TEXT, fights=ENDLESS))
        assert left() == []

    asyncio.run(abandon())
    assert comes_to_rest(server)


def test_a_study_that_fails_leaves_its_job_only_in_the_error(small):
    _, client, left = small
    next(reports := client.stream_study(TEXT, fights=ENDLESS))
    client.cancel_job(*left())
    with pytest.raises(JobFailed, match="was cancelled") as failed:
        list(reports)
    assert (failed.value.job.result.fights > 0, left()) == (True, [])


def test_a_study_that_is_interrupted_before_it_learns_its_jobs_name_leaves_no_job(small, monkeypatch):
    server, client, left = small
    submit, submit_async = Client.submit_job, AsyncClient.submit_job

    def interrupted(*arguments, **keywords):
        submit(*arguments, **keywords)
        raise KeyboardInterrupt

    async def cancelled(*arguments, **keywords):
        await submit_async(*arguments, **keywords)
        raise asyncio.CancelledError

    async def play():
        async with AsyncClient(server.address) as other:
            with pytest.raises(asyncio.CancelledError):
                await other.run_study(TEXT, fights=ENDLESS)

    monkeypatch.setattr(Client, "submit_job", interrupted)
    monkeypatch.setattr(AsyncClient, "submit_job", cancelled)
    with pytest.raises(KeyboardInterrupt):
        client.run_study(TEXT, fights=ENDLESS)
    assert left() == []
    asyncio.run(play())
    assert left() == []


def test_a_job_that_a_full_disk_cannot_delete_is_stopped_and_named(tmp_path, caplog):
    (room := tmp_path / "room").write_text("0")
    with rigged(tmp_path / "jobs", room=room) as (server, client):
        next(reports := client.stream_study(TEXT, fights=ENDLESS))
        [job] = client.list_jobs().jobs
        server.process.send_signal(signal.SIGUSR1)
        server.wait_for(r"room=\d")
        reports.close()
        assert f"fracas job delete {job.name}" in caplog.text
        server.process.send_signal(signal.SIGUSR2)
        assert ended(client, job.name).state == pb.JOB_STATE_CANCELLED
