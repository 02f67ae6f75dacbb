"""Sockets: how many there may be, how long a caller may keep one waiting, and how they end."""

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

from fracas_server.calls import REQUEST_SECONDS
from fracas_server.settings import Address
from fracas_server.web.exchange import Exchange

MOST_CONNECTIONS = 512
PATIENCE_SECONDS = 2 * REQUEST_SECONDS  # For a caller to begin a request, to finish it, or to take some of its answer.

_KEEPALIVE = {"TCP_KEEPIDLE": 60, "TCP_KEEPINTVL": 10, "TCP_KEEPCNT": 3}


class Connection(H11Protocol):
    """Uvicorn times only the gap between requests, so this keeps the time of every wait for the caller."""

    def __init__(self, config: uvicorn.Config, state: ServerState) -> None:
        super().__init__(config, state, {"hang_up": self.hang_up})
        self.since, self.lost = time.monotonic(), self.loop.create_future()

    @property
    def awaits_caller(self) -> bool:
        return self.cycle is None or self.cycle.more_body or self.cycle.response_complete or self.flow.write_paused

    def hang_up(self) -> None:
        if self.cycle is not None:
            self.cycle.disconnected = True
        self.transport.abort()

    def data_received(self, data: bytes) -> None:
        if self.conn.their_state is h11.IDLE and not self.conn.trailing_data[0]:
            self.since = time.monotonic()
        super().data_received(data)

    def pause_writing(self) -> None:
        self.since = time.monotonic()
        super().pause_writing()

    def on_response_complete(self) -> None:
        self.since = time.monotonic()
        super().on_response_complete()

    def send_400_response(self, msg: str) -> None:
        """A request can turn out not to be HTTP when its answer is already on the way."""
        if self.cycle is not None:
            self.cycle.disconnected = True
        with contextlib.suppress(h11.LocalProtocolError):
            super().send_400_response(msg)
        self.transport.close()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._unset_keepalive_if_required()  # After a reset, the timer would keep all of this alive.
        self.app_state.clear()
        self.lost.set_result(None)


class Listener:
    """It accepts for itself, as uvicorn's server would take over the signals and count no TLS handshakes."""

    def __init__(
        self, take: Callable[[Exchange], Awaitable[None]], address: Address, tls: ssl.SSLContext | None
    ) -> None:
        host, family = address.host.strip("[]"), socket.AF_INET6 if ":" in address.host else socket.AF_INET
        try:
            self._socket = socket.create_server((host, address.port), family=family, backlog=MOST_CONNECTIONS)
        except (OSError, TypeError):  # The second is for a host that no name server could be asked about.
            raise address.is_taken() from None
        self._socket.setblocking(False)
        self.address = address._replace(port=self._socket.getsockname()[1])
        self._config = uvicorn.Config(
            lambda scope, receive, send: take(Exchange(scope, receive, send)),
            interface="asgi3",
            http=Connection,
            ws="none",
            proxy_headers=False,
            timeout_keep_alive=int(PATIENCE_SECONDS) + 1,
            log_config=None,
            log_level=logging.ERROR,  # It warns of every malformed request.
            access_log=False,
        )
        self._state, self._tls = ServerState(), tls
        self._held: dict[Connection, asyncio.Task[None]] = {}
        self._accepting = asyncio.create_task(self._accept())

    async def stop(self, grace_seconds: float | None) -> None:
        """Takes no more calls, and cuts off those that outlast the grace. A second call may hurry the first."""
        self._accepting.cancel()
        await asyncio.wait([self._accepting])
        self._socket.close()
        for connection, holding in self._held.items():
            if connection.cycle is None or connection.conn.our_state is h11.ERROR:
                holding.cancel()
            elif not connection.transport.is_closing():
                connection.shutdown()
        if self._held and grace_seconds:
            await asyncio.wait(self._held.values(), timeout=grace_seconds)
        for holding in self._held.values():
            holding.cancel()
        if ending := {*self._held.values(), *self._state.tasks}:  # A call ends when it finds its connection gone.
            await asyncio.wait(ending, timeout=1)

    async def _accept(self) -> None:
        while True:
            try:
                accepted, _ = await asyncio.get_running_loop().sock_accept(self._socket)
            except OSError:  # The caller has left already, or the process is out of files.
                await asyncio.sleep(0.05)
                continue
            if len(self._held) < MOST_CONNECTIONS or self._make_room():
                connection = Connection(self._config, self._state)
                self._held[connection] = asyncio.create_task(self._hold(connection, accepted))
            else:
                accepted.close()
            await asyncio.sleep(0)  # Accepting does not yield while callers are queued.

    def _make_room(self) -> bool:
        """Drops the connection that has kept us waiting longest, so that idlers cannot shut others out."""
        idler = min((held for held in self._held if held.awaits_caller), key=lambda held: held.since, default=None)
        return idler is not None and self._held.pop(idler).cancel()

    async def _hold(self, connection: Connection, accepted: socket.socket) -> None:
        loop, patience = asyncio.get_running_loop(), PATIENCE_SECONDS
        try:
            accepted.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            _enable_keepalive(accepted)
            async with asyncio.timeout(patience):
                await loop.connect_accepted_socket(lambda: connection, accepted, ssl=self._tls)
            while not connection.lost.done():
                waited = time.monotonic() - connection.since if connection.awaits_caller else 0
                if waited >= patience:
                    break
                await asyncio.wait([connection.lost], timeout=patience - waited)
        except OSError:
            pass  # A handshake that failed or took too long.
        finally:
            self._held.pop(connection, None)
            if connection.transport is None:
                accepted.close()
            elif not connection.lost.done():
                connection.hang_up()


def _enable_keepalive(accepted: socket.socket) -> None:
    """Or a caller that vanishes during a silent stream would keep its place for ever."""
    accepted.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
    for name, value in _KEEPALIVE.items():
        if hasattr(socket, name):  # Not every system has them all.
            accepted.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
