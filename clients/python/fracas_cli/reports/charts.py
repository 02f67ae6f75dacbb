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

from fracas_cli.reports import figures
from fracas_cli.reports.parts import Chart, Curve, Heat, Histogram, Marks, Range
from fracas_cli.reports.svg import WIDTH, printable
from fracas_cli.tables import shorten, width

BLUE, ORANGE, GREEN, INK, STRIPE = "#0072b2", "#d55e00", "#009e73", "#1c1f23", "#f3f5f7"
MOST_TICKS, MOST_DOTS, MOST_NUMBERED_CELLS = 14, 40, 400
_LINE, _LETTER = 50, 0.085  # How many letters fit across a chart, and the width of one in inches.


def draw(chart: Chart) -> Figure:
    match chart:
        case Marks():
            return _marks(chart)
        case Curve():
            return _curve(chart)
        case Histogram():
            return _histogram(chart)
        case Heat():
            return _heat(chart)


def _label(text: str, most: int) -> str:
    """No wider than `most` ordinary letters, however wide its own are."""
    text, font = printable(text), FontProperties()
    for letters in range(most, 6, -2):
        label = shorten(text, letters)
        if text_to_path.get_text_width_height_descent(label, font, ismath=False)[0] <= 72 * _LETTER * most:
            return label
    return shorten(text, 6)


def _new(height: float, across: str, up: str = "", inches: float = WIDTH) -> tuple[Figure, Axes]:
    figure = Figure((inches, height))
    axes = figure.subplots()
    axes.set_xlabel(_label(across, _LINE - 10))
    axes.set_ylabel(_label(up, round(height / _LETTER * 0.75)))
    return figure, axes


def _padded(limits: Range, drawn: tuple[float, float]) -> tuple[float, float]:
    """A dot at a limit is drawn whole."""
    low, high = (found if limit is None else limit for limit, found in zip(limits, drawn, strict=True))
    margin = (high - low) / 50 or 1
    return low - margin, high + margin


def _marks(chart: Marks) -> Figure:
    """Each name has a line of its own above its mark, so that long names take no room from the scale."""
    figure, axes = _new(0.6 + 0.44 * len(chart.marks), chart.unit)
    rows = np.arange(len(chart.marks))
    values, lows, highs = np.transpose([mark.span for mark in chart.marks])
    colours = [ORANGE if mark.alarming else BLUE for mark in chart.marks]
    if chart.bars:
        axes.barh(rows, values, height=0.34, color=colours, alpha=0.7)
    else:
        for alarming, shape, colour in (False, "o", BLUE), (True, "D", ORANGE):
            chosen = [mark.alarming == alarming for mark in chart.marks]
            axes.plot(values[chosen], rows[chosen], shape, color=colour, markersize=5)
    axes.hlines(rows, lows, highs, color=INK if chart.bars else colours, linewidth=1.5)
    if chart.line_at is not None:
        axes.vlines([chart.line_at] * len(rows), rows - 0.17, rows + 0.25, color=INK, linewidth=0.9)
    axes.update_datalim([(end, 0) for mark in chart.marks for end in mark.allowed or () if end is not None])
    axes.autoscale_view()
    left, right = axes.set_xlim(_padded(chart.limits, axes.get_xlim()))
    for row, mark in enumerate(chart.marks):
        if mark.allowed:
            start, end = (
                edge if bound is None else bound for bound, edge in zip(mark.allowed, (left, right), strict=True)
            )
            axes.barh(row, end - start, left=start, height=0.4, color=GREEN, alpha=0.25, zorder=0.9)
        if row % 2 == 0:  # Stripes tie each name to its mark.
            axes.axhspan(row - 0.68, row + 0.32, color=STRIPE, linewidth=0, zorder=0)
        name = _label(mark.name, _LINE - 2 - len(mark.figure))
        for text, side, edge in (name, "left", left), (mark.figure, "right", right):
            axes.text(edge, row - 0.28, text, ha=side, color=INK, in_layout=False)
    axes.set_ylim(len(rows) - 0.68, -0.68)
    axes.set_yticks([])
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    return figure


def _numbers(steps: Sequence[str]) -> list[float] | None:
    try:
        numbers = [float(step) for step in steps]
    except ValueError:
        return None
    return numbers if all(map(math.isfinite, numbers)) else None


def _curve(chart: Curve) -> Figure:
    numbers = _numbers(chart.steps)
    ticks = [] if numbers else figures.spread(range(len(chart.steps)), MOST_TICKS)
    labels = [_label(chart.steps[n], 22) for n in ticks]
    longest = max(map(width, labels), default=0)
    slanted = (longest + 1) * len(labels) > _LINE - 8
    figure, axes = _new(2.6 + slanted * longest * _LETTER * 0.5, chart.across, chart.unit)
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
    axes.plot(x, values, color=BLUE, marker="o" if len(points) <= MOST_DOTS else "", markersize=4)
    axes.set_ylim(_padded(chart.limits, axes.get_ylim()))
    axes.grid(axis="y")
    return figure


def _histogram(chart: Histogram) -> Figure:
    figure, axes = _new(2.6, chart.across, chart.unit)
    rounds = chart.first + np.arange(len(chart.heights))
    if len(rounds) <= MOST_DOTS:
        axes.bar(rounds, chart.heights, color=BLUE, alpha=0.7)
    else:
        axes.stairs(chart.heights, [*(rounds - 0.5), rounds[-1] + 0.5], fill=True, color=BLUE, alpha=0.7)
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    axes.grid(axis="y")
    return figure


def _side(labels: Sequence[str], numbered: bool) -> tuple[range, float]:
    """Which cells along one side of a map are labelled, and its length in inches. Numbers need not all be there."""
    if not numbered and len(labels) > MOST_TICKS and _numbers(labels):
        return range(0, len(labels), math.ceil(len(labels) / 7)), 2.8
    return range(len(labels)), len(labels) * (0.3 if numbered else 0.18)


def _heat(chart: Heat) -> Figure:
    rows, columns = ([_label(label, 22) for label in labels] for labels in (chart.rows, chart.columns))
    cells = np.array(chart.cells, dtype=float)
    numbered = cells.size <= MOST_NUMBERED_CELLS and len(columns) <= 20
    (down, tall), (across, broad) = _side(rows, numbered), _side(columns, numbered)
    beside, below = (_LETTER * max(map(width, labels)) for labels in (rows, columns))
    inches = max(WIDTH, 0.5 + beside + broad + 0.7 * (not numbered))
    upright = below + _LETTER > (inches - beside - 0.6) / len(across)
    height = 0.7 + max(1.0, tall, _LETTER * min(24, width(chart.down))) + below * upright
    figure, axes = _new(height, chart.across, chart.down, inches)
    mesh = axes.pcolormesh(
        cells, cmap=matplotlib.colormaps["viridis"].resampled(20), vmin=0, vmax=100, edgecolors="face"
    )
    axes.set_xticks(np.add(across, 0.5), [columns[n] for n in across], rotation=90 * upright)
    axes.set_yticks(np.add(down, 0.5), [rows[n] for n in down])
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    if not numbered:
        figure.colorbar(mesh, aspect=30)
        return figure
    for row, column in np.argwhere(~np.isnan(cells)):
        value = cells[row, column]
        colour = "white" if value < 50 else "black"
        axes.text(
            column + 0.5, row + 0.5, f"{value:.0f}", ha="center", va="center", color=colour, size=9, in_layout=False
        )
    return figure
