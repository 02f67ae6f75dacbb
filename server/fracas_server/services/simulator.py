"""`SimulatorService`: each method passes its request to the library, off the event loop."""

import contextlib
import importlib.metadata
from collections.abc import AsyncIterator, Sequence
from typing import TYPE_CHECKING

from google.protobuf.message import Message

from fracas.v1 import simulator_pb2 as pb
from fracas.v1.tournament_pb2 import PlayTournamentRequest, PlayTournamentResponse
from fracas_server.call_context import CallContext
from fracas_server.concurrency_limits import CallKind
from fracas_server.routes import rpc
from fracas_sim import limits, rulesets
from fracas_sim.catalogue.gear import appraise_gear
from fracas_sim.catalogue.listings import list_bestiaries, list_rulesets
from fracas_sim.errors import InvalidInput, Problems
from fracas_sim.estimates.batch import estimate_batch
from fracas_sim.estimates.estimate import Estimation
from fracas_sim.exact_odds.answer import calculate_odds
from fracas_sim.execution.backend_factory import ClusterBackend
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.replays.export import export_turn
from fracas_sim.replays.replay import replay
from fracas_sim.request_options import Plan, read_plan
from fracas_sim.scenario import prepare
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.tournaments.tournament import play_tournament

if TYPE_CHECKING:
    from fracas_sim.execution.dask.cluster import Cluster

LONG_FIGHTS, LONG_SECONDS = 200_000, 2  # A call that asks for more is long from the start.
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
        _mark_if_long([request], call)
        return await call.to_thread(self._estimate, request, call)

    @rpc(CallKind.STREAMS, can_validate=True)
    async def StreamEstimate(self, request: pb.StreamEstimateRequest, call: CallContext) -> AsyncIterator[Message]:
        _mark_if_long([request.request], call)
        estimation = await call.to_thread(Estimation, request.request, call.cancel, self._bestiaries)
        reports = estimation.stream(self._executor(call, request.request.threads))
        while (report := await call.to_thread(next, reports, None)) is not None:
            yield report

    @rpc(CallKind.CALLS, can_validate=True)
    async def BatchEstimate(self, request: pb.BatchEstimateRequest, call: CallContext) -> pb.BatchEstimateResponse:
        _mark_if_long(request.requests, call)
        return await call.to_thread(estimate_batch, request, self._executor(call, None), call.cancel, self._bestiaries)

    @rpc(CallKind.CALLS, can_validate=True)
    async def Validate(self, request: pb.ValidateRequest, call: CallContext) -> pb.ValidateResponse:
        return await call.to_thread(prepare.validate, request, call.cancel, self._bestiaries)

    @rpc(CallKind.STREAMS, can_validate=True)
    async def Replay(self, request: pb.ReplayRequest, call: CallContext) -> AsyncIterator[Message]:
        pages = replay(request, call.cancel, self._bestiaries)
        while (page := await call.to_thread(next, pages, None)) is not None:  # No thread waits for a slow reader.
            yield page

    @rpc(CallKind.CALLS, can_validate=True)
    async def ExportTurn(self, request: pb.ExportTurnRequest, call: CallContext) -> pb.ExportTurnResponse:
        return await call.to_thread(export_turn, request, call.cancel, self._bestiaries)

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

    @rpc(CallKind.LOOKUPS, can_validate=True)
    async def ListBestiaries(self, request: pb.ListBestiariesRequest, call: CallContext) -> pb.ListBestiariesResponse:
        return await call.to_thread(list_bestiaries, request, call.cancel, self._bestiaries)

    @rpc(CallKind.LOOKUPS)
    async def ListRulesets(self, _request: pb.ListRulesetsRequest, _call: CallContext) -> pb.ListRulesetsResponse:
        return list_rulesets()

    @rpc(CallKind.LOOKUPS)
    async def GetServerInfo(self, _request: pb.GetServerInfoRequest, _call: CallContext) -> pb.GetServerInfoResponse:
        return self._info

    def _estimate(self, request: pb.EstimateRequest, call: CallContext) -> pb.EstimateResponse:
        response = pb.EstimateResponse()
        Estimation(request, call.cancel, self._bestiaries).run(self._executor(call, request.threads), response.estimate)
        return response

    def _executor(self, call: CallContext, threads: int | None) -> ThreadPool | ClusterBackend:
        return ClusterBackend(self._cluster, threads) if self._cluster else call.pool


def _mark_if_long(requests: Sequence[pb.EstimateRequest], call: CallContext) -> None:
    plans = list[Plan]()
    for request in requests[:LONG_BATCH]:
        with contextlib.suppress(InvalidInput):  # The estimate itself reports the error.
            plans.append(read_plan(request, Problems()))
    fights = sum(plan.total_fights for plan in plans)
    seconds = sum(plan.seconds + plan.lookahead_seconds for plan in plans)
    if len(requests) > LONG_BATCH or fights > LONG_FIGHTS or seconds > LONG_SECONDS:
        call.mark_long()
