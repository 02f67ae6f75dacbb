"""`fracas tournament`, and loading agents from Python files."""

import contextlib
import importlib.util
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from fracas.v1.rules_pb2 import Ruleset
from fracas.v1.tactics_pb2 import Tactics
from fracas.v1.tournament_pb2 import GeneratedParties, SequentialTest
from fracas_cli import connection
from fracas_cli.exit_codes import INVALID, fail
from fracas_cli.flag_types import chance_option, count_option, option, parse_ruleset, seconds_option
from fracas_cli.inputs import Inputs
from fracas_cli.options import Bestiaries, Csv, Effort, EngineVersion, Html, Json, Server, Threads
from fracas_cli.reports.outputs import Outputs
from fracas_sim.formats import scalars
from fracas_sim.formats.files import read_stream
from fracas_sim.request_builders.estimate import validate_integer
from fracas_sim.request_builders.tournament import AgentFunction, PlayerSource, TournamentOptions

_FLAGS = {"pairs": "--pairs", "scenarios": "--scenario", "test": "--sprt", "players": "players", "parties": "parties"}
_FLAGS |= {"parties.count": "--parties", "parties.size": "--party-size", "parties.seed": "--party-seed"}
_FLAGS |= {f"test.{name}": f"--{name}" for name in ("elo0", "elo1", "alpha", "beta")}
_FLAGS |= {"answer_time": "--answer-time", "fights_at_once": "--fights-at-once"}
_MAX_INT32 = 2**31 - 1  # The most that the message can hold. It is over every limit, so it is still rejected.


def tournament(
    players: Annotated[
        list[str],
        typer.Argument(metavar="PLAYER...", help="A style, a file of tactics, or FILE.py:FUNCTION for an agent."),
    ],
    scenario: Annotated[list[str] | None, option("FILE", "A scenario with two sides. May be repeated.")] = None,
    parties: Annotated[
        int | None, count_option("Generated parties for each game. Default 20, or none with --scenario.")
    ] = None,
    rules: Annotated[
        list[int] | None, option("GAME", "Their game. May be repeated. Default wasteland.", parser=parse_ruleset)
    ] = None,
    party_size: Annotated[int | None, count_option("Members in a party. Default 4.")] = None,
    party_seed: Annotated[int | None, count_option("The first party's number. Default 1.")] = None,
    party_attacker: Annotated[
        bool, typer.Option("--party-attacker", help="One side of each generated match loses at the round limit.")
    ] = False,
    pairs: Annotated[
        int | None, count_option("Fight pairs per matchup. Default 500; with --sprt up to 20,000.")
    ] = None,
    sprt: Annotated[bool, typer.Option("--sprt", help="Stop once it is known whether the second is stronger.")] = False,
    elo0: Annotated[float | None, option("ELO", "SPRT: the lead under H0. Default 0.")] = None,
    elo1: Annotated[float | None, option("ELO", "The lead under H1. Default: 20 more.")] = None,
    alpha: Annotated[float | None, chance_option('The chance of a false "stronger". Default 5%.')] = None,
    beta: Annotated[float | None, chance_option('The chance of a false "not stronger". Default 5%.')] = None,
    confidence: Annotated[float | None, chance_option("The confidence level. Default 95%.")] = None,
    seed: Annotated[int | None, count_option("The dice seed. Default 1, or secret with an agent.")] = None,
    answer_time: Annotated[float | None, seconds_option("How long a server waits for agents. Default 30s.")] = None,
    fights_at_once: Annotated[
        int | None, count_option("How many fights agents are asked about at once. Default 128.")
    ] = None,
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
        generated = GeneratedParties(
            rules=map(Ruleset.ValueType, rules or ()),
            count=None if parties is None else max(0, min(parties, _MAX_INT32)),
            size=None if party_size is None else max(0, min(party_size, _MAX_INT32)),
            seed=None if party_seed is None else validate_integer("parties.seed", party_seed),
            attacker=party_attacker or None,
        )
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
    file, _, function = word.rpartition(":")
    if file.endswith(".py"):
        return _load_agent(Path(file), function)
    if word.endswith(".py"):
        fail(f"{word}: name the agent's function too, as in {word}:choose", INVALID)
    if word.lstrip().startswith("{") or scalars.fold(word) in scalars.enum_words(Tactics.Style.DESCRIPTOR):
        return word
    return word if word.isalpha() and not os.path.exists(word) else Path(word)  # noqa: PTH110 - it never raises


def _load_agent(file: Path, name: str) -> AgentFunction:
    """Import the file with its folder on `sys.path`, as for a script. Its own errors keep their tracebacks."""
    spec = importlib.util.spec_from_file_location(f"fracas_agent_{file.stem}", file)
    if not file.is_file() or spec is None or spec.loader is None:
        fail(f"{file}: there is no such file", INVALID)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(file.resolve().parent))
    spec.loader.exec_module(module)
    agent: AgentFunction | None = getattr(module, name, None)
    if not callable(agent):
        fail(f"{file}: it has no function named {name}", INVALID)
    return agent
