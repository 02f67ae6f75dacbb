"""Jobs outlive their server: killed, stopped, upgraded, out of disk or out of crew."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from job_helpers import ENDLESS, TEXT, ended, fights_played, refused, rigged, sql, sweep, until

import fracas_sim
from fracas.v1 import job_pb2 as pb
from fracas_server.jobs.store import Store
from fracas_sim.kernel import ENGINE_VERSION


@pytest.fixture
def store(tmp_path):
    return tmp_path / "jobs.sqlite"


def kill(server):
    server.process.kill()
    server.process.wait()


@pytest.mark.parametrize(
    ("study", "fights", "in_all"), [(TEXT, 400_000, 400_000), (sweep(), 10_000, 400_000)], ids=["estimate", "sweep"]
)
def test_after_kill_9_a_job_goes_on_from_its_ledger_to_the_same_bytes(store, study, fights, in_all):
    with rigged(store, stall_after=in_all // 2) as (server, client):
        name = client.submit_job(study, fights=fights, request_id="mine").name
        server.wait_for(r"saved=0\.[3-9]")
        last = client.submit_job(TEXT, fights=10).name
        kill(server)
    with rigged(store) as (server, client):
        assert client.submit_job(study, fights=fights, request_id="mine").name == name
        job, expected = ended(client, name), fracas_sim.run_study(study, fights=fights)
        assert job.result.SerializeToString() == expected.SerializeToString()
        assert (ended(client, last).result.fights, job.notes) == (10, [])
    assert 0 < fights_played(server) < expected.fights - 0.25 * in_all
    assert sql(store, "SELECT count(*) FROM ledger") == [(0,)]


def test_a_watcher_sees_a_job_through_a_graceful_stop(store):
    with ThreadPoolExecutor(1) as pool, rigged(store, "--grace", "600", stall_after=100_000) as (first, client):
        reports = client.stream_study(TEXT, fights=300_000, timeout=120)
        seen = [next(report for report in reports if report.result.fights >= 50_000)]
        rest = pool.submit(list, reports)
        first.process.terminate()
        assert first.process.wait(30) == 0
        with rigged(store, "--listen", first.address) as (second, _):
            seen += rest.result()
    assert seen[-1].result == fracas_sim.run_study(TEXT, fights=300_000)
    assert [report.progress for report in seen] == sorted(report.progress for report in seen)
    assert 0 < fights_played(second) <= 250_000


@pytest.mark.parametrize("upgrade", [{"engine": ENGINE_VERSION + 1}, {"library": "another"}], ids=["engine", "library"])
def test_an_upgrade_never_mixes_tallies(store, upgrade):
    engine = upgrade.get("engine", ENGINE_VERSION)
    with rigged(store, stall_after=50_000) as (_, client):
        finished = ended(client, client.submit_job(TEXT, fights=100).name)
        name = client.submit_job(TEXT, fights=200_000).name
        assert until(client, name, lambda job: job.result.fights).result.engine_version == ENGINE_VERSION
        pinned = client.submit_job(TEXT, fights=150_000, engine_version=ENGINE_VERSION).name
    with rigged(store, **upgrade) as (server, client):
        job, pinned = ended(client, name), ended(client, pinned)
        assert (job.engine_version, job.result.engine_version, job.result.fights) == (engine, engine, 200_000)
        assert job.notes[0].startswith("started again, because the server's")
        assert client.get_job(finished.name) == finished
    if "engine" in upgrade:
        assert (pinned.state, fights_played(server)) == (pb.JOB_STATE_FAILED, 200_000)
        assert f"from version {ENGINE_VERSION} to {engine}" in pinned.error
    else:
        assert (pinned.state, fights_played(server)) == (pb.JOB_STATE_SUCCEEDED, 350_000)


@pytest.mark.parametrize("grows", [False, True], ids=["no write works", "the file cannot grow"])
def test_a_full_disk_refuses_new_jobs_and_holds_up_the_others(store, tmp_path, grows):
    room, lost, study = tmp_path / "room", tmp_path / "lost", sweep(distances="1..100")
    with rigged(store, room=room, lost_while=lost) as (server, client):
        finished = ended(client, client.submit_job(TEXT, fights=100).name)
        lost.touch()
        name = client.submit_job(study).name
        room.write_text(str(store.stat().st_size * grows))
        server.process.send_signal(signal.SIGUSR1)
        server.wait_for(r"room=\d")
        lost.unlink()

        held = until(client, name, lambda job: job.result.complete and "disk is full" in job.obstacle)
        assert (held.state, held.HasField("end_time")) == (pb.JOB_STATE_RUNNING, False)
        full = refused(client.submit_job, TEXT + "#" * 500_000, request_id="later")
        assert (full.startswith("RESOURCE_EXHAUSTED"), "disk is full" in full) == (True, True)
        assert (len(client.list_jobs().jobs), client.get_job(finished.name)) == (2, finished)
        assert client.estimate(TEXT) == fracas_sim.estimate(TEXT)

        server.process.send_signal(signal.SIGUSR2)
        job = ended(client, name)
        assert (job.state, job.obstacle, job.result) == (pb.JOB_STATE_SUCCEEDED, "", fracas_sim.run_study(study))
        assert client.submit_job(TEXT, request_id="later").request_id == "later"
        kill(server)
    assert sql(store, "PRAGMA integrity_check") == [("ok",)]
    assert Store(store).named("", name).job.state == pb.JOB_STATE_SUCCEEDED


def test_a_lost_crew_holds_a_job_up_until_it_is_back(store, tmp_path):
    lost = tmp_path / "lost"
    with rigged(store, lost_while=lost) as (_, client):
        name = client.submit_job(TEXT, fights=ENDLESS).name
        until(client, name, lambda job: job.progress)
        lost.touch()
        held = until(client, name, lambda job: job.obstacle)
        assert (held.obstacle, held.HasField("end_time")) == ("the crew has gone home", False)
        lost.unlink()
        assert not until(client, name, lambda job: job.progress > held.progress).obstacle
