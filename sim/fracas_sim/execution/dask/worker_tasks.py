"""What a Dask worker runs. It is called by name and given bytes, so that nothing of ours is unpickled unchecked."""

import functools
import pickle
import sys

from distributed import get_worker

from fracas_sim.cancellation import Cancel
from fracas_sim.execution.checkpoints import fingerprint
from fracas_sim.execution.work import run_task
from fracas_sim.kernel.compiler import loader


def source() -> str:
    """The fingerprint of the library that this process runs."""
    if _fingerprint_on_disk(len(sys.modules)) != fingerprint():
        raise RuntimeError("its Fracas was changed while it ran")
    return fingerprint().hex()


def warm_up() -> None:
    loader.load()


def play(expected: str, pickled: bytes) -> bytes:
    """Run a pickled `Task`. The source is checked again, since another worker may have taken this address."""
    _check_fingerprint(expected)
    worker, steps = get_worker(), run_task(pickle.loads(pickled), Cancel())
    task = worker.state.tasks[worker.get_current_task()]
    try:
        while task.state != "cancelled":  # Dask cannot stop a thread, but says when nobody wants its result.
            next(steps)
    except StopIteration as end:
        _check_fingerprint(expected)
        return pickle.dumps(end.value)
    return b""


def _check_fingerprint(expected: str) -> None:
    if source() != expected:
        raise RuntimeError("it has another version of Fracas")


@functools.lru_cache(1)
def _fingerprint_on_disk(_modules: int) -> bytes:
    """Read again after any import, which after an upgrade would bring in new code beside the old."""
    return fingerprint.__wrapped__()
