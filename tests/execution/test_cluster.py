"""Against a real scheduler and worker processes, started with Dask's own commands."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import distributed
import grpc
import pytest
from typer.testing import CliRunner

import fracas_sim
from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.job_pb2 import JOB_STATE_SUCCEEDED
from fracas_cli.main import app
from fracas_client import Client
from fracas_sim.cancellation import Cancel
from fracas_sim.estimates.estimate import Estimation
from fracas_sim.execution import backend_factory
from fracas_sim.execution.backend_factory import ClusterBackend, create_cluster
from fracas_sim.execution.checkpoints import fingerprint
from fracas_sim.execution.dask import cluster as connection
from fracas_sim.execution.fights_work import FightsWork
from fracas_sim.execution.runner import Runner
from fracas_sim.execution.work import FightRange
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.request_builders.estimate import estimate_request
from fracas_sim.request_builders.study import study_request
from fracas_sim.studies.run import StudyRun
from support.heavy import heavy, heavy_except
from support.helpers import AMBUSH, EVERYTHING, EXAMPLES, STUDIES, stalemate
from support.indoor_fights import CELLAR
from tools.local_cluster import local_cluster
from tools.local_server import FRACAS, local_server


def fracas(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def wait_until(condition, steps=None, seconds=60):
    """Meanwhile it reads the stream, if there is one."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        if steps:
            assert not next(steps).done
        else:
            time.sleep(0.02)


def first_on_the_path(folder):
    return {"PYTHONPATH": os.pathsep.join([str(folder), *sys.path])}


def without_fracas(folder):
    (folder / "sitecustomize.py").write_text("import sys\nsys.modules['fracas_sim'] = sys.modules['fracas'] = None\n")
    return first_on_the_path(folder)


def with_another_fracas(folder, line):
    shutil.copytree(Path(fracas_sim.__file__).parent, folder / "fracas_sim")
    with (folder / "fracas_sim/kernel/__init__.py").open("a") as source:
        source.write(line)
    return first_on_the_path(folder)


@pytest.fixture(scope="module")
def dask():
    with local_cluster() as running:
        yield running


@pytest.fixture(scope="module")
def backend(dask):
    with create_cluster(dask.address) as cluster:
        wait_until(lambda: cluster.threads == 2)
        yield ClusterBackend(cluster, None)


@pytest.fixture(scope="module")
def dask_client(dask):
    with distributed.Client(dask.address, set_as_default=False) as client:
        yield client


@pytest.fixture
def closed_port():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        yield ours.getsockname()[1]


def tasks_so_far(dask_client):
    return dask_client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)


def estimate_on(backend, scenario, **options):
    Estimation(estimate_request(scenario, options), Cancel()).run(backend, estimate := Estimate())
    return estimate


@pytest.mark.parametrize("scenario", [EVERYTHING, *(heavy(file) for file in EXAMPLES)], ids=lambda path: path.stem)
def test_every_example_at_every_skill_gives_the_threads_message(backend, scenario):
    options = {"fights": 3, "seed": 2**64 - 1, "by_skill": True, "effort": 20}
    assert estimate_on(backend, scenario, **options) == fracas_sim.estimate(scenario, **options)


@pytest.mark.parametrize(
    "options", [{"fights": 1}, {"precision": 0.004}, {"fights": 1, "effort": 0, "lookahead_budget": 600}]
)
def test_each_size_of_estimate_gives_the_threads_message(backend, options):
    assert estimate_on(backend, AMBUSH, **options) == fracas_sim.estimate(AMBUSH, **options)


def test_falls_on_a_map_are_the_same_as_on_threads(dask):
    estimate = fracas_sim.estimate(CELLAR, fights=500, effort=0, cluster=dask.address)
    assert estimate.falls.squares
    assert estimate == fracas_sim.estimate(CELLAR, fights=500, effort=0)


def test_a_time_budget_streams_fights_that_can_be_played_again(dask):
    *partial, last = fracas_sim.stream_estimate(AMBUSH, time_budget=0.5, threads=1, cluster=dask.address)
    progress = [report.progress for report in (*partial, last)]
    assert (progress, last.done) == (sorted(progress), True)
    assert partial
    assert last.estimate == fracas_sim.estimate(AMBUSH, fights=last.estimate.fights)


@pytest.mark.heavy
def test_the_command_prints_what_it_prints_on_threads_and_nothing_else(dask):
    arguments = "estimate", str(AMBUSH), "--fights", "50k", "--threads", "2", "--json"
    address = dask.address.removeprefix("tcp://")
    run = subprocess.run([*FRACAS, *arguments, "--cluster", address], capture_output=True, text=True, check=True)
    assert run.stdout == fracas(*arguments).stdout
    assert "distributed" not in run.stderr


@pytest.mark.parametrize("name", heavy_except(["day", "tune"], STUDIES))
def test_each_kind_of_study_gives_the_threads_result(backend, name):
    study, options = STUDIES[name], {"fights": 20, "effort": 10}
    (last,) = StudyRun(study_request(study, options), Cancel()).stream(Runner(backend, Cancel()), reports=False)
    assert last.result == fracas_sim.run_study(study, **options)


def test_the_study_command_plays_on_the_cluster(dask, dask_client):
    arguments = "study", STUDIES["check"], "--fights", 500, "--effort", 0, "--json"
    before = tasks_so_far(dask_client)
    assert json.loads(fracas(*arguments, "--cluster", dask.address).stdout) == json.loads(fracas(*arguments).stdout)
    assert tasks_so_far(dask_client) > before
    assert fracas(*arguments, "--cluster", dask.address, "--server", dask.address[6:]).exit_code == 2


def test_invalid_input_comes_back_from_a_worker(backend):
    with pytest.raises(fracas_sim.InvalidInput) as here:
        FightsWork(b"", 1).open(Cancel())
    *_, last = Runner(backend, Cancel()).play([FightRange(FightsWork(b"", 1), 0, 10)])
    assert last.error.problems == here.value.problems


def test_an_error_on_the_workers_is_reported_and_the_cluster_plays_on(backend):
    with pytest.raises(ConnectionError, match=r"the worker at tcp://127\.0\.0\.1:\d+ failed with DecodeError"):
        list(Runner(backend, Cancel()).play([FightRange(FightsWork(b"\xff", 1), 0, 1)]))
    wait_until(lambda: backend.capacity() == 4)
    assert estimate_on(backend, AMBUSH, fights=9) == fracas_sim.estimate(AMBUSH, fights=9)


def test_cancelling_frees_the_workers_in_the_middle_of_a_fight(backend, dask_client):
    def busy():
        return sum(dask_client.run(lambda dask_worker: len(dask_worker.active_keys)).values())

    reports = Estimation(estimate_request(stalemate(256), {"fights": 100}), Cancel()).stream(backend)
    wait_until(lambda: busy() == 2, reports)
    reports.close()
    wait_until(lambda: busy() == 0, seconds=8)  # One of these fights takes several times as long.


@pytest.mark.heavy
def test_the_scheduler_keeps_nothing_of_a_task(backend, dask_client, monkeypatch):
    def count_retained(dask_scheduler):
        spans = dask_scheduler.extensions["spans"].spans.values()
        notes = sum(len(span.groups) + len((span.metadata or {}).get("collections", ())) for span in spans)
        return len(dask_scheduler.tasks) + len(dask_scheduler.task_prefixes) + notes

    monkeypatch.setattr(backend_factory, "TASK_SECONDS", 0.001)
    monkeypatch.setattr(backend_factory, "MAX_TASKS_PER_SECOND", 10**6)
    tasks, kept = tasks_so_far(dask_client), dask_client.run_on_scheduler(count_retained)
    while tasks_so_far(dask_client) < tasks + 100:
        estimate_on(backend, AMBUSH, fights=5_000)
    wait_until(lambda: dask_client.run_on_scheduler(count_retained) <= kept, seconds=10)


@pytest.mark.heavy
def test_workers_that_come_late_die_or_are_refused_leave_no_trace_in_the_result(tmp_path_factory, caplog):
    """The run takes seconds, and only a reader can start it on new workers, so all of this happens in the middle."""
    folder = tmp_path_factory.mktemp
    with local_cluster(0, scheduler_env=without_fracas(folder("bare"))) as dask:
        reports = fracas_sim.stream_estimate(AMBUSH, fights=3 * 10**6, cluster=dask.address)
        wait_until(lambda: "has no workers. Waiting" in caplog.text, reports)
        first, second = dask.start_workers(2)
        wait_until(lambda: next(reports).estimate.fights > 100_000)
        first.process.kill()
        assert not next(reports).done
        caplog.clear()
        second.process.kill()
        wait_until(lambda: "has no workers. Waiting" in caplog.text, reports)

        ours = f"this is engine version {ENGINE_VERSION}"
        causes = {
            f"it has engine version 99, and {ours}": with_another_fracas(folder("newer"), "ENGINE_VERSION = 99\n"),
            f"{ours} from source {fingerprint().hex()[:8]}": with_another_fracas(folder("edited"), "# Edited.\n"),
            "it cannot run Fracas (ModuleNotFoundError": without_fracas(folder("none")),
        }
        for cause, env in causes.items():
            (mismatched,) = dask.start_workers(env=env)
            message = f"The worker at {mismatched.address} is refused"
            wait_until(lambda message=message: message in caplog.text, reports)
            assert cause in next(line for line in caplog.messages if message in line)
        with pytest.raises(ConnectionError, match=r"has no usable worker; the worker at .* is refused"):
            fracas_sim.estimate(AMBUSH, cluster=dask.address)

        dask.start_workers(2)
        *_, last = reports
        assert last.estimate == fracas_sim.estimate(AMBUSH, fights=3 * 10**6)

        reports = fracas_sim.stream_estimate(AMBUSH, fights=10**8, cluster=dask.address)
        wait_until(lambda: next(reports).estimate.fights)
        dask.scheduler.process.kill()
        with pytest.raises(ConnectionError, match=f"the Dask scheduler at {dask.address} has stopped"):
            list(reports)
    assert not [record for record in caplog.records if record.exc_info]


@pytest.mark.heavy
def test_a_server_and_its_job_outlive_their_cluster_and_then_a_worker():
    with local_cluster(1) as dask, local_server("--cluster", dask.address) as server, Client(server.address) as client:
        expected = fracas_sim.estimate(AMBUSH, fights=900)
        assert client.estimate(AMBUSH, fights=900) == expected
        name = client.submit_job(AMBUSH, fights=1_500_000).name
        wait_until(lambda: client.get_job(name).progress)
        dask.stop()
        wait_until(lambda: dask.address in client.get_job(name).obstacle)
        for call in client.estimate, lambda s: list(client.stream_estimate(s)), lambda s: client.batch_estimate([s]):
            with pytest.raises(grpc.RpcError) as lost:
                call(AMBUSH)
            assert lost.value.code() == grpc.StatusCode.UNAVAILABLE
        assert "the Dask scheduler at" in fracas("estimate", AMBUSH, "--server", server.address).stderr

        dask.start_scheduler()
        doomed, _ = dask.start_workers(2)
        resumed = client.get_job(name).progress
        wait_until(lambda: client.get_job(name).progress > resumed + 0.1)
        doomed.process.kill()
        assert client.get_job(name).progress < 1
        *_, job = client.watch_job(name, timeout=120)
        assert (job.state, job.obstacle) == (JOB_STATE_SUCCEEDED, "")
        assert job.result == fracas_sim.run_study(AMBUSH, fights=1_500_000)
        assert client.estimate(AMBUSH, fights=900) == expected
    assert (server.process.returncode, "Traceback" in "".join(server.log)) == (0, False)


def test_a_scheduler_that_is_not_there_is_an_error(closed_port, monkeypatch):
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 0.2)
    for scheme, cause in ("tcp", "cannot be reached"), ("tls", "needs certificates"):
        run = fracas("estimate", AMBUSH, "--cluster", address := f"{scheme}://127.0.0.1:{closed_port}")
        assert (run.exit_code, run.stdout) == (1, "")
        assert run.stderr.startswith(f"error: the Dask scheduler at {address} {cause}")


def test_an_address_is_parsed_leniently_or_rejected(closed_port):
    here = f"127.0.0.1:{closed_port}"
    for address, scheme in (here, "tcp"), (f" TCP://{here}/", "tcp"), (f"tls://{here}", "tls"):
        assert create_cluster(address).address == f"{scheme}://{here}"  # Nothing connects until it is entered.
    for address in "", "127.0.0.1", "127.0.0.1:0", "127.0.0.1:65536", f"http://{here}", f"{here}/status", "\x1b[2J":
        with pytest.raises(fracas_sim.InvalidInput, match=r'^cluster: "[ -~]*" is not HOST:PORT'):
            create_cluster(address)
    for flags, cause in (
        (["--cluster", f"http://{here}"], "--cluster: "),
        (["--cluster", here, "--server", here], "only"),
    ):
        run = fracas("estimate", AMBUSH, *flags)
        assert (run.exit_code, cause in run.stderr) == (2, True)
    assert fracas("serve", "--listen", here, "--cluster", f"http://{here}").exit_code == 2


@pytest.mark.heavy
def test_dask_is_needed_only_for_a_cluster(closed_port):
    hidden = "import sys; sys.modules['dask'] = sys.modules['distributed'] = None"
    command = [sys.executable, "-c", f"{hidden}; from fracas_cli.main import main; main()", "estimate", AMBUSH]
    subprocess.run([*command, "--fights", "9"], capture_output=True, check=True)
    run = subprocess.run([*command, "--cluster", f"127.0.0.1:{closed_port}"], capture_output=True, text=True)
    assert run.returncode == 1
    assert run.stderr.startswith("error: a cluster needs Dask: install Fracas with its `cluster` extra")
