"""The JSON Schema of a scenario file, from the protos' comments and the reader's own tables."""

from collections.abc import Iterable
from typing import Any

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorProto, FileDescriptorSet

from fracas.v1.plan_pb2 import Stance
from fracas.v1.scenario_pb2 import Scenario
from fracas_sim import limits
from fracas_sim.formats import field_specs, plan_shorthand, scalars, stat_block_shorthand

Schema = dict[str, Any]

_FRACTION = {"type": "string", "pattern": "^(1/[2-9]|[½⅓¼⅛])$"}
_PERCENTAGE = {"type": "string", "pattern": "^[0-9]{1,3}(\\.[0-9]+)? ?%$"}
_WITH_UNIT = {"type": "string", "pattern": "^[0-9]+(\\.[0-9]{1,2})? ?(m|ft|')$"}
_SPAN = {"type": "string", "pattern": "^[0-9]+ ?(-|to) ?[0-9]+ ?(m|ft)?$"}
_MAP_FILE_OR_DRAWING = {"type": "string", "pattern": "\\.(dd2vtt|uvtt|df2vtt)$|\\n"}
_ROWS = {"type": "array", "items": {"type": "string"}, "maxItems": limits.MAP_METRES}
_MAP_FIELDS = {
    "Map.drawing": {"anyOf": [{"type": "string"}, _ROWS]},
    "Map.square": {"anyOf": [{"type": "number", "exclusiveMinimum": 0, "maximum": limits.MAP_METRES}, _WITH_UNIT]},
}


def build_schema(descriptors: FileDescriptorSet) -> Schema:
    builder = _SchemaBuilder(dict(_field_comments(descriptors)))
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


def _field_comments(descriptors: FileDescriptorSet) -> Iterable[tuple[str, str]]:
    """The comment on each field of each top-level message."""
    wanted = [FileDescriptorProto.MESSAGE_TYPE_FIELD_NUMBER, DescriptorProto.FIELD_FIELD_NUMBER]
    for file in descriptors.file:
        for place in file.source_code_info.location:
            if len(place.path) == 4 and place.path[::2] == wanted:
                message = file.message_type[place.path[1]]
                yield f"{message.name}.{message.field[place.path[3]].name}", " ".join(place.leading_comments.split())


def _file_key(message: str, field: str) -> str:
    return field_specs.FILE_KEYS.get(f"{message}.{field}", field)


class _SchemaBuilder:
    def __init__(self, comments: dict[str, str]) -> None:
        self._comments = comments
        self.definitions: dict[str, Schema] = {}

    def mapping(self, message: Descriptor) -> Schema:
        properties = {}
        for field in message.fields:
            key = f"{message.name}.{field.name}"
            schema = self._value(field, key)
            if field.is_repeated:
                schema = {"type": "array", "items": schema, "maxItems": field_specs.MAX_LIST_LENGTHS[key][0]}
            if key in stat_block_shorthand.EXPANDERS:
                schema = {"anyOf": [schema, {"type": "string"}]}
            if key in plan_shorthand.KEYED_BY_NAME:
                schema = {"anyOf": [schema, {"type": "object", "additionalProperties": schema["items"]}]}
            properties[_file_key(message.name, field.name)] = {"description": self._comments[key], **schema}
        keys = field_specs.REQUIRED.get(message.name)
        required: Schema = {"required": list(keys)} if keys else {}
        if message.name == "Weapon":
            required = {"anyOf": [{"required": ["damage"]}, {"required": ["from"]}]}
        return {"type": "object", "properties": properties, **required, "additionalProperties": False}

    def _message(self, message: Descriptor) -> Schema:
        """The message as a mapping, or in its short form."""
        name, schema = message.name, self.mapping(message)
        properties = schema["properties"]
        parts = {key: {k: v for k, v in part.items() if k != "description"} for key, part in properties.items()}
        if name in field_specs.WRAPPERS:
            return dict(parts[field_specs.WRAPPERS[name]])
        if name in field_specs.FROM_SCALAR:
            spans = [_SPAN] if name == "Distance" else []
            return {"anyOf": [parts[_file_key(name, field_specs.FROM_SCALAR[name][0])], *spans, schema]}
        if name == "Map":
            return {"anyOf": [_MAP_FILE_OR_DRAWING, _ROWS, schema]}
        if name in plan_shorthand.EXPANDERS:
            choice = message if message in plan_shorthand.CHOICES else Stance.DESCRIPTOR
            return {"anyOf": [{"enum": plan_shorthand.words_of(choice)}, schema]}
        if name in field_specs.FROM_LIST:
            items = [parts[part] for part in field_specs.FROM_LIST[name]]
            as_list = {"type": "array", "items": items, "minItems": len(items), "maxItems": len(items)}
            return {"anyOf": [as_list, schema]}
        return schema

    def _value(self, field: FieldDescriptor, key: str) -> Schema:
        if field.message_type is not None:
            name = field.message_type.name
            if name not in self.definitions:
                self.definitions[name] = self._message(field.message_type)
            return {"allOf": [{"$ref": f"#/definitions/{name}"}]}
        if field.enum_type is not None:
            return {"enum": list(scalars.enum_words(field.enum_type))}
        if field.type == FieldDescriptor.TYPE_BOOL:
            return {"enum": [True, False, "on", "off", "yes", "no"]}
        if key in field_specs.PROPORTIONS:
            return {"anyOf": [{"type": "number", "minimum": 0, "maximum": 1}, _PERCENTAGE]}
        if key in _MAP_FIELDS:
            return _MAP_FIELDS[key]
        if field.type == FieldDescriptor.TYPE_DOUBLE and key != "Member.size":
            return {"type": "number", "minimum": -limits.COORDINATE, "maximum": limits.COORDINATE}
        if field.type == FieldDescriptor.TYPE_DOUBLE:
            fraction = {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1}
            return {"anyOf": [{"type": "integer", "minimum": 1, "maximum": limits.FIGURE}, fraction, _FRACTION]}
        if field.type == FieldDescriptor.TYPE_STRING:  # YAML reads a damage of 5 as a number, and the name No as false.
            return {"type": ["string", "number", "boolean"]}
        low, high = field_specs.range_of(key)
        schema = {"type": "integer", "minimum": low, "maximum": high}
        if key in field_specs.METRES:
            words = [*scalars.RANGE_WORDS, "very far"]
            return {"anyOf": [schema, {"enum": words}, _WITH_UNIT]}
        if key == "Ability.recharge":
            return {"anyOf": [schema, {"type": "string", "pattern": f"^{stat_block_shorthand.RECHARGE}$"}]}
        if key in field_specs.OMITTED_WHEN_UNLIMITED:
            return {"anyOf": [schema, {"enum": ["unlimited"]}]}
        if key in field_specs.TARGET_NUMBERS:
            return {"anyOf": [schema, {"enum": list(scalars.DEFENCE_WORDS)}]}
        return schema
