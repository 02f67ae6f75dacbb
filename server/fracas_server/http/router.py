"""Routes an HTTP request, after checking its origin, host, method and content type."""

import contextlib
import ipaddress
from http import HTTPStatus

from grpc import StatusCode

from fracas_server.admission import Admission
from fracas_server.errors import RpcError
from fracas_server.http.asgi import Exchange
from fracas_server.http.cors import ANY_ORIGIN
from fracas_server.http.handler import CallHandler
from fracas_server.http.protocols import Headers, WireProtocol, encode_connect_error, protocols_for
from fracas_server.logging_setup import log
from fracas_server.routes import Route
from fracas_server.services.health import HealthService
from fracas_server.settings import Settings
from fracas_sim.errors import quote
from fracas_sim.formats.scalars import format_unknown

_HEALTH_PATH = "/healthz"
_EXPOSED_HEADERS = "x-request-id, retry-after"
_CODES = {HTTPStatus.FORBIDDEN: StatusCode.PERMISSION_DENIED, HTTPStatus.NOT_FOUND: StatusCode.UNIMPLEMENTED}


class _HttpError(RpcError):
    def __init__(self, http_status: HTTPStatus, cause: str) -> None:
        super().__init__(_CODES.get(http_status, StatusCode.INVALID_ARGUMENT), cause)
        self.http_status = http_status.value


class HttpRouter:
    def __init__(self, routes: list[Route], admission: Admission, health: HealthService, settings: Settings) -> None:
        self._routes: dict[str, dict[str, Route]] = {}  # By service, and then by method.
        for route in routes:
            if not route.method.client_streaming:
                self._routes.setdefault(route.method.containing_service.full_name, {})[route.method.name] = route
        self._admission, self._health, self._origins = admission, health, settings.origins
        # Such a server trusts whoever reaches it, so it must guard against DNS rebinding. TLS already prevents that.
        self._is_local = settings.http and settings.http.is_loopback and not settings.tokens and not settings.tls

    async def handle(self, exchange: Exchange) -> None:
        try:
            exchange.response_headers |= self._check_origin(exchange.request_headers)
            if exchange.method == "OPTIONS":
                exchange.response_headers |= _preflight_headers(exchange.request_headers)
                await exchange.write(b"", status=HTTPStatus.NO_CONTENT.value, is_last=True)
            elif exchange.path == _HEALTH_PATH:
                await self._handle_probe(exchange)
            else:
                route = self._find_route(exchange.path)
                await CallHandler(exchange, route, _select_protocol(exchange, route)).handle(self._admission)
        except _HttpError as error:
            if error.code is StatusCode.PERMISSION_DENIED:  # A browser hides the cause from its page.
                log.info("refused", cause=str(error), caller=exchange.peer)
            exchange.response_headers["allow"] = "GET, HEAD" if exchange.path == _HEALTH_PATH else "OPTIONS, POST"
            await exchange.reply(error.http_status, "application/json", encode_connect_error(error))

    async def _handle_probe(self, exchange: Exchange) -> None:
        if exchange.method not in ("GET", "HEAD"):
            raise _HttpError(HTTPStatus.METHOD_NOT_ALLOWED, f"a health probe is a GET, not {quote(exchange.method)}")
        exchange.response_headers["cache-control"] = "no-store"
        status, text = (200, b"SERVING\n") if self._health.is_serving() else (503, b"NOT_SERVING\n")
        await exchange.reply(status, "text/plain", text)

    def _check_origin(self, request_headers: Headers) -> Headers:
        """Rejects the request, since CORS alone hides the response from a page but still lets the work be done."""
        if self._is_local and not _is_localhost_or_ip(host := request_headers.get("host", "localhost")):
            cause = f"without tokens or TLS the server answers to localhost or an IP address, not to {quote(host)}"
            raise _HttpError(HTTPStatus.FORBIDDEN, cause)
        if (origin := request_headers.get("origin")) is None:
            return {}
        if origin not in self._origins and ANY_ORIGIN not in self._origins:
            cause = f"pages from {quote(origin)} may not call this server; `fracas serve --origin` lists those that may"
            raise _HttpError(HTTPStatus.FORBIDDEN, cause)
        allowed = origin if origin in self._origins else ANY_ORIGIN
        return {"access-control-allow-origin": allowed, "access-control-expose-headers": _EXPOSED_HEADERS}

    def _find_route(self, path: str) -> Route:
        service, _, method = path.removeprefix("/").partition("/")
        if not path.startswith("/") or not (methods := self._routes.get(service)):
            services = f"the services over HTTP are {', '.join(self._routes)}"
            raise _HttpError(HTTPStatus.NOT_FOUND, f"a call's path is /SERVICE/METHOD, not {quote(path)}; {services}")
        if method not in methods:
            raise _HttpError(HTTPStatus.NOT_FOUND, format_unknown("method", method, list(methods)))
        return methods[method]


def _select_protocol(exchange: Exchange, route: Route) -> WireProtocol:
    if exchange.method != "POST":
        raise _HttpError(HTTPStatus.METHOD_NOT_ALLOWED, f"a call is a POST, not {quote(exchange.method)}")
    protocols = protocols_for(route.method.server_streaming)
    if (given := exchange.request_headers.get("content-type", "").partition(";")[0].strip().lower()) not in protocols:
        cause = f"the content type is {quote(given)}, and {route.method.name} takes {', '.join(protocols)}"
        raise _HttpError(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, cause)
    return protocols[given]


def _preflight_headers(request_headers: Headers) -> Headers:
    return {
        "access-control-allow-methods": "POST",
        "access-control-allow-headers": request_headers.get("access-control-request-headers", ""),
        "access-control-allow-private-network": "true",
        "access-control-max-age": "7200",
    }


def _is_localhost_or_ip(host: str) -> bool:
    """No other site can point such a name at this server."""
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0].lower()
    with contextlib.suppress(ValueError):
        return bool(ipaddress.ip_address(name))
    return f".{name}".removesuffix(".").endswith(".localhost")
