"""Accepts HTTP connections, and enforces their limit and timeouts."""

import asyncio
import contextlib
import logging
import socket
import ssl
import time
from collections.abc import Awaitable, Callable

import h11
import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.server import ServerState

from fracas_server.call_context import REQUEST_TIMEOUT_SECONDS
from fracas_server.http.asgi import Exchange
from fracas_server.settings import Address

MAX_CONNECTIONS = 512
IDLE_TIMEOUT_SECONDS = 2 * REQUEST_TIMEOUT_SECONDS  # For a caller to begin a request, finish it, or read more.

_KEEPALIVE = {"TCP_KEEPIDLE": 60, "TCP_KEEPINTVL": 10, "TCP_KEEPCNT": 3}


class Connection(H11Protocol):
    """Uvicorn times only the gap between requests, so this class times every wait for the caller."""

    def __init__(self, config: uvicorn.Config, state: ServerState) -> None:
        super().__init__(config, state, {"abort": self.abort})
        self.waiting_since, self.lost = time.monotonic(), self.loop.create_future()

    @property
    def awaits_caller(self) -> bool:
        return self.cycle is None or self.cycle.more_body or self.cycle.response_complete or self.flow.write_paused

    def abort(self) -> None:
        if self.cycle is not None:
            self.cycle.disconnected = True
        self.transport.abort()

    def data_received(self, data: bytes) -> None:
        if self.conn.their_state is h11.IDLE and not self.conn.trailing_data[0]:
            self.waiting_since = time.monotonic()
        super().data_received(data)

    def pause_writing(self) -> None:
        self.waiting_since = time.monotonic()
        super().pause_writing()

    def on_response_complete(self) -> None:
        self.waiting_since = time.monotonic()
        super().on_response_complete()

    def send_400_response(self, msg: str) -> None:
        """A request can turn out not to be HTTP after its response has started."""
        if self.cycle is not None:
            self.cycle.disconnected = True
        with contextlib.suppress(h11.LocalProtocolError):
            super().send_400_response(msg)
        self.transport.close()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._unset_keepalive_if_required()  # After a reset, the timer would keep this object alive.
        self.app_state.clear()
        self.lost.set_result(None)


class Listener:
    """Has its own accept loop, since uvicorn's server would take over the signals and not count TLS handshakes."""

    def __init__(
        self, handle: Callable[[Exchange], Awaitable[None]], address: Address, tls: ssl.SSLContext | None
    ) -> None:
        host, family = address.host.strip("[]"), socket.AF_INET6 if ":" in address.host else socket.AF_INET
        try:
            self._socket = socket.create_server((host, address.port), family=family, backlog=MAX_CONNECTIONS)
        except (OSError, TypeError):  # `TypeError` is for a host name that cannot be encoded.
            raise address.listen_error() from None
        self._socket.setblocking(False)
        self.address = address._replace(port=self._socket.getsockname()[1])
        self._config = uvicorn.Config(
            lambda scope, receive, send: handle(Exchange(scope, receive, send)),
            interface="asgi3",
            http=Connection,
            ws="none",
            proxy_headers=False,
            timeout_keep_alive=int(IDLE_TIMEOUT_SECONDS) + 1,
            log_config=None,
            log_level=logging.ERROR,  # It warns of every malformed request.
            access_log=False,
        )
        self._state, self._tls = ServerState(), tls
        self._connections: dict[Connection, asyncio.Task[None]] = {}
        self._accepting = asyncio.create_task(self._accept())

    async def stop(self, grace_seconds: float | None) -> None:
        """Stops accepting, and aborts the calls that outlast the grace period. A second call may hurry the first."""
        self._accepting.cancel()
        await asyncio.wait([self._accepting])
        self._socket.close()
        for connection, task in self._connections.items():
            if connection.cycle is None or connection.conn.our_state is h11.ERROR:
                task.cancel()
            elif not connection.transport.is_closing():
                connection.shutdown()
        if self._connections and grace_seconds:
            await asyncio.wait(self._connections.values(), timeout=grace_seconds)
        for task in self._connections.values():
            task.cancel()
        if pending := {*self._connections.values(), *self._state.tasks}:  # Calls end when their connections close.
            await asyncio.wait(pending, timeout=1)

    async def _accept(self) -> None:
        while True:
            try:
                accepted, _ = await asyncio.get_running_loop().sock_accept(self._socket)
            except OSError:  # The caller has already disconnected, or the process is out of file descriptors.
                await asyncio.sleep(0.05)
                continue
            if len(self._connections) < MAX_CONNECTIONS or self._evict_idle():
                connection = Connection(self._config, self._state)
                self._connections[connection] = asyncio.create_task(self._supervise(connection, accepted))
            else:
                accepted.close()
            await asyncio.sleep(0)  # Accepting does not yield while callers are queued.

    def _evict_idle(self) -> bool:
        """Drops the connection that has been idle longest, so that idle connections cannot lock others out."""
        idle = [connection for connection in self._connections if connection.awaits_caller]
        oldest = min(idle, key=lambda connection: connection.waiting_since, default=None)
        return oldest is not None and self._connections.pop(oldest).cancel()

    async def _supervise(self, connection: Connection, accepted: socket.socket) -> None:
        loop, timeout = asyncio.get_running_loop(), IDLE_TIMEOUT_SECONDS
        try:
            accepted.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            _enable_keepalive(accepted)
            async with asyncio.timeout(timeout):
                await loop.connect_accepted_socket(lambda: connection, accepted, ssl=self._tls)
            while not connection.lost.done():
                waited = time.monotonic() - connection.waiting_since if connection.awaits_caller else 0
                if waited >= timeout:
                    break
                await asyncio.wait([connection.lost], timeout=timeout - waited)
        except OSError:
            pass  # A handshake that failed or took too long.
        finally:
            self._connections.pop(connection, None)
            if connection.transport is None:
                accepted.close()
            elif not connection.lost.done():
                connection.abort()


def _enable_keepalive(accepted: socket.socket) -> None:
    """Otherwise a caller that vanishes during a silent stream would keep its slot for ever."""
    accepted.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
    for name, value in _KEEPALIVE.items():
        if hasattr(socket, name):  # Not every system has them all.
            accepted.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
