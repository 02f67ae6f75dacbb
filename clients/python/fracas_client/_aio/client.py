"""The asyncio client. Its methods are the shared coroutines of `Calls`."""

import os
from typing import Self

from fracas_client._aio.channel import AsyncChannel
from fracas_client._calls import Calls
from fracas_client._credentials import ChannelConfig
from fracas_client._retry import DEFAULT_RETRIES
from fracas_sim.addresses import DEFAULT_ADDRESS


class AsyncClient(Calls):
    """`Client` for asyncio. Create it inside the event loop. Cancelling a call stops the server's work."""

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        *,
        token: str | None = None,
        ca: str | os.PathLike[str] | None = None,
        retries: int = DEFAULT_RETRIES,
    ) -> None:
        super().__init__(AsyncChannel(ChannelConfig(address, token, ca), retries))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_exception: object) -> None:
        await self.close()
