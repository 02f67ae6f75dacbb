"""`AgentService`: carries a contest's messages, and bounds how long and for how many it waits."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import Executor

import grpc

from fracas.v1.agent_pb2 import PlayRequest
from fracas_server.calls import Context, Ended, handling
from fracas_sim.cancelling import Cancel
from fracas_sim.run.threads import Workers
from fracas_sim.scenario.bestiary import Shelf
from fracas_sim.scenario.problems import InvalidInput, refusal
from fracas_sim.studies.contests import hosting, limits
from fracas_sim.studies.contests.hall import Conversation


class Agents:
    """No thread is held while an agent thinks."""

    def __init__(self, workers: Workers, clerks: Executor, shelf: Shelf) -> None:
        self._workers, self._clerks, self._shelf, self._open = workers, clerks, shelf, 0

    async def Play(self, _requests: object, context: Context) -> None:
        async with handling("Play", context, can_validate=False) as cancel:
            with self._admitted():
                await self._play(context, cancel)

    async def _play(self, context: Context, cancel: Cancel) -> None:
        async with _within(limits.START_SECONDS, "no start came"):
            await context.send_initial_metadata(())  # Now, or no status could follow a first write that is stuck.
            start = (await _read(context, "start")).start
        seconds, conversation = hosting.answer_seconds(start), hosting.host(start, self._workers, cancel, self._shelf)
        try:
            await self._converse(conversation, context, seconds)
        except (Ended, InvalidInput):
            conversation.close()  # Its fights go now, since the status waits for as long as the caller does not read.
            raise

    async def _converse(self, conversation: Conversation, context: Context, seconds: float) -> None:
        answers = None
        while True:
            response = await asyncio.get_running_loop().run_in_executor(self._clerks, conversation.send, answers)
            missing = f"batch {response.batch} was not answered" if response.batch else "a response was not read"
            async with _within(seconds, missing, "; raise answer_time, or lower fights_at_once"):
                await context.write(response)
                answers = (await _read(context, "answers")).answers if response.batch else None
            if response.HasField("result"):
                return

    @contextlib.contextmanager
    def _admitted(self) -> Iterator[None]:
        if self._open >= limits.STREAMS:
            cause = f"the server is at its limit of {limits.STREAMS} agents' streams; try again when one has ended"
            raise Ended(grpc.StatusCode.RESOURCE_EXHAUSTED, cause)
        self._open += 1
        try:
            yield
        finally:
            self._open -= 1


async def _read(context: Context, kind: str) -> PlayRequest:
    request = await context.read()
    if not isinstance(request, PlayRequest):
        raise Ended(grpc.StatusCode.CANCELLED, f"the caller closed its side of the stream without sending its {kind}")
    if request.WhichOneof("kind") != kind:
        raise refusal("the first message must hold a start, and every later one answers", kind)
    return request


@contextlib.asynccontextmanager
async def _within(seconds: float, missing: str, advice: str = "") -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise Ended(grpc.StatusCode.DEADLINE_EXCEEDED, f"{missing} within {seconds:g} seconds{advice}") from None
