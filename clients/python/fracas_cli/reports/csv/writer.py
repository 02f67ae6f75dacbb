"""Tidy CSV, written a row at a time. Numbers are bare, and text is quoted and stays text in a spreadsheet."""

import calendar
import csv
import functools
import re
from collections.abc import Callable, Iterable
from typing import Any, TextIO

from fracas.v1.advice_pb2 import Advice, Review
from fracas.v1.agent_pb2 import Match
from fracas.v1.day_pb2 import DayResult
from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.findings_pb2 import CheckResult, CompareResult, StudyResult, SweepResult, TuneResult, WeightsResult
from fracas.v1.tournament_pb2 import Tournament
from fracas_cli.reports.csv import advice_rows, fight_rows, study_rows
from fracas_cli.reports.csv.rows import Row, header
from fracas_cli.reports.model import Result
from fracas_sim.errors import escape_unprintable

_MONTHS = "|".join(["Sept", *calendar.month_name[1:], *calendar.month_abbr[1:]])
_BOOLEAN_OR_DATE = re.compile(rf"(true|false|({_MONTHS})[-\d /.,:]*\d)\s*", re.IGNORECASE)
_SAFE_START = re.compile(r"[^\W\d_]|[*<\[{_]|\d+d\d")
# Each function yields a header and then the rows.
_TABLES: dict[type, Callable[[Any], Iterable[Row]]] = {
    Estimate: fight_rows.estimate,
    Tournament: fight_rows.tournament,
    Match: fight_rows.match,
    Advice: advice_rows.advice,
    Review: advice_rows.review,
    DayResult: fight_rows.day,
    CompareResult: study_rows.compare,
    WeightsResult: study_rows.weights,
    SweepResult: study_rows.sweep,
    TuneResult: study_rows.tune,
    CheckResult: study_rows.check,
}


def write_csv(result: Result, out: TextIO) -> None:
    if isinstance(result, StudyResult) and (kind := result.WhichOneof("kind")):
        result = getattr(result, kind)
    rows = _TABLES[type(result)](result) if type(result) in _TABLES else [header("part")]
    out.write("\ufeff")  # Without a byte order mark, Excel does not read UTF-8.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_escape(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


@functools.lru_cache(4096)
def _escape(text: str) -> str:
    """An apostrophe goes before whatever a spreadsheet might take for a formula, a number, a date or a boolean."""
    text = escape_unprintable(text)
    safe = not text or (_SAFE_START.match(text) and not _BOOLEAN_OR_DATE.fullmatch(text))
    return text if safe else f"'{text}"
