"""Tidy CSV, written a row at a time. Numbers are bare, and text is quoted and stays text in a spreadsheet."""

import calendar
import csv
import functools
import re
from typing import TextIO

from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.findings_pb2 import StudyResult
from fracas.v1.tournament_pb2 import Tournament
from fracas_cli.reports import fight_rows, study_rows
from fracas_cli.reports.rows import FIGURE_COLUMNS, Sheet
from fracas_sim.scenario.problems import plain

_MONTHS = "|".join(["Sept", *calendar.month_name[1:], *calendar.month_abbr[1:]])
_NOT_TAKEN_FOR_TEXT = re.compile(rf"(true|false|({_MONTHS})[-\d /.,:]*\d)\s*", re.IGNORECASE)
_TAKEN_FOR_TEXT = re.compile(r"[^\W\d_]|[*<\[{_]|\d+d\d")  # How it starts.


def write_csv(result: Estimate | Tournament | StudyResult, out: TextIO) -> None:
    sheet = _sheet(result)
    out.write("\ufeff")  # Without the mark, Excel does not read UTF-8.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_as_text, [*sheet.keys, *FIGURE_COLUMNS]))
    writer.writerows([_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in sheet.rows)


def _sheet(result: Estimate | Tournament | StudyResult) -> Sheet:
    if isinstance(result, Tournament):
        return fight_rows.tournament(result)
    if isinstance(result, Estimate):
        return fight_rows.estimate(result)
    match result.WhichOneof("kind"):
        case "estimate":
            return fight_rows.estimate(result.estimate)
        case "day":
            return fight_rows.day(result.day)
        case "compare":
            return study_rows.compare(result.compare)
        case "weights":
            return study_rows.weights(result.weights)
        case "sweep":
            return study_rows.sweep(result.sweep)
        case "tune":
            return study_rows.tune(result.tune)
        case "check":
            return study_rows.check(result.check)
    return Sheet(["part"], [])


@functools.lru_cache(4096)
def _as_text(text: str) -> str:
    """An apostrophe goes before whatever a spreadsheet might take for a formula, a number, a date or a switch."""
    text = plain(text)
    safe = not text or (_TAKEN_FOR_TEXT.match(text) and not _NOT_TAKEN_FOR_TEXT.fullmatch(text))
    return text if safe else f"'{text}"
