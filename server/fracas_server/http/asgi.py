"""One HTTP request and its response, over ASGI."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

Event = dict[str, Any]

_CHUNK_BYTES = 1 << 16


class Exchange:
    """`response_headers` are sent with the first write."""

    def __init__(
        self, scope: Event, receive: Callable[[], Awaitable[Event]], send: Callable[[Event], Awaitable[None]]
    ) -> None:
        self.method: str = scope["method"]
        self.path: str = scope["path"]
        self.peer: str = scope["client"][0] if scope["client"] else ""
        self.request_headers: dict[str, str] = {
            key.decode(): value.decode("latin-1") for key, value in scope["headers"]
        }
        self.response_headers = {"vary": "origin", "x-content-type-options": "nosniff"}
        self._receive, self._send, self._abort = receive, send, scope["state"]["abort"]
        self._has_started = False

    async def body(self) -> AsyncIterator[bytes]:
        """Raises `ConnectionError` if the caller disconnects before the body ends."""
        while (event := await self._receive())["type"] == "http.request":
            yield event["body"]
            if not event["more_body"]:
                return
        raise ConnectionError

    async def until_closed(self) -> None:
        while (await self._receive())["type"] != "http.disconnect":
            pass

    async def reply(self, status: int, content_type: str, body: bytes) -> None:
        self.response_headers |= {"content-type": content_type, "content-length": str(len(body))}
        await self.write(body, status=status, is_last=True)

    async def write(self, data: bytes, *, status: int = 200, is_last: bool = False) -> None:
        """Each chunk waits for the reader, so nothing is buffered, and a slow reader differs from a stalled one."""
        try:
            if not self._has_started:
                headers = [(key.encode(), value.encode("latin-1")) for key, value in self.response_headers.items()]
                await self._send({"type": "http.response.start", "status": status, "headers": headers})
                self._has_started = True
            for start in range(0, len(data) or 1, _CHUNK_BYTES):
                if start:
                    await asyncio.sleep(0)
                more = not is_last or start + _CHUNK_BYTES < len(data)
                chunk = data[start : start + _CHUNK_BYTES]
                await self._send({"type": "http.response.body", "body": chunk, "more_body": more})
        except asyncio.CancelledError:
            self._abort()  # Whatever followed half a message would be read as the rest of it.
            raise
