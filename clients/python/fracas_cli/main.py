"""The commands. Heavy modules are imported by the command that needs them, so that each starts quickly."""

import importlib.metadata
import io
import itertools
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

import fracas_sim
from fracas.v1.simulator_pb2 import ValidateResponse
from fracas_cli import flags, output, session
from fracas_sim import limits
from fracas_sim._requests import EstimateOptions, ReplayOptions
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.scenario import spelling

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)

File = Annotated[str, typer.Argument(metavar="FILE", help="A scenario in YAML or JSON, or - for standard input.")]
Server = Annotated[
    str | None, typer.Option(parser=flags.address, metavar="HOST:PORT", help="Ask this server, not this process.")
]
Seed = Annotated[int | None, typer.Option(parser=flags.count, metavar="S", help="The seed of the dice. Default 1.")]
Threads = Annotated[
    int | None, typer.Option(metavar="T", min=1, max=limits.THREADS, help="Default: one for each core.")
]
Engine = Annotated[int | None, typer.Option(metavar="V", help="Refuse to run on any other engine version.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result message as JSON.")]


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"fracas {importlib.metadata.version('fracas')}, engine version {ENGINE_VERSION}")
        raise typer.Exit


@app.callback()
def fracas(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Simulate encounters in tabletop role-playing games."""


@app.command()
def estimate(
    file: File,
    fights: Annotated[
        int | None, typer.Option(parser=flags.count, metavar="N", help="Play this many: 5000, 1e6, 10M.")
    ] = None,
    precision: Annotated[
        float | None,
        typer.Option(parser=flags.precision, metavar="P%", help="Get every chance within this. Default 1%."),
    ] = None,
    time: Annotated[
        float | None, typer.Option(parser=flags.seconds, metavar="SECONDS", help="Play this long: 2s, 250ms.")
    ] = None,
    confidence: Annotated[
        float | None, typer.Option(parser=flags.confidence, metavar="C%", help="Of every interval. Default 95%.")
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    engine_version: Engine = None,
    server: Server = None,
    as_json: Json = False,
) -> None:
    """Play many fights, and say how dangerous the encounter is."""
    if sum(size is not None for size in (fights, precision, time)) > 1:
        session.fail("give only one of --fights, --precision and --time", session.REFUSED)
    options = EstimateOptions(
        fights=fights,
        precision=precision,
        time_budget=time,
        confidence=confidence,
        seed=seed,
        threads=threads,
        engine_version=engine_version,
    )
    with session.refusing(file):
        scenario = session.read(file)
        with session.connect(server, scenario) as simulator:
            if sys.stderr.isatty():
                result = output.watch(simulator.stream_estimate(scenario, **options))
            else:
                result = simulator.estimate(scenario, **options)
    if as_json:
        print(output.as_json(result))
    else:
        from fracas_cli.summary import print_summary

        print_summary(result)
        session.tell(list(result.warnings), file, "warning")


@app.command()
def replay(
    file: File,
    fight: Annotated[
        int | None, typer.Option(parser=flags.count, metavar="N", help="The fight's number. Default 0.")
    ] = None,
    seed: Seed = None,
    export_turn: Annotated[
        int | None, typer.Option(metavar="N", help="Print the fight at the start of this turn, as a scenario.")
    ] = None,
    engine_version: Engine = None,
    server: Server = None,
    as_json: Json = False,
) -> None:
    """Tell one fight of a run, with its dice."""
    from fracas_cli.story import tell_story

    options = ReplayOptions(fight=fight, seed=seed, engine_version=engine_version)
    with session.refusing(file):
        scenario = session.read(file)
        with session.connect(server, scenario) as simulator:
            if export_turn is not None:
                exported = simulator.export_turn(scenario, export_turn, **options)
                if as_json:
                    print(output.as_json(exported.scenario))
                else:
                    sys.stdout.buffer.write(exported.scenario_text.encode())
                return
            events = simulator.replay(scenario, **options)
            start = next(events)
            if as_json:
                output.print_events_as_json(itertools.chain([start], events))
                return
            session.tell(list(start.fight_started.warnings), file, "warning")
            for line in tell_story(itertools.chain([start], events)):
                print(line)


@app.command()
def validate(file: File, server: Server = None, as_json: Json = False) -> None:
    """List a scenario's faults and warnings without playing it."""
    try:
        with session.connect(server) as simulator:
            verdict = simulator.validate(session.read(file))
    except fracas_sim.InvalidInput as refused:
        verdict = ValidateResponse(faults=refused.problems)
    if as_json:
        print(output.as_json(verdict))
    else:
        session.tell(list(verdict.faults), file, "error")
        session.tell(list(verdict.warnings), file, "warning")
        if verdict.valid:
            print("The scenario can be played.")
    raise typer.Exit(0 if verdict.valid else session.REFUSED)


@app.command()
def serve(
    listen: Annotated[
        str, typer.Option(parser=flags.address, metavar="HOST:PORT", help="Port 0 takes any free one.")
    ] = "127.0.0.1:50051",
    threads: Threads = None,
    grace: Annotated[
        float,
        typer.Option(parser=flags.seconds, metavar="SECONDS", help="How long calls may go on after a signal to stop."),
    ] = 10,
) -> None:
    """Serve the gRPC API until SIGINT or SIGTERM."""
    from fracas_server import serve as server

    host, _, port = listen.rpartition(":")
    try:
        server.serve(host, int(port), threads, max(0, grace))
    except server.CannotListen as cause:
        session.fail(str(cause))


@app.command()
def example(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Leave it out to list them.")] = None,
) -> None:
    """Print an example scenario."""
    here = Path(__file__).parent
    folder = here / "examples" if (here / "examples").is_dir() else here.parents[2] / "examples"  # Or in a checkout.
    files = {file.stem: file for file in sorted(folder.glob("*.yaml"))}
    if name is None:
        for stem, file in files.items():
            print(f"{stem:<14} {fracas_sim.load_scenario(file).name}")
    elif (stem := name.removesuffix(".yaml")) in files:
        sys.stdout.buffer.write(files[stem].read_bytes())
    else:
        session.fail(spelling.unknown("example", name, files), session.REFUSED)


@app.command()
def schema() -> None:
    """Print the JSON Schema of scenario files, for an editor."""
    sys.stdout.buffer.write(Path(fracas_sim.__file__).with_name("scenario.schema.json").read_bytes())


def main() -> None:
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # We say what went wrong ourselves.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    app(prog_name="fracas")
