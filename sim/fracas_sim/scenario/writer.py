"""From a `Scenario` or a `Bestiary` to the text of a file, in the short forms that people write."""

from collections.abc import Callable
from typing import Any

import yaml
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.scenario_pb2 import Scenario
from fracas_sim.cancelling import Cancel
from fracas_sim.scenario import fields, spelling
from fracas_sim.scenario.problems import plain
from fracas_sim.scenario.tree import CURLY_QUOTES


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        """Line breaks of every kind survive only as escapes, and curly quotes around a value only inside others."""
        is_safe = data.isprintable() and not data.startswith(tuple(CURLY_QUOTES))
        return self.represent_scalar("tag:yaml.org,2002:str", data, None if is_safe else '"')


_Dumper.add_representer(str, _Dumper.represent_str)


def write_scenario(scenario: Scenario | Bestiary, cancel: Cancel | None = None) -> str:
    """The largest takes ten seconds."""
    check = (cancel or Cancel()).check

    class Dumper(_Dumper):
        def represent_data(self, data: Any) -> yaml.Node:
            check()
            return super().represent_data(data)

        def emit(self, event: yaml.Event) -> None:
            check()
            super().emit(event)

    data = _message(scenario, check)
    text = yaml.dump(data, Dumper=Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)
    return "\n".join(map(plain, text.split("\n")))  # What it escapes is in double quotes, where YAML reads it back.


def _message(message: Message, check: Callable[[], None]) -> Any:
    check()
    name = message.DESCRIPTOR.name
    values = {
        fields.FILE_KEYS.get(f"{name}.{field.name}", field.name): (
            [_value(field, item, check) for item in value] if field.is_repeated else _value(field, value, check)
        )
        for field, value in message.ListFields()
        if field.enum_type is None or field.is_repeated or value != 0
    }
    if name in fields.WRAPPERS:
        return values.get(fields.WRAPPERS[name], [])
    if tuple(values) == fields.FROM_LIST.get(name):
        return list(values.values())
    if tuple(values) == fields.FROM_SCALAR.get(name) and len(set(values.values())) == 1:
        return next(iter(values.values()))
    return values


def _value(field: FieldDescriptor, value: Any, check: Callable[[], None]) -> Any:
    if field.message_type is not None:
        return _message(value, check)
    if field.enum_type is not None:
        return spelling.enum_word(field.enum_type, value)
    return int(value) if isinstance(value, float) and value.is_integer() else value
