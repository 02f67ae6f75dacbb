"""A connection that goes silent is detected, and the client reconnects."""

import asyncio
import time

import pytest
from silent_proxy import SilentProxy

from fracas.v1.job_pb2 import JOB_STATE_CANCELLED
from fracas_client import AsyncClient, Client, _credentials
from support.job_helpers import ENDLESS, TEXT, instrumented_server, wait_until


@pytest.fixture
def stalled(tmp_path, monkeypatch):
    """A proxy, a job that makes no progress, and a function that silences the proxy and then cancels the job."""
    for option, ms in ("keepalive_time", 1_100), ("keepalive_timeout", 1_000), ("http2.ping_timeout", 1_000):
        assert f"grpc.{option}_ms" in _credentials.CHANNEL_OPTIONS
        monkeypatch.setitem(_credentials.CHANNEL_OPTIONS, f"grpc.{option}_ms", ms)
    with (
        instrumented_server(tmp_path / "jobs", stall_after=0) as (server, direct),
        SilentProxy(server.address) as proxy,
    ):
        name = direct.submit_job(TEXT, fights=ENDLESS).name
        wait_until(direct, name, lambda job: job.HasField("start_time"))

        def cancel_silently():
            proxy.go_silent()
            direct.cancel_job(name)

        yield proxy, name, cancel_silently


@pytest.mark.heavy
def test_a_watch_outlives_a_connection_that_goes_silent(stalled):
    proxy, name, cancel_silently = stalled
    with Client(proxy.address) as client:
        next(jobs := client.watch_job(name, timeout=15))
        time.sleep(4)  # By default gRPC stops after two pings with no data between them.
        cancel_silently()
        assert list(jobs)[-1].state == JOB_STATE_CANCELLED


def test_an_asyncio_watch_outlives_a_connection_that_goes_silent(stalled):
    proxy, name, cancel_silently = stalled

    async def watch():
        async with AsyncClient(proxy.address) as client:
            await anext(jobs := client.watch_job(name, timeout=10))
            cancel_silently()
            return [job async for job in jobs][-1]

    assert asyncio.run(watch()).state == JOB_STATE_CANCELLED
