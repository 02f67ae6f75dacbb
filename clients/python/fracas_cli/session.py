"""One command's scenario, the simulator that it talks to, and what it says when either fails."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn, Protocol, Unpack

import typer

import fracas_sim
from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.replay_pb2 import Event
from fracas.v1.scenario_pb2 import Problem
from fracas.v1.simulator_pb2 import ExportTurnResponse, StreamEstimateResponse, ValidateResponse
from fracas_sim._requests import EstimateOptions, ReplayOptions, Source
from fracas_sim.scenario import text
from fracas_sim.scenario.problems import InvalidInput, describe, plain

FAILED, REFUSED = 1, 2
_FLAGS = {"time_budget": "--time", "engine_version": "--engine-version"} | {
    name: f"--{name}" for name in ("fights", "precision", "confidence", "threads", "seed", "fight")
}
_FLAGS["turn"] = "--export-turn"


class Simulator(Protocol):
    """What the library and the client both offer."""

    def estimate(self, scenario: Source, **options: Unpack[EstimateOptions]) -> Estimate: ...
    def stream_estimate(
        self, scenario: Source, **options: Unpack[EstimateOptions]
    ) -> Iterator[StreamEstimateResponse]: ...
    def validate(self, scenario: Source) -> ValidateResponse: ...
    def replay(self, scenario: Source, **options: Unpack[ReplayOptions]) -> Iterator[Event]: ...
    def export_turn(self, scenario: Source, turn: int, **options: Unpack[ReplayOptions]) -> ExportTurnResponse: ...


def read(file: str) -> str:
    return text.read_stream(sys.stdin.buffer) if file == "-" else text.read_file(Path(file))


def tell(problems: list[Problem], file: str, prefix: str) -> None:
    """Print faults or warnings on standard error, each after its file and line, or its flag."""
    for problem in problems:
        if problem.field in _FLAGS and not problem.line:
            place = plain(f"{_FLAGS[problem.field]}: {problem.message}")
        else:
            place = describe(problem, "standard input" if file == "-" else file)
        print(f"{prefix}: {place}", file=sys.stderr)


def fail(message: str, code: int = FAILED) -> NoReturn:
    print(f"error: {plain(message)}", file=sys.stderr)
    raise typer.Exit(code)


@contextlib.contextmanager
def refusing(file: str) -> Iterator[None]:
    try:
        yield
    except InvalidInput as refused:
        tell(refused.problems, file, "error")
        raise typer.Exit(REFUSED) from None


@contextlib.contextmanager
def connect(server: str | None, scenario: str | None = None) -> Iterator[Simulator]:
    """The library in this process, or a client of the server."""
    if server is None:
        yield fracas_sim
        return
    import grpc

    from fracas_client import Client

    try:
        with Client(server) as client:
            try:
                yield client
            except InvalidInput as refused:  # An error has room for only the first faults.
                faults = list(client.validate(scenario).faults) if scenario is not None else []
                flags = [problem for problem in refused.problems if problem.field in _FLAGS and not problem.line]
                raise InvalidInput(flags + faults if faults else refused.problems) from None
    except grpc.RpcError as error:
        if error.code() == grpc.StatusCode.UNAVAILABLE:
            fail(f"the server at {server} cannot be reached, or has stopped; start one with: fracas serve")
        fail(f"the server at {server} answered {error.code().name}: {error.details()}")
