"""A row of CSV is one observation: keys that say what it is about, and then a measure and what was found."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from google.protobuf.message import Message

from fracas.v1.estimate_pb2 import Chance, Interval, Mean, Rounds

FIGURE_COLUMNS = "measure", "value", "low", "high", "fights"

Cell = str | int | float | None
Row = Sequence[Cell]
Figure = Chance | Interval | Mean | Rounds

_NUMBER = re.compile(r"[-+]?(0|[1-9][0-9]{0,8})(\.[0-9]{0,5}[1-9])?")


class Sheet(NamedTuple):
    keys: Sequence[str]
    rows: Iterable[Row]


def row(keys: Row, measure: str, found: Figure | float | None, fights: int) -> Row:
    if isinstance(found, Chance | Interval):
        return *keys, measure, found.value, found.low, found.high, fights
    if isinstance(found, Mean | Rounds):
        ends = (found.low, found.high) if found.HasField("low") else (None, None)
        return *keys, measure, found.mean, *ends, fights
    return *keys, measure, found, None, None, fights


def measures(keys: Row, message: Message, fights: int) -> Iterator[Row]:
    """A row for each figure that the message holds, named as its field is."""
    return (row(keys, field.name, found, fights) for field, found in message.ListFields() if isinstance(found, Figure))


def axis_column(path: str) -> str:
    """Apart from every fixed column, whatever the path."""
    return f"axis:{path}"


def axis_value(label: str) -> Cell:
    """A plain number is written as one, so that it sorts and plots. `007` is a name."""
    if not _NUMBER.fullmatch(label):
        return label
    return float(label) if "." in label else int(label)
