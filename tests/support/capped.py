"""Runs a request in a child process, with limits on its memory and CPU time."""

import multiprocessing
import os
import resource
import signal
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

from fracas.v1.agent_pb2 import Answers
from fracas_sim import InvalidInput
from fracas_sim.cancellation import Cancelled
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.kernel.compiler import loader
from tools.fuzz import handlers, inputs
from tools.fuzz.cancel_monitor import CancelMonitor

MAX_RESERVED_BYTES = 2 << 30  # Threads' stacks count too, though little of them is used.
MAX_RESIDENT_BYTES = 1 << 30
MAX_CPU_SECONDS = 600

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["pytest", "tools.fuzz.handlers", "tools.fuzz.inputs"])
_METHODS = {method.input_type.full_name: name for name, method in inputs.METHODS.items()}


class CappedResult(NamedTuple):
    """Times are CPU time, so a busy machine changes them little."""

    outcome: str  # "answered", "cancelled", or the error message.
    seconds: float
    bytes: int
    poll_gap: float  # The longest time between two polls of `Cancel`.
    gil_held: float  # The longest time for which it kept other Python threads waiting.

    def __str__(self):
        return f"{self.seconds:6.2f} s {self.bytes >> 20:4} MiB, gap {self.poll_gap:.2f} s, GIL {self.gil_held:.2f} s"


def run_capped(request, timeout=MAX_CPU_SECONDS):
    """It is cancelled after `timeout` seconds. A crash, or exceeding a limit, raises `BrokenProcessPool`."""
    with ProcessPoolExecutor(1, _FORKS) as child:
        return child.submit(_run_in_child, request, timeout).result()


def run_uncapped(request, timeout=MAX_CPU_SECONDS):
    """In this process, which saves starting one. Only the outcome and the time are measured."""
    began = time.process_time()
    with ThreadPool(1) as workers:
        outcome = _run_request(request, workers, CancelMonitor(timeout))
    return CappedResult(outcome, time.process_time() - began, 0, 0, 0)


def _run_in_child(request, timeout):
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_RESERVED_BYTES, MAX_RESERVED_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS))
    signal.alarm(5 * MAX_CPU_SECONDS)  # For a wait that uses no CPU.
    loader.load()
    beats, began, monitor = [time.process_time()], time.process_time(), CancelMonitor(timeout)
    threading.Thread(target=_heartbeat, args=[beats], daemon=True).start()
    with ThreadPool(1) as workers:
        outcome = _run_request(request, workers, monitor)
    monitor.is_set()
    beats = [*beats, time.process_time()]
    gil_held = max(map(float.__sub__, beats[1:], beats))
    return CappedResult(outcome, beats[-1] - began, _peak_bytes(), monitor.longest_gap, gil_held)


def _run_request(request, workers, monitor):
    method = _METHODS[request.DESCRIPTOR.full_name]
    try:
        for response in handlers.handle(method, request, workers, monitor, _end_every_turn):
            response.SerializeToString()
            monitor.check()
    except InvalidInput as error:
        return str(error)
    except Cancelled:
        return "cancelled"
    finally:
        monitor.set()
    return "answered"


def _end_every_turn(prompt):
    answers = [{"fight": observation.fight, "action": 0} for observation in prompt.observations]
    return Answers(batch=prompt.batch, answers=answers)


def _heartbeat(beats):
    while True:
        time.sleep(0.01)
        beats.append(time.process_time())
        _peak_bytes()


def _peak_bytes():
    """The OS does not limit resident memory, so this exits if the peak is too high."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    if peak > MAX_RESIDENT_BYTES:
        os.write(2, f"it used {peak >> 20:,} MiB\n".encode())
        os._exit(1)
    return peak
