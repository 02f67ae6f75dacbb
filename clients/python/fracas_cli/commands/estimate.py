"""`fracas estimate`, which plays a scenario many times."""

import sys
from typing import Annotated

import typer

from fracas_cli import connection, output
from fracas_cli.exit_codes import INVALID, fail
from fracas_cli.flag_types import count_option, option, parse_precision, seconds_option
from fracas_cli.inputs import Inputs
from fracas_cli.options import (
    Bestiaries,
    Cluster,
    Confidence,
    Csv,
    Effort,
    EngineVersion,
    File,
    Html,
    Json,
    Seed,
    Server,
    Threads,
)
from fracas_cli.reports.outputs import Outputs
from fracas_sim.request_builders.estimate import EstimateOptions
from fracas_sim.scenario.validate.warnings import SLOW_FIGHTS


def estimate(
    file: File,
    fights: Annotated[int | None, count_option("Play this many: 5000, 1e6, 10M.")] = None,
    precision: Annotated[
        float | None, option("P%", "Get every chance within this. Default 1%.", parser=parse_precision)
    ] = None,
    time: Annotated[float | None, seconds_option("Play this long: 2s, 250ms.")] = None,
    confidence: Confidence = None,
    by_skill: Annotated[
        bool, typer.Option("--by-skill", help="Add the party's odds in each style but lookahead.")
    ] = False,
    lookahead_time: Annotated[float | None, seconds_option("As --by-skill, with lookahead played this long.")] = None,
    seed: Seed = None,
    threads: Threads = None,
    effort: Effort = None,
    engine_version: EngineVersion = None,
    bestiary: Bestiaries = None,
    server: Server = None,
    cluster: Cluster = None,
    as_json: Json = False,
    html: Html = None,
    csv: Csv = None,
) -> None:
    """Play many fights, and say how dangerous the encounter is."""
    if sum(size is not None for size in (fights, precision, time)) > 1:
        fail("give only one of --fights, --precision and --time", INVALID)
    options = EstimateOptions(
        fights=fights,
        precision=precision,
        time_budget=time,
        confidence=confidence,
        by_skill=by_skill or None,
        lookahead_budget=lookahead_time,
        seed=seed,
        threads=threads,
        effort=effort,
        engine_version=engine_version,
        falls=None if html is None else True,
    )
    inputs = Inputs(file, bestiary)
    outputs = Outputs(html, csv, inputs.files, as_json)
    with connection.cluster_options(cluster, server) as placement, inputs.open_simulator(server) as simulator:
        options["bestiaries"] = inputs.bestiaries
        validation = simulator.validate(inputs.text, bestiaries=inputs.bestiaries)
        inputs.print_problems((warning for warning in validation.warnings if warning.message == SLOW_FIGHTS), "warning")
        if sys.stderr.isatty():
            result = output.watch_estimate(simulator.stream_estimate(inputs.text, **options, **placement))
        else:
            result = simulator.estimate(inputs.text, **options, **placement)
    outputs.emit(result)
    if not as_json:
        inputs.print_problems((warning for warning in result.warnings if warning.message != SLOW_FIGHTS), "warning")
