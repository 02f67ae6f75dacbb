"""What every study shares: its conclusions, and how to repeat it."""

from collections.abc import Iterator

from fracas.v1.findings_pb2 import StudyResult
from fracas_cli.reports.kinds import check, compare, day, sweep, tune, weights
from fracas_cli.reports.parts import Part


def caveats(result: StudyResult) -> list[str]:
    return [] if result.complete else [f"This is a partial result, after {result.fights:,} fights."]


def conclusions(result: StudyResult, room: int) -> list[str]:
    said = list(dict.fromkeys([*caveats(result), *result.conclusions, *(one.message for one in result.sweep.outliers)]))
    return said if len(said) <= room else [*said[:room], f"And {len(said) - room:,} more, which --json gives."]


def describe(result: StudyResult, room: int) -> Iterator[Part]:
    """All but an estimate, which the terminal shows in its own way."""
    match result.WhichOneof("kind"):
        case "day":
            yield from day.describe(result.day, room)
        case "compare":
            yield from compare.describe(result.compare, room)
        case "weights":
            yield from weights.describe(result.weights, room)
        case "sweep":
            yield from sweep.describe(result.sweep, room)
        case "tune":
            yield from tune.describe(result.tune, room)
        case "check":
            yield from check.describe(result.check, room)


def footer(result: StudyResult) -> str:
    return (
        f"{result.fights:,} fights in all. Seed {result.seed}, engine version {result.engine_version}, "
        f"{100 * result.confidence:g}% intervals."
    )
