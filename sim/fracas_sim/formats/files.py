"""Reads a file and decodes it, whatever its encoding."""

import logging
import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, TypeVar

import charset_normalizer

from fracas_sim import limits
from fracas_sim.errors import InvalidInput, escape_unprintable, invalid_input

T = TypeVar("T")

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_MAX_BYTES = 4 * limits.SCENARIO_BYTES + 4  # The limit counts UTF-8, and other encodings take up to four times that.
_log = logging.getLogger("fracas")


def too_large_error(field: str = "") -> InvalidInput:
    return invalid_input(f"this is over the limit of {limits.SCENARIO_BYTES:,} bytes (1 MiB)", field)


def read_file(path: os.PathLike[str]) -> str:
    return read_with(read_stream, path)


def read_with(read: Callable[[BinaryIO], T], path: os.PathLike[str]) -> T:
    file = Path(path)
    try:
        if file.is_dir():
            raise invalid_input("this is a folder, not a file")
        with file.open("rb") as stream:
            return read(stream)
    except FileNotFoundError:
        raise invalid_input("there is no such file") from None
    except OSError as error:
        raise invalid_input(f"the file cannot be read: {error.strerror}") from None


def read_stream(stream: BinaryIO) -> str:
    data = stream.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise too_large_error()
    decodings = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    # The library prefers what looks most natural, which would turn a UTF-8 Ωmega into Î©mega.
    decoding = min(decodings, key=lambda match: match.encoding != "utf_8" or "\0" in str(match), default=None)
    if decoding is None:
        raise invalid_input("this is not text in UTF-8, UTF-16 or Windows-1252")
    if decoding.encoding == "cp1252":
        name = escape_unprintable(str(getattr(stream, "name", "the file")))
        _log.warning("note: %s is not Unicode, so it was read as Windows-1252", name)
    return str(decoding)


def validate_size(text: str) -> None:
    try:
        if len(text) > limits.SCENARIO_BYTES or len(text.encode()) > limits.SCENARIO_BYTES:
            raise too_large_error()
    except UnicodeEncodeError as error:
        line = text.count("\n", 0, error.start) + 1
        raise invalid_input("this is an incomplete Unicode character", line=line) from None
