"""Random maps: drawings in a scenario's text, and Universal VTT files."""

import io
import json
from random import Random
from typing import Any

from fracas.v1.simulator_pb2 import EstimateRequest, ImportMapRequest
from fracas_sim.errors import ParseError, invalid_input
from fracas_sim.formats.vtt_json import read_vtt_stream
from fracas_sim.request_builders.map_files import import_map_request
from tools.fuzz import texts

_ROOMS = ("###=#####", "#AA.#...#", "#AA.+.#.#", "#...#...#", "##//##*##", "#.....BB#", "#########")
_CHARACTERS = "##..  +/*=AB7|-─é\t@"
_SIDES = """sides:
- {start: A, tactics: tactical, members: [{weapons: [{damage: 1d6}]}]}
- {start: B, tactics: simple, members: [{}]}
"""
_EXTRAS = (
    "square: 1.5",
    "open_doors: yes",
    "doors: [{number: 2, state: locked}]",
    "walls: [[1, 1, 2.5, 3]]",
    "width: 9",
)


def scenario_with_drawing(random: Random) -> EstimateRequest:
    rows = [list(row) for row in _ROOMS]
    for _ in range(random.choice((0, 1, 1, 2, 8))):
        row = random.choice(rows)
        column = random.randrange(len(row) + 1)
        row[column : column + random.choice((0, 1, 1))] = random.choice(_CHARACTERS)
    lines = [f"drawing: {random.choice(('|', '|', '|', '|-', '|+', '>', ''))}", *(f"  {''.join(row)}" for row in rows)]
    lines += random.sample(_EXTRAS, random.choice((0, 1, 2)))
    text = "round_limit: 3\nmap:\n" + "".join(f"  {line}\n" for line in lines) + _SIDES
    return EstimateRequest(scenario_text=texts.mutate_text(text, random) if random.random() < 0.3 else text, fights=2)


def import_fields(random: Random) -> dict[str, Any]:
    return {
        "vtt_text": _vtt_text(random),
        "square": random.choice((None, 1.5, 0.3)),
        "open_doors": random.random() < 0.5,
    }


def vtt_file(random: Random) -> bytes:
    text = _vtt_text(random)
    return texts.encode_and_corrupt(text, random) if random.random() < 0.5 else text.encode()


def read_import_request(data: bytes) -> ImportMapRequest:
    try:
        return import_map_request(read_vtt_stream(io.BytesIO(data)), None, None)
    except ParseError as cause:
        raise invalid_input(str(cause)) from None


def _vtt_text(random: Random) -> str:
    def points(count: int) -> list[dict[str, float]]:
        return [{axis: round(random.uniform(-3, 15), random.choice((0, 0, 6))) for axis in "xy"} for _ in range(count)]

    data = {
        "resolution": {"map_origin": {"x": 1, "y": 2}, "map_size": {"x": random.randint(4, 12), "y": 9.0}},
        "line_of_sight": [points(random.randint(0, 6)) for _ in range(random.randint(0, 4))],
        "portals": [{"bounds": points(2), "closed": random.random() < 0.8} for _ in range(random.randint(0, 3))],
        "image": "iVBORw0KGgo=",
    }
    return texts.mutate_file(json.dumps(data), random) if random.random() < 0.6 else json.dumps(data)
