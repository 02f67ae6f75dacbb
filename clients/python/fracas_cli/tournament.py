"""`fracas tournament`."""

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
from fracas_cli import flags, session
from fracas_cli.inputs import Inputs
from fracas_cli.options import Bestiaries, Csv, Engine, Html, Json, Server, Threads
from fracas_cli.reports.files import Reports
from fracas_sim._contests import Chooser, Contender, TournamentOptions
from fracas_sim._requests import whole
from fracas_sim.scenario import spelling, text

_FLAGS = {"pairs": "--pairs", "scenarios": "--scenario", "test": "--sprt", "players": "players", "parties": "parties"}
_FLAGS |= {"parties.count": "--parties", "parties.size": "--party-size", "parties.seed": "--party-seed"}
_FLAGS |= {f"test.{name}": f"--{name}" for name in ("elo0", "elo1", "alpha", "beta")}
_FLAGS |= {"answer_time": "--answer-time", "fights_at_once": "--fights-at-once"}
_PAST_ANY_LIMIT = 2**31 - 1


def _count(help: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(parser=flags.count, metavar="N", help=help)
    return option


def _chance(help: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(parser=flags.confidence, metavar="P%", help=help)
    return option


def tournament(
    players: Annotated[
        list[str],
        typer.Argument(metavar="PLAYER...", help="A style, a file of tactics, or FILE.py:FUNCTION for an agent."),
    ],
    scenario: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="A scenario with two sides. May be repeated.")
    ] = None,
    parties: Annotated[
        int | None, _count("Generated parties for each game. Default 20, or none with --scenario.")
    ] = None,
    rules: Annotated[
        list[int] | None,
        typer.Option(parser=flags.ruleset, metavar="GAME", help="Their game. May be repeated. Default wasteland."),
    ] = None,
    party_size: Annotated[int | None, _count("Members in a party. Default 4.")] = None,
    party_seed: Annotated[int | None, _count("The first party's number. Default 1.")] = None,
    party_attacker: Annotated[
        bool, typer.Option("--party-attacker", help="One side of each generated match loses at the round limit.")
    ] = False,
    pairs: Annotated[int | None, _count("For every two players. Default 500, or up to 20,000 with --sprt.")] = None,
    sprt: Annotated[bool, typer.Option("--sprt", help="Stop once it is known whether the second is stronger.")] = False,
    elo0: Annotated[float | None, typer.Option(metavar="ELO", help="A lead that is not stronger. Default 0.")] = None,
    elo1: Annotated[float | None, typer.Option(metavar="ELO", help="A lead that is. Default: 20 more.")] = None,
    alpha: Annotated[float | None, _chance('The chance of a false "stronger". Default 5%.')] = None,
    beta: Annotated[float | None, _chance('The chance of a false "not stronger". Default 5%.')] = None,
    confidence: Annotated[float | None, _chance("Of every interval. Default 95%.")] = None,
    seed: Annotated[int | None, _count("The seed of the dice. Default 1, or with an agent a secret one.")] = None,
    answer_time: Annotated[
        float | None,
        typer.Option(parser=flags.seconds, metavar="SECONDS", help="How long a server waits for agents. Default 30s."),
    ] = None,
    fights_at_once: Annotated[
        int | None, _count("How many fights agents are asked about at once. Default 128.")
    ] = None,
    threads: Threads = None,
    engine_version: Engine = None,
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
    reports = Reports(html, csv, [*inputs.files, *files, *players, *agents], as_json)
    with inputs.refusing():
        generated = GeneratedParties(
            rules=map(Ruleset.ValueType, rules or ()),
            count=None if parties is None else max(0, min(parties, _PAST_ANY_LIMIT)),
            size=None if party_size is None else max(0, min(party_size, _PAST_ANY_LIMIT)),
            seed=None if party_seed is None else whole("parties.seed", party_seed),
            attacker=party_attacker or None,
        )
        test = SequentialTest(elo0=elo0, elo1=elo1, alpha=alpha, beta=beta)
        options = TournamentOptions(
            scenarios=[text.read_stream(sys.stdin.buffer) if file == "-" else Path(file) for file in files],
            parties=generated if generated.ListFields() else None,
            pairs=pairs,
            test=test if sprt or test.ListFields() else None,
            confidence=confidence,
            seed=seed,
            answer_time=answer_time,
            fights_at_once=fights_at_once,
            threads=threads,
            engine_version=engine_version,
            bestiaries=inputs.bestiaries,
        )
        with session.connect(server) as simulator, contextlib.redirect_stdout(sys.stderr):  # An agent may print.
            result = simulator.play_tournament([_player(player) for player in players], **options)
    reports.deliver(result)
    if not as_json:
        inputs.tell(result.warnings, "warning")


def _player(word: str) -> Contender:
    """A style's name is that style, even if a file has that name."""
    file, _, function = word.rpartition(":")
    if file.endswith(".py"):
        return _load_agent(Path(file), function)
    if word.endswith(".py"):
        session.fail(f"{word}: name the agent's function too, as in {word}:choose", session.REFUSED)
    if word.lstrip().startswith("{") or spelling.fold(word) in spelling.enum_words(Tactics.Style.DESCRIPTOR):
        return word
    return word if word.isalpha() and not os.path.exists(word) else Path(word)  # noqa: PTH110 - it never raises


def _load_agent(file: Path, name: str) -> Chooser:
    """As Python would run it, so that it can import its neighbours. Its own errors come with their tracebacks."""
    spec = importlib.util.spec_from_file_location(f"fracas_agent_{file.stem}", file)
    if not file.is_file() or spec is None or spec.loader is None:
        session.fail(f"{file}: there is no such file", session.REFUSED)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(file.resolve().parent))
    spec.loader.exec_module(module)
    if not callable(getattr(module, name, None)):
        session.fail(f"{file}: it has no function named {name}", session.REFUSED)
    chooser: Chooser = getattr(module, name)
    return chooser
