"""The layout of a snapshot: a copy of all that a fight changes. `drivers/save_restore.py` makes and loads them."""

from typing import TYPE_CHECKING

from fracas_sim.kernel.compiler.structs import Int64, address_of, bytes_of, record, resize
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
    """Each part that changes in a fight, and for an array only the elements in use."""
    count, positions = fight.setup.count, fight.positions
    with_conditions = count if fight.setup.features & Feature.ABILITIES else 0
    parts = [
        *((part, None) for part in (fight.now, fight.turn, fight.intent, fight.side_views)),
        *((array, count) for array in (fight.combatants, fight.extras, positions.x, positions.y, fight.order)),
        *((visible.enemies, count + LANES) for visible in positions.visible[: fight.setup.sides]),
        (fight.groups, count_groups(count)),
        (fight.active_conditions, with_conditions),
    ]
    return [(address_of(part), len(bytes_of(part, length))) for part, length in parts if length != 0]


def snapshot_bytes(fight: "Fight") -> int:
    """Rounded up to whole cache lines."""
    return (sum(size for _address, size in _regions(fight)) + 63) & -64


def prepare_snapshots(fight: "Fight") -> int:
    """Tell the kernel which regions of this record to copy. Returns the size of a snapshot."""
    regions = _regions(fight)
    resize(fight, snapshot_regions=len(regions))
    for region, (address, size) in zip(fight.snapshot_regions, regions, strict=True):
        region.address, region.size = address, size
    return snapshot_bytes(fight)
