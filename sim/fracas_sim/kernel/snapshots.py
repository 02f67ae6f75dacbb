"""Copies all that a fight changes out of the record, and back in. `state.snapshot_bytes` gives the room needed."""

from fracas_sim.kernel.codes import Feature
from fracas_sim.kernel.features import uses
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.pointers import transfer
from fracas_sim.kernel.state import LANES, Fight


@rare
def save(fight: Fight, at: int) -> None:
    _transfer_all(fight, at, True)


@rare
def restore(fight: Fight, at: int) -> None:
    """What belongs to the run, and not to the fight, stays."""
    now = fight.now
    budget, last_number, primed = now.budget, now.last_number, now.primed
    _transfer_all(fight, at, False)
    now.budget, now.last_number, now.primed = budget, last_number, primed


@rule
def _transfer_all(fight: Fight, at: int, outward: bool) -> None:
    count, field = fight.setup.count, fight.field
    at = transfer(fight.now, 1, at, outward)
    at = transfer(fight.bodies, count, at, outward)
    at = transfer(fight.extras, count, at, outward)
    if uses(fight, Feature.ABILITIES):
        at = transfer(fight.afflictions, count, at, outward)
    at = transfer(field.y, count, transfer(field.x, count, at, outward), outward)
    for side in range(fight.setup.sides):
        at = transfer(field.views[side].enemies, count + LANES, at, outward)
    transfer(field.order, count, at, outward)
