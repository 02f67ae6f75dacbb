"""Converts the text of a Universal VTT file to a `Map` of segments."""

from fracas.v1.scenario_pb2 import Map, Problem
from fracas.v1.simulator_pb2 import ImportMapRequest, ImportMapResponse
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import InvalidInput, ParseError, Problems, invalid_input
from fracas_sim.formats.vtt import read_vtt
from fracas_sim.formats.vtt_json import parse_vtt
from fracas_sim.scenario.maps.resolve import resolve_map


def import_map(request: ImportMapRequest, cancel: Cancel) -> ImportMapResponse:
    problems = Problems(cancel)
    try:
        imported = read_vtt(parse_vtt(request.vtt_text), "vtt_text", problems)
    except ParseError as cause:
        raise invalid_input(str(cause), "vtt_text") from None
    square = request.square if request.HasField("square") else None
    resolved = resolve_map(Map(imported=imported, square=square, open_doors=request.open_doors), problems)
    if resolved is None:
        raise InvalidInput(
            Problem(field="square" if error.field == "map.square" else "vtt_text", message=error.message)
            for error in problems.invalid_input().problems
        )
    return ImportMapResponse(map=resolved, warnings=problems.warnings())
