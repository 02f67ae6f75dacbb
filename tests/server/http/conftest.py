import pytest

from support.http_client import ORIGIN, PROTOCOLS
from tools.local_server import local_server


@pytest.fixture(scope="session")
def web():
    with local_server("--threads", "2", "--http", "127.0.0.1:0", "--origin", f"{ORIGIN.upper()}:443/") as running:
        yield running
    assert not [line for line in running.log if "Traceback" in line or "[error" in line]


@pytest.fixture
def http(web):
    return web.http_address


@pytest.fixture(params=PROTOCOLS)
def protocol(request):
    return request.param
