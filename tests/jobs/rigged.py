"""`fracas`, in a process whose surroundings a test controls. `RIG` holds the settings, as JSON.

engine, library   what an upgrade would have changed
stall_after       play about this many fights, and then wait for ever, so that a test can be sure of "in the middle"
lost_while        the crew is lost for as long as this file exists
SIGUSR1, SIGUSR2  no file may pass the size in the file `room`; and then any size again
"""

import json
import os
import resource
import signal
import sys
from pathlib import Path

import fracas_sim.kernel

RIG = json.loads(os.environ["RIG"])
fracas_sim.kernel.ENGINE_VERSION = RIG.get("engine", fracas_sim.kernel.ENGINE_VERSION)

from fracas_sim.run import crews, ledger  # noqa: E402

if "library" in RIG:
    ledger.fingerprint = RIG["library"].encode

from fracas_cli.main import main  # noqa: E402
from fracas_server.jobs import limits, store  # noqa: E402

limits.SAVE_SECONDS = limits.RETRY_SECONDS = limits.TURN_SECONDS = 0.05
played = []


class Counted(crews.Threads):
    seconds = 0.02

    def room(self):
        if "lost_while" in RIG and Path(RIG["lost_while"]).exists():
            raise ConnectionError("the crew has gone home")
        return super().room() if sum(played) < RIG.get("stall_after", float("inf")) else 0

    def submit(self, bundle, cancel):
        def count(future):
            if not future.exception():
                stops = zip(bundle.portions, future.result().stops, strict=False)
                played.append(sum((stop - portion.start) * portion.work.weight for portion, stop in stops))

        future = super().submit(bundle, cancel)
        future.add_done_callback(count)
        return future


class Told(store.Store):
    def save(self, owner, job, parts, entries):
        super().save(owner, job, parts, entries)
        os.write(2, f"saved={job.progress:.2f}\n".encode())


def limit_files(number, _frame):
    most = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
    size = int(Path(RIG["room"]).read_text()) if number == signal.SIGUSR1 else most
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, most))
    os.write(2, f"room={size}\n".encode())


crews.Threads, store.Store = Counted, Told
signal.signal(signal.SIGUSR1, limit_files)
signal.signal(signal.SIGUSR2, limit_files)
try:
    main()
finally:
    print(f"played={sum(played)}", file=sys.stderr)
