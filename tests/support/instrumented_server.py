"""`fracas`, in a process with fault injection. The variable `INSTRUMENTATION` holds these settings, as JSON.

engine, library   what an upgrade would have changed
stall_after       play about this many fights, and then wait for ever, so that a test can be sure of "in the middle"
lost_while        the backend is unreachable for as long as this file exists
SIGUSR1, SIGUSR2  no file may pass the size in the file `size_limit`; and then any size again
"""

import json
import os
import resource
import signal
import sys
from pathlib import Path

import fracas_sim.kernel

SETTINGS = json.loads(os.environ["INSTRUMENTATION"])
fracas_sim.kernel.ENGINE_VERSION = SETTINGS.get("engine", fracas_sim.kernel.ENGINE_VERSION)

from fracas_sim.execution import backend, checkpoints  # noqa: E402 - after the version is set

if "library" in SETTINGS:
    checkpoints.fingerprint = SETTINGS["library"].encode

from fracas_cli.main import main  # noqa: E402
from fracas_server.jobs import limits, store  # noqa: E402

limits.SAVE_SECONDS = limits.RETRY_SECONDS = limits.MIN_QUANTUM_SECONDS = 0.05
played = []


class CountingBackend(backend.ThreadBackend):
    seconds = 0.02

    def capacity(self):
        if "lost_while" in SETTINGS and Path(SETTINGS["lost_while"]).exists():
            raise ConnectionError("the backend is unreachable")
        return super().capacity() if sum(played) < SETTINGS.get("stall_after", float("inf")) else 0

    def submit(self, task, cancel):
        def count(future):
            if not future.exception():
                stops = zip(task.ranges, future.result().stops, strict=False)
                played.append(sum((stop - fights.start) * fights.work.weight for fights, stop in stops))

        future = super().submit(task, cancel)
        future.add_done_callback(count)
        return future


class LoggingStore(store.JobStore):
    def save(self, owner, job, parts, checkpoints):
        super().save(owner, job, parts, checkpoints)
        os.write(2, f"saved={job.progress:.2f}\n".encode())


def limit_files(number, _frame):
    hard_limit = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
    size = int(Path(SETTINGS["size_limit"]).read_text()) if number == signal.SIGUSR1 else hard_limit
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, hard_limit))
    os.write(2, f"size_limit={size}\n".encode())


backend.ThreadBackend, store.JobStore = CountingBackend, LoggingStore
signal.signal(signal.SIGUSR1, limit_files)
signal.signal(signal.SIGUSR2, limit_files)
try:
    main()
finally:
    print(f"played={sum(played)}", file=sys.stderr)
