"""Wear after a fight (A6). Gear with no durability never wears (A7)."""

from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event
from fracas_sim.kernel.model.setup import ARMOUR, SHIELD
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rng import random_below


@inline
def mark_used(owner: Combatant, item: int) -> None:
    owner.used |= 1 << item


@inline
def mark_hit(target: Combatant) -> None:
    """Armour and shield roll for wear after any hit, even one that was blocked or did no damage."""
    target.used |= 1 << ARMOUR | 1 << SHIELD


@inline
def roll_for_wear(fight: Fight) -> None:
    """Everyone rolls, the downed too."""
    for index in range(fight.setup.count):
        owner = fight.combatants[index]
        for weapon in range(fight.stat_blocks[index].weapon_count):
            _wear(fight, owner, weapon)
        _wear(fight, owner, ARMOUR)
        _wear(fight, owner, SHIELD)


@inline
def _wear(fight: Fight, owner: Combatant, item: int) -> None:
    """An unbroken item that was used loses 1 durability on a 1 on a d6."""
    if fight.fresh[owner.index].durability[item] > 0:
        must_roll = (owner.durability[item] > 0) & ((owner.used >> item) & 1 != 0)
        face = 1 + random_below(fight, 6)
        owner.durability[item] -= must_roll & (face == 1)
        if must_roll:
            log_event(fight, Event.WEAR_ROLLED, owner, item, face, owner.durability[item])
