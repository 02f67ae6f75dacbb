"""`fracas replay`, which prints one fight, writes it as a page, or exports one of its turns."""

import itertools
import sys
from collections.abc import Iterator
from typing import Annotated

from fracas.v1.replay_pb2 import Event
from fracas_cli import output
from fracas_cli.exit_codes import INVALID, fail
from fracas_cli.flag_types import count_option, option
from fracas_cli.inputs import Inputs
from fracas_cli.options import Bestiaries, Effort, EngineVersion, File, Json, Seed, Server
from fracas_cli.reports.outputs import Outputs
from fracas_sim.request_builders.estimate import ReplayOptions


def replay(
    file: File,
    fight: Annotated[int | None, count_option("The fight's number. Default 0.")] = None,
    seed: Seed = None,
    export_turn: Annotated[int | None, option("N", "Print the fight at the start of this turn, as a scenario.")] = None,
    effort: Effort = None,
    engine_version: EngineVersion = None,
    bestiary: Bestiaries = None,
    server: Server = None,
    as_json: Json = False,
    html: Annotated[
        str | None, option("FILE", "Write a page that steps through the fight. - is standard output.", "--html")
    ] = None,
) -> None:
    """Print one fight of a run, turn by turn, with its dice."""
    from fracas_cli.story import narrate

    if html is not None and export_turn is not None:
        fail("give only one of --html and --export-turn", INVALID)
    options = ReplayOptions(fight=fight, seed=seed, effort=effort, engine_version=engine_version)
    inputs = Inputs(file, bestiary)
    outputs = Outputs(html, None, inputs.files, as_json, has_charts=False)
    with inputs.open_simulator(server) as simulator:
        options["bestiaries"] = inputs.bestiaries
        if export_turn is not None:
            exported = simulator.export_turn(inputs.text, export_turn, **options)
            if as_json:
                print(output.to_json(exported.scenario))
            else:
                sys.stdout.buffer.write(exported.scenario_text.encode())
            return
        stream = simulator.replay(inputs.text, **options)
        start = next(stream)
        events: Iterator[Event] = itertools.chain([start], stream)
        if not as_json:
            inputs.print_problems(start.fight_started.warnings, "warning")
        if html is not None:
            from fracas_cli.reports.html.replay.page import render_page

            # The page comes first, so that it is written even if the pipe closes. It reads a bounded part of the fight.
            events, for_page = itertools.tee(events)
            page = render_page(for_page, simulator.validate(inputs.text, bestiaries=inputs.bestiaries).scenario)
            del for_page  # Or else `tee` would keep every later event for it.
            with outputs.open("--html") as out:
                out.write(page)
        if as_json:
            output.print_events_as_json(events)
        elif html != "-":
            for line in narrate(events):
                print(line)
