"""The layout of a snapshot: a copy of all that a fight changes. `drivers/save_restore.py` makes and loads them."""

from typing import TYPE_CHECKING

from fracas_sim.kernel.compiler.structs import CACHE_LINE, Int64, address_of, bytes_of, record, resize
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.groups import count_groups
from fracas_sim.kernel.model.setup import LANES

if TYPE_CHECKING:
    from fracas_sim.kernel.model.state import Fight


@record(fixed=True)
class MemoryRegion:
    address: Int64
    size: Int64


def _regions(fight: "Fight") -> list[tuple[int, int]]:
    """Each part that changes in a fight, and for an array only the elements in use.

    Copying takes most of a batch's time, so the AI's `Group` and `Armament` are left out, and worked out again when it
    next decides. `lookahead` needs them kept, since its rollouts start in the middle of a turn.
    """
    count, positions, extras = fight.setup.count, fight.positions, fight.extras
    has_search = bool(fight.setup.features & Feature.LOOKAHEAD)
    with_conditions = count if fight.setup.features & Feature.ABILITIES else 0
    parts = [
        *((part, None) for part in (fight.now, fight.turn, fight.intent, fight.side_views)),
        *((array, count) for array in (fight.combatants, positions.x, positions.y, fight.order)),
        *((visible.enemies, count + LANES) for visible in positions.visible[: fight.setup.sides]),
        (extras, count * has_search),
        (fight.groups, count_groups(count) * has_search),
        (fight.active_conditions, with_conditions),
        (fight.door_states, len(fight.door_states)),
    ]
    regions = [(address_of(part), len(bytes_of(part, length))) for part, length in parts if length != 0]
    for extra in extras[: 0 if has_search else count]:
        first_omitted = extra.armament if fight.choices else extra.preferences  # With no plans, those never change.
        regions.append((address_of(extra), address_of(first_omitted) - address_of(extra)))
    return sorted(regions, key=lambda region: region[1] % CACHE_LINE != 0)  # So that most of the copying is aligned.


def snapshot_bytes(fight: "Fight") -> int:
    """Rounded up to whole cache lines."""
    return (sum(size for _address, size in _regions(fight)) + CACHE_LINE - 1) & -CACHE_LINE


def prepare_snapshots(fight: "Fight") -> int:
    """Tell the kernel which regions of this record to copy. Returns the size of a snapshot."""
    regions = _regions(fight)
    resize(fight, snapshot_regions=len(regions))
    for region, (address, size) in zip(fight.snapshot_regions, regions, strict=True):
        region.address, region.size = address, size
    return snapshot_bytes(fight)
