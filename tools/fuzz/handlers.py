"""What the server's handlers call, without the server. Each gives the messages that it would send."""

from collections.abc import Callable, Iterator
from typing import Any

from fracas.v1 import job_pb2, simulator_pb2
from fracas.v1.agent_pb2 import Answers, PlayRequest, PlayResponse
from fracas_sim.cancelling import Cancel
from fracas_sim.run.crews import Threads
from fracas_sim.run.runner import Runner
from fracas_sim.run.threads import Workers
from fracas_sim.scenario import encounter
from fracas_sim.scenario.problems import InvalidInput
from fracas_sim.studies import batch, export, gear, listings, replay
from fracas_sim.studies.balance.studying import Studying
from fracas_sim.studies.contests import hosting, tournament
from fracas_sim.studies.estimate import Estimation
from fracas_sim.studies.odds.answer import calculate_odds

Agent = Callable[[PlayResponse], Answers]


def handle(method: str, request: Any, workers: Workers, cancel: Cancel, agent: Agent) -> Iterator[Any]:
    """For a method that needs no store of jobs. A job is played here and now."""
    match method:
        case "Estimate":
            response = simulator_pb2.EstimateResponse()
            Estimation(request, cancel).run(workers, response.estimate)
            yield response
        case "StreamEstimate":
            yield from Estimation(request.request, cancel).stream(workers)
        case "BatchEstimate":
            yield batch.estimate_batch(request, workers, cancel)
        case "Replay":
            yield from replay.replay(request, cancel)
        case "PlayTournament":
            yield tournament.play_tournament(request, workers, cancel)
        case "SubmitJob":
            yield from _job(request, workers, cancel)
        case "Play":
            yield from _play(request, workers, cancel, agent)
        case _:
            yield _PLAIN[method](request, cancel)


_PLAIN: dict[str, Callable[[Any, Cancel], Any]] = {
    "Validate": encounter.validate,
    "ExportTurn": export.export_turn,
    "CalculateOdds": calculate_odds,
    "AppraiseGear": gear.appraise_gear,
    "ListBestiaries": listings.list_bestiaries,
}


def _job(request: job_pb2.SubmitJobRequest, workers: Workers, cancel: Cancel) -> Iterator[Any]:
    accepted = Studying(request.request, cancel)
    yield accepted.result()
    try:
        resumed = Studying.resume(accepted.study, accepted.bestiaries, cancel)
    except InvalidInput as refused:
        raise AssertionError("a job was accepted, and then refused at its turn") from refused
    yield from resumed.stream(Runner(Threads(workers), cancel), reports=True)


def _play(request: PlayRequest, workers: Workers, cancel: Cancel, agent: Agent) -> Iterator[PlayResponse]:
    hosting.answer_seconds(request.start)
    conversation, answers = hosting.host(request.start, workers, cancel), None
    while not (response := conversation.send(answers)).HasField("result"):
        yield response
        answers = agent(response) if response.batch else None
    yield response
