"""The asyncio client."""

import functools
import os
from collections.abc import AsyncGenerator, Iterable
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
from fracas_client._asyncio_jobs import AsyncJobs
from fracas_client._asyncio_line import AsyncLine
from fracas_client._attempts import DEFAULT_RETRIES
from fracas_sim import _contests, _requests
from fracas_sim._contests import Chooser, MatchOptions, Players, TournamentOptions
from fracas_sim._requests import Bestiaries, EstimateOptions, Question, ReplayOptions, Source
from fracas_sim.hosts import DEFAULT_ADDRESS
from fracas_sim.scenario.problems import InvalidInput


class AsyncClient(AsyncJobs):
    """`Client`, with every method awaited. Make it inside the event loop. Cancelling a call stops the server's work."""

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        *,
        token: str | None = None,
        ca: str | os.PathLike[str] | None = None,
        retries: int = DEFAULT_RETRIES,
    ) -> None:
        line = AsyncLine(Access(address, token, ca), retries)
        self._stub, self._agents = SimulatorServiceStub(line.channel), AgentServiceStub(line.channel)
        super().__init__(line)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Cancel any calls under way, and disconnect."""
        await self._abandon(*self._studies)
        await self._line.close()

    async def estimate(
        self, scenario: Source, *, timeout: float | None = None, **options: Unpack[EstimateOptions]
    ) -> Estimate:
        """Play many fights, and say how dangerous the encounter is."""
        response = await self._line.ask(self._stub.Estimate, _requests.estimate_request(scenario, options), timeout)
        return response.estimate

    async def stream_estimate(
        self, scenario: Source, *, timeout: float | None = None, **options: Unpack[EstimateOptions]
    ) -> AsyncGenerator[pb.StreamEstimateResponse, None]:
        """As `estimate`, with a report about ten times a second. Closing the generator stops the work."""
        request = pb.StreamEstimateRequest(request=_requests.estimate_request(scenario, options))
        async with self._line.reading(self._stub.StreamEstimate, request, timeout) as reports:
            async for report in reports:
                yield report

    async def batch_estimate(
        self,
        scenarios: Iterable[Source | pb.EstimateRequest],
        *,
        timeout: float | None = None,
        **options: Unpack[EstimateOptions],
    ) -> list[pb.BatchResult]:
        """An estimate or a list of faults for each scenario. A whole `EstimateRequest` keeps its own options."""
        response = await self._line.ask(self._stub.BatchEstimate, _requests.batch_request(scenarios, options), timeout)
        return list(response.results)

    async def validate(
        self, scenario: Source, *, bestiaries: Bestiaries = None, timeout: float | None = None
    ) -> pb.ValidateResponse:
        """List a scenario's faults and warnings without playing it."""
        try:
            return await self._line.ask(self._stub.Validate, _requests.validate_request(scenario, bestiaries), timeout)
        except InvalidInput as refused:
            return pb.ValidateResponse(faults=refused.problems)

    async def replay(
        self, scenario: Source, *, timeout: float | None = None, **options: Unpack[ReplayOptions]
    ) -> AsyncGenerator[Event, None]:
        """One fight of a run, event by event."""
        async with self._line.reading(self._stub.Replay, _requests.replay_request(scenario, options), timeout) as pages:
            async for page in pages:
                for event in page.events:
                    yield event

    async def export_turn(
        self, scenario: Source, turn: int, *, timeout: float | None = None, **options: Unpack[ReplayOptions]
    ) -> pb.ExportTurnResponse:
        """One fight at the start of one of its turns, as a scenario."""
        return await self._line.ask(self._stub.ExportTurn, _requests.export_request(scenario, turn, options), timeout)

    async def odds(self, question: Question, *, bestiaries: Bestiaries = None, timeout: float | None = None) -> Odds:
        """The exact odds of dice, a check, a task or a turn of attacks."""
        response = await self._line.ask(self._stub.CalculateOdds, _requests.odds_request(question, bestiaries), timeout)
        return response.odds

    async def play_tournament(
        self, players: Players, *, timeout: float | None = None, **options: Unpack[TournamentOptions]
    ) -> Tournament:
        """Play styles, scripts and functions against each other, and say which is stronger."""
        agents = _contests.enter_tournament(players, options)
        if agents.choosers:
            return (await self._play(agents, timeout)).tournament
        response = await self._line.ask(self._stub.PlayTournament, agents.start.tournament, timeout)
        return response.tournament

    async def play_match(
        self, agent: Chooser, scenario: Source, *, timeout: float | None = None, **options: Unpack[MatchOptions]
    ) -> Match:
        """Let a function play one side of a scenario. It is called in this event loop."""
        response = await self._play(_contests.enter_match(agent, scenario, options), timeout)
        return response.match

    async def appraise_gear(
        self, scenario: Source, *, bestiaries: Bestiaries = None, timeout: float | None = None
    ) -> list[SideAppraisal]:
        """What each side's gear is worth, and who can craft it."""
        response = await self._line.ask(self._stub.AppraiseGear, _requests.gear_request(scenario, bestiaries), timeout)
        return list(response.sides)

    async def list_rulesets(self, *, timeout: float | None = None) -> pb.ListRulesetsResponse:
        """The rulesets, and the switches that they are made of."""
        return await self._line.ask(self._stub.ListRulesets, pb.ListRulesetsRequest(), timeout)

    async def list_bestiaries(
        self,
        *,
        rules: Ruleset.ValueType | str | None = None,
        bestiaries: Bestiaries = None,
        timeout: float | None = None,
    ) -> list[Bestiary]:
        """The bestiaries that `from` searches, in that order, for one game or for all."""
        response = await self._line.ask(
            self._stub.ListBestiaries, _requests.bestiaries_request(rules, bestiaries), timeout
        )
        return list(response.bestiaries)

    async def server_info(self, *, timeout: float | None = None) -> pb.GetServerInfoResponse:
        """The server's versions and limits."""
        return await self._line.ask(self._stub.GetServerInfo, pb.GetServerInfoRequest(), timeout)

    async def _play(self, agents: _contests.Agents, timeout: float | None) -> PlayResponse:
        """The response with the result."""
        start, reply_to = PlayRequest(start=agents.start), functools.partial(reply_of, agents)
        return await self._line.converse(self._agents.Play, start, reply_to, timeout) or PlayResponse()
