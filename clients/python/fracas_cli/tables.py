"""Plain tables. Nothing in a cell is ever taken for markup or for a terminal's codes."""

import unicodedata
from collections.abc import Container, Sequence

from fracas_sim.scenario.problems import plain


def print_table(rows: Sequence[Sequence[object]], right: Container[int] = (), indent: str = "") -> None:
    """`right` holds the columns that are aligned to the right."""
    cells = [[plain(str(cell)) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        gaps = [" " * (room - width(cell)) for cell, room in zip(row, widths, strict=True)]
        padded = [gaps[n] + cell if n in right else cell + gaps[n] for n, cell in enumerate(row)]
        print((indent + "  ".join(padded)).rstrip())


def width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))


def shorten(text: str, most: int) -> str:
    """To `most` columns. The middle goes, since names that are alike differ at one end or the other."""
    if width(text) <= most:
        return text
    keep = max(n for n in range(1, most // 2 + 1) if n == 1 or width(text[:n] + text[-n:]) + 3 <= most)
    return f"{text[:keep]}...{text[-keep:]}"
