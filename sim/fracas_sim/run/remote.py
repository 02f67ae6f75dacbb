"""What a Dask worker runs. It is called by name and given bytes, so that nothing of ours is unpickled unchecked."""

import functools
import pickle
import sys

from distributed import get_worker

from fracas_sim.cancelling import Cancel
from fracas_sim.kernel import engine
from fracas_sim.run.ledger import fingerprint
from fracas_sim.run.work import play_bundle


def source() -> str:
    """Of the library that this process runs."""
    if _on_disk(len(sys.modules)) != fingerprint():
        raise RuntimeError("its Fracas was changed while it ran")
    return fingerprint().hex()


def warm_up() -> None:
    engine.load()


def play(expected: str, pickled: bytes) -> bytes:
    """A `Bundle` in, and a `Played` out. Another worker may have taken the address of the one that was checked."""
    _check(expected)
    worker, steps = get_worker(), play_bundle(pickle.loads(pickled), Cancel())
    task = worker.state.tasks[worker.get_current_task()]
    try:
        while task.state != "cancelled":  # Dask cannot stop a thread, but says when nobody wants its result.
            next(steps)
    except StopIteration as end:
        _check(expected)
        return pickle.dumps(end.value)
    return b""


def _check(expected: str) -> None:
    if source() != expected:
        raise RuntimeError("it has another version of Fracas")


@functools.lru_cache(1)
def _on_disk(_modules: int) -> bytes:
    """Read again after any import, which after an upgrade would bring in new code beside the old."""
    return fingerprint.__wrapped__()
