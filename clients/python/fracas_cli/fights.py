"""The commands that check and play a scenario."""

import itertools
import sys
from typing import Annotated

import typer

from fracas.v1.simulator_pb2 import ValidateResponse
from fracas_cli import flags, output, session
from fracas_cli.inputs import Inputs
from fracas_cli.options import Bestiaries, Cluster, Csv, Engine, File, Html, Json, Seed, Server, Threads
from fracas_cli.reports.files import Reports
from fracas_sim import InvalidInput
from fracas_sim._requests import EstimateOptions, ReplayOptions
from fracas_sim.scenario.suspects import SLOW_FIGHTS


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
    by_skill: Annotated[
        bool, typer.Option("--by-skill", help="Add the party's odds as random, simple and tactical players.")
    ] = False,
    lookahead_time: Annotated[
        float | None,
        typer.Option(parser=flags.seconds, metavar="SECONDS", help="As --by-skill, with lookahead played this long."),
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    engine_version: Engine = None,
    bestiary: Bestiaries = None,
    server: Server = None,
    cluster: Cluster = None,
    as_json: Json = False,
    html: Html = None,
    csv: Csv = None,
) -> None:
    """Play many fights, and say how dangerous the encounter is."""
    if sum(size is not None for size in (fights, precision, time)) > 1:
        session.fail("give only one of --fights, --precision and --time", session.REFUSED)
    options = EstimateOptions(
        fights=fights,
        precision=precision,
        time_budget=time,
        confidence=confidence,
        by_skill=by_skill or None,
        lookahead_budget=lookahead_time,
        seed=seed,
        threads=threads,
        engine_version=engine_version,
    )
    inputs = Inputs(file, bestiary)
    reports = Reports(html, csv, inputs.files, as_json)
    with session.on_cluster(cluster, server) as where, inputs.playing(server) as simulator:
        options["bestiaries"] = inputs.bestiaries
        verdict = simulator.validate(inputs.text, bestiaries=inputs.bestiaries)
        inputs.tell((warning for warning in verdict.warnings if warning.message == SLOW_FIGHTS), "warning")
        if sys.stderr.isatty():
            result = output.watch(simulator.stream_estimate(inputs.text, **options, **where))
        else:
            result = simulator.estimate(inputs.text, **options, **where)
    reports.deliver(result)
    if not as_json:
        inputs.tell((warning for warning in result.warnings if warning.message != SLOW_FIGHTS), "warning")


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
    bestiary: Bestiaries = None,
    server: Server = None,
    as_json: Json = False,
) -> None:
    """Tell one fight of a run, with its dice."""
    from fracas_cli.story import tell_story

    options = ReplayOptions(fight=fight, seed=seed, engine_version=engine_version)
    inputs = Inputs(file, bestiary)
    with inputs.playing(server) as simulator:
        options["bestiaries"] = inputs.bestiaries
        if export_turn is not None:
            exported = simulator.export_turn(inputs.text, export_turn, **options)
            if as_json:
                print(output.as_json(exported.scenario))
            else:
                sys.stdout.buffer.write(exported.scenario_text.encode())
            return
        events = simulator.replay(inputs.text, **options)
        start = next(events)
        if as_json:
            output.print_events_as_json(itertools.chain([start], events))
            return
        inputs.tell(start.fight_started.warnings, "warning")
        for line in tell_story(itertools.chain([start], events)):
            print(line)


def validate(file: File, bestiary: Bestiaries = None, server: Server = None, as_json: Json = False) -> None:
    """List a scenario's faults and warnings without playing it."""
    inputs = Inputs(file, bestiary)
    try:
        with session.connect(server) as simulator:
            verdict = simulator.validate(inputs.text, bestiaries=inputs.bestiaries)
    except InvalidInput as refused:
        verdict = ValidateResponse(faults=refused.problems)
    if not verdict.valid:
        verdict = ValidateResponse(faults=inputs.with_lines(verdict.faults))
    if as_json:
        print(output.as_json(verdict))
    else:
        inputs.tell(verdict.faults, "error")
        inputs.tell(verdict.warnings, "warning")
        if verdict.valid:
            print("The scenario can be played.")
    raise typer.Exit(0 if verdict.valid else session.REFUSED)
