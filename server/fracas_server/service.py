"""`SimulatorService`: each method hands its request to a study, off the event loop."""

import contextlib
import importlib.metadata
from collections.abc import AsyncIterator, Callable, Sequence

from google.protobuf.message import Message

from fracas.v1 import simulator_pb2 as pb
from fracas.v1.tournament_pb2 import PlayTournamentRequest, PlayTournamentResponse
from fracas_server.calls import Call
from fracas_server.rooms import Kind
from fracas_server.routes import rpc
from fracas_sim import limits
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.run.crews import Crew
from fracas_sim.run.threads import Workers
from fracas_sim.scenario import encounter, rulesets
from fracas_sim.scenario.bestiary import Shelf
from fracas_sim.scenario.problems import InvalidInput, Problems
from fracas_sim.studies.batch import estimate_batch
from fracas_sim.studies.contests.tournament import play_tournament
from fracas_sim.studies.estimate import Estimation
from fracas_sim.studies.export import export_turn
from fracas_sim.studies.gear import appraise_gear
from fracas_sim.studies.listings import list_bestiaries, list_rulesets
from fracas_sim.studies.odds.answer import calculate_odds
from fracas_sim.studies.options import Plan, read_plan
from fracas_sim.studies.replay import replay

LONG_FIGHTS, LONG_SECONDS = 200_000, 2  # A call that asks for more is long from the start.
LONG_BATCH = 20


class Simulator:
    """With `hire`, estimates are played by the crew that it gives for at most so many threads."""

    def __init__(self, threads: int, shelf: Shelf, hire: Callable[[int | None], Crew] | None) -> None:
        self._shelf, self._hire = shelf, hire
        self._info = pb.GetServerInfoResponse(
            version=importlib.metadata.version("fracas"),
            engine_version=ENGINE_VERSION,
            threads=threads,
            rulesets=list(rulesets.PRESETS),
            styles=rulesets.STYLES,
            limits=pb.Limits(
                **{field.name: getattr(limits, field.name.upper()) for field in pb.Limits.DESCRIPTOR.fields}
            ),
        )

    @rpc(Kind.CALLS, can_validate=True)
    async def Estimate(self, request: pb.EstimateRequest, call: Call) -> pb.EstimateResponse:
        _size_up([request], call)
        return await call.off_loop(self._estimate, request, call)

    @rpc(Kind.STREAMS, can_validate=True)
    async def StreamEstimate(self, request: pb.StreamEstimateRequest, call: Call) -> AsyncIterator[Message]:
        _size_up([request.request], call)
        estimation = await call.off_loop(Estimation, request.request, call.cancel, self._shelf)
        reports = estimation.stream(self._players(call, request.request.threads))
        while (report := await call.off_loop(next, reports, None)) is not None:
            yield report

    @rpc(Kind.CALLS, can_validate=True)
    async def BatchEstimate(self, request: pb.BatchEstimateRequest, call: Call) -> pb.BatchEstimateResponse:
        _size_up(request.requests, call)
        return await call.off_loop(estimate_batch, request, self._players(call, None), call.cancel, self._shelf)

    @rpc(Kind.CALLS, can_validate=True)
    async def Validate(self, request: pb.ValidateRequest, call: Call) -> pb.ValidateResponse:
        return await call.off_loop(encounter.validate, request, call.cancel, self._shelf)

    @rpc(Kind.STREAMS, can_validate=True)
    async def Replay(self, request: pb.ReplayRequest, call: Call) -> AsyncIterator[Message]:
        pages = replay(request, call.cancel, self._shelf)
        while (page := await call.off_loop(next, pages, None)) is not None:  # No thread waits for a slow reader.
            yield page

    @rpc(Kind.CALLS, can_validate=True)
    async def ExportTurn(self, request: pb.ExportTurnRequest, call: Call) -> pb.ExportTurnResponse:
        return await call.off_loop(export_turn, request, call.cancel, self._shelf)

    @rpc(Kind.CALLS, can_validate=True)
    async def CalculateOdds(self, request: pb.CalculateOddsRequest, call: Call) -> pb.CalculateOddsResponse:
        return await call.off_loop(calculate_odds, request, call.cancel, self._shelf)

    @rpc(Kind.CALLS)
    async def PlayTournament(self, request: PlayTournamentRequest, call: Call) -> PlayTournamentResponse:
        call.expect_to_be_long()
        return await call.off_loop(play_tournament, request, call.share, call.cancel, self._shelf)

    @rpc(Kind.CALLS, can_validate=True)
    async def AppraiseGear(self, request: pb.AppraiseGearRequest, call: Call) -> pb.AppraiseGearResponse:
        return await call.off_loop(appraise_gear, request, call.cancel, self._shelf)

    @rpc(Kind.LOOKUPS, can_validate=True)
    async def ListBestiaries(self, request: pb.ListBestiariesRequest, call: Call) -> pb.ListBestiariesResponse:
        return await call.off_loop(list_bestiaries, request, call.cancel, self._shelf)

    @rpc(Kind.LOOKUPS)
    async def ListRulesets(self, _request: pb.ListRulesetsRequest, _call: Call) -> pb.ListRulesetsResponse:
        return list_rulesets()

    @rpc(Kind.LOOKUPS)
    async def GetServerInfo(self, _request: pb.GetServerInfoRequest, _call: Call) -> pb.GetServerInfoResponse:
        return self._info

    def _estimate(self, request: pb.EstimateRequest, call: Call) -> pb.EstimateResponse:
        response = pb.EstimateResponse()
        Estimation(request, call.cancel, self._shelf).run(self._players(call, request.threads), response.estimate)
        return response

    def _players(self, call: Call, threads: int | None) -> Workers | Crew:
        return self._hire(threads) if self._hire else call.share


def _size_up(requests: Sequence[pb.EstimateRequest], call: Call) -> None:
    plans = list[Plan]()
    for request in requests[:LONG_BATCH]:
        with contextlib.suppress(InvalidInput):  # The estimate itself will say so.
            plans.append(read_plan(request, Problems()))
    fights = sum(plan.fights_in_all for plan in plans)
    seconds = sum(plan.seconds + plan.lookahead_seconds for plan in plans)
    if len(requests) > LONG_BATCH or fights > LONG_FIGHTS or seconds > LONG_SECONDS:
        call.expect_to_be_long()
