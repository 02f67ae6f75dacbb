"""`AgentService`: relays a match's or tournament's messages, with a timeout on each."""

from collections.abc import AsyncIterator

from grpc import StatusCode

from fracas.v1.agent_pb2 import PlayRequest, PlayResponse
from fracas_server.call_context import CallContext, WaitTimeout
from fracas_server.concurrency_limits import CallKind
from fracas_server.errors import RpcError
from fracas_server.routes import rpc
from fracas_sim.errors import invalid_input
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.tournaments import limits
from fracas_sim.tournaments.agents import session
from fracas_sim.tournaments.agents.dispatcher import EncodedBatch


class AgentService:
    """No thread is held while an agent thinks."""

    def __init__(self, bestiaries: BestiaryChain) -> None:
        self._bestiaries = bestiaries

    @rpc(CallKind.AGENTS)
    async def Play(
        self, requests: AsyncIterator[PlayRequest], call: CallContext
    ) -> AsyncIterator[EncodedBatch | PlayResponse]:
        call.wait_timeout = WaitTimeout(limits.START_TIMEOUT_SECONDS, "no start came")
        start, answers = (await _read_request(requests, "start")).start, None
        seconds = session.answer_seconds(start)
        responses = session.start_encoded_session(start, call.pool, call.cancel, self._bestiaries)
        while True:
            response = await call.to_thread(responses.send, answers)
            message = f"batch {response.batch} was not answered" if response.batch else "a response was not read"
            call.wait_timeout = WaitTimeout(seconds, message, "; raise answer_time, or lower fights_at_once")
            try:
                yield response
                answers = (await _read_request(requests, "answers")).answers if response.batch else None
            except BaseException:
                responses.close()  # Free its fights at once, since the status waits until the caller reads.
                raise
            if isinstance(response, PlayResponse) and response.HasField("result"):
                return


async def _read_request(requests: AsyncIterator[PlayRequest], kind: str) -> PlayRequest:
    request = await anext(requests, None)
    if request is None:
        raise RpcError(StatusCode.CANCELLED, f"the caller closed its side of the stream without sending its {kind}")
    if request.WhichOneof("kind") != kind:
        raise invalid_input("the first message must hold a start, and every later one answers", kind)
    return request
