"""`fracas job`: studies that a server stores and runs in the background."""

import contextlib
import sys
from collections.abc import Iterator
from datetime import UTC
from typing import TYPE_CHECKING, Annotated

import typer

from fracas.v1 import job_pb2 as pb
from fracas_cli import connection, output
from fracas_cli.commands.study import Fights, StudyFile, StudyInputs, StudySeed
from fracas_cli.exit_codes import job_exit_code
from fracas_cli.flag_types import option, parse_printable, server_option
from fracas_cli.inputs import Inputs
from fracas_cli.options import Bestiaries, Csv, Effort, EngineVersion, Html, Json, Threads
from fracas_cli.reports.outputs import Outputs
from fracas_cli.reports.terminal.tables import print_table
from fracas_sim.addresses import DEFAULT_ADDRESS
from fracas_sim.errors import escape_unprintable
from fracas_sim.request_builders.study import StudyOptions

if TYPE_CHECKING:
    from fracas_client import Client

Address = Annotated[str, server_option("The job server.")]
Name = Annotated[str, typer.Argument(parser=parse_printable, metavar="NAME", help="As submit or list printed it.")]
Names = Annotated[list[str], typer.Argument(parser=parse_printable, metavar="NAME...")]
RequestId = Annotated[str | None, option("ID", "Resubmitting with this id gives the same job.", parser=parse_printable)]

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Run studies as durable jobs on a server.")


@app.command()
def submit(
    file: StudyFile,
    request_id: RequestId = None,
    fights: Fights = None,
    seed: StudySeed = None,
    threads: Threads = None,
    effort: Effort = None,
    engine_version: EngineVersion = None,
    bestiary: Bestiaries = None,
    server: Address = DEFAULT_ADDRESS,
    as_json: Json = False,
) -> None:
    """Submit a study or a scenario to the server, and print the job's name."""
    inputs = StudyInputs(file, bestiary)
    options = StudyOptions(fights=fights, seed=seed, threads=threads, effort=effort, engine_version=engine_version)
    with inputs.exit_if_invalid(), connection.open_client(server) as client:
        job = client.submit_job(inputs.request, request_id=request_id, **options)
    print(output.to_json(job) if as_json else escape_unprintable(job.name))


@app.command()
def get(
    name: Name, server: Address = DEFAULT_ADDRESS, as_json: Json = False, html: Html = None, csv: Csv = None
) -> None:
    """Print a job's state and its result so far."""
    outputs = Outputs(html, csv, as_json=as_json)
    with _connect(server) as client:
        job = client.get_job(name)
    _print_job(job, outputs, as_json)


@app.command()
def watch(
    name: Name, server: Address = DEFAULT_ADDRESS, as_json: Json = False, html: Html = None, csv: Csv = None
) -> None:
    """Wait for a job, and print its result. Interrupting this does not stop the job."""
    outputs, obstacle = Outputs(html, csv, as_json=as_json), ""
    with _connect(server) as client, output.progress_bar() as show:
        for job in client.watch_job(name, omit_result=True):
            show(job.progress, _format_state(job))
            if job.obstacle not in ("", obstacle):
                print(f"warning: {escape_unprintable(job.obstacle)}", file=sys.stderr)
            obstacle = job.obstacle
        job = client.get_job(name)
    _print_job(job, outputs, as_json)


@app.command("list")
def list_jobs(
    limit: Annotated[int, option("N", "List at most this many.", min=1)] = 50,
    server: Address = DEFAULT_ADDRESS,
    as_json: Json = False,
) -> None:
    """List jobs, newest first."""
    listed = pb.ListJobsResponse()
    with _connect(server) as client:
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
    """Stop jobs permanently, and keep their partial results."""
    with _connect(server) as client:
        jobs = [client.cancel_job(name) for name in dict.fromkeys(names)]
    _print_jobs(pb.ListJobsResponse(jobs=jobs), as_json)


@app.command()
def delete(names: Names, server: Address = DEFAULT_ADDRESS) -> None:
    """Stop jobs, and delete them with their results."""
    with _connect(server) as client:
        for name in dict.fromkeys(names):
            client.delete_job(name)


@contextlib.contextmanager
def _connect(server: str) -> Iterator["Client"]:
    with Inputs("", None).exit_if_invalid(), connection.open_client(server) as client:
        yield client


def _format_state(job: pb.Job) -> str:
    return "held up" if job.obstacle else pb.JobState.Name(job.state).removeprefix("JOB_STATE_").lower()


def _format_progress(job: pb.Job) -> str:
    return f"{int(1000 * job.progress) / 10:g}%"  # Rounded down, so that 100% means all.


def _print_jobs(listed: pb.ListJobsResponse, as_json: bool) -> None:
    if as_json:
        print(output.to_json(listed))
        return
    rows = [["job", "state", "done", "submitted", "kind", "study", "request id"]]
    for job in listed.jobs:
        when = f"{job.create_time.ToDatetime(UTC).astimezone():%Y-%m-%d %H:%M}" if job.HasField("create_time") else ""
        state, progress = _format_state(job), _format_progress(job)
        rows.append([job.name, state, progress, when, job.kind, job.display_name, job.request_id])
    print_table(rows, right={2})


def _print_job(job: pb.Job, outputs: Outputs, as_json: bool) -> None:
    if not as_json:
        print(f"{escape_unprintable(job.name)}: {_format_state(job)}, {_format_progress(job)} done", file=sys.stderr)
        for prefix, lines in ("note", job.notes), ("warning", [job.obstacle]), ("error", [job.error]):
            for line in filter(None, lines):
                print(f"{prefix}: {escape_unprintable(line)}", file=sys.stderr)
    if job.result.WhichOneof("kind"):
        outputs.emit(job.result, wrapper=job)
    else:
        if as_json:
            print(output.to_json(job))
        for flag in outputs.flags:
            print(f"warning: {flag}: nothing was written, because the job has no result", file=sys.stderr)
    if not as_json:
        Inputs("", None).print_problems(job.result.warnings, "warning")
    raise typer.Exit(job_exit_code(job))
