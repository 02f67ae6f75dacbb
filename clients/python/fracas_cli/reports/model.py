"""The parts of a report. Text is unescaped, and each renderer escapes it. The terminal skips the charts."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fracas.v1.advice_pb2 import Advice, Review
from fracas.v1.agent_pb2 import Match
from fracas.v1.estimate_pb2 import Estimate, Falls
from fracas.v1.findings_pb2 import StudyResult
from fracas.v1.tournament_pb2 import Tournament

Result = Estimate | StudyResult | Tournament | Match | Advice | Review
Span = tuple[float, float, float]  # A value, and the low and high ends of its interval.
Range = tuple[float | None, float | None]


class Heading(NamedTuple):
    text: str


class Note(NamedTuple):
    text: str


class Table(NamedTuple):
    """The first `text_columns` columns hold text, and the rest numbers. A row of one cell is a subheading."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1
    wraps: bool = False  # The last column of text holds sentences, which are wrapped and never cut.


class IntervalRow(NamedTuple):
    """One row of `IntervalPlot`. `allowed` is shaded behind it, and a `highlighted` row is orange."""

    name: str
    span: Span
    value_text: str
    allowed: Range | None = None
    highlighted: bool = False


class IntervalPlot(NamedTuple):
    """Values with their intervals, one to a row, as bars from 0 or as dots."""

    title: str
    unit: str
    rows: Sequence[IntervalRow]
    bars: bool = False
    limits: Range = (None, None)
    line_at: float | None = None


class LinePlot(NamedTuple):
    """A line in a band, with a span or None for each step. Steps that are all numbers are spaced as numbers."""

    title: str
    x_label: str
    unit: str
    steps: Sequence[str]
    spans: Sequence[Span | None]
    limits: Range = (None, None)
    target: Span | None = None


class MultiLinePlot(NamedTuple):
    """Named lines, each with a value for every step."""

    title: str
    x_label: str
    unit: str
    steps: Sequence[int]
    lines: Sequence[tuple[str, Sequence[float]]]


class Histogram(NamedTuple):
    """For each bin in order, its least and its greatest whole number, and its percentage of the fights."""

    title: str
    x_label: str
    bins: Sequence[tuple[int, int, float]]


class Heatmap(NamedTuple):
    """A percentage, or None, for each row and column."""

    title: str
    y_label: str
    x_label: str
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Sequence[Sequence[float | None]]


class FallsMap(NamedTuple):
    """Where people fell, with at least one square, and the names of the sides."""

    falls: Falls
    sides: Sequence[str]


Chart = IntervalPlot | LinePlot | MultiLinePlot | Histogram | Heatmap
Part = Heading | Note | Table | Chart | FallsMap


class Report(NamedTuple):
    title: str
    conclusions: Sequence[str]
    parts: Iterable[Part]
    footer: str
