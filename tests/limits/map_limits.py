"""The limits of a map."""

from limit_cases import Case, estimate, named

from fracas.v1.simulator_pb2 import ImportMapRequest
from fracas_sim import limits
from support.vtt_files import short_walls, vtt

_LARGEST = limits.MAP_METRES, limits.MAP_METRES


def _on_map(**keys):
    sides = [{"tactics": "simple", "members": [{"at": [x, 0]}]} for x in (0, 1)]
    size = {} if "drawing" in keys else {"width": limits.MAP_METRES, "height": limits.MAP_METRES}
    return estimate({"round_limit": 1, "map": size | keys, "sides": sides})


def _lines(count):
    return [[*start, *end] for start, end in short_walls(count)]


def _changed_doors(count):
    changes = [{"number": number + 1, "state": "open"} for number in range(limits.MAP_DOORS)]
    return _on_map(doors=[{"line": line} for line in _lines(count)] + changes)


def _import(**keys):
    return ImportMapRequest(vtt_text=vtt(**{"size": _LARGEST, **keys}))


def _file_of(size):
    return _import(image="A" * (size - len(vtt(size=_LARGEST))))


CASES = [
    Case("MAP_METRES", lambda n: _on_map(width=n)),
    Case("MAP_METRES", lambda n: _on_map(drawing=["." * n] * n), "drawing"),
    Case("MAP_METRES", lambda n: _import(size=(n, n)), "file"),
    Case("MAP_SEGMENTS", lambda n: _on_map(walls=_lines(n - 1), windows=[[9, 9, 9, 10]]), is_heavy=True),
    Case("MAP_SEGMENTS", lambda n: _import(walls=short_walls(n - 1)), "file", is_heavy=True),
    Case("MAP_DOORS", _changed_doors, message="256 doors"),
    Case(
        "MAP_DOORS",
        lambda n: _on_map(
            drawing=["...", "...", "#+#"] * 85 + ["..."], doors=[{"line": line} for line in _lines(n - 85)]
        ),
        "drawing",
    ),
    Case("MAP_DOORS", lambda n: _import(doors=short_walls(n)), "file"),
    Case("MAP_AREAS", lambda n: _on_map(areas=named(n, min=[0, 0], max=[255, 255]))),
    Case("MAP_FILE_BYTES", _file_of, is_heavy=True),
]
