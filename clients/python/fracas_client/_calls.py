"""The clients' methods, written once as coroutines. `AsyncClient` inherits them, and `Client` wraps them."""

from collections.abc import AsyncGenerator, Iterable
from typing import Unpack

from fracas.v1 import simulator_pb2 as pb
from fracas.v1.advice_pb2 import Advice, Review
from fracas.v1.agent_pb2 import Briefing, Match, Observation, PlayRequest, PlayResponse
from fracas.v1.agent_pb2_grpc import AgentServiceStub
from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.crafting_pb2 import SideAppraisal
from fracas.v1.day_replay_pb2 import ReplayDayResponse
from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.odds_pb2 import Odds
from fracas.v1.replay_pb2 import Event
from fracas.v1.rules_pb2 import Ruleset
from fracas.v1.simulator_pb2_grpc import SimulatorServiceStub
from fracas.v1.tournament_pb2 import GeneratedParties, Tournament
from fracas_client._channel import RetryingChannel
from fracas_client._job_calls import JobCalls
from fracas_sim.errors import InvalidInput
from fracas_sim.request_builders import estimate, tournament
from fracas_sim.request_builders.advice import AdviceOptions, ReviewOptions, advise_request, review_request
from fracas_sim.request_builders.estimate import (
    Bestiaries,
    EstimateOptions,
    Question,
    ReplayOptions,
    ReplaySource,
    Source,
)
from fracas_sim.request_builders.map_files import MapSource, import_map_request
from fracas_sim.request_builders.study import DayReplayOptions, StudySource, day_replay_request
from fracas_sim.request_builders.tournament import AgentFunction, MatchOptions, Players, TournamentOptions


class Calls(JobCalls):
    """These may await only the channel, never asyncio itself, since `Client` runs them without an event loop."""

    def __init__(self, channel: RetryingChannel) -> None:
        super().__init__(channel)
        self._simulator: SimulatorServiceStub = SimulatorServiceStub(channel.grpc_channel)
        self._agents: AgentServiceStub = AgentServiceStub(channel.grpc_channel)

    async def close(self) -> None:
        """Cancel any calls in progress, and disconnect."""
        for request_id in list(self._temporary_jobs):
            await self._delete_temporary_job(request_id)
        await self._channel.close()

    async def estimate(
        self, scenario: Source, *, timeout: float | None = None, **options: Unpack[EstimateOptions]
    ) -> Estimate:
        """Play many fights, and say how dangerous the encounter is."""
        request = estimate.estimate_request(scenario, options)
        return (await self._channel.unary(self._simulator.Estimate, request, timeout)).estimate

    async def stream_estimate(
        self, scenario: Source, *, timeout: float | None = None, **options: Unpack[EstimateOptions]
    ) -> AsyncGenerator[pb.StreamEstimateResponse, None]:
        """As `estimate`, with a progress report about ten times a second. Closing the stream stops the work."""
        request = pb.StreamEstimateRequest(request=estimate.estimate_request(scenario, options))
        async with self._channel.server_stream(self._simulator.StreamEstimate, request, timeout) as reports:
            async for report in reports:
                yield report

    async def batch_estimate(
        self,
        scenarios: Iterable[Source | pb.EstimateRequest],
        *,
        timeout: float | None = None,
        **options: Unpack[EstimateOptions],
    ) -> list[pb.BatchResult]:
        """An estimate or a list of errors for each scenario. A whole `EstimateRequest` keeps its own options."""
        request = estimate.batch_request(scenarios, options)
        return list((await self._channel.unary(self._simulator.BatchEstimate, request, timeout)).results)

    async def validate(
        self, scenario: Source, *, bestiaries: Bestiaries = None, timeout: float | None = None
    ) -> pb.ValidateResponse:
        """List a scenario's errors and warnings without playing it."""
        try:
            request = estimate.validate_request(scenario, bestiaries)
            return await self._channel.unary(self._simulator.Validate, request, timeout)
        except InvalidInput as error:
            return pb.ValidateResponse(faults=error.problems)

    async def replay(
        self, scenario: ReplaySource, *, timeout: float | None = None, **options: Unpack[ReplayOptions]
    ) -> AsyncGenerator[Event, None]:
        """One fight of a run, a match or a tournament, event by event."""
        request = estimate.replay_request(scenario, options)
        async with self._channel.server_stream(self._simulator.Replay, request, timeout) as pages:
            async for page in pages:
                for event in page.events:
                    yield event

    async def replay_day(
        self, study: StudySource, day: int = 0, *, timeout: float | None = None, **options: Unpack[DayReplayOptions]
    ) -> AsyncGenerator[ReplayDayResponse, None]:
        """One day of a study, step by step."""
        request = day_replay_request(study, day, options)
        async with self._channel.server_stream(self._simulator.ReplayDay, request, timeout) as parts:
            async for part in parts:
                yield part

    async def advise(
        self, scenario: Source, *, timeout: float | None = None, **options: Unpack[AdviceOptions]
    ) -> Advice:
        """Rank what the actor of a fight in progress can do with the rest of its turn."""
        return (await self._channel.unary(self._simulator.Advise, advise_request(scenario, options), timeout)).advice

    async def review(
        self, scenario: ReplaySource, *, timeout: float | None = None, **options: Unpack[ReviewOptions]
    ) -> Review:
        """Find the decisions of one fight that cost a side the most chance to win."""
        request = review_request(scenario, options)
        return (await self._channel.unary(self._simulator.ReviewFight, request, timeout)).review

    async def export_observation(
        self, observation: Observation, briefing: Briefing, *, text: bool = False, timeout: float | None = None
    ) -> pb.ExportObservationResponse:
        """What an agent sees, as a scenario, and with `text` as a file's text too."""
        request = pb.ExportObservationRequest(observation=observation, briefing=briefing, text=text)
        return await self._channel.unary(self._simulator.ExportObservation, request, timeout)

    async def generate_parties(
        self, parties: GeneratedParties | int | None = None, *, timeout: float | None = None
    ) -> pb.GeneratePartiesResponse:
        """The mirror matches that a tournament plays for these `parties`."""
        return await self._channel.unary(self._simulator.GenerateParties, tournament.parties_request(parties), timeout)

    async def export_turn(
        self,
        scenario: ReplaySource,
        turn: int,
        *,
        after_actions: int | None = None,
        timeout: float | None = None,
        **options: Unpack[ReplayOptions],
    ) -> pb.ExportTurnResponse:
        """One fight at the start of one of its turns, or in the middle of it, as a scenario."""
        request = estimate.export_request(scenario, turn, after_actions, options)
        return await self._channel.unary(self._simulator.ExportTurn, request, timeout)

    async def odds(self, question: Question, *, bestiaries: Bestiaries = None, timeout: float | None = None) -> Odds:
        """The exact odds of dice, a check, a task or a turn of attacks."""
        request = estimate.odds_request(question, bestiaries)
        return (await self._channel.unary(self._simulator.CalculateOdds, request, timeout)).odds

    async def play_tournament(
        self, players: Players, *, timeout: float | None = None, **options: Unpack[TournamentOptions]
    ) -> Tournament:
        """Play styles, scripts and functions against each other, and say which is stronger."""
        agents = tournament.tournament_agents(players, options)
        if agents.functions:
            return (await self._play(agents, timeout)).tournament
        return (await self._channel.unary(self._simulator.PlayTournament, agents.start.tournament, timeout)).tournament

    async def play_match(
        self, agent: AgentFunction, scenario: Source, *, timeout: float | None = None, **options: Unpack[MatchOptions]
    ) -> Match:
        """Let a function play one side of a scenario. It is called in the caller's thread or event loop."""
        return (await self._play(tournament.match_agents(agent, scenario, options), timeout)).match

    async def appraise_gear(
        self, scenario: Source, *, bestiaries: Bestiaries = None, timeout: float | None = None
    ) -> list[SideAppraisal]:
        """What each side's gear is worth, and who can craft it."""
        request = estimate.gear_request(scenario, bestiaries)
        return list((await self._channel.unary(self._simulator.AppraiseGear, request, timeout)).sides)

    async def import_map(
        self,
        file: MapSource,
        *,
        square: float | None = None,
        open_doors: bool | None = None,
        timeout: float | None = None,
    ) -> pb.ImportMapResponse:
        """A Universal VTT file as a map, with `square` metres in each of its squares. Its picture is not sent."""
        request = import_map_request(file, square, open_doors)
        return await self._channel.unary(self._simulator.ImportMap, request, timeout)

    async def list_rulesets(self, *, timeout: float | None = None) -> pb.ListRulesetsResponse:
        """The rulesets, and the switches that they are made of."""
        return await self._channel.unary(self._simulator.ListRulesets, pb.ListRulesetsRequest(), timeout)

    async def list_bestiaries(
        self,
        *,
        rules: Ruleset.ValueType | str | None = None,
        bestiaries: Bestiaries = None,
        timeout: float | None = None,
    ) -> list[Bestiary]:
        """The bestiaries that `from` searches, in that order, for one game or for all."""
        request = estimate.bestiaries_request(rules, bestiaries)
        return list((await self._channel.unary(self._simulator.ListBestiaries, request, timeout)).bestiaries)

    async def server_info(self, *, timeout: float | None = None) -> pb.GetServerInfoResponse:
        """The server's versions and limits."""
        return await self._channel.unary(self._simulator.GetServerInfo, pb.GetServerInfoRequest(), timeout)

    async def _play(self, agents: tournament.Agents, timeout: float | None) -> PlayResponse:
        """Answer the server's observations until it sends the result."""

        def reply_to(response: PlayResponse) -> PlayRequest | None:
            answers = agents.answer(response)
            return None if answers is None else PlayRequest(answers=answers)

        start = PlayRequest(start=agents.start)
        last = await self._channel.bidi_stream(self._agents.Play, start, reply_to, timeout)
        return agents.complete(last or PlayResponse())
