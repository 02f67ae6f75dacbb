"""JSON output, and the progress bar."""

import contextlib
import json
import sys
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.findings_pb2 import StudyProgress, StudyResult
from fracas.v1.replay_pb2 import Event
from fracas.v1.simulator_pb2 import StreamEstimateResponse

R = TypeVar("R", StreamEstimateResponse, StudyProgress)

_LARGE_MESSAGE_BYTES = 16_384


def to_json(message: Message, indent: int | None = 2) -> str:
    """With proto field names and zero values. Escaping all but ASCII keeps names harmless in any terminal."""
    return json.dumps(_to_dict(message), indent=indent)


def print_json(message: Message) -> None:
    """The text of `to_json`, written in pieces, because a large sweep's JSON is many times the size of its message."""
    pieces = json.JSONEncoder(indent=2, default=_to_shallow_dict).iterencode(message)
    while text := "".join(islice(pieces, 4096)):
        sys.stdout.write(text)
    print()


def _to_dict(message: Message) -> dict[str, Any]:
    return MessageToDict(message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True)


def _to_shallow_dict(message: Message) -> dict[str, Any]:
    """A large message's submessages are left unconverted until the encoder reaches them."""
    if message.ByteSize() < _LARGE_MESSAGE_BYTES:
        return _to_dict(message)
    outer, nested = dict[str, Any](), dict[str, Any]()
    for field, value in message.ListFields():
        if field.message_type is None:
            outer[field.name] = value
        else:  # An empty message holds the field's place.
            outer[field.name], nested[field.name] = ([{}], list(value)) if field.is_repeated else ({}, value)
    return _to_dict(type(message)(**outer)) | nested


def print_events_as_json(events: Iterator[Event]) -> None:
    """One `ReplayResponse`, an event a line, written as it comes because a replay can be very long."""
    separator = '{"events": [\n'
    for event in events:
        print(separator + "  " + to_json(event, indent=None), end="")
        separator = ",\n"
    print("\n]}")


def watch_estimate(reports: Iterator[StreamEstimateResponse]) -> Estimate:
    return _show_progress(reports, lambda r: r.done, lambda r: _format_progress(r.estimate)).estimate


def watch_study(reports: Iterator[StudyProgress]) -> StudyResult:
    return _show_progress(reports, lambda r: r.result.complete, lambda r: f"{r.result.fights:,} fights").result


def _show_progress(reports: Iterator[R], is_done: Callable[[R], bool], describe: Callable[[R], str]) -> R:
    """Show a bar on standard error until the last report. Quick work shows none."""
    report = next(reports)
    if not is_done(report):
        with progress_bar() as show:
            for report in chain([report], reports):  # noqa: B020 - the last one is wanted afterwards
                show(report.progress, describe(report))
    return report


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[[float, str], None]]:
    """Yields a function that takes the fraction done and a description. The bar is shown only in a terminal."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = BarColumn(20), TaskProgressColumn(), TimeRemainingColumn(), TextColumn("{task.description}")
    is_hidden = not sys.stderr.isatty()
    with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False, disable=is_hidden) as bar:
        task = bar.add_task("", total=1)
        yield lambda fraction, text: bar.update(task, completed=fraction, description=text, refresh=True)


def _format_progress(estimate: Estimate) -> str:
    return f"{estimate.fights:,} fights, party wins {estimate.sides[0].win.value:.1%}" if estimate.sides else ""
