import gc
import importlib.util
import os
import sys

import pytest
from hypothesis import HealthCheck, settings

from fracas_client import Client
from fracas_sim.kernel.compiler import loader
from tools.local_server import local_server

pytest.register_assert_rewrite("referee")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# PettingZoo does not install on Python 3.15. On an earlier one, a missing `learn` extra is an error.
NEED_LEARN = ["learn", "kernel/test_environments_at_random.py", "test_surface.py"]
collect_ignore = NEED_LEARN if sys.version_info >= (3, 15) and not importlib.util.find_spec("pettingzoo") else []


def pytest_terminal_summary(terminalreporter):
    if collect_ignore:
        terminalreporter.write_line(f"Left out, since the `learn` extra is not installed: {', '.join(collect_ignore)}")


def pytest_sessionstart():
    """Compile once, before pytest-xdist starts its workers or any test starts a process of its own."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin in every process that imports numpy.
    loader.load()


def pytest_collection_finish():
    """Spare the garbage collector the modules and the thousands of test items, which live until the end."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _store(tmp_path_factory):
    """No server that a test starts may touch the user's own jobs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FRACAS_STORE", str(tmp_path_factory.mktemp("store") / "jobs.sqlite"))
        yield


@pytest.fixture(scope="session")
def server():
    with local_server("--threads", "2") as running:
        yield running


@pytest.fixture
def client(server):
    with Client(server.address) as connected:
        yield connected
