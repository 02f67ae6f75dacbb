"""Results in a terminal: the conclusions, and then tables that fit on a screen or two."""

import functools
import itertools
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence

from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.findings_pb2 import StudyResult
from fracas.v1.tournament_pb2 import Tournament
from fracas_cli.reports.kinds import study
from fracas_cli.reports.kinds.report import build_report
from fracas_cli.reports.model import Heading, Note, Part, Report, Result, Table
from fracas_cli.reports.terminal.estimate_summary import print_summary
from fracas_cli.reports.terminal.tables import display_width, print_table, wrap, wrap_label
from fracas_sim.errors import escape_unprintable

MAX_ROWS, MAX_CONCLUSIONS, LINE_WIDTH = 30, 12, 100
MAX_CELL_WIDTH, MAX_CELL_LINES, MIN_SENTENCE_WIDTH = 48, 3, 24


def print_result(result: Result) -> None:
    if isinstance(result, Estimate):
        print_summary(result)
    elif isinstance(result, StudyResult) and result.estimate.fights:
        for caveat in study.caveats(result):
            print(caveat)
        print_summary(result.estimate)
    else:
        show = _print_whole if isinstance(result, Tournament) else _print_to_fit
        _print_report(build_report(result, MAX_ROWS, MAX_CONCLUSIONS), show)


def _print_report(report: Report, show: Callable[[Table], None]) -> None:
    """A note follows its table directly, and a table its heading."""
    if report.title:
        _print_text(report.title)
    for conclusion in report.conclusions:
        _print_text(conclusion, "- ")
    last: Part | None = None
    for part in report.parts:
        if not isinstance(part, Heading | Note | Table):
            continue
        if (
            report.title or report.conclusions
            if last is None
            else not (isinstance(part, Note) or isinstance(last, Heading))
        ):
            print()
        if isinstance(part, Table):
            (_print_sentences if part.wraps else show)(part)
        else:
            _print_text(part.text)
        last = part
    if report.footer:
        print()
        _print_text(report.footer)


def _line_width() -> int:
    return min(LINE_WIDTH, shutil.get_terminal_size().columns) if sys.stdout.isatty() else LINE_WIDTH


def _print_text(text: str, bullet: str = "") -> None:
    """In a pipe or a file it stays on one line, so that it can be searched."""
    text = escape_unprintable(text)
    lines = wrap(text, _line_width() - len(bullet)) if sys.stdout.isatty() else [text]
    print(bullet + f"\n{' ' * len(bullet)}".join(lines))


def _print_whole(table: Table) -> None:
    print_table([table.headings, *table.rows], right=range(table.text_columns, len(table.headings)))


def _print_sentences(table: Table) -> None:
    at = table.text_columns - 1
    others = sum(
        _column_width(cells) for n, cells in enumerate(zip(table.headings, *table.rows, strict=True)) if n != at
    )
    width = max(MIN_SENTENCE_WIDTH, _line_width() - others)
    rows = ([wrap(escape_unprintable(cell), width) for cell in row] for row in table.rows)
    _print_whole(table._replace(rows=[*_spread_lines(rows)]))


def _spread_lines(rows: Iterable[Iterable[Sequence[str]]]) -> Iterator[Sequence[str]]:
    """A row whose cells have several lines becomes several rows."""
    for row in rows:
        yield from itertools.zip_longest(*row, fillvalue="")


def _print_to_fit(table: Table) -> None:
    fit = functools.partial(wrap_label, max_width=MAX_CELL_WIDTH, max_lines=MAX_CELL_LINES)
    rows = ([fit(escape_unprintable(cell)) for cell in row] for row in (table.headings, *table.rows))
    columns = list(zip(*_spread_lines(rows), strict=True))
    names, rest = columns[: table.text_columns], columns[table.text_columns :]
    for number, group in enumerate(_split_columns(rest, LINE_WIDTH - sum(map(_column_width, names)))):
        if number:
            print()
        print_table(list(zip(*names, *group, strict=True)), right=range(table.text_columns, len(columns)))


def _column_width(column: Sequence[str]) -> int:
    return 2 + max(map(display_width, column))


def _split_columns(columns: Sequence[Sequence[str]], max_width: int) -> Iterator[Sequence[Sequence[str]]]:
    """Columns that do not fit on a line go in another table below."""
    start = used = 0
    for end, column in enumerate(columns):
        used += _column_width(column)
        if used > max_width and end - start >= 4:
            yield columns[start:end]
            start, used = end, _column_width(column)
    yield columns[start:]
