"""A typed client for a Fracas server, blocking or asyncio. It never loads numba.

The names in `__all__` are the public ones. Requests and results are the messages of `fracas.v1`.
"""

from fracas_client._aio.client import AsyncClient
from fracas_client._job_watch import JobFailed
from fracas_client._sync.client import Client
from fracas_sim.errors import InvalidInput

__all__ = ["AsyncClient", "Client", "InvalidInput", "JobFailed"]
