"""Remembers the last few scenarios, checked and packed. Tools ask about the same one again and again."""

import functools
from typing import NamedTuple

from fracas.v1.simulator_pb2 import EstimateRequest, ValidateRequest
from fracas_sim.kernel.state import Fight
from fracas_sim.scenario.encounter import Encounter, prepare
from fracas_sim.scenario.pack import pack
from fracas_sim.scenario.problems import Problems

REMEMBERED = 32
LARGEST_BYTES = 64 << 10


class Packed(NamedTuple):
    """Shared between calls, so neither part may be changed."""

    encounter: Encounter
    template: Fight


def prepare_and_pack(request: EstimateRequest, problems: Problems) -> Packed:
    if problems.has_faults or request.ByteSize() > LARGEST_BYTES or not request.WhichOneof("source"):
        return _packed(prepare(request, problems))
    return _remembered(request.scenario.SerializeToString() if request.HasField("scenario") else request.scenario_text)


@functools.lru_cache(maxsize=REMEMBERED)
def _remembered(source: str | bytes) -> Packed:
    request = ValidateRequest()
    if isinstance(source, str):
        request.scenario_text = source
    else:
        request.scenario.ParseFromString(source)
    return _packed(prepare(request, Problems()))


def _packed(encounter: Encounter) -> Packed:
    return Packed(encounter, pack(encounter))
