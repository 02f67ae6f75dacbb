"""How Connect and gRPC-Web spell a call: its content type, its deadline, its frames and its status."""

import base64
import json
import re
import struct
from typing import Any, NamedTuple
from urllib.parse import quote as percent_encode

from google.protobuf import descriptor_pool, json_format, message_factory
from grpc import StatusCode

from fracas_server.errors import Ended
from fracas_sim.scenario.problems import quote, refusal

Headers = dict[str, str]

FRAME_HEAD = struct.Struct(">BI")  # Flags and length.
_GZIPPED, _CONNECT_END, _GRPC_WEB_END = 0x01, 0x02, 0x80

_UNIT_SECONDS = {"H": 3600, "M": 60, "S": 1, "m": 1e-3, "u": 1e-6, "n": 1e-9}
_HTTP_STATUSES = {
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


class Dialect(NamedTuple):
    """A framed call always has status 200, and tells how it ended in its last frame."""

    content_type: str
    is_framed: bool = True

    @property
    def is_json(self) -> bool:
        return self.content_type.endswith("json")

    @property
    def is_grpc_web(self) -> bool:
        return "grpc-web" in self.content_type

    def seconds_allowed(self, asked: Headers) -> float | None:
        header = "grpc-timeout" if self.is_grpc_web else "connect-timeout-ms"
        if not (text := asked.get(header)):
            return None
        if not (found := re.fullmatch("([0-9]{1,10})([HMSmun])", text if self.is_grpc_web else f"{text}m")):
            raise refusal(f"{header} is {quote(text)}; two seconds is {'2S' if self.is_grpc_web else 2000}")
        return int(found[1]) * _UNIT_SECONDS[found[2]]

    def unwrap(self, body: bytes, asked: Headers) -> tuple[bytes, bool]:
        """The request's one message, and whether it is gzipped."""
        header = "grpc-encoding" if self.is_grpc_web else "connect-" * self.is_framed + "content-encoding"
        if (encoding := asked.get(header, "").lower()) not in ("", "identity", "gzip"):
            raise Ended(StatusCode.UNIMPLEMENTED, f"{header} is {quote(encoding)}, and the server reads only gzip")
        if not self.is_framed:
            return body, encoding == "gzip"
        flags, length = FRAME_HEAD.unpack_from(body.ljust(FRAME_HEAD.size))
        if flags not in (0, _GZIPPED) or length != len(body) - FRAME_HEAD.size:
            raise refusal("the body must be one frame: a byte of flags, four bytes of length, and the message")
        if flags and encoding != "gzip":
            raise refusal(f"the frame is marked as compressed, but {header} is not gzip")
        return body[FRAME_HEAD.size :], bool(flags)

    def wrap(self, message: bytes) -> bytes:
        return _frame(0, message)

    def last_frame(self, ended: Ended | None) -> bytes:
        if not self.is_grpc_web:
            return _frame(_CONNECT_END, b'{"error":%s}' % connect_error(ended) if ended else b"{}")
        trailers: dict[str, object] = {"grpc-status": 0}
        if ended:
            trailers["grpc-status"] = (status := ended.status).code
            trailers["grpc-message"] = percent_encode(status.message)
            trailers["grpc-status-details-bin"] = _base64(status.SerializeToString())
        return _frame(_GRPC_WEB_END, "".join(f"{key}: {value}\r\n" for key, value in trailers.items()).encode())


# A page can send none of these content types without its browser asking us first.
_GRPC_WEB = [Dialect(f"application/grpc-web{codec}") for codec in ("", "+proto", "+json")]
UNARY = [Dialect("application/json", is_framed=False), Dialect("application/proto", is_framed=False), *_GRPC_WEB]
STREAMING = [Dialect("application/connect+json"), Dialect("application/connect+proto"), *_GRPC_WEB]


def http_status(ended: Ended) -> int:
    return _HTTP_STATUSES.get(ended.code, 500)


def connect_error(ended: Ended) -> bytes:
    status, code = ended.status, ended.code.name.lower().replace("cancelled", "canceled")
    error = {"code": code, "message": status.message, "details": [_detail(packed) for packed in status.details]}
    return json.dumps(error, ensure_ascii=False, separators=(",", ":")).encode()


def _detail(packed: Any) -> dict[str, object]:
    """`debug` is the same as `value`, for a caller with no protobuf library."""
    kind = message_factory.GetMessageClass(descriptor_pool.Default().FindMessageTypeByName(packed.TypeName()))
    readable = json_format.MessageToDict(kind.FromString(packed.value))
    return {"type": packed.TypeName(), "value": _base64(packed.value), "debug": readable}


def _frame(flags: int, data: bytes) -> bytes:
    return FRAME_HEAD.pack(flags, len(data)) + data


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode().rstrip("=")
