"""Draws the charts. The colours are Okabe and Ito's and viridis, and no meaning rests on colour alone."""

import math
from collections.abc import Sequence

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator

from fracas_cli.reports import number_format as fmt
from fracas_cli.reports.html.markup import printable
from fracas_cli.reports.model import Chart, Heatmap, Histogram, IntervalPlot, LinePlot, MultiLinePlot, Range
from fracas_cli.reports.terminal.tables import display_width, shorten, wrap_label

BLUE, ORANGE, GREEN, INK, STRIPE = "#0072b2", "#d55e00", "#009e73", "#1c1f23", "#f3f5f7"
MAX_TICKS, MAX_DOTS, MAX_NUMBERED_CELLS = 14, 40, 400
_CHAR_INCHES = 0.085  # The width of a letter.
_EXTRA_LINE = 0.38  # What a further line of a name adds to its row's height.
_LINE_COLOURS = BLUE, ORANGE, GREEN, "#cc79a7", "#e69f00", "#56b4e9", INK, "#8a929b"
_LINE_MARKERS = "osD^vPX*"


def draw(chart: Chart, width: float) -> Figure:
    """`width` is in inches. A heatmap may need more."""
    match chart:
        case IntervalPlot():
            return _draw_intervals(chart, width)
        case LinePlot():
            return _draw_line(chart, width)
        case MultiLinePlot():
            return _draw_lines(chart, width)
        case Histogram():
            return _draw_histogram(chart, width)
        case Heatmap():
            return _draw_heatmap(chart, width)


def _line_chars(width: float) -> int:
    """How many letters fit across a chart."""
    return int((width - 0.2) / _CHAR_INCHES)


def _plot_height(width: float) -> float:
    return 2.1 + width / 9


def _fit_label(text: str, max_chars: int) -> str:
    """No wider than `max_chars` ordinary letters, however wide its own are."""
    text, font = printable(text), FontProperties()
    for letters in range(max_chars, 6, -2):
        label = shorten(text, letters)
        if text_to_path.get_text_width_height_descent(label, font, ismath=False)[0] <= 72 * _CHAR_INCHES * max_chars:
            return label
    return shorten(text, 6)


def _fit_lines(text: str, max_chars: int, max_lines: int) -> str:
    return "\n".join(_fit_label(line, max_chars) for line in wrap_label(printable(text), max_chars, max_lines))


def _new_figure(width: float, height: float, x_label: str, y_label: str = "") -> tuple[Figure, Axes]:
    figure = Figure((width, height))
    axes = figure.subplots()
    axes.set_xlabel(_fit_lines(x_label, _line_chars(width) - 2, 2))
    axes.set_ylabel(_fit_lines(y_label, max(8, round(height / _CHAR_INCHES * 0.75)), 2))
    return figure, axes


def _fill_range(ends: Range, defaults: tuple[float, float]) -> list[float]:
    return [default if end is None else end for end, default in zip(ends, defaults, strict=True)]


def _pad_limits(limits: Range, drawn: tuple[float, float]) -> tuple[float, float]:
    """Add a margin, so that a dot at a limit is not clipped."""
    low, high = _fill_range(limits, drawn)
    margin = (high - low) / 50 or 1
    return low - margin, high + margin


def _draw_intervals(chart: IntervalPlot, width: float) -> Figure:
    """Each name has a line of its own above its mark, so that long names take no width from the axis."""
    names = [_fit_lines(mark.name, _line_chars(width) - 2 - len(mark.value_text), 3) for mark in chart.rows]
    heights = np.array([1 + _EXTRA_LINE * name.count("\n") for name in names])
    figure, axes = _new_figure(width, 0.6 + 0.44 * heights.sum(), chart.unit)
    rows = heights.cumsum() - 1
    values, lows, highs = np.transpose([mark.span for mark in chart.rows])
    colours = [ORANGE if mark.highlighted else BLUE for mark in chart.rows]
    if chart.bars:
        axes.barh(rows, values, height=0.34, color=colours, alpha=0.7)
    else:
        for highlighted, shape, colour in (False, "o", BLUE), (True, "D", ORANGE):
            chosen = [mark.highlighted == highlighted for mark in chart.rows]
            axes.plot(values[chosen], rows[chosen], shape, color=colour, markersize=5)
    axes.hlines(rows, lows, highs, color=INK if chart.bars else colours, linewidth=1.5)
    if chart.line_at is not None:
        axes.vlines([chart.line_at] * len(rows), rows - 0.17, rows + 0.25, color=INK, linewidth=0.9)
    axes.update_datalim([(end, 0) for mark in chart.rows for end in mark.allowed or () if end is not None])
    axes.autoscale_view()
    left, right = axes.set_xlim(_pad_limits(chart.limits, axes.get_xlim()))
    for number, (row, height, name, mark) in enumerate(zip(rows, heights, names, chart.rows, strict=True)):
        if mark.allowed:
            start, end = _fill_range(mark.allowed, (left, right))
            axes.barh(row, end - start, left=start, height=0.4, color=GREEN, alpha=0.25, zorder=0.9)
        if number % 2 == 0:  # Stripes tie each name to its mark.
            axes.axhspan(row + 0.32 - height, row + 0.32, color=STRIPE, linewidth=0, zorder=0)
        for text, side, edge in (name, "left", left), (mark.value_text, "right", right):
            axes.text(edge, row - 0.28, text, ha=side, color=INK, in_layout=False)
    axes.set_ylim(rows[-1] + 0.32, -0.68)
    axes.set_yticks([])
    axes.xaxis.set_major_locator(MaxNLocator(round(width) + 1, steps=[1, 2, 2.5, 5, 10]))
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    return figure


def _parse_numbers(steps: Sequence[str]) -> list[float] | None:
    try:
        numbers = [float(step) for step in steps]
    except ValueError:
        return None
    return numbers if all(map(math.isfinite, numbers)) else None


def _draw_line(chart: LinePlot, width: float) -> Figure:
    numbers = _parse_numbers(chart.steps)
    ticks = [] if numbers else fmt.sample_evenly(range(len(chart.steps)), MAX_TICKS)
    labels = [_fit_label(chart.steps[n], max(22, _line_chars(width) // len(ticks) - 2)) for n in ticks]
    longest = max(map(display_width, labels), default=0)
    slanted = (longest + 1) * len(labels) > _line_chars(width) - 8
    figure, axes = _new_figure(
        width, _plot_height(width) + slanted * longest * _CHAR_INCHES * 0.5, chart.x_label, chart.unit
    )
    if numbers:
        whole = all(number.is_integer() for number in numbers)
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=whole, min_n_ticks=1, steps=[1, 2, 3, 5, 10]))
    elif slanted:
        axes.set_xticks(ticks, labels, rotation=45, ha="right", rotation_mode="anchor")
    else:
        axes.set_xticks(ticks, labels)
    if chart.target:
        axes.axhspan(*chart.target[1:], color=GREEN, alpha=0.25, linewidth=0)
        axes.axhline(chart.target[0], color=INK, linewidth=0.9, linestyle="--")
    places = numbers or range(len(chart.steps))
    points = sorted((place, *span) for place, span in zip(places, chart.spans, strict=True) if span)
    x, values, lows, highs = np.reshape(points, (-1, 4)).T
    axes.fill_between(x, lows, highs, color=BLUE, alpha=0.22, linewidth=0)
    axes.plot(x, values, color=BLUE, marker="o" if len(points) <= MAX_DOTS else "", markersize=4)
    axes.set_ylim(_pad_limits(chart.limits, axes.get_ylim()))
    axes.grid(axis="y")
    return figure


def _draw_lines(chart: MultiLinePlot, width: float) -> Figure:
    figure, axes = _new_figure(width, _plot_height(width), chart.x_label, chart.unit)
    every = math.ceil(len(chart.steps) / MAX_TICKS)
    lines = [
        axes.plot(chart.steps, values, color=colour, marker=marker, markersize=4, markevery=every)[0]
        for (_, values), colour, marker in zip(chart.lines, _LINE_COLOURS, _LINE_MARKERS, strict=False)
    ]
    names = [_fit_label(name, 18) for name, _ in chart.lines]
    figure.legend(lines, names, loc="outside upper center", ncols=int(width // 2), frameon=False, borderpad=0)
    axes.set_ylim(_pad_limits((0, None), axes.get_ylim()))
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1, steps=[1, 2, 3, 5, 10]))
    axes.grid(axis="y")
    return figure


def _draw_histogram(chart: Histogram, width: float) -> Figure:
    """A bin of several values shares its percentage among them."""
    lows, highs, shares = np.transpose(chart.bins)
    unit = "fights (%)" + " for each value" * bool(any(highs > lows))
    figure, axes = _new_figure(width, _plot_height(width), chart.x_label, unit)
    if highs[-1] - lows[0] < MAX_DOTS:
        axes.bar(lows, shares, color=BLUE, alpha=0.7)
    else:
        edges = np.union1d(lows, highs + 1)
        heights = np.zeros(len(edges) - 1)
        heights[np.searchsorted(edges, lows)] = shares / (highs + 1 - lows)
        axes.stairs(heights, edges - 0.5, fill=True, color=BLUE, alpha=0.7)
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    axes.grid(axis="y")
    return figure


def _heatmap_axis(labels: Sequence[str], numbered: bool) -> tuple[range, float]:
    """The labelled cells along one side of a heatmap, and its length in inches. Numeric labels may be thinned."""
    if not numbered and len(labels) > MAX_TICKS and _parse_numbers(labels):
        return range(0, len(labels), math.ceil(len(labels) / 7)), 2.8
    return range(len(labels)), len(labels) * (0.3 if numbered else 0.18)


def _draw_heatmap(chart: Heatmap, width: float) -> Figure:
    rows, columns = ([_fit_label(label, 22) for label in labels] for labels in (chart.rows, chart.columns))
    cells = np.array(chart.cells, dtype=float)
    numbered = cells.size <= MAX_NUMBERED_CELLS and len(columns) <= 20
    (y_ticks, tall), (x_ticks, wide) = _heatmap_axis(rows, numbered), _heatmap_axis(columns, numbered)
    beside, below = (_CHAR_INCHES * max(map(display_width, labels)) for labels in (rows, columns))
    inches = max(width, 0.5 + beside + wide + 0.7 * (not numbered))
    upright = below + _CHAR_INCHES > (inches - beside - 0.6) / len(x_ticks)
    height = (
        0.7
        + max(1.0 * bool(chart.y_label), tall, _CHAR_INCHES * min(24, display_width(chart.y_label)))
        + below * upright
    )
    figure, axes = _new_figure(inches, height, chart.x_label, chart.y_label)
    colours = matplotlib.colormaps["viridis"].resampled(20)
    mesh = axes.pcolormesh(cells, cmap=colours, vmin=0, vmax=100, edgecolors="face")
    axes.set_xticks(np.add(x_ticks, 0.5), [columns[n] for n in x_ticks], rotation=90 * upright)
    axes.set_yticks(np.add(y_ticks, 0.5), [rows[n] for n in y_ticks])
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    if not numbered:
        figure.colorbar(mesh, aspect=30)
        return figure
    for row, column in np.argwhere(~np.isnan(cells)):
        x, y, value = column + 0.5, row + 0.5, cells[row, column]
        colour = "white" if value < 50 else "black"
        axes.text(x, y, f"{value:.0f}", ha="center", va="center", color=colour, size=9, in_layout=False)
    return figure
