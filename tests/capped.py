"""Tries a request in a process of its own, under a cap on memory and on processor time."""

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
from fracas_sim.cancelling import Cancelled
from fracas_sim.kernel import engine
from fracas_sim.run.threads import Workers
from tools.fuzz import handlers, inputs
from tools.fuzz.watch import Watch

RESERVED_BYTES = 2 << 30  # Threads' stacks count too, though little of them is used.
USED_BYTES = 1 << 30
SECONDS = 300

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["pytest", "tools.fuzz.handlers", "tools.fuzz.inputs"])
_METHODS = {method.input_type.full_name: name for name, method in inputs.METHODS.items()}


class Trial(NamedTuple):
    """Times are of the processor, so a busy machine changes them little."""

    ending: str  # "answered", "cancelled", or the refusal.
    seconds: float
    bytes: int
    deaf: float  # The longest that it went without asking whether it was cancelled.
    held: float  # The longest that it kept other Python threads waiting.

    def __str__(self):
        return f"{self.seconds:6.2f} s {self.bytes >> 20:4} MiB, deaf {self.deaf:.2f} s, held {self.held:.2f} s"


def capped(request, patience=SECONDS):
    """Its caller gives up after `patience` seconds. A crash, or a cap, raises `BrokenProcessPool`."""
    with ProcessPoolExecutor(1, _FORKS) as child:
        return child.submit(_try, request, patience).result()


def _try(request, patience):
    resource.setrlimit(resource.RLIMIT_DATA, (RESERVED_BYTES, RESERVED_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    signal.alarm(5 * SECONDS)  # For a wait that uses no processor.
    engine.load()
    beats, began, watch = [time.process_time()], time.process_time(), Watch(patience)
    threading.Thread(target=_beat, args=[beats], daemon=True).start()
    with Workers(1) as workers:
        ending = _ending(request, workers, watch)
    watch.is_set()
    beats = [*beats, time.process_time()]
    return Trial(ending, beats[-1] - began, _peak_bytes(), watch.longest_gap, max(map(float.__sub__, beats[1:], beats)))


def _ending(request, workers, watch):
    method = _METHODS[request.DESCRIPTOR.full_name]
    try:
        for response in handlers.handle(method, request, workers, watch, _end_every_turn):
            response.SerializeToString()
            watch.check()
    except InvalidInput as refused:
        return str(refused)
    except Cancelled:
        return "cancelled"
    finally:
        watch.set()
    return "answered"


def _end_every_turn(asked):
    return Answers(batch=asked.batch, answers=[{"fight": seen.fight, "action": 0} for seen in asked.observations])


def _beat(beats):
    while True:
        time.sleep(0.01)
        beats.append(time.process_time())
        _peak_bytes()


def _peak_bytes():
    """The system has no cap on the memory that is really used, so this is one."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    if peak > USED_BYTES:
        os.write(2, f"it used {peak >> 20:,} MiB\n".encode())
        os._exit(1)
    return peak
