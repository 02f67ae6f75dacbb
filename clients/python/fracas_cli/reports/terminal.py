"""Results in a terminal: the conclusions, and then tables that fit on a screen or two."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.findings_pb2 import StudyResult
from fracas.v1.tournament_pb2 import Tournament
from fracas_cli.reports.kinds import study, tournament
from fracas_cli.reports.parts import Heading, Note, Part, Table
from fracas_cli.summary import print_summary
from fracas_cli.tables import print_table, shorten, width
from fracas_sim.scenario.problems import plain

ROOM, MOST_CONCLUSIONS, LINE, LONGEST_NAME = 30, 12, 100, 48


def print_result(result: Estimate | Tournament | StudyResult) -> None:
    if isinstance(result, Estimate):
        print_summary(result)
    elif isinstance(result, Tournament):
        _print_parts(tournament.describe(result), _print_whole, after_text=False)
    else:
        _print_study(result)


def _print_study(result: StudyResult) -> None:
    if result.HasField("estimate") and result.estimate.fights:
        for caveat in study.caveats(result):
            print(caveat)
        print_summary(result.estimate)
        return
    if result.name:
        print(plain(result.name))
    for conclusion in study.conclusions(result, MOST_CONCLUSIONS):
        print(f"- {plain(conclusion)}")
    _print_parts(study.describe(result, ROOM), _print_to_fit, after_text=True)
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
            print(plain(part.text))
        last = part


def _print_whole(table: Table) -> None:
    print_table([table.headings, *table.rows], right=range(table.words, len(table.headings)))


def _print_to_fit(table: Table) -> None:
    rows = [[shorten(plain(cell), LONGEST_NAME) for cell in row] for row in (table.headings, *table.rows)]
    columns = list(zip(*rows, strict=True))
    names, rest = columns[: table.words], columns[table.words :]
    for number, group in enumerate(_groups(rest, LINE - sum(map(_room_for, names)))):
        if number:
            print()
        print_table(list(zip(*names, *group, strict=True)), right=range(table.words, len(columns)))


def _room_for(column: Sequence[str]) -> int:
    return 2 + max(map(width, column))


def _groups(columns: Sequence[Sequence[str]], room: int) -> Iterator[Sequence[Sequence[str]]]:
    """Columns that do not fit on a line go in another table below."""
    start = used = 0
    for end, column in enumerate(columns):
        used += _room_for(column)
        if used > room and end - start >= 4:
            yield columns[start:end]
            start, used = end, _room_for(column)
    yield columns[start:]
