"""`fracas replay`, which prints one fight, writes it as a page, or exports one of its turns."""

import itertools
import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from fracas.v1.replay_pb2 import Event
from fracas_cli import output
from fracas_cli.exit_codes import INVALID, fail
from fracas_cli.flag_types import count_option, option
from fracas_cli.inputs import Inputs
from fracas_cli.options import Bestiaries, Effort, EngineVersion, Json, Seed, Server
from fracas_cli.reports.outputs import Outputs
from fracas_sim.request_builders.estimate import ReplayOptions
from fracas_sim.request_builders.recordings import scenario_of


def replay(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="A scenario, a match or a tournament saved with --json, or - for standard input."
        ),
    ],
    fight: Annotated[int | None, count_option("The fight's number. Default 0.")] = None,
    seed: Seed = None,
    export_turn: Annotated[int | None, option("N", "Print the fight at the start of this turn, as a scenario.")] = None,
    after_actions: Annotated[
        int | None, option("N", "With --export-turn, the middle of that turn: after this many actions.")
    ] = None,
    day: Annotated[
        int | None, count_option("Replay this day of a study. --fight then counts its fights from 1.")
    ] = None,
    changes: Annotated[list[str] | None, option("PATH=VALUE", "With --day, play this variant.", "--set")] = None,
    additions: Annotated[list[str] | None, option("PATH=N", "With --day, add this to a value.", "--add")] = None,
    effort: Effort = None,
    engine_version: EngineVersion = None,
    bestiary: Bestiaries = None,
    server: Server = None,
    as_json: Json = False,
    html: Annotated[
        str | None, option("FILE", "Write a page that steps through the fight. - is standard output.", "--html")
    ] = None,
) -> None:
    """Print one fight of a run, a match or a tournament, turn by turn, with its dice."""
    from fracas_cli.story import narrate

    if html is not None and export_turn is not None:
        fail("give only one of --html and --export-turn", INVALID)
    if after_actions is not None and export_turn is None:
        fail("--after-actions needs --export-turn", INVALID)
    if day is not None:
        from fracas_cli.commands.day_replay import replay_day

        if export_turn is not None:
            fail("give only one of --day and --export-turn", INVALID)
        replay_day(
            file,
            day,
            fight=fight,
            changes=changes,
            additions=additions,
            seed=seed,
            effort=effort,
            engine_version=engine_version,
            bestiary=bestiary,
            server=server,
            as_json=as_json,
            html=html,
        )
        return
    if changes or additions:
        fail("--set and --add need --day", INVALID)
    options = ReplayOptions(fight=fight, seed=seed, effort=effort, engine_version=engine_version)
    inputs = Inputs(file, bestiary)
    outputs = Outputs(html, None, inputs.files, as_json, has_charts=False)
    with inputs.open_simulator(server, replays=True) as simulator:
        source, options["bestiaries"] = inputs.replay_source, inputs.bestiaries
        if export_turn is not None:
            exported = simulator.export_turn(source, export_turn, after_actions=after_actions, **options)
            if as_json:
                print(output.to_json(exported.scenario))
            else:
                sys.stdout.buffer.write(exported.scenario_text.encode())
            return
        stream = simulator.replay(source, **options)
        start = next(stream)
        events: Iterator[Event] = itertools.chain([start], stream)
        if not as_json:
            inputs.print_problems(start.fight_started.warnings, "warning")
        if html is not None:
            from fracas_cli.reports.html.replay.page import render_page

            # The page comes first, so that it is written even if the pipe closes. It reads a bounded part of the fight.
            events, for_page = itertools.tee(events)
            if isinstance(source, str):
                scenario = simulator.validate(source, bestiaries=inputs.bestiaries).scenario
            else:
                scenario = scenario_of(source, start.fight_started.fight)
            page = render_page(for_page, scenario)
            del for_page  # Or else `tee` would keep every later event for it.
            with outputs.open("--html") as out:
                out.write(page)
        if as_json:
            output.print_events_as_json(events)
        elif html != "-":
            for line in narrate(events):
                print(line)
