"""Names stay text in pages, in CSV and in a terminal."""

import json
import re

import pytest

from support.heavy import heavy_except
from support.report_parsers import DUEL, fracas, run_with_reports

# Each name, how a page or a terminal shows it, and its cell in CSV.
NAMES = [
    ("<script>x</script>", "<script>x</script>", "<script>x</script>"),
    ('</svg>"&amp;', '</svg>"&amp;', '</svg>"&amp;'),
    ("=cmd|' /C calc'!A0", "=cmd|' /C calc'!A0", "'=cmd|' /C calc'!A0"),
    ("@SUM(1)", "@SUM(1)", "'@SUM(1)"),
    ("$x^2$ $\\no{$", "$x^2$ $\\no{$", "'$x^2$ $\\no{$"),
    ("1-2", "1-2", "'1-2"),
    ("007", "007", "'007"),
    ("Mar 1", "Mar 1", "'Mar 1"),
    ("[red]a\x1b\n\0\u202e", "[red]a\\x1b\\n\\x00\\u202e", "[red]a\\x1b\\n\\x00\\u202e"),
    ("龍 مرحبا", "龍 مرحبا", "龍 مرحبا"),
]
LONG = "W" * 200
GIVEN = [*(name for name, _, _ in NAMES), LONG]


def member(name):
    return {"name": name, "weapons": [{"damage": "1d8", "ap": 4}]}


def study(**kind):
    return ("study", "-", "--fights", 20, "--effort", 0), {"name": GIVEN[0], "scenario": str(DUEL), **kind}


SIDES = [{"name": "Crew", "members": list(map(member, GIVEN))}, {"name": "Foes", "members": [member("Foe")]}]
CHANGED = [{"name": name, "set": {"Juno.health": 1 + n}} for n, name in enumerate(GIVEN)]
RUNS = {
    "estimate": (("estimate", "-", "--fights", 20, "--effort", 0), {"name": GIVEN[0], "sides": SIDES}),
    "compare": study(compare={"variants": CHANGED}),
    "check": study(check=[{**one, "win": "at least 50%"} for one in CHANGED]),
    "day": study(day={"steps": [{"fight": {"name": name, "foes": [member("Foe")]}} for name in GIVEN]}),
    "tournament": (("tournament", *["simple"] * len(GIVEN), "--pairs", 2, "--parties", 1), None),
    "sweep": study(sweep={"vary": {"Juno.knife.damage": [f"1d{n}" for n in range(2, 13)], "distance": [1, 9]}}),
}


def saved_with_names(kind):
    """Players and values are named afterwards, since a style has its own name and `1-2` is a range of values."""
    arguments, file = RUNS[kind]
    result = json.loads(fracas(*arguments, "--json", stdin=json.dumps(file)).stdout)
    if kind == "tournament":
        for player, name in zip(result["players"], GIVEN, strict=True):
            player["name"] = name
    if kind == "sweep":
        for value, name in zip(result["sweep"]["axes"][0]["values"], GIVEN, strict=True):
            value["label"] = name
    return json.dumps(result)


@pytest.mark.filterwarnings("error", "default::ResourceWarning")
@pytest.mark.parametrize("kind", heavy_except(["compare", "sweep", "tournament"], RUNS))
def test_names_stay_text(kind, tmp_path):
    saved = saved_with_names(kind)
    _, page, csv_rows, _ = run_with_reports(tmp_path, "report", "-", stdin=saved)
    terminal = fracas("report", "-", stdin=saved).stdout
    in_tables = {cell for row in page.rows for cell in row}
    in_charts = {text for texts in page.charts.values() for text in texts}
    in_csv = {cell for row in csv_rows for cell in row.values()}
    for _, shown, cell in NAMES:
        assert shown in in_tables
        assert shown in terminal
        assert cell in in_csv
        assert shown in in_charts or len(shown) > 20
    assert LONG in in_tables & in_csv
    assert 0 < max(text.count("W") for text in in_charts) < 70
    assert "script" not in page.tags
    assert not re.search("[\0\x1b\u202e]", page.source + terminal + csv_rows.data.decode())
