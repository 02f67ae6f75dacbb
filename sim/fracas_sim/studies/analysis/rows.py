"""Reads a record's ring buffer of measures, which has a row for each fight or day."""

import struct

import numpy as np
from numpy.typing import NDArray

from fracas_sim.kernel.compiler.structs import bytes_of, resize
from fracas_sim.kernel.model.state import Fight
from fracas_sim.kernel.model.tally import MEASURE_COUNT, ROW_BUFFER_SIZE

_WIDE_SUM = struct.Struct("3Q")


def add_rows(record: Fight) -> NDArray[np.int64]:
    """Give the record its buffer, and return a view of it."""
    resize(record, rows=ROW_BUFFER_SIZE)
    return np.frombuffer(bytes_of(record.rows), np.int64).reshape(-1, MEASURE_COUNT)


def take_row_sums(record: Fight) -> list[int]:
    """Return each measure's total and then each one's sum of squares, and reset them."""
    memory = bytes_of(record.row_sums)
    totals, lows, highs = zip(*_WIDE_SUM.iter_unpack(memory), strict=True)
    memory[:] = bytes(len(memory))
    return [*totals, *(high << 64 | low for low, high in zip(lows, highs, strict=True))]
