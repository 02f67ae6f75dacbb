"""`fracas parties`, and the flags that it shares with `fracas tournament`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from fracas.v1.rules_pb2 import Ruleset
from fracas.v1.simulator_pb2 import GeneratePartiesResponse
from fracas.v1.tournament_pb2 import GeneratedParties
from fracas_cli import connection, output
from fracas_cli.exit_codes import INVALID, fail
from fracas_cli.flag_types import count_option, option, parse_ruleset
from fracas_cli.inputs import Inputs
from fracas_cli.options import Json, Server
from fracas_sim.errors import escape_unprintable
from fracas_sim.request_builders.estimate import validate_integer

FLAGS = {"parties.count": "--parties", "parties.size": "--party-size", "parties.seed": "--party-seed"}
_MAX_INT32 = 2**31 - 1  # The most that the message can hold. It is over every limit, so it is still rejected.

Rules = Annotated[
    list[int] | None, option("GAME", "The parties' game. May be repeated. Default wasteland.", parser=parse_ruleset)
]
Size = Annotated[int | None, count_option("Members in a party. Default 4.")]
FirstNumber = Annotated[int | None, count_option("The first party's number. Default 1.")]
Attacker = Annotated[
    bool, typer.Option("--party-attacker", help="One side of each generated match loses at the round limit.")
]


def parties(
    parties: Annotated[int, count_option("Parties for each game. Default 1.")] = 1,
    rules: Rules = None,
    party_size: Size = None,
    party_seed: FirstNumber = None,
    party_attacker: Attacker = False,
    folder: Annotated[str | None, option("FOLDER", "Write a file for each party here, and print its path.")] = None,
    server: Server = None,
    as_json: Json = False,
) -> None:
    """Print the parties that a tournament generates, each against its copy, as scenarios."""
    if as_json and folder is not None:
        fail("give only one of --json and --folder", INVALID)
    with Inputs("", None, FLAGS).exit_if_invalid(), connection.connect(server) as simulator:
        found = simulator.generate_parties(generated_parties(parties, rules, party_size, party_seed, party_attacker))
    if as_json:
        output.print_json(found)
    elif folder is not None:
        _write_files(found, Path(folder).expanduser())
    else:
        sys.stdout.buffer.write("---\n".join(found.scenario_texts).encode())


def generated_parties(
    count: int | None, rules: list[int] | None, size: int | None, seed: int | None, attacker: bool
) -> GeneratedParties:
    """From the flags. Raises `InvalidInput`."""
    return GeneratedParties(
        rules=map(Ruleset.ValueType, rules or ()),
        count=None if count is None else max(0, min(count, _MAX_INT32)),
        size=None if size is None else max(0, min(size, _MAX_INT32)),
        seed=None if seed is None else validate_integer("parties.seed", seed),
        attacker=attacker or None,
    )


def _write_files(found: GeneratePartiesResponse, folder: Path) -> None:
    """A file that differs may have been edited, so nothing is written if there is one."""
    names = ("".join(letter if letter.isalnum() else "-" for letter in scenario.name) for scenario in found.scenarios)
    texts = {folder / f"{name}.yaml": text.encode() for name, text in zip(names, found.scenario_texts, strict=True)}
    try:
        for file, text in texts.items():
            if file.exists() and file.read_bytes() != text:
                fail(escape_unprintable(f"--folder: {file} exists, and holds something else"), INVALID)
        folder.mkdir(parents=True, exist_ok=True)
        for file, text in texts.items():
            file.write_bytes(text)
    except OSError as error:
        fail(escape_unprintable(f"--folder {folder}: the files cannot be written: {error.strerror}"))
    print(*texts, sep="\n")
