"""Reports use a result's words where it has them, and its paths where it is too old to."""

import json

import pytest

from support.helpers import ROOT
from support.report_parsers import fracas, run_with_reports

PATH, WORDS = "Rat.count", "the number of Rats"
HALF = {"value": 0.5, "low": 0.4, "high": 0.6}
FIGURES = {"figures": {"win": HALF}}
VALUES = [{"label": str(n), "variants": 1, "mean_win": 0.5} for n in (1, 2)]


def kinds(**label):
    named = {"name": PATH, **label}
    variants = [{"values": [n], **FIGURES} for n in (0, 1)]
    return {
        "compare": {"comparisons": [{"fights": 9, "variants": [{"name": "as written", **FIGURES}, named | FIGURES]}]},
        "weights": {"weighings": [{"fights": 9, "stats": [{**named, "units": 1, "per_unit": HALF}], **FIGURES}]},
        "sweep": {"fights": 9, "axes": [{**named, "values": VALUES}], "variants": variants},
        "tune": {"fights": 9, "path": PATH, **label, "points": [{"value": "1", **FIGURES}]},
        "check": {"expectations": [{**named, "fights": 9, "found": HALF, "bounds": {"min": 0.1}}]},
    }


def saved(**fields):
    return json.dumps({"confidence": 0.95, "engine_version": 1, "complete": True, **fields})


@pytest.mark.parametrize("kind", kinds())
def test_words_replace_paths_but_for_csv_and_days_are_called_days(kind, tmp_path):
    old = fracas("report", "-", stdin=saved(**{kind: kinds()[kind]})).stdout
    assert PATH in old
    assert "day" not in old
    new = saved(title="Rats all day", fights_per_day=3, **{kind: kinds(label=WORDS)[kind]})
    _, page, table, _ = run_with_reports(tmp_path, "report", "-", stdin=new)
    for text in fracas("report", "-", stdin=new).stdout, page.source:
        assert PATH not in text
        assert all(words in text for words in (WORDS, "Rats all day", "days", "survive"))
        assert "9 fights" not in text
    assert PATH in table.data.decode()


def test_a_target_and_an_expectation_may_be_labels(tmp_path):
    point = {"value": "3", "difficulty": "LABEL_DEADLY", "figures": {"win": HALF, "anyone_dies": HALF}}
    tune = saved(tune={"path": PATH, "value": "3", "difficulty": "LABEL_HARD", "points": [point]})
    _, page, table, _ = run_with_reports(tmp_path, "report", "-", stdin=tune)
    assert page.chart("The target is hard")
    assert page.row("3 (nearest)") == ["50.0%", "40.0% to 60.0%", "50.0%", "deadly"]
    assert table.statistic(difficulty="deadly", measure="anyone_dies") == HALF

    expected, found = {"min": "LABEL_EASY", "max": "LABEL_HARD"}, {"min": "LABEL_DEADLY", "max": "LABEL_DEADLY"}
    item = {"name": "a", "fights": 9, "found": HALF, "difficulty": expected, "found_difficulty": found}
    check = saved(check={"expectations": [item | {"verdict": "VERDICT_FAILED"}]})
    _, page, table, _ = run_with_reports(tmp_path, "report", "-", stdin=check)
    assert page.row("FAILED")[:3] == ["a", "easy to hard", "deadly"]
    assert table.statistic(min="easy", max="hard") == HALF


def test_an_estimate_from_before_the_distributions_shows_without_them(tmp_path):
    old = ROOT / "tests/formats/stored_v1/results/estimate.json"
    _, page, table, _ = run_with_reports(tmp_path, "report", old)
    assert "Members" in page.texts
    assert not any(text.startswith(("What it takes", "Round by round")) for text in page.texts)
    assert not {row["part"] for row in table} & {"party_total", "by_round"}
    assert "After round" not in fracas("report", old).stdout


def test_long_labels_that_differ_in_the_middle_can_be_told_apart(tmp_path):
    template = "with the style of play of both sides set to {} and the starting distance set to 12"
    labels = [template.format(style) for style in ("simple", "tactical")]
    variants = [{"label": label, **FIGURES} for label in labels]
    result = saved(compare={"comparisons": [{"fights": 9, "variants": variants}]})
    chart = " ".join(run_with_reports(tmp_path, "report", "-", stdin=result).page.chart("Each variant"))
    terminal = " ".join(line.split("  ")[0] for line in fracas("report", "-", stdin=result).stdout.splitlines())
    for label in labels:
        assert label in chart
        assert label in terminal


def test_the_first_variant_has_no_difference_from_itself_when_it_is_the_best(tmp_path):
    variants = [{"set": {"Scrapper.count": count}} for count in (1, 5, 6)]
    study = {"scenario": str(ROOT / "examples/ambush.yaml"), "effort": 0, "fights": 100, "compare": variants}
    (path := tmp_path / "study.json").write_text(json.dumps(study))
    report = fracas("study", path).stdout
    assert "The best is 1 Scrapper." in report
    assert "a difference of" not in report
