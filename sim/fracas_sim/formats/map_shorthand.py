"""Expands the short forms of a map, and detects a drawing that YAML has not kept as it was typed."""

import re

from fracas_sim.errors import ParseError, quote
from fracas_sim.formats.vtt_json import EXTENSIONS
from fracas_sim.formats.yaml_nodes import Document, Node, mapping_node

_ADVICE = "write `drawing: |`, and then the rows, each indented further"
_COMMENT = re.compile(r"(^|\s)#")
_ROW_IN_COMMENT = re.compile(r"(?:^|:\s)\s*+#(?![ #]*+[^\W\d_]{2,}+(?: |$)| [^\W_])[#.+/*=\w ]++$")
_BLOCK_HEADER = re.compile(r"(?:^|\s)([|>])[-+0-9]{0,2}\s*+(?:#.*)?$")


def expand_map(node: Node) -> Node:
    """A file's name stands for `file`, and several lines or a list of rows for `drawing`."""
    if node.is_mapping:
        return node
    if node.text is not None and node.text.strip().lower().endswith(EXTENSIONS):
        return mapping_node(node.line, file=node)
    if node.text is None or "\n" in node.text:
        return mapping_node(node.line, drawing=node)
    choices = f"the name of a {', '.join(EXTENSIONS)} file, or a set of keys such as drawing, file, or width and height"
    raise ParseError(f"{quote(node.text)} is not a map; give {choices}")


def validate_absent(key: Node, document: Document) -> None:
    """For a `map` or `drawing` with no value. Raises `ParseError` if its rows were read as comments."""
    if any(_ROW_IN_COMMENT.search(document.line(key.line + offset)) for offset in (0, 1)):
        raise ParseError(f"YAML reads a row that starts with # as a comment; {_ADVICE}")


def drawing_text(node: Node, document: Document) -> str:
    """The drawing, from a block, a string or a list of rows. Raises `ParseError`."""
    if node.is_mapping:
        raise ParseError(f"a drawing is text, or a list of rows; {_ADVICE}")
    if node.text is None:
        return "".join(f"{_row_text(row, number, document)}\n" for number, row in enumerate(node.items, 1))
    if node.bare and any(_COMMENT.search(document.line(max(1, node.line + offset))) for offset in (-1, 0, 1)):
        raise ParseError(f"YAML reads # after a space, or at the start of a row, as a comment; {_ADVICE}")
    if not node.bare and not document.is_json and (header := _BLOCK_HEADER.search(document.line(node.line))):
        if header[1] == ">":
            raise ParseError(f"after >, YAML joins the rows into one line; {_ADVICE}")
        after = node.line + len(node.text.splitlines()) + 1
        if _ROW_IN_COMMENT.match(document.line(after)):
            cause = f"line {after} is indented less than the first row, or with a tab, so YAML reads it as a comment"
            raise ParseError(
                f"{cause}; indent every row by the same spaces, and draw floor at the start of a row as dots"
            )
    return node.text


def _row_text(row: Node, number: int, document: Document) -> str:
    if row.text is None or (row.bare and (not row.text or _COMMENT.search(document.line(row.line)))):
        raise ParseError(f"put quotes around row {number}, since YAML reads # as a comment and brackets as a list")
    return row.text
