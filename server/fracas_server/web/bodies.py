"""Bytes to a request and a response to bytes, with JSON and gzip off the event loop."""

import zlib

from google.protobuf.message import Message
from grpc import StatusCode

from fracas_server.calls import Call
from fracas_server.errors import Ended
from fracas_server.rooms import OPEN_TO_ALL
from fracas_server.routes import Route
from fracas_server.web.json_codec import read_json, write_json
from fracas_sim import limits
from fracas_sim.scenario.problems import refusal

HEALTH_BYTES = 1 << 10  # Anyone may send these, without a token.


def check_size(size: int, route: Route, when: str = "") -> None:
    if size > (most := _most_bytes(route)):
        raise Ended(StatusCode.RESOURCE_EXHAUSTED, f"the request is over the limit of {most:,} bytes{when}")


async def decode(data: bytes, route: Route, call: Call, *, is_json: bool, is_gzipped: bool) -> Message:
    if is_gzipped:
        data = await call.off_loop(_inflate, data, route)
    if not is_json:
        return route.parse(data)
    return await call.off_loop(read_json, data, route.request_type, call.cancel)


async def encode(response: Message, call: Call, *, as_json: bool) -> bytes:
    if not as_json:
        return response.SerializeToString()
    return await call.off_loop(write_json, response, call.cancel)


def _most_bytes(route: Route) -> int:
    return HEALTH_BYTES if route.kind in OPEN_TO_ALL else limits.REQUEST_BYTES


def _inflate(data: bytes, route: Route) -> bytes:
    inflater = zlib.decompressobj(16 + zlib.MAX_WBITS)
    try:
        inflated = inflater.decompress(data, _most_bytes(route) + 1)
    except zlib.error:
        raise refusal("the request is not gzip") from None
    check_size(len(inflated), route, " once it is inflated")
    if data and (inflater.unused_data or not inflater.eof):
        raise refusal("the request is not one whole gzip stream")
    return inflated
