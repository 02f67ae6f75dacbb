"""Parsers for flag values, such as `10M`, `0.5%` and `250ms`, and factories for the typer options that use them."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

import typer

from fracas.v1.rules_pb2 import Ruleset
from fracas_sim.errors import ParseError, quote
from fracas_sim.formats import scalars

T = TypeVar("T")

_DURATION = re.compile(r"(.*?) ?(ms|s|sec|m|min)?", re.IGNORECASE | re.DOTALL)
_SECONDS = {"ms": 0.001, "s": 1.0, "sec": 1.0, "m": 60.0, "min": 60.0}
_ADDRESS = re.compile(r"(?:(\[[0-9a-fA-F:.]+\]|[\w.-]*):)?([0-9]{1,5})", re.ASCII)


def _flag_parser(read: Callable[[str], T]) -> Callable[[object], T]:
    def parse(text: object) -> T:
        try:
            return read(str(text))
        except ParseError as cause:
            raise typer.BadParameter(str(cause)) from None

    return parse


parse_count = _flag_parser(scalars.parse_count)
parse_length = _flag_parser(scalars.parse_length)
parse_integer = _flag_parser(scalars.parse_int)


@_flag_parser
def parse_ruleset(text: str) -> int:
    return scalars.parse_word(text, "rules", scalars.enum_words(Ruleset.DESCRIPTOR))


@_flag_parser
def parse_precision(text: str) -> float:
    """`0.5%`, a number of points from 1 up, or a small fraction such as `0.005`."""
    number = scalars.parse_number(text.removesuffix("%"))
    if text.endswith("%") or number >= 1:
        return float(number / 100)
    if number * 10 >= 1:
        raise ParseError(f"write {number}% for {number} points, or {number * 100:.0f}% if you mean that")
    return float(number)


@_flag_parser
def parse_probability(text: str) -> float:
    number = scalars.parse_number(text.removesuffix("%"))
    return float(number / 100 if text.endswith("%") or number > 1 else number)


@_flag_parser
def parse_seconds(text: str) -> float:
    parts = _DURATION.fullmatch(text.strip())
    assert parts is not None
    return float(scalars.parse_number(parts[1])) * _SECONDS[(parts[2] or "s").lower()]


@_flag_parser
def parse_rate(text: str) -> float:
    """A rate per second: `20`, `0.5` or `20/s`."""
    return float(scalars.parse_number(text.strip().removesuffix("/s")))


@_flag_parser
def parse_printable(text: str) -> str:
    if not text.isprintable():
        raise ParseError(f"{quote(text)} has characters that cannot be printed")
    return text


@_flag_parser
def parse_address(text: str) -> str:
    """`HOST:PORT`. With no host it is this machine's loopback."""
    parts = _ADDRESS.fullmatch(text.strip())
    if parts is None or int(parts[2]) > 65535:
        raise ParseError(f"{quote(text)} is not HOST:PORT, such as 127.0.0.1:50051")
    return f"{parts[1] or '127.0.0.1'}:{parts[2]}"


@_flag_parser
def parse_server(text: str) -> str:
    """An address, which may follow `tls://` or `plaintext://`."""
    scheme, separator, rest = text.strip().rpartition("://")
    if "@" in rest:  # It may be a token, so it is not quoted.
        raise ParseError("an address has no @; a token goes in FRACAS_TOKEN")
    if separator and scheme.lower() not in ("tls", "plaintext"):
        raise ParseError(f"{quote(text)} is not HOST:PORT or tls://HOST:PORT")
    return scheme.lower() + separator + parse_address(rest.removesuffix("/"))


def option(metavar: str, help: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, **settings)


def count_option(help: str, metavar: str = "N") -> Any:
    return option(metavar, help, parser=parse_count)


def chance_option(help: str, metavar: str = "P%") -> Any:
    return option(metavar, help, parser=parse_probability)


def seconds_option(help: str) -> Any:
    return option("SECONDS", help, parser=parse_seconds)


def server_option(help: str) -> Any:
    credentials = "A token comes from FRACAS_TOKEN, and a CA certificate file from FRACAS_CA."
    return option("[tls://]HOST:PORT", f"{help} {credentials}", "--server", parser=parse_server)
