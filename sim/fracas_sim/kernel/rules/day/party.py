"""Looks up the party state of day `now.number` in the `DayBatch`."""

from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.compiler.struct_types import pointer_to
from fracas_sim.kernel.model.day import CarriedState, DayBatch, PartyState
from fracas_sim.kernel.model.state import Fight

_batch_at = pointer_to(DayBatch)


@inline
def party_of(fight: Fight) -> PartyState:
    batch: DayBatch = _batch_at(fight.step.day_batch)
    return batch.parties[fight.now.number - fight.step.first_day]


@inline
def carried_by(fight: Fight, index: int) -> CarriedState:
    batch: DayBatch = _batch_at(fight.step.day_batch)
    return batch.carried[(fight.now.number - fight.step.first_day) * fight.step.member_count + index]
