"""Results in a terminal: the conclusions, and then tables that fit on a screen or two."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.findings_pb2 import StudyResult
from fracas.v1.tournament_pb2 import Tournament
from fracas_cli.reports.kinds import study, tournament
from fracas_cli.reports.model import Heading, Note, Part, Table
from fracas_cli.reports.terminal.estimate_summary import print_summary
from fracas_cli.reports.terminal.tables import display_width, print_table, shorten
from fracas_sim.errors import escape_unprintable

MAX_ROWS, MAX_CONCLUSIONS, LINE_WIDTH, MAX_CELL_WIDTH = 30, 12, 100, 48


def print_result(result: Estimate | Tournament | StudyResult) -> None:
    if isinstance(result, Estimate):
        print_summary(result)
    elif isinstance(result, Tournament):
        _print_parts(tournament.describe(result), _print_whole, after_text=False)
    else:
        _print_study(result)


def _print_study(result: StudyResult) -> None:
    if result.estimate.fights:
        for caveat in study.caveats(result):
            print(caveat)
        print_summary(result.estimate)
        return
    if result.name:
        print(escape_unprintable(result.name))
    for conclusion in study.conclusions(result, MAX_CONCLUSIONS):
        print(f"- {escape_unprintable(conclusion)}")
    _print_parts(study.describe(result, MAX_ROWS), _print_to_fit, after_text=True)
    print(f"\n{study.footer(result)}")


def _print_parts(parts: Iterable[Part], show: Callable[[Table], None], *, after_text: bool) -> None:
    """A note follows its table directly, and a table its heading."""
    last: Part | None = None
    for part in parts:
        if not isinstance(part, Heading | Note | Table):
            continue
        if after_text if last is None else not (isinstance(part, Note) or isinstance(last, Heading)):
            print()
        if isinstance(part, Table):
            show(part)
        else:
            print(escape_unprintable(part.text))
        last = part


def _print_whole(table: Table) -> None:
    print_table([table.headings, *table.rows], right=range(table.text_columns, len(table.headings)))


def _print_to_fit(table: Table) -> None:
    cells = zip(table.headings, *table.rows, strict=True)
    columns = [[shorten(escape_unprintable(cell), MAX_CELL_WIDTH) for cell in column] for column in cells]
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
