"""Splits a drawing into rows of one length, with the standard character for each kind of square."""

import re
import textwrap

from fracas_sim import limits
from fracas_sim.errors import ParseError, Problems, quote

WALL, FLOOR, WINDOW, CLOSED_DOOR, OPEN_DOOR, LOCKED_DOOR = "#", ".", "=", "+", "/", "*"

_LEGEND = "# wall, . floor, + closed door, / open door, * locked door, = window, and a letter or a digit for an area"
_HORIZONTAL, _VERTICAL = "-\u2013\u2014", "|"
_BOX_AND_BLOCK = "".join(map(chr, range(0x2500, 0x25A1)))
_STANDARD = str.maketrans(
    dict.fromkeys(_HORIZONTAL + _VERTICAL + _BOX_AND_BLOCK, WALL) | dict.fromkeys(" ·", FLOOR) | {"\\": OPEN_DOOR}
)
_UNKNOWN = re.compile(r"[^\w#.=+/*]|_")
_TYPOGRAPHY = str.maketrans({"\u00a0": " ", "…": "..."})  # As a web page or a word processor leaves them.


def position(x: int, y: int) -> str:
    return f"row {y + 1}, column {x + 1}"


def read_rows(drawing: str, path: str, problems: Problems) -> list[str]:
    """Raises `ParseError`. Short rows are filled with floor."""
    lines = [line.rstrip() for line in drawing.translate(_TYPOGRAPHY).splitlines()]
    rows = textwrap.dedent("\n".join(lines)).strip("\n").split("\n")
    if not any(rows):
        raise ParseError("the drawing is empty; write its rows under `drawing: |`, indented further with spaces")
    if len(rows) == 1 and " " in rows[0]:
        raise ParseError("the drawing is one line with spaces in it; to keep its line breaks, write `drawing: |`")
    if max(map(len, rows)) > 2 and not any(row[1::2].strip(" ") for row in rows):
        problems.warn(path, "every second column is blank, so those were read as spacing and not as floor")
        rows = [row[::2] for row in rows]
    width = max(map(len, rows))
    if max(width, len(rows)) > limits.MAP_METRES:
        size = f"{width:,} by {len(rows):,} characters"
        raise ParseError(f"the drawing is {size}, which is over the limit of {limits.MAP_METRES} m each way")
    _warn_of_uneven_row(rows, path, problems)
    rows = [row.translate(_STANDARD) for row in _fill_corners([row.ljust(width) for row in rows])]
    for y, row in enumerate(rows):
        if unknown := _UNKNOWN.search(row):
            if unknown[0] == "\t":
                raise ParseError(f"{position(unknown.start(), y)} is a tab, which has no width; use dots or spaces")
            cause = f"{quote(unknown[0])} means nothing in a drawing"
            raise ParseError(f"{position(unknown.start(), y)}: {cause}; the characters are {_LEGEND}")
    return rows


def _warn_of_uneven_row(rows: list[str], path: str, problems: Problems) -> None:
    """One row that differs from all the others probably has a character too many or too few."""
    lengths = [len(row) for row in rows]
    usual = max(lengths, key=lengths.count)
    uneven = [y for y, length in enumerate(lengths) if length != usual]
    if len(uneven) == 1 and len(rows) > 2:
        lengths_differ = f"row {uneven[0] + 1} has {lengths[uneven[0]]} characters and the others have {usual}"
        problems.warn(path, f"{lengths_differ}; short rows are filled with floor")


def _fill_corners(rows: list[str]) -> list[str]:
    """Where walls are drawn with - and |, a + that joins the two is a corner and not a door."""

    def replace(x: int, y: int) -> str:
        beside, openings = set(rows[y][max(x - 1, 0) : x + 2]), {WINDOW, OPEN_DOOR, LOCKED_DOOR}
        above_and_below = {row[x] for row in rows[max(y - 1, 0) : y + 2]}
        has_dash, has_bar = bool(beside & set(_HORIZONTAL)), _VERTICAL in above_and_below
        is_corner = (has_bar and (has_dash or beside & openings)) or (has_dash and above_and_below & openings)
        return WALL if is_corner else CLOSED_DOOR

    return [
        "".join(replace(x, y) if character == CLOSED_DOOR else character for x, character in enumerate(row))
        if CLOSED_DOOR in row
        else row
        for y, row in enumerate(rows)
    ]
