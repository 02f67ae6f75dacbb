"""Runs the command, and reads its pages and CSV as another program would."""

import csv
import io
import json
from html.parser import HTMLParser
from typing import NamedTuple

from typer.testing import CliRunner

from fracas_cli.main import app
from support.helpers import ROOT

DUEL = ROOT / "examples/duel.yaml"


def fracas(*arguments, stdin=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)


class Page(HTMLParser):
    """`rows` has the cells of every table's rows, and `charts` the texts of each chart, by its caption."""

    def __init__(self, source):
        super().__init__()
        self.source, self.tags, self.attributes, self.rows, self.charts, self.texts = source, set(), [], [], {}, []
        self._text = ""
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes += attrs
        self._text = ""
        if tag == "tr":
            self.rows.append([])

    def handle_data(self, data):
        self._text += data

    def handle_endtag(self, tag):
        if tag in ("td", "th"):
            self.rows[-1].append(self._text.strip())
        elif tag == "figcaption":
            self._chart = self.charts[self._text] = []
        elif tag == "text":
            self._chart.append(self._text)
        elif tag in ("h1", "h2", "p", "li", "footer"):
            self.texts.append(self._text)

    def row(self, first):
        return next(row[1:] for row in self.rows if row[0] == first)

    def chart(self, start):
        return next(texts for caption, texts in self.charts.items() if caption.startswith(start))


class CsvRows(list):
    """Bare cells are read as numbers, and quoted ones as text."""

    def __init__(self, data):
        headings, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), quoting=csv.QUOTE_NONNUMERIC)
        super().__init__(dict(zip(headings, row, strict=True)) for row in rows)
        self.data, self.headings = data, headings

    def statistic(self, keys=(), **more):
        [row] = [row for row in self if all(row[key] == value for key, value in dict(keys, **more).items())]
        return {end: row[end] for end in ("value", "low", "high")}


class Report(NamedTuple):
    result: dict
    page: Page
    csv: CsvRows
    saved: str


def run_with_reports(folder, *arguments, stdin=None):
    """All three forms of one run."""
    page, table = folder / "page.html", folder / "table.csv"
    run = fracas(*arguments, "--json", "--html", page, "--csv", table, stdin=stdin)
    assert run.exit_code in (0, 3, 4, 5), run.stderr  # A check's verdicts, and an unfinished study.
    return Report(json.loads(run.stdout), Page(page.read_text("utf-8")), CsvRows(table.read_bytes()), run.stdout)


def interval_of(statistic):
    return {"value": statistic.get("value", statistic.get("mean")), "low": statistic["low"], "high": statistic["high"]}


def format_percent(statistic):
    return f"{statistic['value']:.1%}"


def format_interval(statistic):
    return f"{statistic['low']:.1%} to {statistic['high']:.1%}"
