"""From a file's bytes to text, however it was saved."""

import logging
import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, TypeVar

import charset_normalizer

from fracas_sim import limits
from fracas_sim.scenario.problems import InvalidInput, plain, refusal

T = TypeVar("T")

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_MOST_BYTES = 4 * limits.SCENARIO_BYTES + 4  # The limit counts UTF-8, and other encodings take up to four times that.
_log = logging.getLogger("fracas")


def too_large(field: str = "") -> InvalidInput:
    return refusal(f"this is over the limit of {limits.SCENARIO_BYTES:,} bytes (1 MiB)", field)


def read_file(path: os.PathLike[str]) -> str:
    return read_with(read_stream, path)


def read_with(read: Callable[[BinaryIO], T], path: os.PathLike[str]) -> T:
    file = Path(path)
    try:
        if file.is_dir():
            raise refusal("this is a folder, not a file")
        with file.open("rb") as stream:
            return read(stream)
    except FileNotFoundError:
        raise refusal("there is no such file") from None
    except OSError as error:
        raise refusal(f"the file cannot be read: {error.strerror}") from None


def read_stream(stream: BinaryIO) -> str:
    data = stream.read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise too_large()
    readings = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    # The library ranks them by how natural they look, which would turn a UTF-8 Ωmega into Î©mega.
    reading = min(readings, key=lambda one: one.encoding != "utf_8" or "\0" in str(one), default=None)
    if reading is None:
        raise refusal("this is not text in UTF-8, UTF-16 or Windows-1252")
    if reading.encoding == "cp1252":
        name = plain(str(getattr(stream, "name", "the file")))
        _log.warning("note: %s is not Unicode, so it was read as Windows-1252", name)
    return str(reading)


def check_size(text: str) -> None:
    try:
        if len(text) > limits.SCENARIO_BYTES or len(text.encode()) > limits.SCENARIO_BYTES:
            raise too_large()
    except UnicodeEncodeError as error:
        raise refusal("this is half of a character", line=text.count("\n", 0, error.start) + 1) from None
