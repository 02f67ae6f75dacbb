"""Connects a command to a simulator: the library in this process, a cluster or a server."""

import contextlib
import os
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, Unpack

import fracas_sim
from fracas.v1.advice_pb2 import Advice, Review
from fracas.v1.agent_pb2 import Match
from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.crafting_pb2 import SideAppraisal
from fracas.v1.day_replay_pb2 import ReplayDayResponse
from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.findings_pb2 import StudyProgress, StudyResult
from fracas.v1.odds_pb2 import Odds
from fracas.v1.replay_pb2 import Event
from fracas.v1.rules_pb2 import Ruleset
from fracas.v1.simulator_pb2 import (
    ExportTurnResponse,
    GeneratePartiesResponse,
    ListRulesetsResponse,
    StreamEstimateResponse,
    ValidateResponse,
)
from fracas.v1.tournament_pb2 import GeneratedParties, Tournament
from fracas_cli.exit_codes import INVALID, fail
from fracas_sim.errors import InvalidInput
from fracas_sim.request_builders.advice import AdviceOptions, ReviewOptions
from fracas_sim.request_builders.estimate import (
    Bestiaries,
    EstimateOptions,
    Question,
    ReplayOptions,
    ReplaySource,
    Source,
)
from fracas_sim.request_builders.study import DayReplayOptions, StudyOptions, StudySource
from fracas_sim.request_builders.tournament import AgentFunction, MatchOptions, Players, TournamentOptions

if TYPE_CHECKING:
    from fracas_client import Client

T = TypeVar("T")


class Simulator(Protocol):
    """The interface that the library and the client share."""

    def estimate(self, scenario: Source, **options: Unpack[EstimateOptions]) -> Estimate: ...
    def stream_estimate(
        self, scenario: Source, **options: Unpack[EstimateOptions]
    ) -> Iterator[StreamEstimateResponse]: ...
    def run_study(self, study: StudySource, **options: Unpack[StudyOptions]) -> StudyResult: ...
    def stream_study(self, study: StudySource, **options: Unpack[StudyOptions]) -> Iterator[StudyProgress]: ...
    def validate(self, scenario: Source, *, bestiaries: Bestiaries = None) -> ValidateResponse: ...
    def replay(self, scenario: ReplaySource, **options: Unpack[ReplayOptions]) -> Iterator[Event]: ...
    def replay_day(
        self, study: StudySource, day: int = 0, **options: Unpack[DayReplayOptions]
    ) -> Iterator[ReplayDayResponse]: ...
    def export_turn(
        self, scenario: ReplaySource, turn: int, *, after_actions: int | None = None, **options: Unpack[ReplayOptions]
    ) -> ExportTurnResponse: ...
    def advise(self, scenario: Source, **options: Unpack[AdviceOptions]) -> Advice: ...
    def review(self, scenario: ReplaySource, **options: Unpack[ReviewOptions]) -> Review: ...
    def play_match(self, agent: AgentFunction, scenario: Source, **options: Unpack[MatchOptions]) -> Match: ...
    def generate_parties(self, parties: GeneratedParties | int | None = None) -> GeneratePartiesResponse: ...
    def odds(self, question: Question, *, bestiaries: Bestiaries = None) -> Odds: ...
    def play_tournament(self, players: Players, **options: Unpack[TournamentOptions]) -> Tournament: ...
    def appraise_gear(self, scenario: Source, *, bestiaries: Bestiaries = None) -> list[SideAppraisal]: ...
    def list_rulesets(self) -> ListRulesetsResponse: ...
    def list_bestiaries(
        self, *, rules: Ruleset.ValueType | str | None = None, bestiaries: Bestiaries = None
    ) -> list[Bestiary]: ...


@contextlib.contextmanager
def cluster_options(cluster: str | None, server: str | None = None) -> Iterator[dict[str, Any]]:
    """The keyword argument that runs a library call on the cluster, if there is one."""
    if cluster is None:
        yield {}
        return
    if server is not None:
        fail("give only one of --server and --cluster; a server takes its own: fracas serve --cluster", INVALID)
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
        with open_client(server) as client:
            yield client


@contextlib.contextmanager
def open_client(server: str) -> Iterator["Client"]:
    from fracas_client import Client, JobFailed

    try:
        with with_credentials(server, Client) as client, client:
            yield client
    except JobFailed as failed:
        fail(str(failed))


@contextlib.contextmanager
def with_credentials(server: str, factory: Callable[..., T]) -> Iterator[T]:
    """Calls `factory` with the address, and the token and CA file from the environment, which `ps` does not show."""
    import grpc

    from fracas_cli.rpc_errors import explain_rpc_error

    ca = os.environ.get("FRACAS_CA") if server.startswith("tls://") else None
    token = os.environ.get("FRACAS_TOKEN", "").strip()
    try:
        connection = factory(server, token=token, ca=ca or None)
    except InvalidInput as error:
        fail(f"FRACAS_{error.problems[0].field.upper()}: {error.problems[0].message}", INVALID)
    try:
        yield connection
    except grpc.RpcError as error:
        fail(f"the server at {server} {explain_rpc_error(error, server, bool(token))}")
