"""Studies to submit, and servers to submit them to."""

import contextlib
import json
import os
import sqlite3
import sys
from pathlib import Path

import grpc
import pytest

import fracas_sim
from fracas.v1.study_pb2 import Study
from fracas_client import Client
from support.helpers import AMBUSH
from tools.local_server import local_server

TEXT = AMBUSH.read_text()
ENDLESS = 10**12


def sweep(fights=100, distances="1..10"):
    vary = [{"path": "distance", "values": [distances]}, {"path": "Raiders.Scrapper.count", "values": ["1..4"]}]
    return Study(scenario={"scenario": fracas_sim.load_scenario(AMBUSH)}, fights=fights, sweep={"vary": vary})


@contextlib.contextmanager
def instrumented_server(store, *flags, **settings):
    """A server with the settings of instrumented_server.py, and its client."""
    command = sys.executable, str(Path(__file__).with_name("instrumented_server.py"))
    env = {**os.environ, "INSTRUMENTATION": json.dumps(settings, default=str)}
    flags = "--store", str(store), "--threads", "2", *flags
    with local_server(*flags, command=command, env=env) as server, Client(server.address) as client:
        yield server, client
    assert not [line for line in server.log if "Traceback" in line]


def fights_played(server):
    """By an instrumented server that has stopped."""
    return int(server.wait_for(r"played=(\d+)", 10)[1])


def wait_until(client, name, wanted):
    return next(job for job in client.watch_job(name, timeout=120) if wanted(job))


def wait_for_end(client, name):
    return wait_until(client, name, lambda job: job.HasField("end_time"))


def error_text(call, *arguments, **keywords):
    with pytest.raises(grpc.RpcError) as error:
        call(*arguments, **keywords)
    return f"{error.value.code().name}: {error.value.details()}"


def sql(store, statement, *values):
    with contextlib.closing(sqlite3.connect(store)) as database, database:
        return database.execute(statement, values).fetchall()
