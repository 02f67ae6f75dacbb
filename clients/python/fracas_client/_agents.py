"""What both clients say on an agents' stream."""

from fracas.v1.agent_pb2 import PlayRequest, PlayResponse
from fracas_sim._contests import Agents


def reply_of(agents: Agents, response: PlayResponse) -> PlayRequest | None:
    answers = agents.answer(response)
    return None if answers is None else PlayRequest(answers=answers)
