"""Bodies to messages and back. connectrpc would do that on the event loop, so it is given codecs that do nothing."""

import asyncio
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

import grpc
from google.protobuf.message import DecodeError, Message

from fracas_server.calls import Ended
from fracas_server.web.json_messages import read_json, write_json
from fracas_sim import limits
from fracas_sim.scenario.problems import refusal

T = TypeVar("T")

# JSON is worked through in Python, about a thousand times more slowly than the binary form.
_JSON_COST = 1_000
_BRIEF, _LONG = 1 << 19, 1 << 27  # As bytes of the binary form: a fraction of a millisecond, and a tenth of a second.


class _Gzipped(bytes):
    """Bytes that have yet to be inflated."""


@dataclass(frozen=True)
class Body:
    data: bytes
    is_json: bool


@dataclass(frozen=True)
class IdleCodec:
    codec: str

    def name(self) -> str:
        return self.codec

    def decode(self, data: bytes | bytearray, _kind: object) -> Body:
        return Body(data if isinstance(data, bytes) else bytes(data), self.codec == "json")

    def encode(self, data: bytes) -> bytes:
        return data


class IdleGzip:
    def name(self) -> str:
        return "gzip"

    def decompress(self, data: bytes | bytearray | memoryview, read_max_bytes: int | None = None) -> bytes:
        return _Gzipped(data)

    def compress(self, data: bytes | bytearray | memoryview) -> bytes:
        raise AssertionError("the gate hides a caller's wish for a compressed answer")


class Translator:
    """Long work has a lane of its own, so that it holds up only its like. More threads would only share the GIL."""

    def __init__(self) -> None:
        self._short_lane = ThreadPoolExecutor(1, "fracas-http")
        self._long_lane = ThreadPoolExecutor(1, "fracas-http-long")

    async def read(self, body: Body, kind: type[Message]) -> Message:
        data = body.data
        if isinstance(data, _Gzipped):
            data = await self._run(limits.REQUEST_BYTES, _inflate, data)
        if body.is_json:
            return await self._run(_JSON_COST * len(data), read_json, data, kind)
        return await self._run(len(data), _read_binary, data, kind)

    async def write(self, message: Message, *, as_json: bool) -> bytes:
        data = message.SerializeToString()  # As gRPC does, on the loop. It is also how protobuf finds a size.
        return await self._run(_JSON_COST * len(data), write_json, message) if as_json else data

    def close(self) -> None:
        for lane in self._short_lane, self._long_lane:
            lane.shutdown(wait=False, cancel_futures=True)

    async def _run(self, cost: int, work: Callable[..., T], *arguments: Any) -> T:
        if cost <= _BRIEF:
            return work(*arguments)
        lane = self._short_lane if cost <= _LONG else self._long_lane
        return await asyncio.get_running_loop().run_in_executor(lane, work, *arguments)


def _read_binary(data: bytes, kind: type[Message]) -> Message:
    try:
        return kind.FromString(data)
    except DecodeError:
        raise refusal(f"the body is not a {kind.DESCRIPTOR.full_name} in the binary form") from None


def _inflate(data: bytes) -> bytes:
    inflater = zlib.decompressobj(16 + zlib.MAX_WBITS)
    try:
        inflated = inflater.decompress(data, limits.REQUEST_BYTES + 1)
    except zlib.error:
        raise refusal("the body is not gzip") from None
    if len(inflated) > limits.REQUEST_BYTES:
        cause = f"once inflated, the request is over the limit of {limits.REQUEST_BYTES:,} bytes"
        raise Ended(grpc.StatusCode.RESOURCE_EXHAUSTED, cause)
    if not inflater.eof or inflater.unused_data:
        raise refusal("the body is not one whole gzip stream")
    return inflated
