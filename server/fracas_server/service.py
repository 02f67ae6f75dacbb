"""`SimulatorService`: each method hands its request to a study, off the event loop."""

import asyncio
import importlib.metadata
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from typing import TypeVar

from fracas.v1 import simulator_pb2 as pb
from fracas.v1.tournament_pb2 import PlayTournamentRequest, PlayTournamentResponse
from fracas_server.calls import Context, handling
from fracas_sim import limits
from fracas_sim.cancelling import Cancel
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.run.crews import Crew
from fracas_sim.run.threads import Workers
from fracas_sim.scenario import encounter, rulesets
from fracas_sim.scenario.bestiary import Shelf
from fracas_sim.studies.batch import estimate_batch
from fracas_sim.studies.contests.tournament import play_tournament
from fracas_sim.studies.estimate import Estimation
from fracas_sim.studies.export import export_turn
from fracas_sim.studies.gear import appraise_gear
from fracas_sim.studies.listings import list_bestiaries, list_rulesets
from fracas_sim.studies.odds.answer import calculate_odds
from fracas_sim.studies.replay import replay

T = TypeVar("T")


class Simulator:
    """`workers` play the fights. `clerks` read requests, wait for the workers and write results.

    With `hire`, estimates are played by the crew that it gives for at most so many threads.
    """

    def __init__(
        self, workers: Workers, clerks: Executor, shelf: Shelf, hire: Callable[[int | None], Crew] | None = None
    ) -> None:
        self._workers, self._clerks, self._shelf = workers, clerks, shelf
        self._players: Callable[[int | None], Workers | Crew] = hire or (lambda _threads: workers)
        self._info = pb.GetServerInfoResponse(
            version=importlib.metadata.version("fracas"),
            engine_version=ENGINE_VERSION,
            threads=workers.threads,
            rulesets=list(rulesets.PRESETS),
            styles=rulesets.STYLES,
            limits=pb.Limits(
                **{field.name: getattr(limits, field.name.upper()) for field in pb.Limits.DESCRIPTOR.fields}
            ),
        )

    async def Estimate(self, request: pb.EstimateRequest, context: Context) -> pb.EstimateResponse:
        async with handling("Estimate", context) as cancel:
            return await self._off_loop(self._estimate, request, cancel)

    async def StreamEstimate(self, request: pb.StreamEstimateRequest, context: Context) -> None:
        async with handling("StreamEstimate", context) as cancel:
            estimation = await self._off_loop(Estimation, request.request, cancel, self._shelf)
            await self._send(estimation.stream(self._players(request.request.threads)), context)

    async def BatchEstimate(self, request: pb.BatchEstimateRequest, context: Context) -> pb.BatchEstimateResponse:
        async with handling("BatchEstimate", context) as cancel:
            return await self._off_loop(estimate_batch, request, self._players(None), cancel, self._shelf)

    async def Validate(self, request: pb.ValidateRequest, context: Context) -> pb.ValidateResponse:
        async with handling("Validate", context) as cancel:
            return await self._off_loop(encounter.validate, request, cancel, self._shelf)

    async def Replay(self, request: pb.ReplayRequest, context: Context) -> None:
        async with handling("Replay", context) as cancel:
            await self._send(replay(request, cancel, self._shelf), context)

    async def ExportTurn(self, request: pb.ExportTurnRequest, context: Context) -> pb.ExportTurnResponse:
        async with handling("ExportTurn", context) as cancel:
            return await self._off_loop(export_turn, request, cancel, self._shelf)

    async def CalculateOdds(self, request: pb.CalculateOddsRequest, context: Context) -> pb.CalculateOddsResponse:
        async with handling("CalculateOdds", context) as cancel:
            return await self._off_loop(calculate_odds, request, cancel, self._shelf)

    async def PlayTournament(self, request: PlayTournamentRequest, context: Context) -> PlayTournamentResponse:
        async with handling("PlayTournament", context, can_validate=False) as cancel:
            return await self._off_loop(play_tournament, request, self._workers, cancel, self._shelf)

    async def AppraiseGear(self, request: pb.AppraiseGearRequest, context: Context) -> pb.AppraiseGearResponse:
        async with handling("AppraiseGear", context) as cancel:
            return await self._off_loop(appraise_gear, request, cancel, self._shelf)

    async def ListBestiaries(self, request: pb.ListBestiariesRequest, context: Context) -> pb.ListBestiariesResponse:
        async with handling("ListBestiaries", context) as cancel:
            return await self._off_loop(list_bestiaries, request, cancel, self._shelf)

    async def ListRulesets(self, _request: pb.ListRulesetsRequest, context: Context) -> pb.ListRulesetsResponse:
        async with handling("ListRulesets", context):
            return list_rulesets()

    async def GetServerInfo(self, _request: pb.GetServerInfoRequest, context: Context) -> pb.GetServerInfoResponse:
        async with handling("GetServerInfo", context):
            return self._info

    def _estimate(self, request: pb.EstimateRequest, cancel: Cancel) -> pb.EstimateResponse:
        response = pb.EstimateResponse()
        Estimation(request, cancel, self._shelf).run(self._players(request.threads), response.estimate)
        return response

    async def _off_loop(self, work: Callable[..., T], *arguments: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._clerks, work, *arguments)

    async def _send(self, messages: Iterator[object], context: Context) -> None:
        """No thread is held while a slow reader catches up."""
        while (message := await self._off_loop(next, messages, None)) is not None:
            await context.write(message)
