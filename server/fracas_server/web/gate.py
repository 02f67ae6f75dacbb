"""What is settled before a request is a call: whose page sent it, its method and its content type."""

import asyncio
import contextlib
import ipaddress
import json
from collections.abc import Awaitable, Callable, Collection, Mapping
from http import HTTPStatus
from typing import Any

from connectrpc.errors import ConnectError

from fracas_server.web.origins import ANY
from fracas_sim.scenario.problems import quote
from fracas_sim.scenario.spelling import unknown

Event = dict[str, Any]
Send = Callable[[Event], Awaitable[None]]
Headers = dict[str, str]

# A page can send none of these without the browser asking us first.
_GRPC_WEB = ("application/grpc-web", "application/grpc-web+proto", "application/grpc-web+json")
_UNARY = ("application/json", "application/proto", *_GRPC_WEB)
_STREAMING = ("application/connect+json", "application/connect+proto", *_GRPC_WEB)

_EXPOSED = "x-request-id, retry-after, grpc-status, grpc-message, grpc-status-details-bin"
_PIECE_BYTES = 1 << 16


class _Refused(Exception):
    def __init__(self, status: HTTPStatus, code: str, cause: str) -> None:
        self.status, self.body = status, json.dumps({"code": code, "message": cause}).encode()


class Gate:
    """An ASGI application around connectrpc's. `paths` says of each method whether it streams its answer.

    With `is_local`, the server trusts whoever reaches it, and so must not answer to another site's name.
    """

    def __init__(self, app: Any, paths: Mapping[str, bool], origins: Collection[str], *, is_local: bool) -> None:
        self._app, self._paths, self._origins, self._is_local = app, paths, origins, is_local

    async def __call__(self, scope: Event, receive: object, send: Send) -> None:
        asked = {key.decode(): value.decode("latin-1") for key, value in scope["headers"]}
        reply = _Reply(send)
        try:
            reply.headers |= self._admit_page(asked)
            if scope["method"] == "OPTIONS":
                await reply.whole(HTTPStatus.NO_CONTENT, _preflight(asked))
            else:
                await self._pass_on(scope, asked, receive, reply.send)
        except _Refused as refused:
            headers = {"content-type": "application/json", "allow": "OPTIONS, POST"}
            await reply.whole(refused.status, headers, refused.body)

    async def _pass_on(self, scope: Event, asked: Headers, receive: object, send: Send) -> None:
        asked["content-type"] = asked.get("content-type", "").partition(";")[0].strip().lower()
        self._check_call(scope["method"], scope["path"], asked["content-type"])
        # Answers are not compressed, as connectrpc would do that on the event loop.
        kept = [(key.encode(), value.encode()) for key, value in asked.items() if not key.endswith("accept-encoding")]
        with contextlib.suppress(ConnectError):  # The deadline came when the answer was half sent.
            await self._app({**scope, "headers": kept}, receive, send)

    def _admit_page(self, asked: Headers) -> Headers:
        """Refuses outright, since CORS alone hides the answer from a page but lets the work be done."""
        if self._is_local and not _is_this_machine(host := asked.get("host", "localhost")):
            cause = f"without tokens or TLS the server answers to localhost or an IP address, not to {quote(host)}"
            raise _Refused(HTTPStatus.FORBIDDEN, "permission_denied", cause)
        if (origin := asked.get("origin")) is None:
            return {}
        if origin not in self._origins and ANY not in self._origins:
            cause = f"pages from {quote(origin)} may not call this server; `fracas serve --origin` lists those that may"
            raise _Refused(HTTPStatus.FORBIDDEN, "permission_denied", cause)
        allowed = origin if origin in self._origins else ANY
        return {"access-control-allow-origin": allowed, "access-control-expose-headers": _EXPOSED}

    def _check_call(self, verb: str, path: str, content_type: str) -> None:
        if path not in self._paths:
            raise _Refused(HTTPStatus.NOT_FOUND, "unimplemented", _no_such(path, self._paths))
        if verb != "POST":
            raise _Refused(HTTPStatus.METHOD_NOT_ALLOWED, "invalid_argument", f"a call is a POST, not {quote(verb)}")
        if content_type not in (types := _STREAMING if self._paths[path] else _UNARY):
            cause = f"the content type is {quote(content_type)}, and this method takes {', '.join(types)}"
            raise _Refused(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "invalid_argument", cause)


class _Reply:
    def __init__(self, send: Send) -> None:
        self._send, self._is_torn = send, False
        self.headers = {"vary": "origin", "x-content-type-options": "nosniff"}

    async def whole(self, status: HTTPStatus, headers: Headers, body: bytes = b"") -> None:
        self.headers |= headers
        await self.send({"type": "http.response.start", "status": status.value, "headers": []})
        await self.send({"type": "http.response.body", "body": body})

    async def send(self, event: Event) -> None:
        if event["type"] == "http.response.start":
            ours = [(key.encode(), value.encode("latin-1")) for key, value in self.headers.items()]
            await self._send({**event, "headers": [*event["headers"], *ours]})
        elif self._is_torn:  # Whatever followed half a message would be taken for the rest of it.
            await self._send({"type": "http.response.body"})
        else:
            await self._send_in_pieces(event)

    async def _send_in_pieces(self, event: Event) -> None:
        """Each waits for the reader, so a slow one can be told from one that has stopped."""
        body = memoryview(event["body"])
        while len(body) > _PIECE_BYTES:
            await self._send({**event, "body": bytes(body[:_PIECE_BYTES]), "more_body": True})
            body, self._is_torn = body[_PIECE_BYTES:], True
            await asyncio.sleep(0)
        await self._send({**event, "body": bytes(body)})
        self._is_torn = False


def _preflight(asked: Headers) -> Headers:
    return {
        "access-control-allow-methods": "POST",
        "access-control-allow-headers": asked.get("access-control-request-headers", ""),
        "access-control-allow-private-network": "true",
        "access-control-max-age": "7200",
    }


def _no_such(path: str, paths: Collection[str]) -> str:
    service, _, method = path.rpartition("/")
    if methods := [known.rpartition("/")[2] for known in paths if known.startswith(f"{service}/") and service]:
        return unknown("method", method, methods)
    services = ", ".join(sorted({known.split("/")[1] for known in paths}))
    return f"a call's path is /SERVICE/METHOD, not {quote(path)}; the services over HTTP are {services}"


def _is_this_machine(host: str) -> bool:
    """Whether the name is one that no other site can point at us."""
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0].lower()
    with contextlib.suppress(ValueError):
        return bool(ipaddress.ip_address(name))
    return f".{name}".removesuffix(".").endswith(".localhost")
