"""Finds every `ScenarioRef` in a study, with its path."""

from collections.abc import Iterator
from typing import Any

from google.protobuf.message import Message

from fracas.v1.changes_pb2 import ScenarioRef
from fracas_sim.errors import join_path


def scenario_refs(part: Any, path: str = "") -> Iterator[tuple[str, ScenarioRef]]:
    for field, value in part.ListFields():
        inner = join_path(path, field.name)
        for at, item in ((f"{inner}[{n}]", v) for n, v in enumerate(value)) if field.is_repeated else [(inner, value)]:
            if isinstance(item, ScenarioRef):
                yield at, item
            elif isinstance(item, Message):
                yield from scenario_refs(item, at)
