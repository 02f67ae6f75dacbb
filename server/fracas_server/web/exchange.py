"""One HTTP request and its response, over ASGI."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

Event = dict[str, Any]

_PIECE_BYTES = 1 << 16


class Exchange:
    """`headers` go out with the first of the response."""

    def __init__(
        self, scope: Event, receive: Callable[[], Awaitable[Event]], send: Callable[[Event], Awaitable[None]]
    ) -> None:
        self.verb: str = scope["method"]
        self.path: str = scope["path"]
        self.peer: str = scope["client"][0] if scope["client"] else ""
        self.asked: dict[str, str] = {key.decode(): value.decode("latin-1") for key, value in scope["headers"]}
        self.headers = {"vary": "origin", "x-content-type-options": "nosniff"}
        self._receive, self._send, self._hang_up = receive, send, scope["state"]["hang_up"]
        self._has_begun = False

    async def body(self) -> AsyncIterator[bytes]:
        """Raises `ConnectionError` if the caller leaves before its end."""
        while (event := await self._receive())["type"] == "http.request":
            yield event["body"]
            if not event["more_body"]:
                return
        raise ConnectionError

    async def until_closed(self) -> None:
        while (await self._receive())["type"] != "http.disconnect":
            pass

    async def reply(self, status: int, content_type: str, body: bytes) -> None:
        self.headers |= {"content-type": content_type, "content-length": str(len(body))}
        await self.write(body, status=status, is_last=True)

    async def write(self, data: bytes, *, status: int = 200, is_last: bool = False) -> None:
        """Each piece waits for the reader, so nothing piles up, and a slow one can be told from a stuck one."""
        try:
            if not self._has_begun:
                headers = [(key.encode(), value.encode("latin-1")) for key, value in self.headers.items()]
                await self._send({"type": "http.response.start", "status": status, "headers": headers})
                self._has_begun = True
            for start in range(0, len(data) or 1, _PIECE_BYTES):
                if start:
                    await asyncio.sleep(0)
                more = not is_last or start + _PIECE_BYTES < len(data)
                piece = data[start : start + _PIECE_BYTES]
                await self._send({"type": "http.response.body", "body": piece, "more_body": more})
        except asyncio.CancelledError:
            self._hang_up()  # Whatever followed half a message would be taken for the rest of it.
            raise
