"""Jobs outlive their server: killed, stopped, upgraded, out of disk or without its backend."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

import fracas_sim
from fracas.v1 import job_pb2 as pb
from fracas_server.jobs.store import JobStore
from fracas_sim.kernel import ENGINE_VERSION
from support.heavy import heavy
from support.job_helpers import (
    ENDLESS,
    TEXT,
    error_text,
    fights_played,
    instrumented_server,
    sql,
    sweep,
    wait_for_end,
    wait_until,
)


@pytest.fixture
def store(tmp_path):
    return tmp_path / "jobs.sqlite"


def kill(server):
    server.process.kill()
    server.process.wait()


@pytest.mark.parametrize(
    ("study", "fights", "total"),
    [pytest.param(TEXT, 400_000, 400_000, id="estimate"), heavy(sweep(), 10_000, 400_000, id="sweep")],
)
def test_after_kill_9_a_job_resumes_from_its_checkpoints_to_the_same_bytes(store, study, fights, total):
    with instrumented_server(store, stall_after=total // 2) as (server, client):
        name = client.submit_job(study, fights=fights, request_id="mine").name
        server.wait_for(r"saved=0\.[3-9]")
        last = client.submit_job(TEXT, fights=10).name
        kill(server)
    with instrumented_server(store) as (server, client):
        assert client.submit_job(study, fights=fights, request_id="mine").name == name
        job, expected = wait_for_end(client, name), fracas_sim.run_study(study, fights=fights)
        assert job.result.SerializeToString() == expected.SerializeToString()
        assert (wait_for_end(client, last).result.fights, job.notes) == (10, [])
    assert 0 < fights_played(server) < expected.fights - 0.25 * total
    assert sql(store, "SELECT count(*) FROM ledger") == [(0,)]


@pytest.mark.heavy
def test_a_watcher_sees_a_job_through_a_graceful_stop(store):
    with (
        ThreadPoolExecutor(1) as pool,
        instrumented_server(store, "--grace", "600", stall_after=100_000) as (first, client),
    ):
        reports = client.stream_study(TEXT, fights=300_000, timeout=120)
        seen = [next(report for report in reports if report.result.fights >= 50_000)]
        rest = pool.submit(list, reports)
        first.process.terminate()
        assert first.process.wait(30) == 0
        with instrumented_server(store, "--listen", first.address) as (second, _):
            seen += rest.result()
    assert seen[-1].result == fracas_sim.run_study(TEXT, fights=300_000)
    assert [report.progress for report in seen] == sorted(report.progress for report in seen)
    assert 0 < fights_played(second) <= 250_000


@pytest.mark.heavy
@pytest.mark.parametrize("upgrade", [{"engine": ENGINE_VERSION + 1}, {"library": "another"}], ids=["engine", "library"])
def test_an_upgrade_never_mixes_tallies(store, upgrade):
    engine = upgrade.get("engine", ENGINE_VERSION)
    with instrumented_server(store, stall_after=50_000) as (_, client):
        finished = wait_for_end(client, client.submit_job(TEXT, fights=100).name)
        name = client.submit_job(TEXT, fights=200_000).name
        assert wait_until(client, name, lambda job: job.result.fights).result.engine_version == ENGINE_VERSION
        pinned = client.submit_job(TEXT, fights=150_000, engine_version=ENGINE_VERSION).name
    with instrumented_server(store, **upgrade) as (server, client):
        job, pinned = wait_for_end(client, name), wait_for_end(client, pinned)
        assert (job.engine_version, job.result.engine_version, job.result.fights) == (engine, engine, 200_000)
        assert job.notes[0].startswith("started again, because the server's")
        assert client.get_job(finished.name) == finished
    if "engine" in upgrade:
        assert (pinned.state, fights_played(server)) == (pb.JOB_STATE_FAILED, 200_000)
        assert f"from version {ENGINE_VERSION} to {engine}" in pinned.error
    else:
        assert (pinned.state, fights_played(server)) == (pb.JOB_STATE_SUCCEEDED, 350_000)


@pytest.mark.heavy
@pytest.mark.parametrize("grows", [False, True], ids=["no write works", "the file cannot grow"])
def test_a_full_disk_rejects_new_jobs_and_blocks_the_others(store, tmp_path, grows):
    size_limit, lost, study = tmp_path / "size_limit", tmp_path / "lost", sweep(distances="1..100")
    with instrumented_server(store, size_limit=size_limit, lost_while=lost) as (server, client):
        finished = wait_for_end(client, client.submit_job(TEXT, fights=100).name)
        lost.touch()
        name = client.submit_job(study).name
        size_limit.write_text(str(store.stat().st_size * grows))
        server.process.send_signal(signal.SIGUSR1)
        server.wait_for(r"size_limit=\d")
        lost.unlink()

        held = wait_until(client, name, lambda job: job.result.complete and "disk is full" in job.obstacle)
        assert (held.state, held.HasField("end_time")) == (pb.JOB_STATE_RUNNING, False)
        full = error_text(client.submit_job, TEXT + "#" * 500_000, request_id="later")
        assert (full.startswith("RESOURCE_EXHAUSTED"), "disk is full" in full) == (True, True)
        assert (len(client.list_jobs().jobs), client.get_job(finished.name)) == (2, finished)
        assert client.estimate(TEXT) == fracas_sim.estimate(TEXT)

        server.process.send_signal(signal.SIGUSR2)
        job = wait_for_end(client, name)
        assert (job.state, job.obstacle, job.result) == (pb.JOB_STATE_SUCCEEDED, "", fracas_sim.run_study(study))
        assert client.submit_job(TEXT, request_id="later").request_id == "later"
        kill(server)
    assert sql(store, "PRAGMA integrity_check") == [("ok",)]
    assert JobStore(store).find_by_name("", name).job.state == pb.JOB_STATE_SUCCEEDED


@pytest.mark.heavy
def test_a_lost_backend_blocks_a_job_until_it_is_back(store, tmp_path):
    lost = tmp_path / "lost"
    with instrumented_server(store, lost_while=lost) as (_, client):
        name = client.submit_job(TEXT, fights=ENDLESS).name
        wait_until(client, name, lambda job: job.progress)
        lost.touch()
        held = wait_until(client, name, lambda job: job.obstacle)
        assert (held.obstacle, held.HasField("end_time")) == ("the backend is unreachable", False)
        lost.unlink()
        assert not wait_until(client, name, lambda job: job.progress > held.progress).obstacle
