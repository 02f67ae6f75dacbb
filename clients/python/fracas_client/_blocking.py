"""The blocking client."""

import functools
import os
from collections.abc import Iterable, Iterator
from typing import Self, Unpack

from fracas.v1 import simulator_pb2 as pb
from fracas.v1.agent_pb2 import Match, PlayRequest, PlayResponse
from fracas.v1.agent_pb2_grpc import AgentServiceStub
from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.crafting_pb2 import SideAppraisal
from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.odds_pb2 import Odds
from fracas.v1.replay_pb2 import Event
from fracas.v1.rules_pb2 import Ruleset
from fracas.v1.simulator_pb2_grpc import SimulatorServiceStub
from fracas.v1.tournament_pb2 import Tournament
from fracas_client._access import Access
from fracas_client._agents import reply_of
from fracas_client._attempts import DEFAULT_RETRIES
from fracas_client._blocking_jobs import BlockingJobs
from fracas_client._blocking_line import Line
from fracas_sim import _contests, _requests
from fracas_sim._contests import Chooser, MatchOptions, Players, TournamentOptions
from fracas_sim._requests import Bestiaries, EstimateOptions, Question, ReplayOptions, Source
from fracas_sim.hosts import DEFAULT_ADDRESS
from fracas_sim.scenario.problems import InvalidInput


class Client(BlockingJobs):
    """A connection to a server, which threads may share.

    A scenario is a `Scenario`, the text of a file, or a `pathlib.Path`. Each call takes a `timeout` in seconds, after
    which the server stops too. Refused input raises `InvalidInput`, and any other failure raises `grpc.RpcError`.

    An address of the form `tls://HOST:PORT` is checked against the system's authorities, or those in the file `ca`.
    A `token` goes unencrypted only to this machine, or to `plaintext://HOST:PORT`. A call that a busy server refuses
    is made again when the server says, up to `retries` times and within its timeout.
    """

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        *,
        token: str | None = None,
        ca: str | os.PathLike[str] | None = None,
        retries: int = DEFAULT_RETRIES,
    ) -> None:
        line = Line(Access(address, token, ca), retries)
        self._stub, self._agents = SimulatorServiceStub(line.channel), AgentServiceStub(line.channel)
        super().__init__(line)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Cancel any calls under way, and disconnect."""
        self._abandon(*self._studies)
        self._line.close()

    def estimate(
        self, scenario: Source, *, timeout: float | None = None, **options: Unpack[EstimateOptions]
    ) -> Estimate:
        """Play many fights, and say how dangerous the encounter is."""
        return self._line.ask(self._stub.Estimate, _requests.estimate_request(scenario, options), timeout).estimate

    def stream_estimate(
        self, scenario: Source, *, timeout: float | None = None, **options: Unpack[EstimateOptions]
    ) -> Iterator[pb.StreamEstimateResponse]:
        """As `estimate`, with a report about ten times a second. Dropping the iterator stops the work."""
        request = pb.StreamEstimateRequest(request=_requests.estimate_request(scenario, options))
        yield from self._line.read(self._stub.StreamEstimate, request, timeout)

    def batch_estimate(
        self,
        scenarios: Iterable[Source | pb.EstimateRequest],
        *,
        timeout: float | None = None,
        **options: Unpack[EstimateOptions],
    ) -> list[pb.BatchResult]:
        """An estimate or a list of faults for each scenario. A whole `EstimateRequest` keeps its own options."""
        return list(
            self._line.ask(self._stub.BatchEstimate, _requests.batch_request(scenarios, options), timeout).results
        )

    def validate(
        self, scenario: Source, *, bestiaries: Bestiaries = None, timeout: float | None = None
    ) -> pb.ValidateResponse:
        """List a scenario's faults and warnings without playing it."""
        try:
            return self._line.ask(self._stub.Validate, _requests.validate_request(scenario, bestiaries), timeout)
        except InvalidInput as refused:
            return pb.ValidateResponse(faults=refused.problems)

    def replay(
        self, scenario: Source, *, timeout: float | None = None, **options: Unpack[ReplayOptions]
    ) -> Iterator[Event]:
        """One fight of a run, event by event."""
        for page in self._line.read(self._stub.Replay, _requests.replay_request(scenario, options), timeout):
            yield from page.events

    def export_turn(
        self, scenario: Source, turn: int, *, timeout: float | None = None, **options: Unpack[ReplayOptions]
    ) -> pb.ExportTurnResponse:
        """One fight at the start of one of its turns, as a scenario."""
        return self._line.ask(self._stub.ExportTurn, _requests.export_request(scenario, turn, options), timeout)

    def odds(self, question: Question, *, bestiaries: Bestiaries = None, timeout: float | None = None) -> Odds:
        """The exact odds of dice, a check, a task or a turn of attacks."""
        response = self._line.ask(self._stub.CalculateOdds, _requests.odds_request(question, bestiaries), timeout)
        return response.odds

    def play_tournament(
        self, players: Players, *, timeout: float | None = None, **options: Unpack[TournamentOptions]
    ) -> Tournament:
        """Play styles, scripts and functions against each other, and say which is stronger."""
        agents = _contests.enter_tournament(players, options)
        if agents.choosers:
            return self._play(agents, timeout).tournament
        response = self._line.ask(self._stub.PlayTournament, agents.start.tournament, timeout)
        return response.tournament

    def play_match(
        self, agent: Chooser, scenario: Source, *, timeout: float | None = None, **options: Unpack[MatchOptions]
    ) -> Match:
        """Let a function play one side of a scenario. It is called in this thread."""
        response = self._play(_contests.enter_match(agent, scenario, options), timeout)
        return response.match

    def appraise_gear(
        self, scenario: Source, *, bestiaries: Bestiaries = None, timeout: float | None = None
    ) -> list[SideAppraisal]:
        """What each side's gear is worth, and who can craft it."""
        response = self._line.ask(self._stub.AppraiseGear, _requests.gear_request(scenario, bestiaries), timeout)
        return list(response.sides)

    def list_rulesets(self, *, timeout: float | None = None) -> pb.ListRulesetsResponse:
        """The rulesets, and the switches that they are made of."""
        return self._line.ask(self._stub.ListRulesets, pb.ListRulesetsRequest(), timeout)

    def list_bestiaries(
        self,
        *,
        rules: Ruleset.ValueType | str | None = None,
        bestiaries: Bestiaries = None,
        timeout: float | None = None,
    ) -> list[Bestiary]:
        """The bestiaries that `from` searches, in that order, for one game or for all."""
        response = self._line.ask(self._stub.ListBestiaries, _requests.bestiaries_request(rules, bestiaries), timeout)
        return list(response.bestiaries)

    def server_info(self, *, timeout: float | None = None) -> pb.GetServerInfoResponse:
        """The server's versions and limits."""
        return self._line.ask(self._stub.GetServerInfo, pb.GetServerInfoRequest(), timeout)

    def _play(self, agents: _contests.Agents, timeout: float | None) -> PlayResponse:
        """The response with the result."""
        start, reply_to = PlayRequest(start=agents.start), functools.partial(reply_of, agents)
        return self._line.converse(self._agents.Play, start, reply_to, timeout) or PlayResponse()
