"""Parses YAML or JSON into a tree of untyped nodes with line numbers.

The tree is built from the parser's events. Scalars stay text, so that `No` and `007` can be names, and limits are
checked during parsing, before an alias bomb can expand.
"""

import json
import re
from typing import Any

import yaml

from fracas_sim import limits
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import InvalidInput, invalid_input, quote
from fracas_sim.formats.files import validate_size

CURLY_QUOTES = "“”„‘’"

_TAG_ADVICE = "put quotes around text that starts with !"
_TOO_DEEP = f"this is nested deeper than the limit of {limits.NESTING} levels"
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_ESCAPE = re.compile(r"\\(?:ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|.)", re.IGNORECASE)
_NO_BREAK_SPACE = re.compile(r"^[ \u00a0-]*+(?:\w++:\u00a0)?", re.MULTILINE)  # In the indentation, or after a key.
_BLANK_LINE_TABS = re.compile(r"^ *+\t[ \t]*+(?=[#\r\n]|\Z)", re.MULTILINE)  # Or before a comment.
_CODE_FENCE = re.compile(r"^```\w* *(?=\r?$)", re.MULTILINE)
_JSON_COMMENT = re.compile(r"^[ \t]*+//[^\r\n]*", re.MULTILINE)  # A comment, as editors allow in JSON.
_CURLY = re.compile(f"[{CURLY_QUOTES}]")
_QUOTES_AND_BRACKETS = re.compile(
    r"""(?:(?P<opens>[\[{])|(?P<value>: ?|^[ \t]*+(?:- ++)++)|,|^)[ \t]*+"""  # Where a key or a value can start.
    r"""(?:"(?:[^"\\]|\\.)*+"|'[^']*+'|(?P<curly>[“”„][^“”„\n]*+[“”]|‘[^‘\n]*?’)(?=[ \t]*+(?P<after>[:,\]}#\r]|$)))?"""
    r"""|(?P<closes>[\]}])|(?<=\s)#[^\n]*+""",
    re.MULTILINE,
)
_UNQUOTED_VALUE = re.compile(  # From the start of its line. A block goes on in the lines that are indented more.
    r"""^(?P<indent> *+)(?P<dash>- )?[\w ]++: ++"""
    r"""(?:[|>][^\n]*+(?:\n(?:(?P=indent)(?(dash)  ) [^\n]*+|[ \r]*+$))*+|\w[^\n]*+)"""
    r"""|^ *+- ++\w[^\n:]*+$""",
    re.MULTILINE,
)
_LINE_BREAK = re.compile("\r\n|[\r\n\x85\u2028\u2029]")


class Node:
    """A scalar (`text`), a list (`items`), or a mapping (`items` holds alternating keys and values)."""

    items: list["Node"] = []  # noqa: RUF012 - a scalar's stays empty, and the others get their own
    is_mapping = False
    span: tuple[int, int] | None = None  # The columns of brackets that open and close on one line.
    size, values, height = 0, 1, 0  # Of a list or a mapping, with aliases expanded.

    def __init__(self, line: int, text: str | None, bare: bool = False) -> None:
        self.line, self.text, self.bare = line, text, bare  # A bare scalar has no quotes and no tag.

    def pairs(self) -> list[tuple["Node", "Node"]]:
        return list(zip(self.items[::2], self.items[1::2], strict=True)) if self.is_mapping else []


def list_node(line: int, items: list[Node]) -> Node:
    node = Node(line, None)
    node.items = items
    return node


def mapping_node(line: int, /, **values: Node) -> Node:
    node = list_node(line, [part for key, value in values.items() for part in (Node(line, key), value)])
    node.is_mapping = True
    return node


class Document:
    """The parsed text. `root` is None if it holds nothing. An editable one can `replace` its scalars."""

    def __init__(self, text: str, cancel: Cancel, is_editable: bool = False) -> None:
        validate_size(text)
        text = text.removeprefix("\ufeff").removesuffix("\x1a")
        if text.lstrip().startswith("```"):  # Pasted from a chat.
            text = _CODE_FENCE.sub("", text)
        if _CURLY.search(text):  # Typed in a word processor, or on a phone.
            text = _straighten_quotes(text)
        self.is_json = _JSON_COMMENT.sub("", text[:10_000]).lstrip().startswith("{")
        if self.is_json:
            text = _JSON_COMMENT.sub("", text)
            text = _ESCAPE.sub(_join_surrogates, text)
        if "\u00a0" in text:  # Pasted from a web page.
            text = _NO_BREAK_SPACE.sub(lambda match: match[0].replace("\u00a0", " "), text)
        if "\t" in text:
            text = _BLANK_LINE_TABS.sub("", re.sub(r"(?m)^[ \t]+", "", text) if self.is_json else text)
        self._text = text
        self._lines: list[str] = []
        self.is_editable, self._events = is_editable, dict[Node, Any]()
        self.entries: dict[str, tuple[Node, Node]] = {}  # If editable, the reader notes each field's key and value.
        try:
            self.root = _build_tree(text, cancel, self._events if is_editable else None)
        except yaml.MarkedYAMLError as error:
            raise self._syntax_error(error) from None
        except UnicodeDecodeError:
            raise invalid_input(f"a YAML tag holds an escape that is not text; {_TAG_ADVICE}") from None
        except yaml.reader.ReaderError as error:
            line = text.encode()[: error.position].count(b"\n") + 1
            message = f"this is not text: it holds the control character {error.character:#04x}"
            raise invalid_input(message, line=line) from None

    def line(self, number: int) -> str:
        self._lines = self._lines or _LINE_BREAK.split(self._text)
        return self._lines[number - 1] if number <= len(self._lines) else ""

    def is_in_text(self, scalar: Node) -> bool:
        """False for a node that was made in expanding a short form."""
        return scalar in self._events

    def replace(self, replacements: dict[Node, str]) -> str:
        """The text, with each of these scalars replaced by one line. Anchors stay, and no other line moves."""
        line_starts = [0, *(line_break.end() for line_break in _LINE_BREAK.finditer(self._text))]
        text, edits = self._text, []
        for node, replacement in replacements.items():
            event = self._events[node]
            start, end = (line_starts[mark.line] + mark.column for mark in (event.start_mark, event.end_mark))
            anchor = f"&{event.anchor} " if event.anchor else ""
            edits.append((start, end, anchor + replacement + "\n" * (event.end_mark.line - event.start_mark.line)))
        for start, end, replacement in sorted(edits, reverse=True):
            text = text[:start] + replacement + text[end:]
        return text

    def _syntax_error(self, error: yaml.MarkedYAMLError) -> InvalidInput:
        line = error.problem_mark.line + 1 if error.problem_mark else 0
        if not self.is_json and re.match(r"[ -]*\t", self.line(line)):
            return invalid_input("there is a tab in the indentation; YAML indents with spaces", line=line)
        reason = error.problem
        if "nesting depth" in str(reason):  # The parser looks ahead, and may reach its own limit before we see ours.
            return invalid_input(_TOO_DEEP, line=line)
        if error.context and error.context_mark and error.context_mark.line + 1 != line:
            reason = f"{reason} {error.context} that starts on line {error.context_mark.line + 1}"
        hint = "check the indentation and brackets, and put quotes around text that holds a colon or a bracket"
        return invalid_input(f"this is not valid YAML or JSON: {reason}; {hint}", line=line)


def _straighten_quotes(text: str) -> str:
    """Replace curly quotes around a whole key or value. Others are part of the text, as in Rex “Lucky” Jones."""
    depth = text_end = 0

    def straighten(match: re.Match[str]) -> str:
        nonlocal depth, text_end
        if match.start() < text_end:
            return match[0]
        if not depth and (unquoted := _UNQUOTED_VALUE.match(text, match.start())):
            text_end = unquoted.end()
        depth = max(0, depth + bool(match["opens"]) - bool(match["closes"]))
        if match["curly"] and (depth or match["after"] == ":" or (match["value"] and match["after"] != ",")):
            return match[0].removesuffix(match["curly"]) + json.dumps(match["curly"][1:-1], ensure_ascii=False)
        return match[0]

    return _QUOTES_AND_BRACKETS.sub(straighten, text)


def _join_surrogates(escape: re.Match[str]) -> str:
    """JSON writes an emoji as two escapes, which YAML does not allow."""
    return escape[0] if len(escape[0]) == 2 else str(json.loads(f'"{escape[0].lower()}"'))


def _build_tree(text: str, cancel: Cancel, scalar_events: dict[Node, Any] | None) -> Node | None:
    documents = list_node(0, [])
    parent, stack = documents, list[tuple[Node, Any]]()
    anchors: dict[str, Node] = {}
    size = values = 0
    for event in iter(_LOADER(text).get_event, None):
        if values % 256 < 2:
            cancel.check()
        kind, line = type(event), event.start_mark.line + 1
        if kind is yaml.ScalarEvent:
            node = Node(line, event.value, not event.style and event.tag is None)
            size, values = size + len(event.value), values + 1
            if scalar_events is not None:
                scalar_events[node] = event
            if event.tag or event.anchor:
                _apply_tag_and_anchor(event, node, anchors)
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            stack.append((parent, event))
            parent = Node(line, None)
            parent.items, parent.is_mapping = [], kind is yaml.MappingStartEvent
            parent.size, parent.values, values = size, values, values + 2  # Replaced by the difference when it closes.
            _validate_nesting(len(stack), line)
            continue
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            node, (parent, start) = parent, stack.pop()
            node.size, node.values, node.height = size - node.size, values - node.values, node.height + 1
            parent.height = max(parent.height, node.height)
            if start.flow_style and node.line == line:
                node.span = start.start_mark.column, event.end_mark.column
            if start.tag or start.anchor:
                _apply_tag_and_anchor(start, node, anchors)
        elif kind is yaml.AliasEvent:
            if event.anchor not in anchors:
                alias = quote(f"*{event.anchor}")
                raise invalid_input(f"the alias {alias} has no complete anchor before it", line=line)
            node = anchors[event.anchor]
            size, values = size + node.size + len(node.text or ""), values + node.values
            parent.height = max(parent.height, node.height)
            _validate_nesting(len(stack) + node.height, line)
        else:
            continue
        if size > limits.SCENARIO_BYTES or values > limits.SCENARIO_VALUES:
            limit = f"{limits.SCENARIO_BYTES:,} bytes (1 MiB) or {limits.SCENARIO_VALUES:,} keys and values"
            raise invalid_input(f"with any aliases expanded, this is over the limit of {limit}", line=line)
        parent.items.append(node)
    roots = [root for root in documents.items if root.text != ""]
    if len(roots) > 1:
        raise invalid_input("a second document starts here; a file holds only one", line=roots[1].line)
    return roots[0] if roots else None


def _apply_tag_and_anchor(event: Any, node: Node, anchors: dict[str, Node]) -> None:
    if event.tag and not event.tag.startswith("tag:yaml.org,2002:"):
        raise invalid_input(f"{quote(event.tag)} is a YAML tag; {_TAG_ADVICE}", line=node.line)
    if event.anchor:
        anchors[event.anchor] = node


def _validate_nesting(depth: int, line: int) -> None:
    if depth > limits.NESTING:
        raise invalid_input(_TOO_DEEP, line=line)
