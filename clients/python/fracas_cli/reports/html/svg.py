"""Renders a matplotlib figure as inline SVG that can share a page with others, with its text kept as text."""

import io
import re
import warnings
from collections.abc import Callable
from typing import Any
from xml.etree import ElementTree

import matplotlib.style
from matplotlib.figure import Figure

from fracas_cli.reports.html.markup import printable
from fracas_cli.reports.model import Chart

HALF_WIDTH, FULL_WIDTH = 4.65, 9.65  # Inches. Text on the first can still be read when it shrinks to fit a phone.

_STYLE: dict[str, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "fracas",  # Or else ids are random.
    "text.parse_math": False,  # A name may hold a $.
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#8a929b",
    "axes.labelcolor": "#4d545c",
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e4e7ea",
    "xtick.color": "#4d545c",
    "ytick.color": "#4d545c",
    "figure.constrained_layout.use": True,
}
_NO_METADATA = dict.fromkeys(["Date", "Creator", "Format", "Type"])
_FONT_WARNINGS = "Glyph .* missing|Matplotlib currently does not support"
_FONT = re.compile(r"font-family: [^;]*;? ?")


def render_inline(draw: Callable[[Chart, float], Figure], chart: Chart, width: float, name: str) -> str:
    """`name` prefixes each id, since all the charts in a page share one namespace."""
    text = io.StringIO()
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", _FONT_WARNINGS)
        figure = draw(chart, width)
        figure.savefig(text, format="svg", transparent=True, metadata=_NO_METADATA)
    root = ElementTree.fromstring(text.getvalue())
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element[:] = [child for child in element if not child.tag.endswith("}style")]  # It would style the whole page.
        element.attrib = {
            key.rpartition("}")[2]: _rewrite_attribute(key, value, name) for key, value in element.items()
        }
        if element.tag == "g":
            element.attrib.pop("id", None)
        element.tail = None
        if element.tag != "text":
            element.text = None
    root.attrib |= {"role": "img", "aria-label": printable(chart.title)}
    if figure.get_figwidth() <= width:
        root.set("class", "fits")
    return ElementTree.tostring(root, encoding="unicode")


def _rewrite_attribute(key: str, value: str, name: str) -> str:
    """One attribute, with its ids prefixed, and matplotlib's font removed so that the page's applies."""
    if key == "id":
        return f"{name}-{value}"
    if key.endswith("href"):
        return value.replace("#", f"#{name}-")
    return " ".join(_FONT.sub("", value).replace("url(#", f"url(#{name}-").split())
