"""A typed client for a Fracas server, blocking or asyncio. It never loads numba.

The names in `__all__` are the public ones. Requests and results are the messages of `fracas.v1`.
"""

from fracas_client._asyncio import AsyncClient
from fracas_client._blocking import Client
from fracas_client._following import JobFailed
from fracas_sim.scenario.problems import InvalidInput

__all__ = ["AsyncClient", "Client", "InvalidInput", "JobFailed"]
