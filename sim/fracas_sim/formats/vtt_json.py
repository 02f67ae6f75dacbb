"""Parses the JSON of a Universal VTT file, and drops its picture and its lights."""

import json
import os
from typing import Any, BinaryIO

from fracas_sim import limits
from fracas_sim.errors import InvalidInput, ParseError
from fracas_sim.formats import files

EXTENSIONS = (".dd2vtt", ".uvtt", ".df2vtt")
WALL_KEYS = ("line_of_sight", "objects_line_of_sight")

_MAX_VALUES = 50 * limits.MAP_SEGMENTS  # A cropped export keeps the whole map's walls, which can be 20 times its own.
_NOT_A_MAP = "this is not a Universal VTT map"
_TOO_LARGE = f"this is over the limit of {limits.MAP_FILE_BYTES:,} bytes (64 MiB); export a smaller picture"
_SIGNATURES = dict.fromkeys((b"\x89PNG", b"\xff\xd8\xff", b"RIFF", b"GIF8"), "a picture, which has no walls")
_SIGNATURES |= {b"PK\x03\x04": "a ZIP archive", b"%PDF": "a PDF", b"version https://git-lfs": "a Git LFS pointer"}


def read_vtt_file(path: os.PathLike[str]) -> str:
    """The file's text. Raises `ParseError`."""
    try:
        return files.read_with(read_vtt_stream, path)
    except InvalidInput as error:
        raise ParseError(error.problems[0].message) from None


def read_vtt_stream(stream: BinaryIO) -> str:
    """Only numbers and ASCII keys are ever used, so a byte that cannot be decoded does no harm."""
    data = stream.read(limits.MAP_FILE_BYTES + 1)
    if len(data) > limits.MAP_FILE_BYTES:
        raise ParseError(_TOO_LARGE)
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise ParseError(f"{_NOT_A_MAP}: it is {kind}; export the map as {', '.join(EXTENSIONS)}")
    return data.decode(json.detect_encoding(data), errors="replace")


def parse_vtt(text: str) -> dict[str, Any]:
    """The keys that a fight needs, with every number as a float. Raises `ParseError`."""
    if len(text) > limits.MAP_FILE_BYTES:
        raise ParseError(_TOO_LARGE)
    if text.count(",") + text.count("[") > _MAX_VALUES:  # Parsing that many would take seconds, and gigabytes.
        limit = f"the limit of {_MAX_VALUES:,} values, which allows for a map of {limits.MAP_SEGMENTS:,} segments"
        raise ParseError(f"this is over {limit}")
    data = _parse_json(text.removeprefix("\ufeff"))
    resolution = data.get("resolution") if isinstance(data, dict) else None
    if not isinstance(resolution, dict) or "map_size" not in resolution:
        is_project = isinstance(data, dict) and {"header", "world"} <= data.keys()
        cause = "it is a Dungeondraft project; export it first" if is_project else "it has no resolution.map_size"
        raise ParseError(f"{_NOT_A_MAP}: {cause}")
    return {key: data[key] for key in ("resolution", *WALL_KEYS, "portals") if key in data}


def _parse_json(text: str) -> Any:
    try:
        return json.loads(text, parse_int=float, strict=False)
    except RecursionError:
        raise ParseError(f"{_NOT_A_MAP}: its JSON is nested too deeply") from None
    except json.JSONDecodeError as error:
        start = text[:1_000].strip()
        if not start:
            raise ParseError(f"{_NOT_A_MAP}: it is empty") from None
        if start.lower().endswith(EXTENSIONS):
            raise ParseError("this is a file's name, not its text; in Python, pass a pathlib.Path") from None
        if not start.startswith("{"):
            raise ParseError(f"{_NOT_A_MAP}: it is not a JSON object") from None
        if not text.rstrip().endswith("}") or error.pos >= len(text.rstrip()):
            raise ParseError("its JSON does not end with its closing brace; the file may have been cut short") from None
        raise ParseError(f"this is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}") from None
