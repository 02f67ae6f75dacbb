"""From a file's bytes to text, however it was saved."""

import codecs
import os
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, TypeVar

from fracas_sim import limits
from fracas_sim.scenario.problems import InvalidInput, refusal

T = TypeVar("T")

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_MOST_BYTES = 4 * limits.SCENARIO_BYTES + 4  # The limit counts UTF-8, and other encodings take up to four times that.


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
    for encoding in _likely_encodings(data):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise refusal("this is not text in UTF-8, UTF-16 or Windows-1252")


def check_size(text: str) -> None:
    try:
        if len(text) > limits.SCENARIO_BYTES or len(text.encode()) > limits.SCENARIO_BYTES:
            raise too_large()
    except UnicodeEncodeError as error:
        raise refusal("this is half of a character", line=text.count("\n", 0, error.start) + 1) from None


def _likely_encodings(data: bytes) -> list[str]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return [encoding]
    if b"\0" in data[:2]:  # UTF-16 without its mark: a scenario starts with an ASCII character.
        return ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    return ["utf-8", "cp1252"]
