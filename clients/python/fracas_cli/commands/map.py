"""`fracas map`, which prints the map of a scenario or of a Universal VTT file."""

import io
import sys
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

import fracas_sim
from fracas.v1.scenario_pb2 import Map, Problem, Scenario
from fracas_cli import output
from fracas_cli.exit_codes import INVALID, fail
from fracas_cli.flag_types import option, parse_length
from fracas_cli.inputs import Inputs
from fracas_cli.options import Bestiaries
from fracas_sim import limits
from fracas_sim.errors import InvalidInput, ParseError, Problems, invalid_input
from fracas_sim.formats import files, vtt_json
from fracas_sim.formats.reader import read_message
from fracas_sim.formats.writer import write_scenario
from fracas_sim.request_builders.estimate import validate_request
from fracas_sim.scenario.maps.resolve import resolve_map
from fracas_sim.scenario.prepare import Encounter, prepare
from fracas_sim.scenario.validate.ranges import validate_ranges

_VTT_EXTENSIONS = (*vtt_json.EXTENSIONS, ".png", ".jpg", ".jpeg", ".webp")  # A picture gets the importer's advice.


def show_map(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A scenario or a Universal VTT file, or - for standard input.")
    ],
    square: Annotated[
        float | None, option("M", "The length of a VTT file's square: 1.5, 5ft. Default 1 m.", parser=parse_length)
    ] = None,
    open_doors: Annotated[bool, typer.Option("--open-doors", help="Open a VTT file's doors.")] = False,
    bestiary: Bestiaries = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the Map message as JSON.")] = False,
    as_yaml: Annotated[bool, typer.Option("--yaml", help="Print the map as segments, for a scenario.")] = False,
) -> None:
    """Print a map with its coordinates and doors, and where everyone starts."""
    from fracas_cli.map_view.view import print_map

    if as_json and as_yaml:
        fail("give only one of --json and --yaml", INVALID)
    inputs, errors = Inputs(file, bestiary, {"square": "--square"}, {"vtt_text": _name_of(file)}), list[Problem]()
    with inputs.exit_if_invalid():
        data = _read_bytes(sys.stdin.buffer) if file == "-" else files.read_with(_read_bytes, Path(file))
        if file.lower().endswith(_VTT_EXTENSIONS) or b'"map_size"' in data.replace(b"\0", b""):
            resolved, encounter = _import(data, square, open_doors, inputs), None
        elif square is not None or open_doors:
            fail(
                "--square and --open-doors are for a Universal VTT file; a scenario has them as keys of its map",
                INVALID,
            )
        else:
            if file == "-":
                inputs.text = files.read_stream(io.BytesIO(data))
            resolved, encounter, errors = _read_scenario(inputs)
        if as_json:
            output.print_json(resolved)
        elif as_yaml:
            sys.stdout.buffer.write(write_scenario(Scenario(map=resolved)).encode())
        else:
            print_map(resolved, encounter)
        if errors:
            sys.stdout.flush()
            raise InvalidInput(errors)


def _name_of(file: str) -> str:
    return "standard input" if file == "-" else file


def _read_bytes(stream: BinaryIO) -> bytes:
    return stream.read(limits.MAP_FILE_BYTES + 1)


def _import(data: bytes, square: float | None, open_doors: bool, inputs: Inputs) -> Map:
    try:
        text = vtt_json.read_vtt_stream(io.BytesIO(data))
    except ParseError as cause:
        raise invalid_input(str(cause)) from None
    imported = fracas_sim.import_map(text, square=square, open_doors=open_doors)
    inputs.print_problems(imported.warnings, "warning")
    return imported.map


def _read_scenario(inputs: Inputs) -> tuple[Map, Encounter | None, list[Problem]]:
    """The map is returned despite errors elsewhere, since seeing it is the way to fix a place. It needs no sides."""
    problems = Problems()
    scenario = read_message(inputs.text, Scenario, "", problems)
    if not scenario.HasField("map"):
        problems.raise_errors()
        raise invalid_input("this scenario has no map, so it is played on an open field")
    validate_ranges(scenario.map, "map", problems)
    resolved = resolve_map(scenario.map, problems)
    if resolved is None:
        raise problems.invalid_input()
    if not scenario.sides:
        inputs.print_problems(problems.warnings(), "warning")
        return resolved, None, problems.invalid_input().problems
    try:
        encounter = prepare(validate_request(inputs.text, inputs.bestiaries), Problems())
    except InvalidInput as error:
        return resolved, None, error.problems
    inputs.print_problems(encounter.warnings, "warning")
    return (encounter.arena and encounter.arena.map) or resolved, encounter, []
