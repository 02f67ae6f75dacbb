"""A connection that goes silent is noticed, and made again."""

import asyncio
import time

import pytest
from job_helpers import ENDLESS, TEXT, rigged, until
from silent_proxy import SilentProxy

from fracas.v1.job_pb2 import JOB_STATE_CANCELLED
from fracas_client import AsyncClient, Client, _access


@pytest.fixture
def stalled(tmp_path, monkeypatch):
    """A proxy, a job of which there is no news, and a function that cancels it behind the silent proxy."""
    monkeypatch.setattr(_access, "PING_SECONDS", 1.1, raising=False)
    monkeypatch.setattr(_access, "PING_TIMEOUT_SECONDS", 1, raising=False)
    with rigged(tmp_path / "jobs", stall_after=0) as (server, direct), SilentProxy(server.address) as proxy:
        name = direct.submit_job(TEXT, fights=ENDLESS).name
        until(direct, name, lambda job: job.HasField("start_time"))

        def cancel_unheard():
            proxy.go_silent()
            direct.cancel_job(name)

        yield proxy, name, cancel_unheard


def test_a_watch_outlives_a_connection_that_goes_silent(stalled):
    proxy, name, cancel_unheard = stalled
    with Client(proxy.address) as client:
        next(jobs := client.watch_job(name, timeout=15))
        time.sleep(4)  # By default gRPC stops after two pings with no data between them.
        cancel_unheard()
        assert list(jobs)[-1].state == JOB_STATE_CANCELLED


def test_so_does_an_asyncio_watch(stalled):
    proxy, name, cancel_unheard = stalled

    async def watch():
        async with AsyncClient(proxy.address) as client:
            await anext(jobs := client.watch_job(name, timeout=10))
            cancel_unheard()
            return [job async for job in jobs][-1]

    assert asyncio.run(watch()).state == JOB_STATE_CANCELLED
