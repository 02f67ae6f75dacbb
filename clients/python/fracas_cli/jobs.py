"""`fracas job`: studies that a server keeps and plays while you are away."""

import contextlib
import sys
from collections.abc import Iterator
from datetime import UTC
from typing import TYPE_CHECKING, Annotated

import typer

from fracas.v1 import job_pb2 as pb
from fracas_cli import exit_codes, flags, output, session
from fracas_cli.inputs import Inputs
from fracas_cli.options import ACCESS, Bestiaries, Csv, Engine, Html, Json, Threads
from fracas_cli.reports.files import Reports
from fracas_cli.study import Fights, StudyFile, StudyInputs, StudySeed
from fracas_cli.tables import print_table
from fracas_sim._studies import StudyOptions
from fracas_sim.hosts import DEFAULT_ADDRESS
from fracas_sim.scenario.problems import plain

if TYPE_CHECKING:
    from fracas_client import Client

Address = Annotated[
    str, typer.Option("--server", parser=flags.server, metavar="[tls://]HOST:PORT", help=f"Who has the jobs. {ACCESS}")
]
Name = Annotated[str, typer.Argument(parser=flags.printable, metavar="NAME", help="As submit or list printed it.")]
Names = Annotated[list[str], typer.Argument(parser=flags.printable, metavar="NAME...")]
RequestId = Annotated[
    str | None, typer.Option(parser=flags.printable, metavar="ID", help="Submitting with it again makes no second job.")
]

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Run studies as durable jobs on a server.")


@app.command()
def submit(
    file: StudyFile,
    request_id: RequestId = None,
    fights: Fights = None,
    seed: StudySeed = None,
    threads: Threads = None,
    engine_version: Engine = None,
    bestiary: Bestiaries = None,
    server: Address = DEFAULT_ADDRESS,
    as_json: Json = False,
) -> None:
    """Leave a study or a scenario with the server, and print the job's name."""
    inputs = StudyInputs(file, bestiary)
    options = StudyOptions(fights=fights, seed=seed, threads=threads, engine_version=engine_version)
    with inputs.refusing(), session.client_of(server) as client:
        job = client.submit_job(inputs.request, request_id=request_id, **options)
    print(output.as_json(job) if as_json else plain(job.name))


@app.command()
def get(
    name: Name, server: Address = DEFAULT_ADDRESS, as_json: Json = False, html: Html = None, csv: Csv = None
) -> None:
    """Say how a job stands, and print its result so far."""
    reports = Reports(html, csv, as_json=as_json)
    with _asking(server) as client:
        job = client.get_job(name)
    _show(job, reports, as_json)


@app.command()
def watch(
    name: Name, server: Address = DEFAULT_ADDRESS, as_json: Json = False, html: Html = None, csv: Csv = None
) -> None:
    """Wait for a job, and print its result. Leaving does not stop it."""
    reports, obstacle = Reports(html, csv, as_json=as_json), ""
    with _asking(server) as client, output.progress_bar() as show:
        for job in client.watch_job(name, omit_result=True):
            show(job.progress, _state(job))
            if job.obstacle not in ("", obstacle):
                print(f"warning: {plain(job.obstacle)}", file=sys.stderr)
            obstacle = job.obstacle
        job = client.get_job(name)
    _show(job, reports, as_json)


@app.command("list")
def list_jobs(
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="The most to list.")] = 50,
    server: Address = DEFAULT_ADDRESS,
    as_json: Json = False,
) -> None:
    """List jobs, newest first."""
    listed = pb.ListJobsResponse()
    with _asking(server) as client:
        while len(listed.jobs) < limit:
            page = client.list_jobs(page_size=min(limit - len(listed.jobs), 500), page_token=listed.next_page_token)
            listed = pb.ListJobsResponse(jobs=[*listed.jobs, *page.jobs], next_page_token=page.next_page_token)
            if not page.next_page_token:
                break
    _print_jobs(listed, as_json)
    if listed.next_page_token:
        print("There are older jobs; raise --limit to see them.", file=sys.stderr)


@app.command()
def cancel(names: Names, server: Address = DEFAULT_ADDRESS, as_json: Json = False) -> None:
    """Stop jobs for good, and keep their partial results."""
    with _asking(server) as client:
        jobs = [client.cancel_job(name) for name in dict.fromkeys(names)]
    _print_jobs(pb.ListJobsResponse(jobs=jobs), as_json)


@app.command()
def delete(names: Names, server: Address = DEFAULT_ADDRESS) -> None:
    """Stop jobs, and forget them with their results."""
    with _asking(server) as client:
        for name in dict.fromkeys(names):
            client.delete_job(name)


@contextlib.contextmanager
def _asking(server: str) -> Iterator["Client"]:
    with Inputs("", None).refusing(), session.client_of(server) as client:
        yield client


def _state(job: pb.Job) -> str:
    return "held up" if job.obstacle else pb.JobState.Name(job.state).removeprefix("JOB_STATE_").lower()


def _percent(job: pb.Job) -> str:
    return f"{int(1000 * job.progress) / 10:g}%"  # Rounded down, so that 100% means all.


def _print_jobs(listed: pb.ListJobsResponse, as_json: bool) -> None:
    if as_json:
        print(output.as_json(listed))
        return
    rows = [["job", "state", "done", "submitted", "kind", "study", "request id"]]
    for job in listed.jobs:
        when = f"{job.create_time.ToDatetime(UTC).astimezone():%Y-%m-%d %H:%M}" if job.HasField("create_time") else ""
        rows.append([job.name, _state(job), _percent(job), when, job.kind, job.display_name, job.request_id])
    print_table(rows, right={2})


def _show(job: pb.Job, reports: Reports, as_json: bool) -> None:
    if not as_json:
        print(f"{plain(job.name)}: {_state(job)}, {_percent(job)} done", file=sys.stderr)
        for prefix, lines in ("note", job.notes), ("warning", [job.obstacle]), ("error", [job.error]):
            for line in filter(None, lines):
                print(f"{prefix}: {plain(line)}", file=sys.stderr)
    if job.result.WhichOneof("kind"):
        reports.deliver(job.result, within=job)
    else:
        if as_json:
            print(output.as_json(job))
        for flag in reports.flags:
            print(f"warning: {flag}: nothing was written, because the job has no result", file=sys.stderr)
    if not as_json:
        Inputs("", None).tell(job.result.warnings, "warning")
    raise typer.Exit(exit_codes.of_job(job))
