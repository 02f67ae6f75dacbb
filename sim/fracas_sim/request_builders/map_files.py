"""Reads the map files that a scenario file or a study file names, on the caller's side.

In the text, each `file: name` is replaced by `imported: {...}` on the same line. So no request names a path, and
errors elsewhere in the text keep their line numbers.
"""

import functools
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from fracas.v1.scenario_pb2 import ImportedMap, Map, Problem, Scenario
from fracas.v1.simulator_pb2 import ImportMapRequest
from fracas.v1.study_pb2 import Study
from fracas_sim import limits
from fracas_sim.errors import InvalidInput, ParseError, Problems, invalid_input, quote
from fracas_sim.formats import files, vtt, vtt_json
from fracas_sim.formats.reader import parse_document, read_document
from fracas_sim.formats.yaml_nodes import Node
from fracas_sim.studies.scenario_refs import scenario_refs

MapSource = str | os.PathLike[str]
"""A Universal VTT map: the text of a file, or the path of one. A `str` is never taken for a path."""

_MAY_NAME_A_FILE = re.compile("file|vtt", re.IGNORECASE)


def import_map_request(source: MapSource, square: float | None, open_doors: bool | None) -> ImportMapRequest:
    """The picture is dropped here, so that it is never sent."""
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"a map is the text of a Universal VTT file or a pathlib.Path, not {type(source).__name__}")
    try:
        data = vtt_json.parse_vtt(source if isinstance(source, str) else vtt_json.read_vtt_file(source))
        text = json.dumps(data, separators=(",", ":"))
    except ParseError as cause:
        raise invalid_input(str(cause), "vtt_text") from None
    except RecursionError:
        raise invalid_input("its JSON is nested too deeply", "vtt_text") from None
    return ImportMapRequest(vtt_text=text, square=square, open_doors=open_doors)


def named_path(folder: Path, name: str) -> Path:
    """The path that a file in that folder means by the name, which may be written as on Windows."""
    return folder / os.path.expanduser(name.replace("\\", "/").replace("\0", ""))  # noqa: PTH111


def read_with_maps(path: os.PathLike[str], kind: type[Scenario | Study]) -> str:
    """The text of a scenario file or a study file, with the maps that it names. Raises `InvalidInput`."""
    if Path(path).suffix.lower() in vtt_json.EXTENSIONS:
        raise invalid_input("this is a map, not a scenario; write a scenario that names it in map.file")
    text = files.read_file(path)
    files.validate_size(text)
    return include_maps(text, kind, Path(path).parent)


def include_maps(text: str, kind: type[Scenario | Study], folder: Path) -> str:
    """Call this only for text that came from a file in that folder. Raises `InvalidInput`."""
    if "map" not in text.lower() or not _MAY_NAME_A_FILE.search(text):
        return text
    problems, errors, replacements = Problems(), list[Problem](), dict[Node, str]()
    document = parse_document(text, kind, problems.cancel, is_editable=True)
    read_map = functools.cache(_read_map)
    for path, given in _maps(read_document(document, kind, "", problems)):
        if not given.HasField("file") or given.HasField("imported"):
            continue
        (key, value), file = document.entries[f"{path}.file"], named_path(folder, given.file.strip())
        try:
            contents = read_map(file)
        except ParseError as cause:
            errors.append(Problem(field=f"{path}.file", line=key.line, message=f"{_quote_path(file)}: {cause}"))
            continue
        if document.is_in_text(key):
            replacements |= {key: '"imported"', value: contents}
        else:  # The short form, `map: name`.
            replacements[value] = f'{{"imported": {contents}}}'
        if sum(map(len, replacements.values())) > limits.SCENARIO_BYTES:
            break
    if errors:
        raise InvalidInput(sorted([*problems.invalid_input().problems, *errors], key=lambda error: error.line))
    text = document.replace(replacements) if replacements else text
    if replacements and len(text.encode()) > limits.SCENARIO_BYTES:
        raise invalid_input(f"with the walls of its maps, {files.too_large_error().problems[0].message}")
    return text


def _maps(message: Scenario | Study) -> Iterator[tuple[str, Map]]:
    if isinstance(message, Scenario):
        yield "map", message.map
    else:
        yield from ((f"{path}.scenario.map", ref.scenario.map) for path, ref in scenario_refs(message))


def _read_map(file: Path) -> str:
    return _to_text(vtt.read_vtt(vtt_json.parse_vtt(vtt_json.read_vtt_file(file)), "", Problems()))


def _quote_path(file: Path) -> str:
    """A long path is cut at its start, since the name is at its end."""
    return quote(name if len(name := str(file)) <= 60 else f"...{name[-57:]}")


def _to_text(imported: ImportedMap) -> str:
    """One line, which is both JSON and YAML."""
    data: dict[str, object] = {"width": imported.width, "height": imported.height}
    for name in "walls", "windows", "doors":
        data[name] = [[line.x1, line.y1, line.x2, line.y2] for line in getattr(imported, name)]
    return json.dumps(data, separators=(",", ": "))
