"""The rows of advice and of a review."""

from collections.abc import Iterator

from fracas.v1.advice_pb2 import Advice, Review
from fracas_cli.reports.csv.rows import Row, header, measure_rows, row


def advice(result: Advice) -> Iterator[Row]:
    yield header("part", "rank", "description")
    for rank, option in enumerate(result.options, 1):
        part = "best" if rank == 1 else "worse" if option.is_worse else "too_close"
        yield row((part, rank, option.description), "win", option.win, result.fights)
        yield row((part, rank, option.description), "gap", option.gap, result.fights)


def review(result: Review) -> Iterator[Row]:
    yield header("part", "mistake", "round", "turn", "after_actions", "actor", "description")
    for number, mistake in enumerate(result.mistakes, 1):
        keys = number, mistake.round, mistake.turn, mistake.after_actions, mistake.actor.label
        yield from measure_rows(("mistake", *keys, mistake.description), mistake, None)
        for part, option in ("played", mistake.played), ("better", mistake.better):
            yield row((part, *keys, option.description), "win", option.win, None)
