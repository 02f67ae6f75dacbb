"""Flags' values as people type them."""

import re
from collections.abc import Callable
from typing import TypeVar

import typer

from fracas.v1.rules_pb2 import Ruleset
from fracas_sim.scenario import spelling
from fracas_sim.scenario.problems import Unreadable, quote

T = TypeVar("T")

_DURATION = re.compile(r"(.*?) ?(ms|s|sec|m|min)?", re.IGNORECASE | re.DOTALL)
_SECONDS = {"ms": 0.001, "s": 1.0, "sec": 1.0, "m": 60.0, "min": 60.0}
_ADDRESS = re.compile(r"(?:(\[[0-9a-fA-F:.]+\]|[\w.-]*):)?([0-9]{1,5})", re.ASCII)


def _flag(read: Callable[[str], T]) -> Callable[[object], T]:
    def parse(text: object) -> T:
        try:
            return read(str(text))
        except Unreadable as cause:
            raise typer.BadParameter(str(cause)) from None

    return parse


count = _flag(spelling.read_count)
whole = _flag(spelling.read_whole)


@_flag
def ruleset(text: str) -> int:
    return spelling.read_word(text, "rules", spelling.enum_words(Ruleset.DESCRIPTOR))


@_flag
def precision(text: str) -> float:
    """`0.5%`, a number of points from 1 up, or a small fraction such as `0.005`."""
    number = spelling.read_number(text.removesuffix("%"))
    if text.endswith("%") or number >= 1:
        return float(number / 100)
    if number * 10 >= 1:
        raise Unreadable(f"write {number}% for {number} points, or {number * 100:.0f}% if you mean that")
    return float(number)


@_flag
def confidence(text: str) -> float:
    number = spelling.read_number(text.removesuffix("%"))
    return float(number / 100 if text.endswith("%") or number > 1 else number)


@_flag
def seconds(text: str) -> float:
    parts = _DURATION.fullmatch(text.strip())
    assert parts is not None
    return float(spelling.read_number(parts[1])) * _SECONDS[(parts[2] or "s").lower()]


@_flag
def rate(text: str) -> float:
    """So many a second: `20`, `0.5` or `20/s`."""
    return float(spelling.read_number(text.strip().removesuffix("/s")))


@_flag
def printable(text: str) -> str:
    if not text.isprintable():
        raise Unreadable(f"{quote(text)} has characters that cannot be printed")
    return text


@_flag
def address(text: str) -> str:
    """`HOST:PORT`. With no host it is this machine's loopback."""
    return _host_and_port(text)


@_flag
def server(text: str) -> str:
    """An address, which may follow `tls://` or `plaintext://`."""
    scheme, mark, rest = text.strip().rpartition("://")
    if "@" in rest:  # It may be a token, so it is not quoted.
        raise Unreadable("an address has no @; a token goes in FRACAS_TOKEN")
    if mark and scheme.lower() not in ("tls", "plaintext"):
        raise Unreadable(f"{quote(text)} is not HOST:PORT or tls://HOST:PORT")
    return scheme.lower() + mark + _host_and_port(rest.removesuffix("/"))


def _host_and_port(text: str) -> str:
    parts = _ADDRESS.fullmatch(text.strip())
    if parts is None or int(parts[2]) > 65535:
        raise Unreadable(f"{quote(text)} is not HOST:PORT, such as 127.0.0.1:50051")
    return f"{parts[1] or '127.0.0.1'}:{parts[2]}"
