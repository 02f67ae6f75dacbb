"""An LRU cache of validated and packed scenarios, since tools often ask about the same one repeatedly."""

import threading
from collections import OrderedDict

from fracas_sim.errors import Problems
from fracas_sim.kernel.model.state import Fight
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.pack.scenario import pack
from fracas_sim.scenario.prepare import Encounter, Request, prepare

MAX_ENTRIES = 32
MAX_SOURCE_BYTES = 64 << 10

_cache: OrderedDict[tuple[object, ...], tuple[Encounter, Fight]] = OrderedDict()
_lock = threading.Lock()


def prepare_and_pack(request: Request, problems: Problems, chain: BestiaryChain) -> tuple[Encounter, Fight]:
    """The result is shared between calls, so neither part may be modified."""
    source = request.scenario.SerializeToString() if request.HasField("scenario") else request.scenario_text
    bestiaries = [bestiary.SerializeToString() for bestiary in request.bestiaries]
    key = chain, source, *bestiaries
    with _lock:
        if key in _cache and not problems.has_errors:
            _cache.move_to_end(key)
            return _cache[key]
    encounter = prepare(request, problems, chain)
    packed = encounter, pack(encounter, problems.cancel)
    if len(source) + sum(map(len, bestiaries)) <= MAX_SOURCE_BYTES:
        with _lock:
            _cache[key] = packed
            if len(_cache) > MAX_ENTRIES:
                _cache.popitem(last=False)
    return packed
