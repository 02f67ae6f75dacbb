"""Writes one self-contained HTML page: no network, no scripts and no fonts of its own."""

import html
import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.findings_pb2 import StudyResult
from fracas.v1.tournament_pb2 import Tournament
from fracas_cli.reports.html import charts, svg
from fracas_cli.reports.kinds import estimate, study, tournament
from fracas_cli.reports.model import Chart, Heading, IntervalPlot, Note, Part, Table
from fracas_cli.reports.terminal.tables import display_width
from fracas_sim.errors import format_problem

MAX_ROWS, MAX_CONCLUSIONS, LONG_CELL = 100, 30, 28

_HEAD = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
"""


def write_page(result: Estimate | Tournament | StudyResult, out: TextIO) -> None:
    title, conclusions, parts, footer = _contents(result)
    style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    out.write(f"{_HEAD}{_tag('title', title)}\n<style>\n{style}</style>\n</head>\n<body>\n{_tag('h1', title)}\n")
    out.write(_list("conclusions", conclusions))
    inner = result.estimate.warnings if isinstance(result, StudyResult) else ()
    warnings = list(dict.fromkeys(f"Warning: {format_problem(warning)}" for warning in (*result.warnings, *inner)))
    more = [f"And {len(warnings) - MAX_CONCLUSIONS:,} more warnings."] * (len(warnings) > MAX_CONCLUSIONS)
    out.write(_list("warnings", warnings[:MAX_CONCLUSIONS] + more))
    out.writelines(_body(parts))
    out.write(f"{_tag('footer', f'{footer} Made by Fracas.'.strip())}\n</body>\n</html>\n")


def _contents(result: Estimate | Tournament | StudyResult) -> tuple[str, list[str], Iterable[Part], str]:
    if isinstance(result, Tournament):
        return "Tournament", [], tournament.describe(result), ""
    if isinstance(result, Estimate):
        parts = estimate.describe(result, MAX_ROWS)
        return result.name or "Estimate", estimate.conclusions(result), parts, estimate.footer(result)
    if result.estimate.fights:
        title, conclusions, inner, footer = _contents(result.estimate)
        return result.name or title, [*study.caveats(result), *conclusions], inner, footer
    conclusions = study.conclusions(result, MAX_CONCLUSIONS)
    return result.name or "Study", conclusions, study.describe(result, MAX_ROWS), study.footer(result)


def _body(parts: Iterable[Part]) -> Iterator[str]:
    """Charts that follow one another sit side by side where there is room."""
    numbers = itertools.count(1)
    filled = (part for part in parts if not isinstance(part, IntervalPlot) or part.rows)
    for are_charts, group in itertools.groupby(filled, lambda part: isinstance(part, Chart)):
        yield '<div class="charts">\n' * are_charts
        for part in group:
            match part:
                case Heading():
                    yield _tag("h2", part.text)
                case Note():
                    yield _tag("p", part.text)
                case Table():
                    yield _table(part)
                case _:
                    image = svg.render_inline(charts.draw, part, f"chart{next(numbers)}")
                    yield f'<figure>{_tag("figcaption", part.title)}<div class="wide">{image}</div></figure>'
            yield "\n"
        yield "</div>\n" * are_charts


def _tag(name: str, text: str, attributes: str = "") -> str:
    """The one place where text enters the page, outside the charts."""
    return f"<{name}{attributes}>{html.escape(svg.printable(text))}</{name}>"


def _list(kind: str, lines: list[str]) -> str:
    return f'<ul class="{kind}">\n' + "".join(_tag("li", line) + "\n" for line in lines) + "</ul>\n" if lines else ""


def _classes(cell: str, *, is_text: bool) -> str:
    """A long cell may break anywhere, so that one name cannot push the numbers out of sight."""
    classes = " ".join(["words"] * is_text + ["long"] * (display_width(cell) > LONG_CELL))
    return f' class="{classes}"' if classes else ""


def _table(table: Table) -> str:
    def row(tag: str, cells: Iterable[str]) -> str:
        return "".join(_tag(tag, cell, _classes(cell, is_text=n < table.text_columns)) for n, cell in enumerate(cells))

    group = f' class="words long" colspan="{len(table.headings)}"'
    rows = (row("td", cells) if len(cells) > 1 else _tag("th", cells[0], group) for cells in table.rows)
    body = "".join(f"<tr>{cells}</tr>\n" for cells in rows)
    head = f"<thead><tr>{row('th', table.headings)}</tr></thead>"
    return f'<div class="wide"><table>\n{head}\n<tbody>\n{body}</tbody></table></div>'
