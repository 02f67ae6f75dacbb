"""Wear after a fight (A6). Gear with no durability never wears (A7)."""

from fracas_sim.kernel.events import Event
from fracas_sim.kernel.jit import rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.random import below
from fracas_sim.kernel.sheets import ARMOUR, SHIELD
from fracas_sim.kernel.state import Body, Fight


@rule
def note_use(owner: Body, item: int) -> None:
    owner.used |= 1 << item


@rule
def note_hit(target: Body) -> None:
    """A hit for no damage and a blocked hit both count."""
    target.used |= 1 << ARMOUR | 1 << SHIELD


@rule
def roll_for_wear(fight: Fight) -> None:
    """Everyone rolls, the downed too."""
    for who in range(fight.setup.count):
        owner = fight.bodies[who]
        for weapon in range(fight.sheets[who].weapon_count):
            _wear(fight, owner, weapon)
        _wear(fight, owner, ARMOUR)
        _wear(fight, owner, SHIELD)


@rule
def _wear(fight: Fight, owner: Body, item: int) -> None:
    """An unbroken item that was used loses 1 durability on a 1 on a d6."""
    if fight.fresh[owner.index].durability[item] > 0:
        due = (owner.durability[item] > 0) & ((owner.used >> item) & 1 != 0)
        face = 1 + below(fight, 6)
        owner.durability[item] -= due & (face == 1)
        if due:
            report(fight, Event.WEAR_ROLLED, owner, item, face, owner.durability[item])
