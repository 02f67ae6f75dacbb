"""Writes one self-contained HTML page: no network, no scripts and no fonts of its own."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from fracas.v1.findings_pb2 import StudyResult
from fracas_cli.reports.html import charts, svg
from fracas_cli.reports.html.maps import heat_map
from fracas_cli.reports.html.markup import head, read_assets, tag
from fracas_cli.reports.kinds.report import build_report
from fracas_cli.reports.model import Chart, FallsMap, Heading, Heatmap, IntervalPlot, Note, Part, Result, Table
from fracas_cli.reports.terminal.tables import display_width
from fracas_sim.errors import format_problem

MAX_ROWS, MAX_CONCLUSIONS, LONG_CELL, BROAD_COLUMNS = 100, 30, 28, 5


def write_page(result: Result, out: TextIO) -> None:
    title, conclusions, parts, footer = build_report(result, MAX_ROWS, MAX_CONCLUSIONS)
    parts = list(parts)
    has_map = any(isinstance(part, FallsMap) for part in parts)
    style = read_assets("page.css", *["maps/map.css", "maps/heat_map.css"] * has_map)
    out.write(f"{head(title, style)}<body>\n{tag('h1', title)}\n")
    out.write(_list("conclusions", conclusions))
    inner = result.estimate.warnings if isinstance(result, StudyResult) else ()
    warnings = list(dict.fromkeys(f"Warning: {format_problem(warning)}" for warning in (*result.warnings, *inner)))
    more = [f"And {len(warnings) - MAX_CONCLUSIONS:,} more warnings."] * (len(warnings) > MAX_CONCLUSIONS)
    out.write(_list("warnings", warnings[:MAX_CONCLUSIONS] + more))
    out.writelines(_body(parts))
    out.write(f"{tag('footer', f'{footer} Made by Fracas.'.strip())}\n</body>\n</html>\n")


def _body(parts: Iterable[Part]) -> Iterator[str]:
    """Charts that follow one another sit two to a row, and one that is left over takes the whole row."""
    numbers = itertools.count(1)
    filled = (part for part in parts if not isinstance(part, IntervalPlot) or part.rows)
    for are_charts, parts_in_group in itertools.groupby(filled, lambda part: isinstance(part, Chart)):
        group = list(parts_in_group)
        yield '<div class="charts">\n' * are_charts
        for position, part in enumerate(group, 1):
            match part:
                case Heading():
                    yield tag("h2", part.text)
                case Note():
                    yield tag("p", part.text)
                case Table():
                    yield _table(part)
                case FallsMap():
                    yield heat_map.draw(part)
                case _:
                    yield _figure(part, f"chart{next(numbers)}", fills_row=position == len(group) and position % 2 == 1)
            yield "\n"
        yield "</div>\n" * are_charts


def _figure(chart: Chart, name: str, *, fills_row: bool) -> str:
    """A chart that fills its row is drawn twice, since a phone would shrink the wide one until it cannot be read."""
    if isinstance(chart, Heatmap) and len(chart.rows) * len(chart.columns) > charts.MAX_NUMBERED_CELLS:
        fills_row = False  # A second copy would double the size of the page.
    widths = {"half": svg.HALF_WIDTH} | ({"full": svg.FULL_WIDTH} if fills_row else {})
    images = "".join(
        f'<div class="wide {size}">{svg.render_inline(charts.draw, chart, width, f"{name}{size}")}</div>'
        for size, width in widths.items()
    )
    attributes = ' class="row"' * fills_row
    return f"<figure{attributes}>{tag('figcaption', chart.title)}{images}</figure>"


def _list(kind: str, lines: Sequence[str]) -> str:
    return f'<ul class="{kind}">\n' + "".join(tag("li", line) + "\n" for line in lines) + "</ul>\n" if lines else ""


def _classes(cell: str, *, is_text: bool) -> str:
    """A long cell may break anywhere, so that one name cannot push the numbers out of sight."""
    classes = " ".join(["words"] * is_text + ["long"] * (display_width(cell) > LONG_CELL))
    return f' class="{classes}"' if classes else ""


def _table(table: Table) -> str:
    def row(name: str, cells: Iterable[str]) -> str:
        return "".join(tag(name, cell, _classes(cell, is_text=n < table.text_columns)) for n, cell in enumerate(cells))

    group = f' class="words long" colspan="{len(table.headings)}"'
    rows = (row("td", cells) if len(cells) > 1 else tag("th", cells[0], group) for cells in table.rows)
    body = "".join(f"<tr>{cells}</tr>\n" for cells in rows)
    headings = f"<thead><tr>{row('th', table.headings)}</tr></thead>"
    attributes = ' class="sentences"' if table.wraps else ' class="broad"' * (len(table.headings) >= BROAD_COLUMNS)
    return f'<div class="wide"><table{attributes}>\n{headings}\n<tbody>\n{body}</tbody></table></div>'
