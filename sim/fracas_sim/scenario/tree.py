"""YAML or JSON text as a tree of untyped values with line numbers.

It is built from the parser's events. Scalars stay text, so that `No` and `007` can be names, and the limits are
checked on the way, before an alias bomb can grow.
"""

import json
import re
from typing import Any

import yaml

from fracas_sim import limits
from fracas_sim.cancelling import Cancel
from fracas_sim.scenario.problems import InvalidInput, quote, refusal
from fracas_sim.scenario.text import check_size

CURLY_QUOTES = "“”„‘’"

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_ESCAPE = re.compile(r"\\(?:ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|.)", re.IGNORECASE)
_WIDE_SPACE = re.compile(r"^[ \u00a0-]*+(?:\w++:\u00a0)?", re.MULTILINE)  # In the indentation, or after a key.
_IDLE_TABS = re.compile(r"^ *+\t[ \t]*+(?=[#\r\n]|\Z)", re.MULTILINE)  # On a line with nothing else, or a comment.
_FENCE = re.compile(r"^```\w* *(?=\r?$)", re.MULTILINE)
_SLASHED_LINE = re.compile(r"^[ \t]*+//[^\r\n]*", re.MULTILINE)  # A comment, as editors allow in JSON.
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
    """A scalar (`text`), a list (`items`), or a mapping (`items` holds keys and values in turn)."""

    items: list["Node"] = []  # noqa: RUF012 - a scalar's stays empty, and the others get their own
    is_mapping = False
    span: tuple[int, int] | None = None  # The columns of brackets that open and close on one line.
    size, values, height = 0, 1, 0  # Of a list or a mapping, with aliases expanded.

    def __init__(self, line: int, text: str | None, bare: bool = False) -> None:
        self.line, self.text, self.bare = line, text, bare


class Document:
    """The parsed text. `root` is None if it holds nothing."""

    def __init__(self, text: str, cancel: Cancel) -> None:
        check_size(text)
        text = text.removeprefix("\ufeff").removesuffix("\x1a")
        if text.lstrip().startswith("```"):  # Pasted from a chat.
            text = _FENCE.sub("", text)
        if _CURLY.search(text):  # Typed in a word processor, or on a phone.
            text = _straighten_quotes(text)
        self.is_json = _SLASHED_LINE.sub("", text[:10_000]).lstrip().startswith("{")
        if self.is_json:
            text = _SLASHED_LINE.sub("", text)
            text = _ESCAPE.sub(_join_surrogates, text)
        if "\u00a0" in text:  # Pasted from a web page.
            text = _WIDE_SPACE.sub(lambda found: found[0].replace("\u00a0", " "), text)
        if "\t" in text:
            text = _IDLE_TABS.sub("", re.sub(r"(?m)^[ \t]+", "", text) if self.is_json else text)
        self._text = text
        self._lines: list[str] = []
        try:
            self.root = _build(text, cancel)
        except yaml.MarkedYAMLError as error:
            raise self._syntax_fault(error) from None
        except UnicodeDecodeError:
            raise refusal(
                "a YAML tag holds an escape that is not text; put quotes around text that starts with !"
            ) from None
        except yaml.reader.ReaderError as error:
            line = text.encode()[: error.position].count(b"\n") + 1
            raise refusal(
                f"this is not text: it holds the control character {error.character:#04x}", "", line
            ) from None

    def line(self, number: int) -> str:
        self._lines = self._lines or _LINE_BREAK.split(self._text)
        return self._lines[number - 1] if number <= len(self._lines) else ""

    def _syntax_fault(self, error: yaml.MarkedYAMLError) -> InvalidInput:
        line = error.problem_mark.line + 1 if error.problem_mark else 0
        if not self.is_json and re.match(r"[ -]*\t", self.line(line)):
            return refusal("there is a tab in the indentation; YAML indents with spaces", line=line)
        cause = error.problem
        if "nesting depth" in str(cause):  # The parser looks ahead, and may reach its own limit before we see ours.
            return _too_deep(line)
        if error.context and error.context_mark and error.context_mark.line + 1 != line:
            cause = f"{cause} {error.context} that starts on line {error.context_mark.line + 1}"
        hint = "check the indentation and brackets, and put quotes around text that holds a colon or a bracket"
        return refusal(f"this is not valid YAML or JSON: {cause}; {hint}", line=line)


def _straighten_quotes(text: str) -> str:
    """Only those around a whole key or value. Any others are a part of the text, as in Rex “Lucky” Jones."""
    depth = text_end = 0

    def straighten(found: re.Match[str]) -> str:
        nonlocal depth, text_end
        if found.start() < text_end:
            return found[0]
        if not depth and (unquoted := _UNQUOTED_VALUE.match(text, found.start())):
            text_end = unquoted.end()
        depth = max(0, depth + bool(found["opens"]) - bool(found["closes"]))
        if found["curly"] and (depth or found["after"] == ":" or (found["value"] and found["after"] != ",")):
            return found[0].removesuffix(found["curly"]) + json.dumps(found["curly"][1:-1], ensure_ascii=False)
        return found[0]

    return _QUOTES_AND_BRACKETS.sub(straighten, text)


def _join_surrogates(escape: re.Match[str]) -> str:
    """JSON writes an emoji as two escapes, which YAML does not allow."""
    return escape[0] if len(escape[0]) == 2 else str(json.loads(f'"{escape[0].lower()}"'))


def _build(text: str, cancel: Cancel) -> Node | None:
    documents = Node(0, None)
    documents.items = []
    parent, outer = documents, list[tuple[Node, Any]]()
    anchors: dict[str, Node] = {}
    size = values = 0
    for event in iter(_LOADER(text).get_event, None):
        if values % 256 < 2:
            cancel.check()
        kind, line = type(event), event.start_mark.line + 1
        if kind is yaml.ScalarEvent:
            node = Node(line, event.value, not event.style and event.tag is None)
            size, values = size + len(event.value), values + 1
            if event.tag or event.anchor:
                _note_properties(event, node, anchors)
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            outer.append((parent, event))
            parent = Node(line, None)
            parent.items, parent.is_mapping = [], kind is yaml.MappingStartEvent
            parent.size, parent.values, values = size, values, values + 2  # Replaced by the difference when it closes.
            _check_nesting(len(outer), line)
            continue
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            node, (parent, start) = parent, outer.pop()
            node.size, node.values, node.height = size - node.size, values - node.values, node.height + 1
            parent.height = max(parent.height, node.height)
            if start.flow_style and node.line == line:
                node.span = start.start_mark.column, event.end_mark.column
            if start.tag or start.anchor:
                _note_properties(start, node, anchors)
        elif kind is yaml.AliasEvent:
            if event.anchor not in anchors:
                raise refusal(f"the alias {quote('*' + event.anchor)} has no finished anchor before it", line=line)
            node = anchors[event.anchor]
            size, values = size + node.size + len(node.text or ""), values + node.values
            parent.height = max(parent.height, node.height)
            _check_nesting(len(outer) + node.height, line)
        else:
            continue
        if size > limits.SCENARIO_BYTES or values > limits.SCENARIO_VALUES:
            limit = f"{limits.SCENARIO_BYTES:,} bytes (1 MiB) or {limits.SCENARIO_VALUES:,} keys and values"
            raise refusal(f"with any aliases expanded, this is over the limit of {limit}", line=line)
        parent.items.append(node)
    roots = [root for root in documents.items if root.text != ""]
    if len(roots) > 1:
        raise refusal("a second document starts here; a file holds only one", line=roots[1].line)
    return roots[0] if roots else None


def _note_properties(event: Any, node: Node, anchors: dict[str, Node]) -> None:
    if event.tag and not event.tag.startswith("tag:yaml.org,2002:"):
        raise refusal(f"{quote(event.tag)} is a YAML tag; put quotes around text that starts with !", line=node.line)
    if event.anchor:
        anchors[event.anchor] = node


def _check_nesting(depth: int, line: int) -> None:
    if depth > limits.NESTING:
        raise _too_deep(line)


def _too_deep(line: int) -> InvalidInput:
    return refusal(f"this is nested deeper than the limit of {limits.NESTING} levels", line=line)
