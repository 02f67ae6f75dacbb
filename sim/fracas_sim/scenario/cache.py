"""An LRU cache of validated and packed scenarios, since tools often ask about the same one repeatedly.

For a brief run, a scenario is admitted only when it is seen again. A search asks about each of its positions once, so
those evict nothing, and their memory is reused while it is still in the processor's cache.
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
    is_shared: bool  # Other calls use the template too, so it must not be modified.


_cache: OrderedDict[tuple[object, ...], PackedScenario] = OrderedDict()
_seen_once = deque[int](maxlen=MAX_ENTRIES)  # The hashes of the keys that were not admitted.
_last_seen: dict[tuple[object, ...], Encounter] = {}  # The last of those. A brief trial often precedes a long run.
_lock = threading.Lock()


def prepare_and_pack(
    request: Request, problems: Problems, chain: BestiaryChain, *, is_brief: bool = False
) -> PackedScenario:
    """The encounter may be shared between calls, so it must not be modified. A brief run has a few fights."""
    source = request.scenario.SerializeToString() if request.HasField("scenario") else request.scenario_text
    bestiaries = [bestiary.SerializeToString() for bestiary in request.bestiaries[:]]
    key, fits = (chain, source, *bestiaries), len(source) + sum(map(len, bestiaries)) <= MAX_SOURCE_BYTES
    with _lock:
        if key in _cache and not problems.has_errors:
            _cache.move_to_end(key)
            return _cache[key]
        is_admitted = fits and (not is_brief or hash(key) in _seen_once)
        encounter = None if problems.has_errors else _last_seen.get(key)
    encounter = encounter or prepare(request, problems, chain)
    template = pack(encounter, problems.cancel, is_short_lived=is_brief and not is_admitted)
    packed = PackedScenario(encounter, template, is_admitted)
    with _lock:
        if is_admitted:
            _cache[key] = packed
            if len(_cache) > MAX_ENTRIES:
                _cache.popitem(last=False)
        elif fits:
            _seen_once.append(hash(key))
            _last_seen.clear()
            _last_seen[key] = encounter
    return packed
