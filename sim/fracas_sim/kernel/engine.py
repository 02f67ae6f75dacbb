"""The one way into the compiled code, and its loading."""

import logging
import shutil
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba
from numba.core import event

from fracas_sim.kernel import cache
from fracas_sim.kernel.codes import Status
from fracas_sim.kernel.jit import entry_point
from fracas_sim.kernel.loop import advance, begin, finish
from fracas_sim.kernel.pointers import pointer_to
from fracas_sim.kernel.records import address_of
from fracas_sim.kernel.state import Fight
from fracas_sim.kernel.tally import add_to_tally

_fight_at = pointer_to(Fight)

_log = logging.getLogger("fracas")
_loading = threading.Lock()
_compiled: list[Callable[[int], int]] = []


def _play(address: int) -> int:
    """Play and tally the fights from `now.number` up to `now.last_number`, until one has to stop."""
    fight: Fight = _fight_at(address)
    now = fight.now
    while now.number < now.last_number:
        if not now.begun:
            begin(fight)
            now.budget -= fight.setup.count  # Setting up and tallying is work too.
        status = advance(fight)
        if status != Status.DONE:
            return status.value
        finish(fight)
        add_to_tally(fight)
        now.number += 1
    return Status.DONE.value


def play(fight: Fight) -> Status:
    """Play on in this record, without the GIL."""
    return Status(load()(address_of(fight)))


def load() -> Callable[[int], int]:
    """Load the kernel from the cache, or else compile it and log a warning that says so."""
    if not _compiled:
        with _loading:
            if not _compiled:
                _compiled.append(_build())
    return _compiled[0]


def _build() -> Callable[[int], int]:
    folder = cache.folder(numba.__version__, numba.config.BOUNDSCHECK)
    if folder is None:
        return _compile(None)
    try:
        return _compile(folder)
    except numba.core.errors.NumbaError:
        raise
    except Exception:  # A damaged cache file can raise anything as it is unpickled, and so can a full disk.
        shutil.rmtree(folder, ignore_errors=True)
    try:
        return _compile(cache.folder(numba.__version__, numba.config.BOUNDSCHECK))
    except OSError:
        return _compile(None)


def _compile(folder: Path | None) -> Callable[[int], int]:
    entry = entry_point(_play)
    if folder is not None:
        # numba reads its one cache setting here and never again, so the host program can have its own back.
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            entry.enable_caching()
        finally:
            numba.config.CACHE_DIR = theirs
    with event.install_listener("numba:compile", _Announcer(entry, cached=folder is not None)):
        return cast(Callable[[int], int], entry.compile((numba.int64,)))


class _Announcer(event.Listener):  # type: ignore[misc]
    """Speaks up when numba finds nothing in the cache."""

    def __init__(self, entry: object, *, cached: bool) -> None:
        self._entry = entry
        self._next_time = "This happens once." if cached else "To keep it, set FRACAS_CACHE_DIR to a writable folder."

    def on_start(self, compiling: Any) -> None:
        if compiling.data["dispatcher"] is self._entry:
            _log.warning("Compiling the fight kernel, which takes up to a minute. %s", self._next_time)

    def on_end(self, _compiling: Any) -> None:
        """numba requires it."""
