"""Plain tables. Nothing in a cell is ever taken for markup or for a terminal's codes."""

import unicodedata
from collections.abc import Container, Sequence

from fracas_sim.scenario.problems import plain


def print_table(rows: Sequence[Sequence[object]], right: Container[int] = (), indent: str = "") -> None:
    """`right` holds the columns that are aligned to the right."""
    cells = [[plain(str(cell)) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = [gaps[n] + cell if n in right else cell + gaps[n] for n, cell in enumerate(row)]
        print((indent + "  ".join(padded)).rstrip())


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))
