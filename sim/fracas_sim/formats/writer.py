"""Writes a `Scenario` or a `Bestiary` as YAML, in the short forms that people use."""

from collections.abc import Callable
from typing import Any

import yaml
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.scenario_pb2 import Map, Scenario, Segment
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import escape_unprintable
from fracas_sim.formats import field_specs, scalars
from fracas_sim.formats.yaml_nodes import CURLY_QUOTES


class _Drawing(str):
    """Text to be written as a literal block."""


def write_scenario(scenario: Scenario | Bestiary, cancel: Cancel | None = None) -> str:
    """The largest scenario takes ten seconds, so this can be cancelled."""
    check, curly = (cancel or Cancel()).check, tuple(CURLY_QUOTES)

    class Dumper(yaml.SafeDumper):
        def represent_data(self, data: Any) -> yaml.Node:
            check()
            if isinstance(data, _Drawing):
                return self.represent_scalar("tag:yaml.org,2002:str", str(data), style="|")
            node = super().represent_data(data)
            if isinstance(node, yaml.ScalarNode) and (not node.value.isprintable() or node.value.startswith(curly)):
                node.style = '"'  # A line break needs an escape, and the reader would strip curly quotes.
            return node

        def emit(self, event: yaml.Event) -> None:
            check()
            super().emit(event)

    data = _message_to_data(scenario, check)
    text = yaml.dump(data, Dumper=Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)
    return "\n".join(map(escape_unprintable, text.split("\n")))  # Unprintables are in double quotes, so they read back.


def _message_to_data(message: Message, check: Callable[[], None]) -> Any:
    check()
    name = message.DESCRIPTOR.name
    values: dict[str, Any] = {}
    for field, value in message.ListFields():
        key = field_specs.FILE_KEYS.get(f"{name}.{field.name}", field.name)
        if field.is_repeated:
            values[key] = [_value_to_data(field, item, check) for item in value]
        elif field.enum_type is None or value != 0:
            values[key] = _value_to_data(field, value, check)
    if isinstance(message, Map) and message.drawing:
        values["drawing"] = _to_block(message.drawing)
    if name in field_specs.WRAPPERS:
        return values.get(field_specs.WRAPPERS[name], [])
    if tuple(values) == field_specs.FROM_LIST.get(name):
        return list(values.values())
    if name == "Morale" and values.get("when", "").lower() in scalars.NOTHING_WORDS:
        return values  # Alone, that word would mean no morale.
    if tuple(values) == field_specs.FROM_SCALAR.get(name) and len(set(values.values())) == 1:
        return next(iter(values.values()))
    return values


def _to_block(drawing: str) -> str:
    """Blanks at the end of a row mean nothing, and would make YAML write the drawing on one line, in quotes."""
    rows = [row.rstrip() for row in drawing.replace("\u00a0", " ").split("\n")] if "\n" in drawing else [drawing]
    return _Drawing("\n".join(rows)) if all(map(str.isprintable, rows)) else drawing


def _value_to_data(field: FieldDescriptor, value: Any, check: Callable[[], None]) -> Any:
    if field.message_type is not None:
        return _message_to_data(value, check)
    if field.enum_type is not None:
        return scalars.enum_word(field.enum_type, value)
    if field.containing_type is Segment.DESCRIPTOR:
        value = round(value, field_specs.SEGMENT_DECIMALS)
    return int(value) if isinstance(value, float) and value.is_integer() else value
