"""The simulator that a command talks to, and what the command says when that fails."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NoReturn, Protocol, TypeVar, Unpack

import typer

import fracas_sim
from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.crafting_pb2 import SideAppraisal
from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.findings_pb2 import StudyProgress, StudyResult
from fracas.v1.odds_pb2 import Odds
from fracas.v1.replay_pb2 import Event
from fracas.v1.rules_pb2 import Ruleset
from fracas.v1.simulator_pb2 import ExportTurnResponse, ListRulesetsResponse, StreamEstimateResponse, ValidateResponse
from fracas.v1.tournament_pb2 import Tournament
from fracas_sim._contests import Players, TournamentOptions
from fracas_sim._requests import Bestiaries, EstimateOptions, Question, ReplayOptions, Source
from fracas_sim._studies import StudyOptions, StudySource
from fracas_sim.scenario.problems import InvalidInput, plain

if TYPE_CHECKING:
    from fracas_client import Client

T = TypeVar("T")

FAILED, REFUSED = 1, 2


class Simulator(Protocol):
    """What the library and the client both offer."""

    def estimate(self, scenario: Source, **options: Unpack[EstimateOptions]) -> Estimate: ...
    def stream_estimate(
        self, scenario: Source, **options: Unpack[EstimateOptions]
    ) -> Iterator[StreamEstimateResponse]: ...
    def run_study(self, study: StudySource, **options: Unpack[StudyOptions]) -> StudyResult: ...
    def stream_study(self, study: StudySource, **options: Unpack[StudyOptions]) -> Iterator[StudyProgress]: ...
    def validate(self, scenario: Source, *, bestiaries: Bestiaries = None) -> ValidateResponse: ...
    def replay(self, scenario: Source, **options: Unpack[ReplayOptions]) -> Iterator[Event]: ...
    def export_turn(self, scenario: Source, turn: int, **options: Unpack[ReplayOptions]) -> ExportTurnResponse: ...
    def odds(self, question: Question, *, bestiaries: Bestiaries = None) -> Odds: ...
    def play_tournament(self, players: Players, **options: Unpack[TournamentOptions]) -> Tournament: ...
    def appraise_gear(self, scenario: Source, *, bestiaries: Bestiaries = None) -> list[SideAppraisal]: ...
    def list_rulesets(self) -> ListRulesetsResponse: ...
    def list_bestiaries(
        self, *, rules: Ruleset.ValueType | str | None = None, bestiaries: Bestiaries = None
    ) -> list[Bestiary]: ...


def fail(message: str, code: int = FAILED) -> NoReturn:
    print(f"error: {plain(message)}", file=sys.stderr)
    raise typer.Exit(code)


@contextlib.contextmanager
def on_cluster(cluster: str | None, server: str | None = None) -> Iterator[dict[str, Any]]:
    """The keyword that sends a call of the library to the cluster, if there is one."""
    if cluster is None:
        yield {}
        return
    if server is not None:
        fail("give only one of --server and --cluster; a server takes its own: fracas serve --cluster", REFUSED)
    try:
        yield {"cluster": cluster}
    except (ConnectionError, ModuleNotFoundError) as cause:
        fail(str(cause))


@contextlib.contextmanager
def connect(server: str | None) -> Iterator[Simulator]:
    """The library in this process, or a client of the server."""
    if server is None:
        yield fracas_sim
    else:
        with client_of(server) as client:
            yield client


@contextlib.contextmanager
def client_of(server: str) -> Iterator["Client"]:
    from fracas_client import Client, JobFailed

    try:
        with reaching(server, Client) as client, client:
            yield client
    except JobFailed as failed:
        fail(str(failed))


@contextlib.contextmanager
def reaching(server: str, make: Callable[..., T]) -> Iterator[T]:
    """`make` is given the address, and the token and authorities of the environment, which `ps` does not show."""
    import grpc

    from fracas_cli.trouble import explain

    ca = os.environ.get("FRACAS_CA") if server.startswith("tls://") else None
    token = os.environ.get("FRACAS_TOKEN", "").strip()
    try:
        made = make(server, token=token, ca=ca or None)
    except InvalidInput as refused:
        fail(f"FRACAS_{refused.problems[0].field.upper()}: {refused.problems[0].message}", REFUSED)
    try:
        yield made
    except grpc.RpcError as error:
        fail(f"the server at {server} {explain(error, server, bool(token))}")
