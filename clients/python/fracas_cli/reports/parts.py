"""What a report is made of. All text is plain, and whoever shows it makes it safe. The terminal skips the charts."""

from collections.abc import Sequence
from dataclasses import dataclass

Span = tuple[float, float, float]  # A value, and the low and high ends of its interval.
Range = tuple[float | None, float | None]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Note:
    text: str


@dataclass(frozen=True)
class Table:
    """The first `words` columns hold words, and the rest figures. A row of one cell is a heading among the rows."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: int = 1


@dataclass(frozen=True)
class Mark:
    """One row of `Marks`. `allowed` is shaded behind it."""

    name: str
    span: Span
    figure: str
    allowed: Range | None = None
    alarming: bool = False


@dataclass(frozen=True)
class Marks:
    """Figures with their intervals, one under another, as bars from 0 or as dots."""

    title: str
    unit: str
    marks: Sequence[Mark]
    bars: bool = False
    limits: Range = (None, None)
    line_at: float | None = None


@dataclass(frozen=True)
class Curve:
    """A line in a band, with a span or None for each step. Steps that are all numbers are spaced as numbers."""

    title: str
    across: str
    unit: str
    steps: Sequence[str]
    spans: Sequence[Span | None]
    limits: Range = (None, None)
    target: Span | None = None


@dataclass(frozen=True)
class Histogram:
    """Percentages for whole numbers, from `first` on."""

    title: str
    across: str
    unit: str
    first: int
    heights: Sequence[float]


@dataclass(frozen=True)
class Heat:
    """A percentage, or None, for each row and column."""

    title: str
    down: str
    across: str
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Sequence[Sequence[float | None]]


Chart = Marks | Curve | Histogram | Heat
Part = Heading | Note | Table | Chart
