"""`fracas replay`, which prints one fight, or exports one of its turns."""

import itertools
import sys
from typing import Annotated

from fracas_cli import output
from fracas_cli.flag_types import count_option, option
from fracas_cli.inputs import Inputs
from fracas_cli.options import Bestiaries, Effort, EngineVersion, File, Json, Seed, Server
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
) -> None:
    """Print one fight of a run, turn by turn, with its dice."""
    from fracas_cli.story import narrate

    options = ReplayOptions(fight=fight, seed=seed, effort=effort, engine_version=engine_version)
    inputs = Inputs(file, bestiary)
    with inputs.open_simulator(server) as simulator:
        options["bestiaries"] = inputs.bestiaries
        if export_turn is not None:
            exported = simulator.export_turn(inputs.text, export_turn, **options)
            if as_json:
                print(output.to_json(exported.scenario))
            else:
                sys.stdout.buffer.write(exported.scenario_text.encode())
            return
        events = simulator.replay(inputs.text, **options)
        start = next(events)
        if as_json:
            output.print_events_as_json(itertools.chain([start], events))
            return
        inputs.print_problems(start.fight_started.warnings, "warning")
        for line in narrate(itertools.chain([start], events)):
            print(line)
