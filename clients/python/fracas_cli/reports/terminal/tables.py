"""Plain-text tables and their cells. Cells are escaped, so none is read as markup or as a terminal control code."""

import unicodedata
from collections.abc import Container, Sequence

from fracas.v1.rules_pb2 import HouseRules
from fracas_sim.errors import escape_unprintable
from fracas_sim.formats.scalars import enum_word


def print_table(rows: Sequence[Sequence[object]], right: Container[int] = (), indent: str = "") -> None:
    """`right` holds the columns that are aligned to the right."""
    cells = [[escape_unprintable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(display_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        gaps = [" " * (width - display_width(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = [gaps[n] + cell if n in right else cell + gaps[n] for n, cell in enumerate(row)]
        print((indent + "  ".join(padded)).rstrip())


def display_width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))


def shorten(text: str, max_width: int) -> str:
    """Cut out the middle, since similar names tend to differ at one end or the other."""
    if display_width(text) <= max_width:
        return text
    keep = max(
        n for n in range(1, max_width // 2 + 1) if n == 1 or display_width(text[:n] + text[-n:]) + 3 <= max_width
    )
    return f"{text[:keep]}...{text[-keep:]}"


def wrap(text: str, max_width: int) -> list[str]:
    """Lines that break between words, and within a word only if it is longer than a line."""
    if display_width(text) <= max_width:
        return [text]
    lines = [""]
    for word in text.split(" "):
        if lines[-1] and display_width(f"{lines[-1]} {word}") > max_width:
            lines.append("")
        for character in f" {word}" if lines[-1] else word:
            if display_width(lines[-1] + character) > max_width:
                lines.append("")
            lines[-1] += character
    return lines


def wrap_label(text: str, max_width: int, max_lines: int) -> list[str]:
    """Only the last line is cut, if the text needs more than that many."""
    lines = wrap(text, max_width)
    return [*lines[: max_lines - 1], shorten(" ".join(lines[max_lines - 1 :]), max_width)][: len(lines)]


def format_switches(switches: HouseRules) -> dict[str, str]:
    """The word or number for each switch that is set."""
    words = {}
    for field, value in switches.ListFields():
        if isinstance(value, bool):
            words[field.name] = "on" if value else "off"
        else:
            words[field.name] = enum_word(field.enum_type, value) if field.enum_type else str(value)
    return words
