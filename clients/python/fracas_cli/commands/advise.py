"""`fracas advise`, which ranks what the actor can do with the rest of its turn."""

from typing import Annotated

from fracas_cli.exit_codes import INVALID, fail
from fracas_cli.flag_types import count_option, option, parse_precision, seconds_option
from fracas_cli.inputs import Inputs
from fracas_cli.options import (
    Bestiaries,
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
from fracas_sim import limits
from fracas_sim.request_builders.advice import AdviceOptions


def advise(
    file: File,
    fights: Annotated[int | None, count_option("Play this many for each option: 5000, 1e5.")] = None,
    precision: Annotated[
        float | None, option("P%", "Get every chance and gap within this. Default 2%.", parser=parse_precision)
    ] = None,
    time: Annotated[float | None, seconds_option("Answer within this long: 2s, 250ms.")] = None,
    confidence: Confidence = None,
    max_options: Annotated[
        int | None, option("N", "List up to this many. Default 8.", min=2, max=limits.ADVICE_OPTIONS)
    ] = None,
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
    """Rank what the actor of a fight in progress can do with the rest of its turn."""
    if sum(size is not None for size in (fights, precision, time)) > 1:
        fail("give only one of --fights, --precision and --time", INVALID)
    options = AdviceOptions(
        fights=fights,
        precision=precision,
        time_budget=time,
        confidence=confidence,
        max_options=max_options,
        seed=seed,
        threads=threads,
        effort=effort,
        engine_version=engine_version,
    )
    inputs = Inputs(file, bestiary)
    outputs = Outputs(html, csv, inputs.files, as_json)
    with inputs.open_simulator(server) as simulator:
        options["bestiaries"] = inputs.bestiaries
        advice = simulator.advise(inputs.text, **options)
    outputs.emit(advice)
    if not as_json:
        inputs.print_problems(advice.warnings, "warning")
