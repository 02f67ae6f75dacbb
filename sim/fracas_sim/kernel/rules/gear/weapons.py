"""Ammunition (C4), clips (N1), and which weapons are usable (C5)."""

from fracas_sim.kernel.accessors import extra_of, mark_changed, uses
from fracas_sim.kernel.compiler.intrinsics import lowest_bit, select, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.setup import FISTS, NONE, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight


@inline
def weapon_of(fight: Fight, combatant: Combatant, slot: int) -> Weapon:
    return fight.stat_blocks[combatant.index].weapons[slot]


@inline
def first_usable(combatant: Combatant) -> int:
    return lowest_bit(combatant.usable)


@inline
def is_usable(combatant: Combatant, slot: int) -> bool:
    return (combatant.usable >> slot) & 1 != 0


@inline
def can_wield(combatant: Combatant, slot: int) -> bool:
    """A usable weapon, or its fists."""
    return ((combatant.usable | 1 << FISTS) >> slot) & 1 != 0


@noinline
def update_usable(fight: Fight, combatant: Combatant) -> None:
    """A weapon is usable if it is unbroken, has ammunition (C5) and is not seized (G1). With none, fists are."""
    usable = 0
    for slot in range(fight.stat_blocks[combatant.index].weapon_count):
        loaded = combatant.ammunition[weapon_of(fight, combatant, slot).stock] != 0
        usable |= (loaded & (combatant.durability[slot] != 0)) << slot
    usable &= ~combatant.seized
    combatant.usable = select(usable != 0, usable, 1 << FISTS)
    mark_changed(fight, combatant)


@inline
def is_empty(fight: Fight, combatant: Combatant, slot: int) -> bool:
    """Whether the weapon must be reloaded before it can attack."""
    return uses(fight, Feature.WEAPON_LIMITS) and extra_of(fight, combatant).empty_clips >> slot & 1 != 0


@inline
def decide_again(fight: Fight, combatant: Combatant) -> None:
    """It can no longer attack with its weapon, so it chooses another if it has anything left to pay with."""
    fight.intent.weapon = select(combatant.ap_left > 0, NONE, fight.intent.weapon)


@inline
def spend_ammunition(fight: Fight, combatant: Combatant, slot: int) -> None:
    """Spend one of the weapon's own shots, or of its owner's bullets (C4), and an attack of its clip (N1)."""
    weapon = weapon_of(fight, combatant, slot)
    if uses(fight, Feature.WEAPON_LIMITS) and weapon.clip > 0:
        extra = extra_of(fight, combatant)
        extra.loaded[slot] -= 1
        if extra.loaded[slot] == 0:
            extra.empty_clips |= 1 << slot
            decide_again(fight, combatant)
    combatant.ammunition[weapon.stock] -= 1
    if unlikely(combatant.ammunition[weapon.stock] == 0):
        update_usable(fight, combatant)


@inline
def destroy_weapon(fight: Fight, owner: Combatant, slot: int) -> None:
    owner.durability[slot] = 0
    update_usable(fight, owner)
