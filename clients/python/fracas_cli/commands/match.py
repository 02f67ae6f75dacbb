"""`fracas match`, in which an agent plays one side of a scenario."""

import contextlib
import sys
from typing import Annotated

import typer

from fracas_cli.agents import FLAGS, AnswerTime, Events, FightsAtOnce, find_agent
from fracas_cli.exit_codes import INVALID, fail
from fracas_cli.flag_types import count_option, option
from fracas_cli.inputs import Inputs
from fracas_cli.options import Bestiaries, Confidence, Csv, Effort, EngineVersion, File, Html, Json, Server
from fracas_cli.reports.outputs import Outputs
from fracas_sim.errors import quote
from fracas_sim.request_builders.tournament import MatchOptions


def match(
    agent: Annotated[str, typer.Argument(metavar="AGENT", help="FILE.py:FUNCTION, which runs in this process.")],
    file: File,
    side: Annotated[str | None, option("NAME", "The side that the agent plays. Default: the first.")] = None,
    fights: Annotated[int | None, count_option("How many fights. Default 1,000.")] = None,
    confidence: Confidence = None,
    seed: Annotated[int | None, count_option("The dice seed. Default: secret until the result.")] = None,
    answer_time: AnswerTime = None,
    fights_at_once: FightsAtOnce = None,
    events: Events = False,
    effort: Effort = None,
    engine_version: EngineVersion = None,
    bestiary: Bestiaries = None,
    server: Server = None,
    as_json: Json = False,
    html: Html = None,
    csv: Csv = None,
) -> None:
    """Let an agent play one side of a scenario, against the other sides' own tactics."""
    inputs = Inputs(file, bestiary, {**FLAGS, "side": "--side"}, {"agent": agent})
    outputs = Outputs(html, csv, [*inputs.files, agent.rpartition(":")[0]], as_json)
    options = MatchOptions(side=side, fights=fights, confidence=confidence, seed=seed, effort=effort)
    options |= MatchOptions(answer_time=answer_time, fights_at_once=fights_at_once, events=events or None)
    with contextlib.redirect_stdout(sys.stderr):  # An agent may print.
        if (function := find_agent(agent)) is None:
            fail(f"the agent comes first, as FILE.py:FUNCTION, and {quote(agent)} is not one", INVALID)
        with inputs.open_simulator(server) as simulator:
            options |= MatchOptions(engine_version=engine_version, bestiaries=inputs.bestiaries)
            result = simulator.play_match(function, inputs.text, **options)
    outputs.emit(result)
    if not as_json:
        inputs.print_problems(result.warnings, "warning")
