"""`fracas review`, which finds the decisions of one fight that cost a side the most chance to win."""

from typing import Annotated

import typer

from fracas_cli.flag_types import count_option, option, parse_precision
from fracas_cli.inputs import Inputs
from fracas_cli.options import Bestiaries, Confidence, Csv, Effort, EngineVersion, Html, Json, Seed, Server, Threads
from fracas_cli.reports.outputs import Outputs
from fracas_sim import limits
from fracas_sim.request_builders.advice import ReviewOptions


def review(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A scenario, or a match or a tournament that was saved with --json.")
    ],
    fight: Annotated[int | None, count_option("The fight's number. Default 0.")] = None,
    side: Annotated[str | None, option("NAME", "Default: the agent's, or else the first that did not win.")] = None,
    max_mistakes: Annotated[
        int | None, option("N", "List up to this many. Default 3.", min=1, max=limits.REVIEW_MISTAKES)
    ] = None,
    precision: Annotated[
        float | None, option("P%", "Get every cost within this. Default 2%.", parser=parse_precision)
    ] = None,
    confidence: Confidence = None,
    seed: Seed = None,
    threads: Threads = None,
    effort: Effort = None,
    engine_version: EngineVersion = None,
    bestiary: Bestiaries = None,
    server: Server = None,
    as_json: Json = False,
    html: Html = None,
    csv: Csv = None,
) -> None:
    """Find the decisions of one fight that cost a side the most chance to win."""
    options = ReviewOptions(
        fight=fight,
        side=side,
        max_mistakes=max_mistakes,
        precision=precision,
        confidence=confidence,
        seed=seed,
        threads=threads,
        effort=effort,
        engine_version=engine_version,
    )
    inputs = Inputs(file, bestiary, {"side": "--side"})
    outputs = Outputs(html, csv, inputs.files, as_json)
    with inputs.open_simulator(server, replays=True) as simulator:
        options["bestiaries"] = inputs.bestiaries
        result = simulator.review(inputs.replay_source, **options)
    outputs.emit(result)
    if not as_json:
        inputs.print_problems(result.warnings, "warning")
