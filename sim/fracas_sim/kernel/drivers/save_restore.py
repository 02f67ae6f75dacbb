"""Saves a fight as a snapshot at an address, and restores it. `model/snapshot.py` has the layout."""

from fracas_sim.kernel.compiler.intrinsics import copy_memory
from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.geometry.grid import fill_ranges
from fracas_sim.kernel.geometry.maps.cells import mark_moved
from fracas_sim.kernel.model.state import Fight


@noinline
def save(fight: Fight, snapshot: int) -> None:
    for i in range(len(fight.snapshot_regions)):
        region = fight.snapshot_regions[i]
        copy_memory(snapshot, region.address, region.size)
        snapshot += region.size


@noinline
def restore(fight: Fight, snapshot: int) -> None:
    """The fields that belong to the run, and not to the fight, keep their values."""
    now = fight.now
    budget, last_number, initialised = now.budget, now.last_number, now.initialised
    for i in range(len(fight.snapshot_regions)):
        region = fight.snapshot_regions[i]
        copy_memory(region.address, snapshot, region.size)
        snapshot += region.size
    now.budget, now.last_number, now.initialised = budget, last_number, initialised
    fill_ranges(fight)
    mark_moved(fight)
