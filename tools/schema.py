"""The JSON Schema of a scenario file, from the protos' comments and the reader's own tables."""

from collections.abc import Iterable
from typing import Any

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorProto, FileDescriptorSet

from fracas.v1.scenario_pb2 import Scenario
from fracas_sim import limits
from fracas_sim.scenario import fields, spelling

Schema = dict[str, Any]

_FRACTION = {"type": "string", "pattern": "^(1/[2-9]|[½⅓¼⅛])$"}
_WITH_UNIT = {"type": "string", "pattern": "^[0-9]+(\\.[0-9]{1,2})? ?(m|ft|')$"}
_SPAN = {"type": "string", "pattern": "^[0-9]+ ?(-|to) ?[0-9]+ ?(m|ft)?$"}


def build_schema(described: FileDescriptorSet) -> Schema:
    builder = _Builder(dict(_comments(described)))
    top = builder.mapping(Scenario.DESCRIPTOR)
    top["properties"]["$schema"] = {"type": "string"}
    top["properties"]["sides"]["minItems"] = 2
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Fracas scenario",
        **top,
        "required": ["sides"],
        "patternProperties": {"^x-": {"description": "Ignored. A place for YAML anchors."}},
        "definitions": builder.definitions,
    }


def _comments(described: FileDescriptorSet) -> Iterable[tuple[str, str]]:
    """The comment on each field of each top-level message."""
    wanted = [FileDescriptorProto.MESSAGE_TYPE_FIELD_NUMBER, DescriptorProto.FIELD_FIELD_NUMBER]
    for file in described.file:
        for place in file.source_code_info.location:
            if len(place.path) == 4 and place.path[::2] == wanted:
                message = file.message_type[place.path[1]]
                yield f"{message.name}.{message.field[place.path[3]].name}", " ".join(place.leading_comments.split())


def _file_key(message: str, field: str) -> str:
    return fields.FILE_KEYS.get(f"{message}.{field}", field)


class _Builder:
    def __init__(self, comments: dict[str, str]) -> None:
        self._comments = comments
        self.definitions: dict[str, Schema] = {}

    def mapping(self, message: Descriptor) -> Schema:
        properties = {}
        for field in message.fields:
            key = f"{message.name}.{field.name}"
            properties[_file_key(message.name, field.name)] = {
                "description": self._comments[key],
                **self._field(field, key),
            }
        required: Schema = {"required": list(fields.REQUIRED[message.name])} if message.name in fields.REQUIRED else {}
        if message.name == "Weapon":
            required = {"anyOf": [{"required": ["damage"]}, {"required": ["from"]}]}
        return {"type": "object", "properties": properties, **required, "additionalProperties": False}

    def _message(self, message: Descriptor) -> Schema:
        """Its keys, or its short form."""
        name, whole = message.name, self.mapping(message)
        parts = {
            key: {k: v for k, v in part.items() if k != "description"} for key, part in whole["properties"].items()
        }
        if name in fields.WRAPPERS:
            return dict(parts[fields.WRAPPERS[name]])
        if name in fields.FROM_SCALAR:
            spans = [_SPAN] if name == "Distance" else []
            return {"anyOf": [parts[_file_key(name, fields.FROM_SCALAR[name][0])], *spans, whole]}
        if name in fields.FROM_LIST:
            items = [parts[part] for part in fields.FROM_LIST[name]]
            return {"anyOf": [{"type": "array", "items": items, "minItems": len(items), "maxItems": len(items)}, whole]}
        return whole

    def _field(self, field: FieldDescriptor, key: str) -> Schema:
        value = self._value(field, key)
        return (
            {"type": "array", "items": value, "maxItems": fields.LONGEST_LISTS[key][0]} if field.is_repeated else value
        )

    def _value(self, field: FieldDescriptor, key: str) -> Schema:
        if field.message_type is not None:
            name = field.message_type.name
            if name not in self.definitions:
                self.definitions[name] = self._message(field.message_type)
            return {"allOf": [{"$ref": f"#/definitions/{name}"}]}
        if field.enum_type is not None:
            return {"enum": list(spelling.enum_words(field.enum_type))}
        if field.type == FieldDescriptor.TYPE_BOOL:
            return {"enum": [True, False, "on", "off", "yes", "no"]}
        if field.type == FieldDescriptor.TYPE_DOUBLE:
            fraction = {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1}
            return {"anyOf": [{"type": "integer", "minimum": 1, "maximum": limits.FIGURE}, fraction, _FRACTION]}
        if (
            field.type == FieldDescriptor.TYPE_STRING
        ):  # YAML takes a damage of 5 for a number, and the name No for false.
            return {"type": ["string", "number", "boolean"]}
        least, most = fields.range_of(key)
        whole = {"type": "integer", "minimum": least, "maximum": most}
        if key in fields.METRES:
            words = [*spelling.RANGE_WORDS, "very far"]
            return {"anyOf": [whole, {"enum": words}, _WITH_UNIT]}
        if key in fields.OMITTED_WHEN_UNLIMITED:
            return {"anyOf": [whole, {"enum": ["unlimited"]}]}
        return {"anyOf": [whole, {"enum": list(spelling.DEFENCE_WORDS)}]} if key in fields.TARGET_NUMBERS else whole
