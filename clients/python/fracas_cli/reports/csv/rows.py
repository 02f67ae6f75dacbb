"""A row of CSV is one observation: its keys, and then a measure, its value, its interval and the sample size."""

import re
from collections.abc import Iterator, Sequence

from google.protobuf.message import Message

from fracas.v1.estimate_pb2 import Chance, Interval, Mean, Rounds

Cell = str | int | float | None
Row = Sequence[Cell]
Statistic = Chance | Interval | Mean | Rounds

_NUMBER = re.compile(r"[-+]?(0|[1-9][0-9]{0,8})(\.[0-9]{0,5}[1-9])?")


def header(*keys: str) -> Row:
    return *keys, "measure", "value", "low", "high", "fights"


def row(keys: Row, measure: str, statistic: Statistic | float | None, fights: int | None) -> Row:
    if isinstance(statistic, Chance | Interval):
        return *keys, measure, statistic.value, statistic.low, statistic.high, fights
    if isinstance(statistic, Mean | Rounds):
        ends = (statistic.low, statistic.high) if statistic.HasField("low") else (None, None)
        return *keys, measure, statistic.mean, *ends, fights
    return *keys, measure, statistic, None, None, fights


def measure_rows(keys: Row, message: Message, fights: int | None) -> Iterator[Row]:
    """A row for each statistic in the message, named after its field."""
    fields = message.ListFields()
    return (row(keys, field.name, value, fights) for field, value in fields if isinstance(value, Statistic))


def axis_column(path: str) -> str:
    """The prefix keeps any path distinct from the fixed columns."""
    return f"axis:{path}"


def axis_value(label: str) -> Cell:
    """A plain number is written as one, so that it sorts and plots. `007` is a name."""
    if not _NUMBER.fullmatch(label):
        return label
    return float(label) if "." in label else int(label)
