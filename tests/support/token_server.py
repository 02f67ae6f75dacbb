"""Calls by plain gRPC, which never retries, to servers that ask for tokens."""

import contextlib
import os
import ssl
import urllib.request

import grpc
import pytest
from google.rpc import error_details_pb2
from grpc_health.v1.health_pb2_grpc import HealthStub
from grpc_status import rpc_status
from prometheus_client.parser import text_string_to_metric_families

from fracas.v1.agent_pb2_grpc import AgentServiceStub
from fracas.v1.job_pb2 import SubmitJobRequest
from fracas.v1.job_pb2_grpc import JobServiceStub
from fracas.v1.simulator_pb2_grpc import SimulatorServiceStub
from support.helpers import AMBUSH
from tools.local_server import local_server

TEXT = AMBUSH.read_text()
TOKENS = {name: f"secret-of-{name}-0123456789" for name in ("bot", "designer", "newcomer")}


def bearer(name):
    return {"metadata": [("authorization", f"Bearer {TOKENS.get(name, name)}")], "timeout": 120}


class Stubs:
    def __init__(self, channel):
        self.channel = channel
        for stub in SimulatorServiceStub, JobServiceStub, AgentServiceStub, HealthStub:
            vars(self).update(vars(stub(channel)))

    def submit(self, name, fights=10, request_id=""):
        request = SubmitJobRequest(request={"study_text": TEXT, "fights": fights}, request_id=request_id)
        return self.SubmitJob(request, **bearer(name)).job.name


@contextlib.contextmanager
def token_server(*flags, authority=None, **env):
    """A server that knows `TOKENS`, and its stubs."""
    env = {**os.environ, "FRACAS_TOKENS": ",".join(map(":".join, TOKENS.items())), **env}
    with local_server("--threads", "2", *flags, env=env) as server:
        trust = authority and grpc.ssl_channel_credentials(authority.cert_pem.bytes())
        with grpc.secure_channel(server.address, trust) if trust else grpc.insecure_channel(server.address) as channel:
            yield server, Stubs(channel)
    assert not [line for line in server.log if "Traceback" in line or "secret-of" in line], "".join(server.log)


def rpc_error(call, *arguments, **keywords):
    with pytest.raises(grpc.RpcError) as error:
        next(call(*arguments, **keywords))
    return error.value


def exceeded_bound(call, *arguments, **keywords):
    """The name of the bound that the call exceeds. Its error must say when to retry."""
    error = rpc_error(call, *arguments, **keywords)
    assert error.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    info, retry = error_details_pb2.ErrorInfo(), error_details_pb2.RetryInfo()
    assert all(map(lambda detail, kind: detail.Unpack(kind), rpc_status.from_call(error).details, (info, retry)))
    assert 0 < retry.retry_delay.ToTimedelta().total_seconds() <= int(dict(error.trailing_metadata())["retry-after"])
    return info.metadata["bound"]


def scrape(server, name="bot", authority=None):
    address, trust = server.wait_for(r'metrics[=": ]+([\d.:]+)')[1], None
    if authority:
        authority.configure_trust(trust := ssl.create_default_context())
    url = f"http{'s' * bool(authority)}://{address}/metrics"
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=trust))
    with opener.open(urllib.request.Request(url, headers=dict(bearer(name)["metadata"])), timeout=30) as response:
        families = text_string_to_metric_families(response.read().decode())
    return {(sample.name, *sample.labels.values()): sample.value for family in families for sample in family.samples}
