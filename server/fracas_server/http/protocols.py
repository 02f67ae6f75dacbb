"""The Connect and gRPC-Web wire formats: content types, deadlines, frames and statuses."""

import base64
import json
import re
import struct
from typing import Any, NamedTuple
from urllib.parse import quote as percent_encode

from google.protobuf import descriptor_pool, json_format, message_factory
from grpc import StatusCode

from fracas_server.errors import RpcError
from fracas_sim.errors import invalid_input, quote

Headers = dict[str, str]

FRAME_HEADER = struct.Struct(">BI")  # Flags and length.
_GZIPPED, _CONNECT_END, _GRPC_WEB_END = 0x01, 0x02, 0x80

_UNIT_SECONDS = {"H": 3600, "M": 60, "S": 1, "m": 1e-3, "u": 1e-6, "n": 1e-9}
HTTP_STATUSES = {
    StatusCode.CANCELLED: 499,
    StatusCode.INVALID_ARGUMENT: 400,
    StatusCode.DEADLINE_EXCEEDED: 504,
    StatusCode.NOT_FOUND: 404,
    StatusCode.ALREADY_EXISTS: 409,
    StatusCode.PERMISSION_DENIED: 403,
    StatusCode.RESOURCE_EXHAUSTED: 429,
    StatusCode.FAILED_PRECONDITION: 400,
    StatusCode.ABORTED: 409,
    StatusCode.OUT_OF_RANGE: 400,
    StatusCode.UNIMPLEMENTED: 501,
    StatusCode.UNAVAILABLE: 503,
    StatusCode.UNAUTHENTICATED: 401,
}


class WireProtocol(NamedTuple):
    """A framed call always has HTTP status 200, and reports its outcome in its last frame."""

    content_type: str
    is_framed: bool = True

    @property
    def is_json(self) -> bool:
        return self.content_type.endswith("json")

    @property
    def is_grpc_web(self) -> bool:
        return "grpc-web" in self.content_type

    def parse_timeout(self, request_headers: Headers) -> float | None:
        header = "grpc-timeout" if self.is_grpc_web else "connect-timeout-ms"
        if not (text := request_headers.get(header)):
            return None
        if not (found := re.fullmatch("([0-9]{1,10})([HMSmun])", text if self.is_grpc_web else f"{text}m")):
            raise invalid_input(f"{header} is {quote(text)}; two seconds is {'2S' if self.is_grpc_web else 2000}")
        return int(found[1]) * _UNIT_SECONDS[found[2]]

    def unwrap(self, body: bytes, request_headers: Headers) -> tuple[bytes, bool]:
        """The request's one message, and whether it is gzipped."""
        header = "grpc-encoding" if self.is_grpc_web else "connect-" * self.is_framed + "content-encoding"
        if (encoding := request_headers.get(header, "").lower()) not in ("", "identity", "gzip"):
            raise RpcError(StatusCode.UNIMPLEMENTED, f"{header} is {quote(encoding)}, and the server reads only gzip")
        if not self.is_framed:
            return body, encoding == "gzip"
        flags, length = FRAME_HEADER.unpack_from(body.ljust(FRAME_HEADER.size))
        if flags not in (0, _GZIPPED) or length != len(body) - FRAME_HEADER.size:
            raise invalid_input("the body must be one frame: a byte of flags, four bytes of length, and the message")
        if flags and encoding != "gzip":
            raise invalid_input(f"the frame is marked as compressed, but {header} is not gzip")
        return body[FRAME_HEADER.size :], bool(flags)

    def last_frame(self, error: RpcError | None) -> bytes:
        if not self.is_grpc_web:
            return frame(_CONNECT_END, b'{"error":%s}' % encode_connect_error(error) if error else b"{}")
        trailers: dict[str, object] = {"grpc-status": 0}
        if error:
            trailers["grpc-status"] = (status := error.status).code
            trailers["grpc-message"] = percent_encode(status.message)
            trailers["grpc-status-details-bin"] = _base64(status.SerializeToString())
        return frame(_GRPC_WEB_END, "".join(f"{key}: {value}\r\n" for key, value in trailers.items()).encode())


# A browser sends none of these content types without a CORS preflight.
_GRPC_WEB = [WireProtocol(f"application/grpc-web{codec}") for codec in ("", "+proto", "+json")]
_UNARY = [WireProtocol(f"application/{codec}", is_framed=False) for codec in ("json", "proto")]
_STREAMING = [WireProtocol(f"application/connect+{codec}") for codec in ("json", "proto")]


def protocols_for(is_streaming: bool) -> dict[str, WireProtocol]:
    return {protocol.content_type: protocol for protocol in (_STREAMING if is_streaming else _UNARY) + _GRPC_WEB}


def encode_connect_error(error: RpcError) -> bytes:
    status, code = error.status, error.code.name.lower().replace("cancelled", "canceled")
    body = {"code": code, "message": status.message, "details": [_format_detail(packed) for packed in status.details]}
    return json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode()


def _format_detail(packed: Any) -> dict[str, object]:
    """`debug` is the same as `value`, for a caller with no protobuf library."""
    kind = message_factory.GetMessageClass(descriptor_pool.Default().FindMessageTypeByName(packed.TypeName()))
    readable = json_format.MessageToDict(kind.FromString(packed.value))
    return {"type": packed.TypeName(), "value": _base64(packed.value), "debug": readable}


def frame(flags: int, data: bytes) -> bytes:
    return FRAME_HEADER.pack(flags, len(data)) + data


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode().rstrip("=")
