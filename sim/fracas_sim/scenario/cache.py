"""An LRU cache of validated and packed scenarios, since tools often ask about the same one repeatedly.

A scenario is admitted when it is seen for the second time. A search asks about each of its positions once, so those
evict nothing, and their memory is used again while it is still in the processor's cache.
"""

import threading
from collections import OrderedDict, deque
from typing import NamedTuple

from fracas_sim.errors import Problems
from fracas_sim.kernel.model.state import Fight
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.pack.scenario import pack
from fracas_sim.scenario.prepare import Encounter, Request, prepare

MAX_ENTRIES = 32
MAX_SOURCE_BYTES = 64 << 10


class PackedScenario(NamedTuple):
    encounter: Encounter
    template: Fight
    is_shared: bool  # Between calls, so that neither part may be modified.


_cache: OrderedDict[tuple[object, ...], PackedScenario] = OrderedDict()
_seen_once = deque[int](maxlen=MAX_ENTRIES)  # The hashes of their keys.
_lock = threading.Lock()


def prepare_and_pack(
    request: Request, problems: Problems, chain: BestiaryChain, *, is_short_lived: bool = False
) -> PackedScenario:
    """`is_short_lived` is as in `pack`, for a result that is not shared."""
    source = request.scenario.SerializeToString() if request.HasField("scenario") else request.scenario_text
    bestiaries = [bestiary.SerializeToString() for bestiary in request.bestiaries[:]]
    key = chain, source, *bestiaries
    with _lock:
        if key in _cache and not problems.has_errors:
            _cache.move_to_end(key)
            return _cache[key]
        is_kept = hash(key) in _seen_once and len(source) + sum(map(len, bestiaries)) <= MAX_SOURCE_BYTES
        _seen_once.append(hash(key))
    encounter = prepare(request, problems, chain)
    packed = PackedScenario(
        encounter, pack(encounter, problems.cancel, is_short_lived=is_short_lived and not is_kept), is_kept
    )
    if is_kept:
        with _lock:
            _cache[key] = packed
            if len(_cache) > MAX_ENTRIES:
                _cache.popitem(last=False)
    return packed
