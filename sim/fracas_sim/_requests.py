"""From Python's keyword arguments to request messages, for the library and the client alike."""

import math
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict, TypeVar

from google.protobuf.duration_pb2 import Duration

from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.simulator_pb2 import (
    BatchEstimateRequest,
    EstimateRequest,
    ExportTurnRequest,
    ReplayRequest,
    ValidateRequest,
)
from fracas_sim import limits
from fracas_sim.scenario import text
from fracas_sim.scenario.problems import refusal

Source = Scenario | str | os.PathLike[str]
"""A scenario: the message, the text of a file, or the path of one. A `str` is never taken for a path."""

R = TypeVar("R", EstimateRequest, ReplayRequest, ValidateRequest)

_SIZES = ("fights", "precision", "time_budget")
_LARGEST = {"fights": 2**64 - 1, "seed": 2**64 - 1, "fight": 2**64 - 1, "threads": 2**31 - 1, "turn": 2**31 - 1}


class EstimateOptions(TypedDict, total=False):
    """The fields of `EstimateRequest`, with `time_budget` in seconds. Give at most one of the first three."""

    fights: int | None
    precision: float | None
    time_budget: float | None
    seed: int | None
    confidence: float | None
    threads: int | None
    engine_version: int | None


class ReplayOptions(TypedDict, total=False):
    """The fields of `ReplayRequest`."""

    fight: int | None
    seed: int | None
    engine_version: int | None


def estimate_request(scenario: Source, options: EstimateOptions) -> EstimateRequest:
    given = _checked(options, EstimateOptions)
    if len(sizes := [name for name in _SIZES if name in given]) > 1:
        raise refusal(f"give only one of {' and '.join(sizes)}")
    if "time_budget" in given:
        seconds = given["time_budget"]
        seconds = 0 if math.isnan(seconds) else max(0, min(seconds, 2 * limits.BUDGET_SECONDS))  # Still refused.
        given["time_budget"] = Duration(seconds=int(seconds), nanos=int(seconds % 1 * 1e9))
    return _with_source(EstimateRequest(**given), scenario)


def batch_request(scenarios: Iterable[Source | EstimateRequest], options: EstimateOptions) -> BatchEstimateRequest:
    requests = [item if isinstance(item, EstimateRequest) else estimate_request(item, options) for item in scenarios]
    return BatchEstimateRequest(requests=requests)


def validate_request(scenario: Source) -> ValidateRequest:
    return _with_source(ValidateRequest(), scenario)


def replay_request(scenario: Source, options: ReplayOptions) -> ReplayRequest:
    return _with_source(ReplayRequest(**_checked(options, ReplayOptions)), scenario)


def export_request(scenario: Source, turn: int, options: ReplayOptions) -> ExportTurnRequest:
    return ExportTurnRequest(replay=replay_request(scenario, options), turn=_whole("turn", turn))


def _checked(options: Mapping[str, Any], known: type) -> dict[str, Any]:
    if unknown := options.keys() - known.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    given = {name: value for name, value in options.items() if value is not None}
    return {
        name: value if name in ("precision", "time_budget", "confidence") else _whole(name, value)
        for name, value in given.items()
    }


def _whole(name: str, value: float) -> int:
    """Refuse what a message cannot hold. The limits proper are checked where the request is served."""
    if name == "fights" and value > limits.FIGHTS:
        value = limits.FIGHTS + 1
    largest = _LARGEST.get(name, 2**32 - 1)
    if not 0 <= value <= largest or value != int(value):
        raise refusal("this is too large" if value > largest else "this must be a whole number, and not negative", name)
    return int(value)


def _with_source(request: R, scenario: Source) -> R:
    if isinstance(scenario, Scenario):
        if scenario.ByteSize() > limits.SCENARIO_BYTES:
            raise text.too_large()
        request.scenario.CopyFrom(scenario)
    elif isinstance(scenario, str | os.PathLike):
        content = scenario if isinstance(scenario, str) else text.read_file(scenario)
        text.check_size(content)
        request.scenario_text = content
    else:
        raise TypeError(f"a scenario is a Scenario, its text or a pathlib.Path, not {type(scenario).__name__}")
    return request
