"""Parses text into a message, such as a `Scenario` or a `Study`. Each scalar is read as its proto field's type."""

import functools
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor
from google.protobuf.message import Message

from fracas.v1.scenario_pb2 import Scenario
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import ParseError, Problems, escape_unprintable, invalid_input, join_path, quote
from fracas_sim.formats import (
    field_specs,
    hints,
    map_shorthand,
    plan_shorthand,
    scalars,
    stat_block_shorthand,
    study_shorthand,
)
from fracas_sim.formats.speeds import validate_speeds
from fracas_sim.formats.yaml_nodes import Document, Node, list_node, mapping_node

M = TypeVar("M", bound=Message)

_MAX_INT32 = 2**31 - 1
_NOT_A_LIST = "expected a list: start each item with a dash, or put them in [ ]"
_NULL_WORDS = {"", "~", "null", "Null", "NULL"}
_DOCUMENTS = {
    "Scenario": ("scenario", "name, rules and sides"),
    "Bestiary": ("bestiary", "rules, weapons and members"),
    "OddsQuestion": ("question", "dice, check or weapon"),
    "Tactics": ("player", "style, target and script"),
    "Study": ("study", "scenario, and compare, sweep or tune"),
}


class _Field:
    """Cached facts about a proto field, since descriptors are slow to query."""

    def __init__(self, parent: Descriptor, field: FieldDescriptor) -> None:
        self.name, self.full_name = field.name, f"{parent.name}.{field.name}"
        self.key = field_specs.FILE_KEYS.get(self.full_name, field.name)
        self.repeated, self.message = field.is_repeated, field.message_type
        self.max_items, _what = field_specs.MAX_LIST_LENGTHS.get(self.full_name, (0, ""))
        self.convert = _converter(field, self.full_name)
        expanders = study_shorthand.EXPANDERS | plan_shorthand.EXPANDERS | {"Map": map_shorthand.expand_map}
        expanders |= stat_block_shorthand.EXPANDERS
        oneof = field.containing_oneof
        self.expand = expanders.get(self.full_name) or expanders.get(self.message.name if self.message else "")
        self.oneof = oneof.name if oneof and len(oneof.fields) > 1 else ""  # An optional field is a oneof by itself.


def read_message(text: str, kind: type[M], path: str, problems: Problems) -> M:
    """Read as much as possible. Errors go to `problems`, and are raised only if nothing can be read."""
    return read_document(parse_document(text, kind, problems.cancel), kind, path, problems)


def parse_document(text: str, kind: type[Message], cancel: Cancel, *, is_editable: bool = False) -> Document:
    parse = study_shorthand.parse_study_document if kind.DESCRIPTOR.name == "Study" else Document
    return parse(text, cancel, is_editable)


def read_document(document: Document, kind: type[M], path: str, problems: Problems) -> M:
    """Like `read_message`, for text that is already parsed."""
    descriptor = cast(Descriptor, kind.DESCRIPTOR)
    root, (what, keys) = document.root, _DOCUMENTS[descriptor.name]
    if root is not None:
        _reject_other_kind(root, what)
    if root is not None and descriptor.name == "Study" and study_shorthand.is_scenario(root):
        root = mapping_node(root.line, scenario=root)
    if root is not None and descriptor.name == "Tactics":
        root = _extract_tactics(root)
    if root is None:
        raise invalid_input(f"the {what} is empty")
    if root.text is not None and root.text.lower().endswith((".yaml", ".yml", ".json")):
        raise invalid_input("this is a file's name, not its text; in Python, pass a pathlib.Path")
    if not root.is_mapping and (root.text is None or descriptor.name not in field_specs.FROM_SCALAR):
        raise invalid_input(f"a {what} is a set of keys, such as {keys}", line=root.line)
    try:
        return kind(**_Reader(document, problems, path).read_message(root, descriptor, path))
    except ParseError as error:
        raise invalid_input(str(error)) from None


def read_field(text: str, kind: type[M], name: str, problems: Problems, *, as_item: bool = False) -> M:
    """A message with one field read from a value's text. `as_item` reads one item of that list."""
    is_nested = text.lstrip()[:1] in ("[", "{") and name not in field_specs.NAMES
    document = Document(text if is_nested else "", problems.cancel)
    node = document.root or Node(0, text)
    root = mapping_node(0, **{name: list_node(0, [node]) if as_item else node})
    return kind(**_Reader(document, problems, "").read_mapping(root, cast(Descriptor, kind.DESCRIPTOR), ""))


def find_field_name(descriptor: Descriptor, word: str) -> str | None:
    """The proto name of a key, in any spelling that a file allows."""
    field = _field_index(descriptor).get(scalars.fold(word))
    return field.name if field else None


def _reject_other_kind(root: Node, what: str) -> None:
    """One error for a study or a saved result in the wrong place, and not one for each of its keys."""
    keys = {scalars.fold(key.text or "") for key, _ in root.pairs()}
    if {"engineversion", "confidence"} <= keys or keys == {"events"} or {"state", "result"} <= keys:
        advice = "" if keys == {"events"} else "; `fracas report` shows it"
        raise invalid_input(f"this is a saved result, not a {what}{advice}")
    if what != "study" and "scenario" in keys and not keys & {"sides", "faults"}:
        advice = "run it with `fracas study`, or give the scenario that it names"
        raise invalid_input(f"this is a study, not a {what}; {advice}")


def _extract_tactics(root: Node) -> Node | None:
    """A player's file may keep the `tactics:` key from a scenario, or may hold only a script's lines."""
    values = {scalars.fold(key.text or ""): value for key, value in root.pairs()}
    if "sides" in values:
        raise invalid_input("this is a scenario, not a player; give it with --scenario or scenarios=")
    if "tactics" in values and len(root.items) == 2:
        root = values["tactics"]
    if root.is_mapping or root.text is not None:
        return None if root.bare and root.text in _NULL_WORDS else root
    return mapping_node(root.line, script=root)


class _Reader:
    def __init__(self, document: Document, problems: Problems, root_path: str) -> None:
        self._document, self._problems, self._root_path = document, problems, root_path

    def read_mapping(self, node: Node, descriptor: Descriptor, path: str) -> dict[str, Any]:
        self._problems.cancel.check()
        values, chosen, omitted = dict[str, Any](), dict[str, str](), list[str]()
        for field, (key, value) in self._entries(node, descriptor, path).items():
            inner = join_path(path, field.name)
            self._problems.lines[inner] = key.line
            if self._document.is_editable:
                self._document.entries[inner] = key, value
            if value.text in _NULL_WORDS and self._is_absent(value, field):
                if field.full_name in ("Scenario.map", "Map.drawing"):
                    self._problems.attempt(inner, map_shorthand.validate_absent, key, self._document)
                if field.oneof != "kind":
                    continue
                value = mapping_node(key.line)  # A bare `weights:` means the defaults.
            if field.oneof and chosen.setdefault(field.oneof, field.key) != field.key:
                self._problems.add_error(inner, f"give only one of {chosen[field.oneof]} and {field.key}", key.line)
            elif _means_omit(value, field):
                omitted.append(field.name)
            elif expanded := self._problems.attempt(inner, field.expand, value) if field.expand else value:
                values[field.name] = (self._read_list if field.repeated else self._read_value)(expanded, field, inner)
        if omitted or "omit" in values:
            values["omit"] = [find_field_name(descriptor, word) or word for word in values.get("omit") or ()] + omitted
        if self._problems.speeds_in_feet and descriptor.name in ("Scenario", "Bestiary"):
            context = Scenario(rules=values.get("rules"), house_rules=values.get("house_rules"))
            validate_speeds(path, context if context.rules or descriptor.name == "Scenario" else None, self._problems)
        return values

    def _entries(self, node: Node, descriptor: Descriptor, path: str) -> dict[_Field, tuple[Node, Node]]:
        """A mapping's own entries, and then those of its merge keys that it does not override."""
        known, entries, merged = _field_index(descriptor), dict[_Field, tuple[Node, Node]](), list[Node]()
        allows_extras = path == self._root_path or descriptor.name == "Scenario"  # Keys for editors and anchors.
        for index, (key, value) in enumerate(node.pairs()):
            word, previous = key.text or "", node.items[2 * index - 1].text or ""
            field = known.get(word) or known.get(scalars.fold(word))
            if field in entries:
                first = entries[field][0]
                both = f"as {quote(first.text or '')} on line {first.line} and as {quote(word)} on line {key.line}"
                self._problems.add_error(join_path(path, field.name), f"this key is given twice, {both}", key.line)
            elif field is not None:
                entries[field] = key, value
            elif word == "<<":
                merged += self._merge_sources(value, path)
            elif index and previous[-1:].isdigit() and word[:1].isdigit() and value.text == "":
                message = f"inside braces, the comma in {quote(f'{previous},{word}')} starts a new key"
                self._problems.add_error(path, f"{message}; {scalars.COMMA_ADVICE}", key.line)
            elif value.text == "" and _ends_with_types(entries):
                message = f"inside braces, the comma before {quote(word)} starts a new key; put the list in [ ]"
                self._problems.add_error(path, message, key.line)
            elif not (allows_extras and (word == "$schema" or word.startswith("x-"))):
                self._report_unknown_key(key, descriptor, path)
        for source in merged:
            entries = self._entries(source, descriptor, path) | entries
        return entries

    def _merge_sources(self, node: Node, path: str) -> Iterator[Node]:
        for source in study_shorthand.as_list(node).items:
            if source.is_mapping:
                yield source
            else:
                self._problems.add_error(join_path(path, "<<"), "only a set of keys can be merged", source.line)

    def _report_unknown_key(self, key: Node, descriptor: Descriptor, path: str) -> None:
        word, fields = key.text or "", _field_index(descriptor).values()
        names = {field.key: field.name for field in fields}
        message, folded = scalars.format_unknown("key", word, names), scalars.fold(word)
        parents = [f.key for f in fields if f.message and folded in _field_index(f.message)]
        if hint := hints.key_hint(descriptor.name, word):
            message = f"unknown key {quote(word)}; {hint}"
        elif len(set(parents)) == 1 and folded != "items":
            message = f"unknown key {quote(word)} here; it belongs under {parents[0]}"
            message += next((f", or did you mean {quote(key)}?" for key in names if key.startswith(f"{word}_")), "")
        elif folded in ("bestiary", "bestiaries"):
            message = "a file cannot name a bestiary; give it beside the file, with --bestiary or bestiaries="
        elif folded in field_specs.DISADVANTAGE_KEYS:
            where = "" if "advantage" in names else " on a weapon, a check or a condition"
            message = f"unknown key {quote(word)}; write a negative advantage{where}, such as advantage: -1"
        elif descriptor.name == "ScriptLine" and (hint := scalars.misplaced_when_hint(word)):
            self._problems.add_error(path, hint, key.line)
            return
        elif suggestion := scalars.closest_match(word.partition(":")[0], names):
            self._problems.mark_invalid(join_path(path, names[suggestion]))  # Or it would be reported as missing too.
            if ":" in word:
                message = f"unknown key {quote(word)}; put a space after the colon"
        self._problems.add_error(join_path(path, escape_unprintable(word[:60])), message, key.line)

    def _is_absent(self, node: Node, field: _Field) -> bool:
        """Whether a YAML null leaves the field unset. In YAML, Null can be a name."""
        return node.bare and (field.name not in field_specs.NAMES or not node.text or self._document.is_json)

    def _read_list(self, node: Node, field: _Field, path: str) -> list[Any] | None:
        is_list = node.text is None and not node.is_mapping
        if not is_list and not _is_one_item(node, field):
            self._problems.add_error(path, _NOT_A_LIST, node.line)
            return None
        values: list[Any] = []
        items = node.items if is_list else [node]
        for number, item in enumerate(items[: field.max_items + 1]):  # One extra is enough to fail validation.
            inner = f"{path}[{number}]"
            self._problems.lines[inner] = item.line
            value = self._read_value(item, field, inner)
            values.append(value if value is not None else {} if field.message else "" if field.convert is str else 0)
        return values

    def _read_value(self, node: Node, field: _Field, path: str) -> Any:
        try:
            if field.message is not None:
                return self.read_message(node, field.message, path)
            if field.full_name == "Map.drawing":
                return map_shorthand.drawing_text(node, self._document)
            if node.text is not None:
                value = field.convert(node.text)
                if field.full_name in field_specs.TARGET_NUMBERS and node.text[:1].isalpha():
                    self._problems.target_words[path] = node.text
                if field.full_name in field_specs.SPEEDS and scalars.is_in_feet(node.text):
                    self._problems.speeds_in_feet[path] = node.line
                return value
            if node.span and field.convert is str and not self._document.is_json:
                return self._document.line(node.line)[slice(*node.span)]  # The name [red] looks like a list to YAML.
            raise ParseError("expected a single value, not a list or a set of keys")
        except ParseError as error:
            self._problems.add_error(
                path, hints.describe_value_error(field.full_name, node.text or "", error), node.line
            )
            return None

    def read_message(self, node: Node, descriptor: Descriptor, path: str) -> dict[str, Any]:
        known, name = _field_index(descriptor), descriptor.name
        unwrapped = name in field_specs.WRAPPERS and node.items and node.items[0].text != field_specs.WRAPPERS[name]
        if node.is_mapping and not unwrapped:
            return self.read_mapping(node, descriptor, path)
        if node.text is not None and name in field_specs.FROM_SCALAR:
            return {part: known[part].convert(node.text) for part in field_specs.FROM_SCALAR[name]}
        if name in field_specs.WRAPPERS:
            inner = field_specs.WRAPPERS[name]
            if (node.text or "").lower() in scalars.NOTHING_WORDS:
                return {}
            return {inner: self._read_list(node, known[inner], join_path(path, inner))}
        if name in field_specs.FROM_LIST:
            parts = field_specs.FROM_LIST[name]
            if len(node.items) != len(parts):
                raise ParseError(f"expected [{', '.join(parts)}]")
            items = zip(parts, node.items, strict=True)
            return {part: self._read_value(item, known[part], join_path(path, part)) for part, item in items}
        keys = [known[field.name].key for field in descriptor.fields if field.name != "base"]
        raise ParseError(f"expected a set of keys, such as {' or '.join(keys[:2])}")


def _means_omit(node: Node, field: _Field) -> bool:
    if field.full_name in field_specs.OMITTED_WHEN_EMPTY:
        return node.text.lower() in scalars.NOTHING_WORDS if node.text else field.repeated and not node.items
    can_be_unlimited = field.full_name in field_specs.OMITTED_WHEN_UNLIMITED
    return can_be_unlimited and scalars.fold(node.text or "") in scalars.UNLIMITED_WORDS


def _ends_with_types(entries: dict[_Field, tuple[Node, Node]]) -> bool:
    """Whether the last key so far is one such as `resists`, with a lone word."""
    last = next(reversed(entries), None)
    return last is not None and last.full_name in stat_block_shorthand.EXPANDERS and bool(entries[last][1].text)


def _is_one_item(node: Node, field: _Field) -> bool:
    """Whether the node is one item, which needs no list. Comma-separated or name-keyed items do need one."""
    if node.text is not None:
        return "," not in node.text and "\n" not in node.text.strip()
    known = _field_index(field.message) if field.message else {}
    return any(key.text == "<<" or scalars.fold(key.text or "") in known for key in node.items[::2])


@functools.cache
def _field_index(message: Descriptor) -> dict[str, _Field]:
    """A message's fields, by name and by each folded spelling."""
    known = {}
    for descriptor in message.fields:
        field = _Field(message, descriptor)
        for word in field.name, scalars.fold(field.name), field.key, *field_specs.KEY_ALIASES.get(field.full_name, ()):
            known[word] = field
    return known


def _converter(field: FieldDescriptor, full_name: str) -> Callable[[str], Any]:
    if parse_own := stat_block_shorthand.PARSERS.get(full_name):
        return lambda text: _clamp_int32(parse_own(text))
    if field.enum_type is not None:
        return functools.partial(_parse_enum, field.enum_type, field.name.replace("_", " "))
    if field.type == FieldDescriptor.TYPE_BOOL:
        return lambda text: scalars.parse_word(text, "switch value", scalars.SWITCH_WORDS)
    if full_name == "Map.square":
        return scalars.parse_length
    if field.type == FieldDescriptor.TYPE_DOUBLE:
        is_proportion = full_name in field_specs.PROPORTIONS
        return scalars.parse_proportion if is_proportion else lambda text: float(scalars.parse_number(text))
    if field.type == FieldDescriptor.TYPE_UINT64:
        return _parse_uint64
    if field.type != FieldDescriptor.TYPE_INT32:
        return str
    parse = scalars.parse_target_number if full_name in field_specs.TARGET_NUMBERS else scalars.parse_int
    parse = scalars.parse_count if full_name == "Sweep.sample" else parse
    parse = scalars.parse_metres if full_name in field_specs.METRES else parse
    return lambda text: _clamp_int32(parse(text))


def _clamp_int32(value: int) -> int:
    """A clamped value still fails validation."""
    return max(-_MAX_INT32, min(_MAX_INT32, value))


def _parse_uint64(text: str) -> int:
    if not 0 <= (count := scalars.parse_count(text)) < 2**64:
        raise ParseError("this is too large" if count > 0 else "this must not be negative")
    return count


def _parse_enum(enum: EnumDescriptor, what: str, text: str) -> int:
    if text in enum.values_by_name:  # As proto JSON writes it.
        return int(enum.values_by_name[text].number)
    return scalars.parse_word("three_d6" if scalars.fold(text) == "3d6" else text, what, scalars.enum_words(enum))
