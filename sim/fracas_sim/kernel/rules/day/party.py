"""Finds what the party of day `now.number` has."""

from fracas_sim.kernel.jit import rule
from fracas_sim.kernel.pointers import pointer_to
from fracas_sim.kernel.state import Fight
from fracas_sim.kernel.travel import Kit, March, Party

_march_at = pointer_to(March)


@rule
def party_of(fight: Fight) -> Party:
    march: March = _march_at(fight.step.march)
    return march.parties[fight.now.number - fight.step.first_day]


@rule
def kit_of(fight: Fight, member: int) -> Kit:
    march: March = _march_at(fight.step.march)
    return march.kits[(fight.now.number - fight.step.first_day) * fight.step.members + member]
