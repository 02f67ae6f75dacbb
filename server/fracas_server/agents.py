"""`AgentService`: carries a contest's messages, and bounds how long it waits for them."""

from collections.abc import AsyncIterator

from grpc import StatusCode

from fracas.v1.agent_pb2 import PlayRequest, PlayResponse
from fracas_server.calls import Call, Patience
from fracas_server.errors import Ended
from fracas_server.rooms import Kind
from fracas_server.routes import rpc
from fracas_sim.scenario.bestiary import Shelf
from fracas_sim.scenario.problems import refusal
from fracas_sim.studies.contests import hosting, limits


class Agents:
    """No thread is held while an agent thinks."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf

    @rpc(Kind.AGENTS)
    async def Play(self, requests: AsyncIterator[PlayRequest], call: Call) -> AsyncIterator[PlayResponse]:
        call.patience = Patience(limits.START_SECONDS, "no start came")
        start, answers = (await _read(requests, "start")).start, None
        seconds, conversation = hosting.answer_seconds(start), hosting.host(start, call.share, call.cancel, self._shelf)
        while True:
            response = await call.off_loop(conversation.send, answers)
            missing = f"batch {response.batch} was not answered" if response.batch else "a response was not read"
            call.patience = Patience(seconds, missing, "; raise answer_time, or lower fights_at_once")
            try:
                yield response
                answers = (await _read(requests, "answers")).answers if response.batch else None
            except BaseException:
                conversation.close()  # Its fights go now, since the status waits until the caller reads.
                raise
            if response.HasField("result"):
                return


async def _read(requests: AsyncIterator[PlayRequest], kind: str) -> PlayRequest:
    request = await anext(requests, None)
    if request is None:
        raise Ended(StatusCode.CANCELLED, f"the caller closed its side of the stream without sending its {kind}")
    if request.WhichOneof("kind") != kind:
        raise refusal("the first message must hold a start, and every later one answers", kind)
    return request
