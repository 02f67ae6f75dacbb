"""An agent's call, whatever carries its messages."""

from fracas.v1.agent_pb2 import PlayStart
from fracas_sim import limits
from fracas_sim.cancelling import Cancel
from fracas_sim.run.threads import Workers
from fracas_sim.scenario.bestiary import Shelf
from fracas_sim.scenario.encounter import BUILT_IN
from fracas_sim.scenario.problems import refusal
from fracas_sim.studies.contests.hall import Conversation, Hall
from fracas_sim.studies.contests.match import host_match
from fracas_sim.studies.contests.tournament import host_tournament


def answer_seconds(start: PlayStart) -> float:
    """How long the agent may take over one message. Raises `InvalidInput`."""
    seconds = start.answer_time.seconds + start.answer_time.nanos / 1e9 if start.HasField("answer_time") else 30
    if not 0 < seconds <= limits.ANSWER_SECONDS:
        raise refusal(f"this must be above 0, up to the limit of {limits.ANSWER_SECONDS} seconds", "answer_time")
    return seconds


def host(start: PlayStart, workers: Workers, cancel: Cancel, shelf: Shelf = BUILT_IN) -> Conversation:
    """Its last response has the result. It raises `InvalidInput`."""
    at_once = start.fights_at_once if start.HasField("fights_at_once") else 128
    if not 1 <= at_once <= limits.FIGHTS_AT_ONCE:
        raise refusal(f"this must be from 1 to the limit of {limits.FIGHTS_AT_ONCE:,}", "fights_at_once")
    match start.WhichOneof("contest"):
        case "match":
            return host_match(start.match, Hall(at_once, workers, cancel), shelf)
        case "tournament":
            return host_tournament(start.tournament, Hall(at_once, workers, cancel), shelf)
    raise refusal("give a match or a tournament", "start")
