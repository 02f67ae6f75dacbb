"""Stores that cannot be used are rejected with a clear message, and left unchanged."""

import contextlib
import os
import sqlite3
import subprocess

import grpc
import platformdirs
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

import fracas_sim
from fracas.v1 import job_pb2 as pb
from fracas.v1.study_pb2 import StudyRequest
from fracas_client import Client
from fracas_server.jobs.database import StoreError
from fracas_server.jobs.limits import Quota
from fracas_server.jobs.manager import JobManager, NoSuchJob
from fracas_server.jobs.scheduler import JobScheduler
from fracas_server.jobs.store import JobStore
from fracas_sim.cancellation import Cancel
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES
from support.heavy import heavy
from support.helpers import ROOT
from support.job_helpers import TEXT, error_text, instrumented_server, sql, wait_for_end
from tools.local_server import FRACAS, local_server

FINISHED, CANCELLED, UNFINISHED = "finished", "cancelled", "unfinished"  # The request ids in the stored store.


@pytest.fixture
def store(tmp_path):
    """As the first release wrote it. Nothing under tests/formats/stored_v1 is ever edited."""
    with contextlib.closing(sqlite3.connect(path := tmp_path / "jobs.sqlite")) as database:
        database.executescript((ROOT / "tests/formats/stored_v1/jobs.sql").read_text())
    return path


def names(store):
    return dict(sql(store, "SELECT request_id, name FROM jobs"))


def test_a_store_of_schema_1_opens_whole(store):
    name, text = names(store), (ROOT / "tests/formats/stored_v1/hand-written.yaml").read_text()
    with instrumented_server(store) as (_, client):
        assert [job.request_id for job in client.list_jobs().jobs] == [UNFINISHED, CANCELLED, FINISHED]
        finished, cancelled = client.get_job(name[FINISHED]), client.get_job(name[CANCELLED])
        assert (finished.state, finished.result.estimate.fights) == (pb.JOB_STATE_SUCCEEDED, 100)
        assert (cancelled.state, cancelled.result.complete) == (pb.JOB_STATE_CANCELLED, False)
        assert cancelled.result.fights > 0
        assert client.submit_job(text, fights=100, request_id=FINISHED).name == finished.name
        assert wait_for_end(client, name[UNFINISHED]).result == fracas_sim.run_study(text, fights=100_000)


def overwrite(path, at, data):
    whole = path.read_bytes()
    path.write_bytes(whole[:at] + data + whole[at + len(data) :])


def replace_with_foreign_database(path):
    path.unlink()
    sql(path, "CREATE TABLE jobs (title)")


@pytest.mark.parametrize(
    ("corrupt", "cause"),
    [
        (lambda path: sql(path, "PRAGMA user_version = 2"), "newer Fracas, with schema version 2"),
        (replace_with_foreign_database, "another program's database"),
        (lambda path: path.write_text("name: Ambush\n" * 100), "not a job store"),
        (lambda path: path.write_text("\n"), "not a job store"),
        (lambda path: os.truncate(path, path.stat().st_size // 2), "is damaged"),
        (lambda path: os.truncate(path, path.stat().st_size - 1), "is damaged"),
        (lambda path: overwrite(path, 4096, b"\xa5" * 4096), "is damaged"),
        (lambda path: sql(path, "DROP TABLE ledger"), "is damaged"),
        (lambda path: overwrite(path, 18, b"\x03"), "read-only"),  # SQLite's own flag, which stops even root.
    ],
    ids=["newer", "foreign", "text", "one byte", "half", "a byte short", "a bad page", "a table short", "read-only"],
)
def test_a_store_that_cannot_be_used_is_left_alone(store, corrupt, cause):
    corrupt(store)
    before = store.read_bytes()
    with pytest.raises(StoreError, match=cause):
        JobStore(store)
    assert (store.read_bytes(), list(store.parent.iterdir())) == (before, [store])


def test_a_folder_is_not_a_store(tmp_path):
    with pytest.raises(StoreError, match="not a file"):
        JobStore(tmp_path)


@pytest.mark.parametrize(
    ("table", "column", "which", "job", "outcome"),
    [
        heavy("jobs", "job", "", FINISHED, "DATA_LOSS"),
        heavy("parts", "data", "AND part = 'result'", FINISHED, "DATA_LOSS"),
        ("parts", "data", "AND part = 'study'", UNFINISHED, "failed"),
    ],
    ids=["record", "result", "study"],
)
def test_one_corrupted_row_affects_only_its_job(store, table, column, which, job, outcome):
    name = names(store)
    ((blob,),) = sql(store, f"SELECT {column} FROM {table} WHERE name = ? {which}", name[job])
    blob = blob[:-1] + bytes([blob[-1] ^ 1])
    sql(store, f"UPDATE {table} SET {column} = ? WHERE name = ? {which}", blob, name[job])
    with instrumented_server(store) as (_, client):
        message = (
            f"failed: {wait_for_end(client, name[job]).error}"
            if outcome == "failed"
            else error_text(client.get_job, name[job])
        )
        assert message.startswith(f"{outcome}: the stored")
        assert (len(client.list_jobs().jobs), client.get_job(name[CANCELLED]).result.fights > 0) == (3, True)
    assert sql(store, f"SELECT {column} FROM {table} WHERE name = ? {which}", name[job]) == [(blob,)]
    with contextlib.closing(JobManager(store, JobScheduler(None), BUILT_IN_BESTIARIES, Quota(9, 1 << 30))) as manager:
        manager.delete("", name[job])
    assert job not in names(store)


def test_a_corrupted_checkpoint_is_ignored(store):
    ((name, key, data),) = sql(store, "SELECT * FROM ledger")
    with contextlib.closing(JobStore(store)) as opened:
        assert opened.read_checkpoint(name, key)
    for damaged in data[:-1] + bytes([data[-1] ^ 1]), data[:20], "text", 7:
        sql(store, "UPDATE ledger SET data = ?", damaged)
        with contextlib.closing(JobStore(store)) as opened:
            assert opened.read_checkpoint(name, key) is None


def test_owners_have_their_own_jobs_and_request_ids(tmp_path):
    with contextlib.closing(
        JobManager(tmp_path / "new/folder/jobs", JobScheduler(None), BUILT_IN_BESTIARIES, Quota(9, 1 << 30))
    ) as manager:
        ann, bob = (manager.submit(owner, StudyRequest(study_text=TEXT), "same", Cancel()) for owner in ("ann", "bob"))
        assert list(manager.list("ann", pb.ListJobsRequest()).jobs) == [ann] != [bob]
        for call in manager.cancel, manager.delete:
            with pytest.raises(NoSuchJob):
                call("bob", ann.name)


def server_with_home(home):
    """A server that uses the default store."""
    command = "env", "-u", "FRACAS_STORE", "-u", "XDG_DATA_HOME", f"HOME={home}", *FRACAS
    cache = os.environ.get("FRACAS_CACHE_DIR") or platformdirs.user_cache_dir("fracas")
    return local_server(command=command, env={**os.environ, "FRACAS_CACHE_DIR": cache})


def health(server, service):
    with grpc.insecure_channel(server.address) as channel:
        answer = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(service=service))
    return answer.ServingStatus.Name(answer.status)


@pytest.mark.heavy
def test_two_servers_share_a_machine_and_the_second_takes_the_store_when_the_first_stops(tmp_path):
    with server_with_home(tmp_path) as first, server_with_home(tmp_path) as second, Client(second.address) as client:
        with Client(first.address) as other:
            name = other.submit_job(TEXT, fights=100).name
        assert client.estimate(TEXT) == fracas_sim.estimate(TEXT)
        assert (health(second, ""), health(second, "fracas.v1.JobService")) == ("SERVING", "NOT_SERVING")
        held = error_text(client.list_jobs)
        assert (held.startswith("FAILED_PRECONDITION"), "in use by another" in held, "--store" in held) == (True,) * 3

        (store,) = tmp_path.rglob("jobs.sqlite")
        flags = "--listen", "127.0.0.1:0", "--store", store
        third = subprocess.run([*FRACAS, "serve", *flags], capture_output=True, text=True, timeout=60)
        assert (third.returncode, third.stderr.startswith(f"error: the job store {store} is in use")) == (1, True)

        first.process.terminate()
        first.process.wait()
        assert wait_for_end(client, name).result.fights == 100
        assert health(second, "fracas.v1.JobService") == "SERVING"


@pytest.mark.heavy
def test_a_home_that_cannot_be_written_stops_only_jobs(tmp_path):
    (home := tmp_path / "a file").touch()
    with server_with_home(home) as server, Client(server.address) as client:
        assert client.estimate(TEXT) == fracas_sim.estimate(TEXT)
        assert "cannot be opened" in error_text(client.submit_job, TEXT)
