"""The calls of `JobService`, over a real socket."""

import asyncio
import json
import secrets
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase
from typer.testing import CliRunner

import fracas_sim
from fracas.v1 import job_pb2 as pb
from fracas.v1.job_pb2_grpc import JobServiceStub
from fracas_cli.main import app
from fracas_client import AsyncClient, InvalidInput
from fracas_server.jobs import limits
from fracas_sim.kernel import ENGINE_VERSION
from support.helpers import AMBUSH, becomes_idle
from support.job_helpers import ENDLESS, TEXT, error_text, instrumented_server, sweep, wait_for_end, wait_until


def newest(client):
    return client.list_jobs(page_size=1).jobs[0]


def test_a_job_finds_what_the_library_finds(client):
    job = client.submit_job(sweep(), seed=5)
    assert (job.kind, job.display_name, job.engine_version) == ("sweep", "Ambush at the petrol station", ENGINE_VERSION)
    job = wait_for_end(client, job.name)
    assert (job.state, job.progress, job.result) == (pb.JOB_STATE_SUCCEEDED, 1, fracas_sim.run_study(sweep(), seed=5))
    assert job.create_time.ToDatetime() <= job.start_time.ToDatetime() < job.end_time.ToDatetime()
    assert client.get_job(job.name.removeprefix("jobs/").upper()) == job
    job.ClearField("result")
    assert [job] == list(client.watch_job(job.name, omit_result=True))
    assert job == client.get_job(job.name, omit_result=True) == newest(client) == client.cancel_job(job.name)


def test_both_clients_play_studies_as_the_library_does(server, client):
    expected = fracas_sim.run_study(TEXT, fights=3_000)
    assert client.run_study(TEXT, fights=3_000) == list(client.stream_study(TEXT, fights=3_000))[-1].result == expected

    async def ask():
        async with AsyncClient(server.address) as other:
            assert await other.run_study(TEXT, fights=3_000) == expected
            assert [report async for report in other.stream_study(TEXT, fights=3_000)][-1].result == expected
            with pytest.raises(InvalidInput, match="healht"):
                await other.run_study(TEXT.replace("health", "healht"))

            job = await other.submit_job(TEXT, fights=ENDLESS)
            assert (await other.cancel_job(job.name)).state == pb.JOB_STATE_CANCELLED
            assert [seen async for seen in other.watch_job(job.name)] == [await other.get_job(job.name)]
            assert await other.list_jobs() == client.list_jobs()
            await other.delete_job(job.name)
            assert job.name not in [each.name for each in client.list_jobs().jobs]

    asyncio.run(ask())


def test_a_cancelled_job_stops_and_keeps_a_correct_partial_result(server, client):
    name = client.submit_job(TEXT, fights=ENDLESS).name
    running = wait_until(client, name, lambda job: job.result.fights)
    assert (running.state, running.result.complete) == (pb.JOB_STATE_RUNNING, False)
    assert 0 < running.progress < 0.01
    assert client.cancel_job(name).state == pb.JOB_STATE_CANCELLED
    assert becomes_idle(server)
    partial = client.get_job(name).result
    assert partial.estimate.sides == fracas_sim.estimate(TEXT, fights=partial.fights).sides


def test_deleting_a_running_job_stops_it_and_tells_its_watchers(server, client):
    name = client.submit_job(TEXT, fights=ENDLESS, request_id="deleted").name
    watching = client.watch_job(name)
    next(watching)
    client.delete_job(name)
    assert error_text(list, watching).startswith("NOT_FOUND")
    for call in client.get_job, client.cancel_job, client.delete_job:
        assert error_text(call, name) == f'NOT_FOUND: there is no job "{name}"; it may have been deleted'
    assert becomes_idle(server)
    assert client.submit_job(TEXT, fights=10, request_id="deleted").name != name


def test_one_request_id_makes_one_job_even_in_a_race(client):
    request_id = f"'; DROP TABLE jobs; -- é {secrets.token_hex(4)}"
    before = client.submit_job(TEXT, fights=10).name
    with ThreadPoolExecutor(8) as pool:
        (name,) = set(pool.map(lambda _: client.submit_job(TEXT, fights=10, request_id=request_id).name, range(8)))
    taken = error_text(client.submit_job, TEXT, fights=11, request_id=request_id)
    assert taken.startswith("ALREADY_EXISTS")
    assert name in taken
    assert [(job.name, job.request_id) for job in client.list_jobs(page_size=2).jobs] == [
        (name, request_id),
        (before, ""),
    ]


def test_bad_requests_are_refused_and_make_no_job(server, client):
    before = client.submit_job(TEXT, fights=10).name
    nowhere = sweep()
    nowhere.sweep.vary[0].path = "Nobody.health"
    for study, options, cause in [
        (nowhere, {}, "Nobody"),
        (TEXT, {"fights": ENDLESS + 1}, "1,000,000,000,000"),
        (TEXT, {"request_id": "x" * 129}, "request_id"),
        (TEXT, {"request_id": "a\nb"}, "request_id"),
        (TEXT, {"engine_version": ENGINE_VERSION + 1}, "engine_version"),
    ]:
        with pytest.raises(InvalidInput, match=cause):
            client.submit_job(study, **options)
    for page in {"page_size": -1}, {"page_token": "é"}, {"page_token": "AAAA"}, {"page_token": "________"}:
        with pytest.raises(InvalidInput, match=next(iter(page))):
            client.list_jobs(**page)
    with grpc.insecure_channel(server.address) as channel:
        stub = JobServiceStub(channel)
        assert error_text(stub.SubmitJob, pb.SubmitJobRequest()).startswith("INVALID_ARGUMENT")
        assert error_text(stub.GetJob, pb.GetJobRequest()).startswith("INVALID_ARGUMENT")
    assert newest(client).name == before


def test_pages_are_newest_first_and_stay_stable_while_jobs_come_and_go(client):
    names = [client.submit_job(TEXT, fights=10).name for _ in range(5)][::-1]
    wait_for_end(client, names[0])
    first = client.list_jobs(page_size=2)
    client.submit_job(TEXT, fights=10)
    client.delete_job(names[1])
    second = client.list_jobs(page_size=3, page_token=first.next_page_token)
    assert [job.name for job in [*first.jobs, *second.jobs]] == names
    assert not first.jobs[0].HasField("result")
    count = len(client.list_jobs(page_size=10**6).jobs)
    assert not client.list_jobs(page_size=count).next_page_token


@pytest.mark.heavy
def test_a_short_job_and_an_estimate_get_past_endless_jobs(tmp_path):
    with instrumented_server(tmp_path / "jobs") as (_, client):
        for name in [client.submit_job(TEXT, fights=ENDLESS).name for _ in range(limits.MAX_RUNNING + 1)]:
            wait_until(client, name, lambda job: job.progress)
        assert client.run_study(TEXT, fights=100, timeout=60).complete
        assert client.estimate(TEXT, timeout=60) == fracas_sim.estimate(TEXT)
        states = [job.state for job in client.list_jobs().jobs]
        assert states.count(pb.JOB_STATE_RUNNING) <= limits.MAX_RUNNING
        assert pb.JOB_STATE_QUEUED in states


def test_health_and_reflection_know_the_service(server):
    with grpc.insecure_channel(server.address) as channel:
        assert "fracas.v1.JobService" in ProtoReflectionDescriptorDatabase(channel).get_services()
        answer = health_pb2_grpc.HealthStub(channel).Check(
            health_pb2.HealthCheckRequest(service="fracas.v1.JobService")
        )
        assert answer.status == answer.SERVING


def test_the_command_from_submitting_to_deleting(server, tmp_path):
    def fracas(*arguments, remote=True):
        where = ["--server", server.address] if remote else []
        return CliRunner().invoke(app, [*map(str, arguments), *where], catch_exceptions=False)

    (file := tmp_path / "odd.yaml").write_text(TEXT.replace("Ambush at the petrol station", '"[red]\\e[31m<b>"'))
    name = fracas("job", "submit", file, "--fights", "2k", "--request-id", "command").stdout.strip()
    assert (
        json.loads(fracas("job", "submit", file, "--fights", 2000, "--request-id", "command", "--json").stdout)["name"]
        == name
    )
    here = fracas("study", file, "--fights", "2k", remote=False).stdout
    assert fracas("job", "watch", name).stdout == fracas("job", "get", name).stdout == here
    assert fracas("study", file, "--fights", "2k").stdout == here
    listed = fracas("job", "list").stdout
    assert (name in listed, "[red]" in listed, "\x1b" in listed) == (True, True, False)
    assert json.loads(fracas("job", "get", name, "--json").stdout)["result"]["fights"] == "2000"

    endless = fracas("job", "submit", AMBUSH, "--fights", ENDLESS).stdout.strip()
    assert fracas("job", "get", endless).exit_code == 5
    assert "cancelled" in fracas("job", "cancel", endless).stdout
    assert fracas("job", "watch", endless).exit_code == 1
    assert fracas("job", "delete", name, endless).exit_code == 0
    gone = fracas("job", "get", name)
    assert (gone.exit_code, "there is no job" in gone.stderr) == (1, True)

    file.write_text(TEXT.replace("health: 3", "healht: 3"))
    invalid = fracas("job", "submit", file)
    assert (invalid.exit_code, f"{file}:26:" in invalid.stderr) == (2, True)
