"""Remembers the last few scenarios, checked and packed. Tools ask about the same one again and again."""

import threading
from collections import OrderedDict
from typing import NamedTuple

from fracas.v1.simulator_pb2 import EstimateRequest
from fracas_sim.kernel.state import Fight
from fracas_sim.scenario.bestiary import Shelf
from fracas_sim.scenario.encounter import Encounter, prepare
from fracas_sim.scenario.pack import pack
from fracas_sim.scenario.problems import Problems

REMEMBERED = 32
LARGEST_BYTES = 64 << 10


class Packed(NamedTuple):
    """Shared between calls, so neither part may be changed."""

    encounter: Encounter
    template: Fight


_remembered: OrderedDict[tuple[object, ...], Packed] = OrderedDict()
_remembering = threading.Lock()


def prepare_and_pack(request: EstimateRequest, problems: Problems, shelf: Shelf) -> Packed:
    source = request.scenario.SerializeToString() if request.HasField("scenario") else request.scenario_text
    bestiaries = [bestiary.SerializeToString() for bestiary in request.bestiaries]
    key = shelf, source, *bestiaries
    with _remembering:
        if key in _remembered and not problems.has_faults:
            _remembered.move_to_end(key)
            return _remembered[key]
    encounter = prepare(request, problems, shelf)
    packed = Packed(encounter, pack(encounter, problems.cancel))
    if len(source) + sum(map(len, bestiaries)) <= LARGEST_BYTES:
        with _remembering:
            _remembered[key] = packed
            if len(_remembered) > REMEMBERED:
                _remembered.popitem(last=False)
    return packed
