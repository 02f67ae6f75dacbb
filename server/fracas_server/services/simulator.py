"""`SimulatorService`: each method passes its request to the library, off the event loop."""

import importlib.metadata
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

from google.protobuf.message import Message

from fracas.v1 import simulator_pb2 as pb
from fracas.v1.day_replay_pb2 import ReplayDayRequest
from fracas.v1.tournament_pb2 import PlayTournamentRequest, PlayTournamentResponse
from fracas_server.call_context import CallContext
from fracas_server.concurrency_limits import CallKind
from fracas_server.routes import rpc
from fracas_sim import limits, rulesets
from fracas_sim.advice.advise import Advisor
from fracas_sim.advice.review import review_fight
from fracas_sim.catalogue.gear import appraise_gear
from fracas_sim.catalogue.listings import list_bestiaries, list_rulesets
from fracas_sim.catalogue.map_import import import_map
from fracas_sim.estimates.batch import BatchEstimation
from fracas_sim.estimates.estimate import Estimation
from fracas_sim.exact_odds.answer import calculate_odds
from fracas_sim.execution.backend_factory import ClusterBackend
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.planning.search import max_fights
from fracas_sim.replays.export import export_observation, export_turn
from fracas_sim.replays.replay import replay
from fracas_sim.scenario import prepare
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.studies.day.replay import replay_day
from fracas_sim.tournaments.parties import generate_parties
from fracas_sim.tournaments.tournament import play_tournament

if TYPE_CHECKING:
    from fracas_sim.execution.dask.cluster import Cluster

LONG_FIGHTS, LONG_SECONDS = 200_000, 2  # A call that asks for more, planning included, is long from the start.
LONG_BATCH = 20


class SimulatorService:
    def __init__(self, threads: int, bestiaries: BestiaryChain, cluster: "Cluster | None") -> None:
        self._bestiaries, self._cluster = bestiaries, cluster
        values = {field.name: getattr(limits, field.name.upper()) for field in pb.Limits.DESCRIPTOR.fields}
        self._info = pb.GetServerInfoResponse(
            version=importlib.metadata.version("fracas"),
            engine_version=ENGINE_VERSION,
            threads=threads,
            rulesets=list(rulesets.PRESETS),
            styles=rulesets.STYLES,
            limits=pb.Limits(**values),
        )

    @rpc(CallKind.CALLS, can_validate=True)
    async def Estimate(self, request: pb.EstimateRequest, call: CallContext) -> pb.EstimateResponse:
        estimation, response = await self._validate(request, call), pb.EstimateResponse()
        await call.to_thread(estimation.run, self._executor(call, request.threads), response.estimate)
        return response

    @rpc(CallKind.STREAMS, can_validate=True)
    async def StreamEstimate(self, request: pb.StreamEstimateRequest, call: CallContext) -> AsyncIterator[Message]:
        estimation = await self._validate(request.request, call)
        reports = estimation.stream(self._executor(call, request.request.threads))
        while (report := await call.to_thread(next, reports, None)) is not None:
            yield report

    @rpc(CallKind.CALLS, can_validate=True)
    async def BatchEstimate(self, request: pb.BatchEstimateRequest, call: CallContext) -> pb.BatchEstimateResponse:
        _mark_if_long(call, len(request.requests) > LONG_BATCH)
        batch = await call.to_thread(BatchEstimation, request, call.cancel, self._bestiaries)
        _mark_if_long(call, batch.total_fights > LONG_FIGHTS or batch.seconds > LONG_SECONDS)
        return await call.to_thread(batch.run, self._executor(call, None))

    @rpc(CallKind.CALLS, can_validate=True)
    async def Validate(self, request: pb.ValidateRequest, call: CallContext) -> pb.ValidateResponse:
        return await call.to_thread(prepare.validate, request, call.cancel, self._bestiaries)

    @rpc(CallKind.STREAMS, can_validate=True)
    async def Replay(self, request: pb.ReplayRequest, call: CallContext) -> AsyncIterator[Message]:
        _mark_if_long(call, _plans_for_long(request))
        pages = replay(request, call.pool, call.cancel, self._bestiaries)
        while (page := await call.to_thread(next, pages, None)) is not None:  # No thread waits for a slow reader.
            yield page

    @rpc(CallKind.CALLS, can_validate=True)
    async def ExportTurn(self, request: pb.ExportTurnRequest, call: CallContext) -> pb.ExportTurnResponse:
        _mark_if_long(call, _plans_for_long(request.replay))
        return await call.to_thread(export_turn, request, call.pool, call.cancel, self._bestiaries)

    @rpc(CallKind.STREAMS)
    async def ReplayDay(self, request: ReplayDayRequest, call: CallContext) -> AsyncIterator[Message]:
        call.mark_long()
        parts = replay_day(request, call.pool, call.cancel, self._bestiaries)
        while (part := await call.to_thread(next, parts, None)) is not None:
            yield part

    @rpc(CallKind.CALLS, can_validate=True)
    async def Advise(self, request: pb.AdviseRequest, call: CallContext) -> pb.AdviseResponse:
        advisor = await call.to_thread(Advisor, request, call.cancel, self._bestiaries)
        _mark_if_long(call, advisor.total_fights > LONG_FIGHTS or advisor.options.seconds > LONG_SECONDS)
        return await call.to_thread(advisor.run, call.pool)

    @rpc(CallKind.CALLS, can_validate=True)
    async def ReviewFight(self, request: pb.ReviewFightRequest, call: CallContext) -> pb.ReviewFightResponse:
        call.mark_long()
        return await call.to_thread(review_fight, request, call.pool, call.cancel, self._bestiaries)

    @rpc(CallKind.CALLS)
    async def ExportObservation(
        self, request: pb.ExportObservationRequest, call: CallContext
    ) -> pb.ExportObservationResponse:
        return await call.to_thread(export_observation, request, call.cancel)

    @rpc(CallKind.CALLS)
    async def GenerateParties(
        self, request: pb.GeneratePartiesRequest, call: CallContext
    ) -> pb.GeneratePartiesResponse:
        return await call.to_thread(generate_parties, request, call.cancel)

    @rpc(CallKind.CALLS, can_validate=True)
    async def CalculateOdds(self, request: pb.CalculateOddsRequest, call: CallContext) -> pb.CalculateOddsResponse:
        return await call.to_thread(calculate_odds, request, call.cancel, self._bestiaries)

    @rpc(CallKind.CALLS)
    async def PlayTournament(self, request: PlayTournamentRequest, call: CallContext) -> PlayTournamentResponse:
        call.mark_long()
        return await call.to_thread(play_tournament, request, call.pool, call.cancel, self._bestiaries)

    @rpc(CallKind.CALLS, can_validate=True)
    async def AppraiseGear(self, request: pb.AppraiseGearRequest, call: CallContext) -> pb.AppraiseGearResponse:
        return await call.to_thread(appraise_gear, request, call.cancel, self._bestiaries)

    @rpc(CallKind.CALLS)
    async def ImportMap(self, request: pb.ImportMapRequest, call: CallContext) -> pb.ImportMapResponse:
        return await call.to_thread(import_map, request, call.cancel)

    @rpc(CallKind.LOOKUPS, can_validate=True)
    async def ListBestiaries(self, request: pb.ListBestiariesRequest, call: CallContext) -> pb.ListBestiariesResponse:
        return await call.to_thread(list_bestiaries, request, call.cancel, self._bestiaries)

    @rpc(CallKind.LOOKUPS)
    async def ListRulesets(self, _request: pb.ListRulesetsRequest, _call: CallContext) -> pb.ListRulesetsResponse:
        return list_rulesets()

    @rpc(CallKind.LOOKUPS)
    async def GetServerInfo(self, _request: pb.GetServerInfoRequest, _call: CallContext) -> pb.GetServerInfoResponse:
        return self._info

    async def _validate(self, request: pb.EstimateRequest, call: CallContext) -> Estimation:
        estimation = await call.to_thread(Estimation, request, call.cancel, self._bestiaries)
        seconds = estimation.options.seconds + estimation.options.lookahead_seconds
        _mark_if_long(call, estimation.total_fights > LONG_FIGHTS or seconds > LONG_SECONDS)
        return estimation

    def _executor(self, call: CallContext, threads: int | None) -> ThreadPool | ClusterBackend:
        return ClusterBackend(self._cluster, threads) if self._cluster else call.pool


def _plans_for_long(request: pb.ReplayRequest) -> bool:
    return max_fights(max(request.effort, request.recording.effort)) > LONG_FIGHTS


def _mark_if_long(call: CallContext, is_long: bool) -> None:
    if is_long and call.pool.started_short:
        call.mark_long()
