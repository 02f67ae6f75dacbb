"""What every study shares: its conclusions, and how to repeat it."""

from collections.abc import Iterator

from fracas.v1.findings_pb2 import StudyResult
from fracas_cli.reports import number_format as fmt
from fracas_cli.reports.kinds import check, compare, day, sweep, tune, weights
from fracas_cli.reports.kinds.estimate import estimate_report
from fracas_cli.reports.model import Part, Report

_KINDS = {"day": day, "compare": compare, "weights": weights, "sweep": sweep, "tune": tune, "check": check}


def study_report(result: StudyResult, max_rows: int, max_conclusions: int) -> Report:
    if result.estimate.fights:
        inner = estimate_report(result.estimate, max_rows)
        return inner._replace(title=result.name or inner.title, conclusions=[*caveats(result), *inner.conclusions])
    return Report(result.name, conclusions(result, max_conclusions), describe(result, max_rows), footer(result))


def caveats(result: StudyResult) -> list[str]:
    return [] if result.complete else [f"This is a partial result, after {result.fights:,} fights."]


def conclusions(result: StudyResult, limit: int) -> list[str]:
    outliers = (outlier.message for outlier in result.sweep.outliers)
    lines = list(dict.fromkeys([*caveats(result), *result.conclusions, *outliers]))
    return lines if len(lines) <= limit else [*lines[:limit], f"And {len(lines) - limit:,} more, which --json gives."]


def describe(result: StudyResult, max_rows: int) -> Iterator[Part]:
    """All but an estimate, which the terminal shows in its own way."""
    if (kind := result.WhichOneof("kind")) in _KINDS:
        yield from _KINDS[kind].describe(getattr(result, kind), max_rows)


def footer(result: StudyResult) -> str:
    return f"{result.fights:,} fights in all. {fmt.run_settings(result)}"
