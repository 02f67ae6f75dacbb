"""Work that ends the worker that opens it. Workers import this, so it holds no test."""

import os
import signal
import time
from dataclasses import dataclass
from pathlib import Path

from distributed import Status, get_worker

from fracas_sim.errors import invalid_input


@dataclass(frozen=True)
class CrashingWork:
    """Each of its first `times` tries ends the worker, and adds a mark to the file `tries`. The next is refused."""

    tries: str
    how: str = "kill"
    times: int = 100
    weight = 1

    def open(self, _cancel):
        file, worker = Path(self.tries), get_worker()
        if len(marks := file.read_text()) >= self.times:
            raise invalid_input("it survived")
        file.write_text(marks + "x")
        if self.how == "close":
            worker.loop.add_callback(worker.close, nanny=False, executor_wait=False)
        elif self.how == "pause":
            worker.loop.add_callback(setattr, worker, "status", Status.paused)
        time.sleep(0.2 if self.how == "kill" else 1.5)
        os.kill(os.getpid(), signal.SIGKILL)
