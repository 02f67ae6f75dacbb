"""From text to a message, such as a `Scenario` or a `Study`. Each scalar is read as the type of its proto field."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor
from google.protobuf.message import Message

from fracas.v1.scenario_pb2 import Scenario
from fracas_sim.scenario import fields, spelling, study_forms
from fracas_sim.scenario.problems import Problems, Unreadable, join, plain, quote, refusal
from fracas_sim.scenario.script_do import misplaced_when
from fracas_sim.scenario.speeds import check_speeds
from fracas_sim.scenario.tree import Document, Node

M = TypeVar("M", bound=Message)

_INT32 = 2**31 - 1
_NOT_A_LIST = "expected a list: start each item with a dash, or put them in [ ]"
_EMPTY = {"", "~", "null", "Null", "NULL"}
_DOCUMENTS = {
    "Scenario": ("scenario", "name, rules and sides"),
    "Bestiary": ("bestiary", "rules, weapons and members"),
    "OddsQuestion": ("question", "dice, check or weapon"),
    "Tactics": ("player", "style, target and script"),
    "Study": ("study", "scenario, and compare, sweep or tune"),
}


@dataclass(frozen=True, eq=False, slots=True)
class _Field:
    """What the reader needs to know of a proto field. Descriptors are slow to ask."""

    name: str
    key: str
    repeated: bool
    longest: int
    message: Descriptor | None
    convert: Callable[[str], Any]
    full_name: str
    long_form: Callable[[Node], Node] | None
    choice: str  # The name of its oneof, where that has other fields.


def read_message(text: str, kind: type[M], path: str, problems: Problems) -> M:
    """Read all that can be read. Faults go to `problems`, unless nothing at all can be read."""
    message = cast(Descriptor, kind.DESCRIPTOR)
    document = (study_forms.study_document if message.name == "Study" else Document)(text, problems.cancel)
    root, (what, keys) = document.root, _DOCUMENTS[message.name]
    if root is not None and message.name == "Study" and study_forms.is_a_scenario(root):
        root = study_forms.mapping(root.line, scenario=root)
    if root is not None and message.name == "Tactics":
        root = _tactics_in(root)
    if root is None:
        raise refusal(f"the {what} is empty")
    if root.text is not None and root.text.lower().endswith((".yaml", ".yml", ".json")):
        raise refusal("this is a file's name, not its text; in Python, pass a pathlib.Path")
    if root.text is not None and message.name in fields.FROM_SCALAR:
        known = _fields(message)
        try:
            return kind(**{part: known[part].convert(root.text) for part in fields.FROM_SCALAR[message.name]})
        except Unreadable as cause:
            raise refusal(str(cause)) from None
    if not root.is_mapping:
        raise refusal(f"a {what} is a set of keys, such as {keys}", line=root.line)
    return kind(**_Reader(document, problems, path).mapping(root, message, path))


def read_field(text: str, kind: type[M], name: str, problems: Problems, *, as_item: bool = False) -> M:
    """A message with one field read from a value's text. `as_item` reads one item of that list."""
    is_nested = text.lstrip()[:1] in ("[", "{") and name not in fields.NAMES
    document = Document(text if is_nested else "", problems.cancel)
    node = document.root or Node(0, text)
    if as_item:
        item, node = node, Node(0, None)
        node.items = [item]
    root = study_forms.mapping(0, **{name: node})
    return kind(**_Reader(document, problems, "").mapping(root, cast(Descriptor, kind.DESCRIPTOR), ""))


def field_named(message: Descriptor, word: str) -> str | None:
    """In any spelling that a file allows."""
    field = _fields(message).get(spelling.fold(word))
    return field.name if field else None


def _tactics_in(root: Node) -> Node | None:
    """A player may keep the `tactics:` that it had in a scenario, and may be a script's lines alone."""
    entries = zip(root.items[::2], root.items[1::2], strict=True) if root.is_mapping else ()
    values = {spelling.fold(key.text or ""): value for key, value in entries}
    if "sides" in values:
        raise refusal("this is a scenario, not a player; give it with --scenario or scenarios=")
    if "tactics" in values and len(root.items) == 2:
        root = values["tactics"]
    if root.is_mapping or root.text is not None:
        return None if root.bare and root.text in _EMPTY else root
    tactics = Node(root.line, None)
    tactics.is_mapping, tactics.items = True, [Node(root.line, "script"), root]
    return tactics


class _Reader:
    def __init__(self, document: Document, problems: Problems, top: str) -> None:
        self._document, self._problems, self._top = document, problems, top

    def mapping(self, node: Node, message: Descriptor, path: str) -> dict[str, Any]:
        self._problems.cancel.check()
        values, chosen, omitted = dict[str, Any](), dict[str, str](), list[str]()
        for field, (key, value) in self._entries(node, message, path).items():
            inner = join(path, field.name)
            self._problems.lines[inner] = key.line
            if value.text in _EMPTY and self._is_absent(value, field):
                if field.choice != "kind":
                    continue
                value = study_forms.mapping(key.line)  # `weights:` asks for weights, with nothing more said.
            if field.choice and chosen.setdefault(field.choice, field.key) != field.key:
                self._problems.fault(inner, f"give only one of {chosen[field.choice]} and {field.key}", key.line)
            elif _means_omit(value, field):
                omitted.append(field.name)
            elif long := self._problems.attempt(inner, field.long_form, value) if field.long_form else value:
                values[field.name] = (self._list if field.repeated else self._value)(long, field, inner)
        if omitted or "omit" in values:
            values["omit"] = [field_named(message, word) or word for word in values.get("omit") or ()] + omitted
        if self._problems.speeds_in_feet and message.name in ("Scenario", "Bestiary"):
            stage = Scenario(rules=values.get("rules"), house_rules=values.get("house_rules"))
            check_speeds(path, stage if stage.rules or message.name == "Scenario" else None, self._problems)
        return values

    def _entries(self, node: Node, message: Descriptor, path: str) -> dict[_Field, tuple[Node, Node]]:
        """A mapping's own entries, and then those of its merge keys that it does not override."""
        known, entries, merged = _fields(message), dict[_Field, tuple[Node, Node]](), list[Node]()
        for place, (key, value) in enumerate(zip(node.items[::2], node.items[1::2], strict=True)):
            word, before = key.text or "", node.items[2 * place - 1].text or ""
            field = known.get(word) or known.get(spelling.fold(word))
            if field in entries:
                first = entries[field][0]
                both = f"as {quote(first.text or '')} on line {first.line} and as {quote(word)} on line {key.line}"
                self._problems.fault(join(path, field.name), f"this key is given twice, {both}", key.line)
            elif field is not None:
                entries[field] = key, value
            elif word == "<<":
                merged += self._merge_sources(value, path)
            elif place and before[-1:].isdigit() and word[:1].isdigit() and value.text == "":
                cause = f"inside braces, the comma in {quote(f'{before},{word}')} starts a new key"
                self._problems.fault(path, f"{cause}; {spelling.COMMA_ADVICE}", key.line)
            elif not (path == self._top or message.name == "Scenario") or not (
                word == "$schema" or word.startswith("x-")
            ):  # For editors and anchors.
                self._unknown_key(key, message, path)
        for source in merged:
            entries = self._entries(source, message, path) | entries
        return entries

    def _merge_sources(self, node: Node, path: str) -> Iterator[Node]:
        for source in [node] if node.is_mapping or node.text is not None else node.items:
            if source.is_mapping:
                yield source
            else:
                self._problems.fault(join(path, "<<"), "only a set of keys can be merged", source.line)

    def _unknown_key(self, key: Node, message: Descriptor, path: str) -> None:
        word = key.text or ""
        names = {field.key: field.name for field in _fields(message).values()}
        cause = spelling.unknown("key", word, names)
        homes = [f.key for f in _fields(message).values() if f.message and spelling.fold(word) in _fields(f.message)]
        if len(set(homes)) == 1 and spelling.fold(word) != "items":
            cause = f"unknown key {quote(word)} here; it belongs under {homes[0]}"
        elif spelling.fold(word) in ("bestiary", "bestiaries"):
            cause = "a file cannot name a bestiary; give it beside the file, with --bestiary or bestiaries="
        elif spelling.fold(word) in fields.AGAINST_ADVANTAGE:
            where = "" if "advantage" in names else " on a weapon, a check or a condition"
            cause = f"unknown key {quote(word)}; write a negative advantage{where}, such as advantage: -1"
        elif spelling.fold(word) == spelling.fold("anyone_dies") and "dead" in names:
            cause = f"only an estimate has {quote(word)}; use dead, the mean number who die, which is never less"
        elif message.name == "ScriptLine" and (form := misplaced_when(word)):
            self._problems.fault(path, form, key.line)
            return
        elif meant := spelling.nearest(word.partition(":")[0], names):
            self._problems.spoil(join(path, names[meant]))  # Or it would be reported as missing too.
            if ":" in word:
                cause = f"unknown key {quote(word)}; put a space after the colon"
        self._problems.fault(join(path, plain(word[:60])), cause, key.line)

    def _is_absent(self, node: Node, field: _Field) -> bool:
        """Whether a null means nothing. In YAML, Null can be somebody's name."""
        return node.bare and (field.name not in fields.NAMES or not node.text or self._document.is_json)

    def _list(self, node: Node, field: _Field, path: str) -> list[Any] | None:
        is_list = node.text is None and not node.is_mapping
        if not is_list and not _is_one_item(node, field):
            self._problems.fault(path, _NOT_A_LIST, node.line)
            return None
        values: list[Any] = []
        items = node.items if is_list else [node]
        for number, item in enumerate(items[: field.longest + 1]):  # One over is enough for the checker to refuse.
            inner = f"{path}[{number}]"
            self._problems.lines[inner] = item.line
            value = self._value(item, field, inner)
            values.append(value if value is not None else {} if field.message else "" if field.convert is str else 0)
        return values

    def _value(self, node: Node, field: _Field, path: str) -> Any:
        try:
            if field.message is not None:
                return self._message(node, field.message, path)
            if node.text is not None:
                value = field.convert(node.text)
                if field.full_name in fields.TARGET_NUMBERS and node.text[:1].isalpha():
                    self._problems.target_words[path] = node.text
                if field.full_name in fields.SPEEDS and spelling.is_in_feet(node.text):
                    self._problems.speeds_in_feet[path] = node.line
                return value
            if node.span and field.convert is str and not self._document.is_json:
                return self._document.line(node.line)[slice(*node.span)]  # The name [red] looks like a list to YAML.
            raise Unreadable("expected a single value, not a list or a set of keys")
        except Unreadable as cause:
            self._problems.fault(path, str(cause), node.line)
            return None

    def _message(self, node: Node, message: Descriptor, path: str) -> dict[str, Any]:
        known, name = _fields(message), message.name
        unwrapped = name in fields.WRAPPERS and node.items and node.items[0].text != fields.WRAPPERS[name]
        if node.is_mapping and not unwrapped:
            return self.mapping(node, message, path)
        if node.text is not None and name in fields.FROM_SCALAR:
            return {part: known[part].convert(node.text) for part in fields.FROM_SCALAR[name]}
        if name in fields.WRAPPERS:
            inner = fields.WRAPPERS[name]
            if (node.text or "").lower() in spelling.NOTHING_WORDS:
                return {}
            return {inner: self._list(node, known[inner], join(path, inner))}
        if name in fields.FROM_LIST:
            parts = fields.FROM_LIST[name]
            if len(node.items) != len(parts):
                raise Unreadable(f"expected [{', '.join(parts)}]")
            return {p: self._value(item, known[p], join(path, p)) for p, item in zip(parts, node.items, strict=True)}
        keys = [known[field.name].key for field in message.fields if field.name != "base"]
        raise Unreadable(f"expected a set of keys, such as {' or '.join(keys[:2])}")


def _means_omit(node: Node, field: _Field) -> bool:
    if field.full_name in fields.OMITTED_WHEN_EMPTY:
        return node.text.lower() in spelling.NOTHING_WORDS if node.text else not node.items
    return (
        field.full_name in fields.OMITTED_WHEN_UNLIMITED and spelling.fold(node.text or "") in spelling.UNLIMITED_WORDS
    )


def _is_one_item(node: Node, field: _Field) -> bool:
    """It needs no list around it. Several items with commas between them, or keyed by their names, do."""
    if node.text is not None:
        return "," not in node.text and "\n" not in node.text.strip()
    known = _fields(field.message) if field.message else {}
    return any(key.text == "<<" or spelling.fold(key.text or "") in known for key in node.items[::2])


@functools.cache
def _fields(message: Descriptor) -> dict[str, _Field]:
    """A message's fields, by name and by each folded spelling."""
    known = {}
    for descriptor in message.fields:
        name, full = descriptor.name, f"{message.name}.{descriptor.name}"
        key, longest = fields.FILE_KEYS.get(full, name), fields.LONGEST_LISTS.get(full, (0, ""))[0]
        convert = _converter(descriptor, full)
        inner, oneof = descriptor.message_type, descriptor.containing_oneof
        long_form = study_forms.LONG_FORMS.get(full) or study_forms.LONG_FORMS.get(inner.name if inner else "")
        choice = oneof.name if oneof and len(oneof.fields) > 1 else ""
        field = _Field(name, key, descriptor.is_repeated, longest, inner, convert, full, long_form, choice)
        for word in name, spelling.fold(name), key, *fields.OTHER_KEYS.get(full, ()):
            known[word] = field
    return known


def _converter(field: FieldDescriptor, full_name: str) -> Callable[[str], Any]:
    if field.enum_type is not None:
        return functools.partial(_read_enum, field.enum_type, field.name.replace("_", " "))
    if field.type == FieldDescriptor.TYPE_BOOL:
        return lambda text: spelling.read_word(text, "switch value", spelling.SWITCH_WORDS)
    if field.type == FieldDescriptor.TYPE_DOUBLE:
        return spelling.read_share if full_name in fields.SHARES else lambda text: float(spelling.read_number(text))
    if field.type == FieldDescriptor.TYPE_UINT64:
        return _read_count
    if field.type != FieldDescriptor.TYPE_INT32:
        return str
    read = spelling.read_defence if full_name in fields.TARGET_NUMBERS else spelling.read_whole
    read = spelling.read_count if full_name == "Sweep.sample" else read
    read = spelling.read_metres if full_name in fields.METRES else read
    return lambda text: max(-_INT32, min(_INT32, read(text)))  # Still far past every limit, for the checker to refuse.


def _read_count(text: str) -> int:
    if not 0 <= (count := spelling.read_count(text)) < 2**64:
        raise Unreadable("this is too large" if count > 0 else "this must not be negative")
    return count


def _read_enum(enum: EnumDescriptor, what: str, text: str) -> int:
    if text in enum.values_by_name:  # As proto JSON writes it.
        return int(enum.values_by_name[text].number)
    return spelling.read_word("three_d6" if spelling.fold(text) == "3d6" else text, what, spelling.enum_words(enum))
