"""Measures a job's speed against the same study in this process, and how soon a cancel frees the cores."""

import statistics
import time
from functools import partial

import psutil

import fracas_sim
from benchmarks.timing import AMBUSH, timed
from fracas.v1.changes_pb2 import Axis, ScenarioRef
from fracas.v1.study_pb2 import Study, Sweep
from fracas_client import Client
from tools.local_server import local_server

RUNS = 5


def measure_speed(client: Client, name: str, study: Study) -> None:
    in_process, as_job = partial(fracas_sim.run_study, study), partial(client.run_study, study)
    ratios = sorted(timed(in_process) / timed(as_job) for _ in range(RUNS))
    print(f"{name}: a job has {statistics.median(ratios):.2f} of the speed ({ratios[0]:.2f} to {ratios[-1]:.2f})")


def measure_cancel(client: Client, server: psutil.Process) -> None:
    """The server is idle from the last time that its CPU time rose."""
    waits = []
    for _ in range(RUNS):
        name = client.submit_job(AMBUSH, fights=10**12).name
        time.sleep(0.5)
        began = time.perf_counter()
        client.cancel_job(name)
        busy, used = time.perf_counter(), server.cpu_times()[:2]
        while time.perf_counter() < busy + 0.2:
            time.sleep(0.005)
            if (now := server.cpu_times()[:2]) != used:
                busy, used = time.perf_counter(), now
        waits.append(busy - began)
    print(f"a cancel is answered, and the server idle, in {1000 * statistics.median(waits):.0f} ms")


if __name__ == "__main__":
    scenario = ScenarioRef(scenario=fracas_sim.load_scenario(AMBUSH))
    grid = Sweep(vary=[Axis(path="distance", values=["1..50"]), Axis(path="Raiders.Scrapper.count", values=["1..4"])])
    with local_server() as server, Client(server.address) as client:
        client.run_study(AMBUSH)
        fracas_sim.run_study(AMBUSH)
        measure_speed(client, "2,000,000 fights", Study(scenario=scenario, fights=2_000_000))
        measure_speed(client, "200 variants of 10,000 fights", Study(scenario=scenario, fights=10_000, sweep=grid))
        measure_cancel(client, psutil.Process(server.process.pid))
