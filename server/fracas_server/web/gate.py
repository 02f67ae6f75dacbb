"""What is settled before a request is a call: whose page sent it, its method and its content type."""

import contextlib
import ipaddress
from collections.abc import Collection, Iterable
from http import HTTPStatus

from grpc import StatusCode

from fracas_server.door import Door
from fracas_server.errors import Ended
from fracas_server.logs import log
from fracas_server.routes import Route
from fracas_server.standard import Health
from fracas_server.web.carrying import Carrier
from fracas_server.web.dialects import STREAMING, UNARY, Dialect, Headers, connect_error
from fracas_server.web.exchange import Exchange
from fracas_server.web.origins import ANY
from fracas_sim.scenario.problems import quote
from fracas_sim.scenario.spelling import unknown

_HEALTH_PATH = "/healthz"
_EXPOSED = "x-request-id, retry-after"
_CODES = {HTTPStatus.FORBIDDEN: StatusCode.PERMISSION_DENIED, HTTPStatus.NOT_FOUND: StatusCode.UNIMPLEMENTED}


class _Refused(Ended):
    def __init__(self, http_status: HTTPStatus, cause: str) -> None:
        super().__init__(_CODES.get(http_status, StatusCode.INVALID_ARGUMENT), cause)
        self.http_status = http_status.value


class Gate:
    """With `is_local`, the server trusts whoever reaches it, and so must not answer to another site's name."""

    def __init__(
        self, routes: Iterable[Route], door: Door, health: Health, origins: Collection[str], *, is_local: bool
    ) -> None:
        self._routes = {route.path: route for route in routes if not route.method.client_streaming}
        self._door, self._health, self._origins, self._is_local = door, health, origins, is_local

    async def take(self, exchange: Exchange) -> None:
        try:
            exchange.headers |= self._admit_page(exchange.asked)
            if exchange.verb == "OPTIONS":
                exchange.headers |= _preflight(exchange.asked)
                await exchange.write(b"", status=HTTPStatus.NO_CONTENT.value, is_last=True)
            elif exchange.path == _HEALTH_PATH:
                await self._answer_probe(exchange)
            else:
                route = self._route(exchange.path)
                await Carrier(exchange, route, _dialect(exchange, route)).carry(self._door)
        except _Refused as refused:
            if refused.code is StatusCode.PERMISSION_DENIED:  # A browser hides the cause from its page.
                log.info("refused", cause=str(refused), caller=exchange.peer)
            exchange.headers["allow"] = "GET, HEAD" if exchange.path == _HEALTH_PATH else "OPTIONS, POST"
            await exchange.reply(refused.http_status, "application/json", connect_error(refused))

    async def _answer_probe(self, exchange: Exchange) -> None:
        if exchange.verb not in ("GET", "HEAD"):
            raise _Refused(HTTPStatus.METHOD_NOT_ALLOWED, f"a health probe is a GET, not {quote(exchange.verb)}")
        exchange.headers["cache-control"] = "no-store"
        status, text = (200, b"SERVING\n") if self._health.is_serving() else (503, b"NOT_SERVING\n")
        await exchange.reply(status, "text/plain", text)

    def _admit_page(self, asked: Headers) -> Headers:
        """Refuses outright, since CORS alone hides the answer from a page but lets the work be done."""
        if self._is_local and not _is_this_machine(host := asked.get("host", "localhost")):
            cause = f"without tokens or TLS the server answers to localhost or an IP address, not to {quote(host)}"
            raise _Refused(HTTPStatus.FORBIDDEN, cause)
        if (origin := asked.get("origin")) is None:
            return {}
        if origin not in self._origins and ANY not in self._origins:
            cause = f"pages from {quote(origin)} may not call this server; `fracas serve --origin` lists those that may"
            raise _Refused(HTTPStatus.FORBIDDEN, cause)
        allowed = origin if origin in self._origins else ANY
        return {"access-control-allow-origin": allowed, "access-control-expose-headers": _EXPOSED}

    def _route(self, path: str) -> Route:
        if route := self._routes.get(path):
            return route
        service, _, method = path.removeprefix("/").partition("/")
        services: dict[str, list[str]] = {}
        for route in self._routes.values():
            services.setdefault(route.method.containing_service.full_name, []).append(route.method.name)
        if service in services:
            raise _Refused(HTTPStatus.NOT_FOUND, unknown("method", method, services[service]))
        cause = f"a call's path is /SERVICE/METHOD, not {quote(path)}; the services over HTTP are {', '.join(services)}"
        raise _Refused(HTTPStatus.NOT_FOUND, cause)


def _dialect(exchange: Exchange, route: Route) -> Dialect:
    if exchange.verb != "POST":
        raise _Refused(HTTPStatus.METHOD_NOT_ALLOWED, f"a call is a POST, not {quote(exchange.verb)}")
    dialects = {dialect.content_type: dialect for dialect in (STREAMING if route.method.server_streaming else UNARY)}
    if (given := exchange.asked.get("content-type", "").partition(";")[0].strip().lower()) not in dialects:
        cause = f"the content type is {quote(given)}, and {route.method.name} takes {', '.join(dialects)}"
        raise _Refused(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, cause)
    return dialects[given]


def _preflight(asked: Headers) -> Headers:
    return {
        "access-control-allow-methods": "POST",
        "access-control-allow-headers": asked.get("access-control-request-headers", ""),
        "access-control-allow-private-network": "true",
        "access-control-max-age": "7200",
    }


def _is_this_machine(host: str) -> bool:
    """Whether the name is one that no other site can point at us."""
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0].lower()
    with contextlib.suppress(ValueError):
        return bool(ipaddress.ip_address(name))
    return f".{name}".removesuffix(".").endswith(".localhost")
