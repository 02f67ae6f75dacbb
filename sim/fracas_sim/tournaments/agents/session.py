"""Starts an agent's match or tournament, independently of the transport."""

import contextlib
from collections.abc import Generator

from fracas.v1.agent_pb2 import Answers, PlayResponse, PlayStart
from fracas_sim import limits
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import invalid_input
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES
from fracas_sim.tournaments.agents.dispatcher import AgentDispatcher, AgentSession, EncodedBatch
from fracas_sim.tournaments.match import match_session
from fracas_sim.tournaments.tournament import tournament_session


def answer_seconds(start: PlayStart) -> float:
    """How long the agent may take over one message. Raises `InvalidInput`."""
    seconds = start.answer_time.seconds + start.answer_time.nanos / 1e9 if start.HasField("answer_time") else 30
    if not 0 < seconds <= limits.ANSWER_SECONDS:
        raise invalid_input(f"this must be above 0, up to the limit of {limits.ANSWER_SECONDS} seconds", "answer_time")
    return seconds


def start_session(
    start: PlayStart, pool: ThreadPool, cancel: Cancel, bestiaries: BestiaryChain = BUILT_IN_BESTIARIES
) -> Generator[PlayResponse, Answers | None, None]:
    """As `start_encoded_session`, with every response parsed."""
    return _parsed(start_encoded_session(start, pool, cancel, bestiaries))


def _parsed(session: AgentSession) -> Generator[PlayResponse, Answers | None, None]:
    answers = None
    with contextlib.closing(session), contextlib.suppress(StopIteration):
        while True:
            response = session.send(answers)
            answers = (
                yield PlayResponse.FromString(response.encoded) if isinstance(response, EncodedBatch) else response
            )


def start_encoded_session(
    start: PlayStart, pool: ThreadPool, cancel: Cancel, bestiaries: BestiaryChain = BUILT_IN_BESTIARIES
) -> AgentSession:
    """The session's last response has the result. Raises `InvalidInput`, as may the session."""
    at_once = start.fights_at_once if start.HasField("fights_at_once") else 128
    if not 1 <= at_once <= limits.FIGHTS_AT_ONCE:
        raise invalid_input(f"this must be from 1 to the limit of {limits.FIGHTS_AT_ONCE:,}", "fights_at_once")
    dispatcher = AgentDispatcher(at_once, pool, cancel, has_events=start.events)
    match start.WhichOneof("contest"):
        case "match":
            return match_session(start.match, dispatcher, bestiaries)
        case "tournament":
            return tournament_session(start.tournament, dispatcher, bestiaries)
    raise invalid_input("give a match or a tournament", "start")
