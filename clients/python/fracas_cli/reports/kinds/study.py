"""What every study shares: its conclusions, and how to repeat it."""

from collections.abc import Iterator

from fracas.v1.findings_pb2 import StudyResult
from fracas_cli.reports import number_format as fmt
from fracas_cli.reports.kinds import check, compare, day, sweep, tune, weights
from fracas_cli.reports.kinds.estimate import estimate_report
from fracas_cli.reports.model import Part, Report
from fracas_cli.reports.terms import Terms

_KINDS = {"compare": compare, "weights": weights, "sweep": sweep, "tune": tune, "check": check}
_UNTITLED = {
    "day": "A day of fights",
    "compare": "A comparison of variants",
    "weights": "What stats and gear are worth",
    "sweep": "A sweep of variants",
    "tune": "A fight tuned to a target",
    "check": "A check of expectations",
}


def study_report(result: StudyResult, max_rows: int, max_conclusions: int) -> Report:
    if result.estimate.fights:
        inner = estimate_report(result.estimate, max_rows)
        return inner._replace(title=result.name or inner.title, conclusions=[*caveats(result), *inner.conclusions])
    title = result.title or result.name or _UNTITLED.get(result.WhichOneof("kind") or "", "A study")
    footer = f"{fmt.count(result.fights, 'fight')} in all. {fmt.run_settings(result)}"
    return Report(title, _conclusions(result, max_conclusions), _describe(result, max_rows), footer)


def caveats(result: StudyResult) -> list[str]:
    return [] if result.complete else [f"This is a partial result, after {result.fights:,} fights."]


def _conclusions(result: StudyResult, limit: int) -> list[str]:
    outliers = (outlier.message for outlier in result.sweep.outliers)
    lines = list(dict.fromkeys([*caveats(result), *result.conclusions, *outliers]))
    return lines if len(lines) <= limit else [*lines[:limit], f"And {len(lines) - limit:,} more, which --json gives."]


def _describe(result: StudyResult, max_rows: int) -> Iterator[Part]:
    if (kind := result.WhichOneof("kind")) == "day":
        yield from day.describe(result.day, max_rows)
    elif kind in _KINDS:
        yield from _KINDS[kind].describe(getattr(result, kind), max_rows, Terms(is_day=result.fights_per_day > 0))
