"""`fracas tournament`."""

import contextlib
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from fracas.v1.tactics_pb2 import Tactics
from fracas.v1.tournament_pb2 import SequentialTest
from fracas_cli import connection
from fracas_cli.agents import FLAGS as AGENT_FLAGS
from fracas_cli.agents import AnswerTime, Events, FightsAtOnce, find_agent
from fracas_cli.commands import parties as party_flags
from fracas_cli.flag_types import chance_option, count_option, option
from fracas_cli.inputs import Inputs
from fracas_cli.options import Bestiaries, Confidence, Csv, Effort, EngineVersion, Html, Json, Server, Threads
from fracas_cli.reports.outputs import Outputs
from fracas_sim.formats import scalars
from fracas_sim.formats.files import read_stream
from fracas_sim.request_builders.tournament import PlayerSource, TournamentOptions

_FLAGS = {"pairs": "--pairs", "scenarios": "--scenario", "test": "--sprt", "players": "players", "parties": "parties"}
_FLAGS |= party_flags.FLAGS | AGENT_FLAGS
_FLAGS |= {f"test.{name}": f"--{name}" for name in ("elo0", "elo1", "alpha", "beta")}


def tournament(
    players: Annotated[
        list[str],
        typer.Argument(metavar="PLAYER...", help="A style, a file of tactics, or FILE.py:FUNCTION for an agent."),
    ],
    scenario: Annotated[list[str] | None, option("FILE", "A scenario with two sides. May be repeated.")] = None,
    parties: Annotated[
        int | None, count_option("Generated parties for each game. Default 20, or none with --scenario.")
    ] = None,
    rules: party_flags.Rules = None,
    party_size: party_flags.Size = None,
    party_seed: party_flags.FirstNumber = None,
    party_attacker: party_flags.Attacker = False,
    pairs: Annotated[
        int | None, count_option("Fight pairs per matchup. Default 500; with --sprt up to 20,000.")
    ] = None,
    sprt: Annotated[bool, typer.Option("--sprt", help="Stop once it is known whether the second is stronger.")] = False,
    elo0: Annotated[float | None, option("ELO", "SPRT: the lead under H0. Default 0.")] = None,
    elo1: Annotated[float | None, option("ELO", "The lead under H1. Default: 20 more.")] = None,
    alpha: Annotated[float | None, chance_option('The chance of a false "stronger". Default 5%.')] = None,
    beta: Annotated[float | None, chance_option('The chance of a false "not stronger". Default 5%.')] = None,
    confidence: Confidence = None,
    seed: Annotated[int | None, count_option("The dice seed. Default 1, or secret with an agent.")] = None,
    answer_time: AnswerTime = None,
    fights_at_once: FightsAtOnce = None,
    events: Events = False,
    threads: Threads = None,
    effort: Effort = None,
    engine_version: EngineVersion = None,
    bestiary: Bestiaries = None,
    server: Server = None,
    as_json: Json = False,
    html: Html = None,
    csv: Csv = None,
) -> None:
    """Play styles, scripts and agents against each other, and say which is stronger."""
    files = scenario or []
    parts = {f"players[{n}]": player for n, player in enumerate(players)}
    parts |= {f"scenarios[{n}]": "standard input" if file == "-" else file for n, file in enumerate(files)}
    inputs = Inputs("", bestiary, _FLAGS, parts)
    agents = [player.rpartition(":")[0] for player in players]
    outputs = Outputs(html, csv, [*inputs.files, *files, *players, *agents], as_json)
    with inputs.exit_if_invalid():
        generated = party_flags.generated_parties(parties, rules, party_size, party_seed, party_attacker)
        test = SequentialTest(elo0=elo0, elo1=elo1, alpha=alpha, beta=beta)
        options = TournamentOptions(
            scenarios=[read_stream(sys.stdin.buffer) if file == "-" else Path(file) for file in files],
            parties=generated if generated.ListFields() else None,
            pairs=pairs,
            test=test if sprt or test.ListFields() else None,
            confidence=confidence,
            seed=seed,
            answer_time=answer_time,
            fights_at_once=fights_at_once,
            events=events or None,
            threads=threads,
            effort=effort,
            engine_version=engine_version,
            bestiaries=inputs.bestiaries,
        )
        with connection.connect(server) as simulator, contextlib.redirect_stdout(sys.stderr):  # An agent may print.
            result = simulator.play_tournament([_parse_player(player) for player in players], **options)
    outputs.emit(result)
    if not as_json:
        inputs.print_problems(result.warnings, "warning")


def _parse_player(word: str) -> PlayerSource:
    """A style's name is that style, even if a file has that name."""
    if (agent := find_agent(word)) is not None:
        return agent
    if word.lstrip().startswith("{") or scalars.fold(word) in scalars.enum_words(Tactics.Style.DESCRIPTOR):
        return word
    return word if word.isalpha() and not os.path.exists(word) else Path(word)  # noqa: PTH110 - it never raises
