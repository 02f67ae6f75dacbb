"""Calls the library as the server's handlers do, but without a server."""

from collections.abc import Callable, Iterator
from typing import Any

from fracas.v1 import job_pb2, simulator_pb2
from fracas.v1.agent_pb2 import Answers, PlayRequest, PlayResponse
from fracas_sim.advice.advise import Advisor
from fracas_sim.advice.review import review_fight
from fracas_sim.cancellation import Cancel
from fracas_sim.catalogue import gear, listings, map_import
from fracas_sim.errors import InvalidInput
from fracas_sim.estimates import batch
from fracas_sim.estimates.estimate import Estimation
from fracas_sim.exact_odds.answer import calculate_odds
from fracas_sim.execution.backend import ThreadBackend
from fracas_sim.execution.runner import Runner
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.replays import export, replay
from fracas_sim.scenario import prepare
from fracas_sim.studies.day.replay import replay_day
from fracas_sim.studies.run import StudyRun
from fracas_sim.tournaments import parties, tournament
from fracas_sim.tournaments.agents import session

Agent = Callable[[PlayResponse], Answers]


def handle(method: str, request: Any, workers: ThreadPool, cancel: Cancel, agent: Agent) -> Iterator[Any]:
    """Yield the responses of a method that needs no job store. A submitted job runs at once."""
    match method:
        case "Estimate":
            response = simulator_pb2.EstimateResponse()
            Estimation(request, cancel).run(workers, response.estimate)
            yield response
        case "StreamEstimate":
            yield from Estimation(request.request, cancel).stream(workers)
        case "BatchEstimate":
            yield batch.BatchEstimation(request, cancel).run(workers)
        case "Replay":
            yield from replay.replay(request, workers, cancel)
        case "ExportTurn":
            yield export.export_turn(request, workers, cancel)
        case "ReplayDay":
            yield from replay_day(request, workers, cancel)
        case "Advise":
            yield Advisor(request, cancel).run(workers)
        case "ReviewFight":
            yield review_fight(request, workers, cancel)
        case "PlayTournament":
            yield tournament.play_tournament(request, workers, cancel)
        case "SubmitJob":
            yield from _run_job(request, workers, cancel)
        case "Play":
            yield from _play(request, workers, cancel, agent)
        case _:
            yield _SIMPLE_HANDLERS[method](request, cancel)


_SIMPLE_HANDLERS: dict[str, Callable[[Any, Cancel], Any]] = {
    "Validate": prepare.validate,
    "CalculateOdds": calculate_odds,
    "AppraiseGear": gear.appraise_gear,
    "ExportObservation": export.export_observation,
    "GenerateParties": parties.generate_parties,
    "ImportMap": map_import.import_map,
    "ListBestiaries": listings.list_bestiaries,
}


def _run_job(request: job_pb2.SubmitJobRequest, workers: ThreadPool, cancel: Cancel) -> Iterator[Any]:
    accepted = StudyRun(request.request, cancel)
    yield accepted.result()
    try:
        resumed = StudyRun.resume(accepted.study, accepted.bestiaries, cancel)
    except InvalidInput as rejection:
        raise AssertionError("a job was accepted, and then rejected when it was resumed") from rejection
    yield from resumed.stream(Runner(ThreadBackend(workers), cancel), reports=True)


def _play(request: PlayRequest, workers: ThreadPool, cancel: Cancel, agent: Agent) -> Iterator[PlayResponse]:
    session.answer_seconds(request.start)
    exchange, answers = session.start_session(request.start, workers, cancel), None
    while not (response := exchange.send(answers)).HasField("result"):
        yield response
        answers = agent(response) if response.batch else None
    yield response
