"""The weapon with which an ability attacks (N7, N9), and so how far the ability reaches."""

from fracas_sim.kernel.accessors import extra_of
from fracas_sim.kernel.compiler.intrinsics import lowest_bit
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.reach import in_range
from fracas_sim.kernel.model.setup import ANY_MELEE, FISTS, NONE, Ability
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.attack.grapple import is_held
from fracas_sim.kernel.rules.gear.weapons import weapon_of


@inline
def ability_range(fight: Fight, user: Combatant, ability: Ability) -> int:
    """NONE, if it needs a weapon and has none."""
    return ability.range if ability.attack == NONE else min(ability.range, _longest_range(fight, user, ability))


@noinline
def weapon_for(fight: Fight, user: Combatant, ability: Ability, target: Combatant) -> int:
    """The first that it may use which reaches the target, or NONE."""
    slots = _candidates(fight, user, ability)
    while slots:
        slot, slots = lowest_bit(slots), slots & (slots - 1)
        if in_range(fight, user, target, weapon_of(fight, user, slot).range):
            return slot
    return NONE


@inline
def _longest_range(fight: Fight, user: Combatant, ability: Ability) -> int:
    slots, longest = _candidates(fight, user, ability), NONE
    while slots:
        longest, slots = max(longest, weapon_of(fight, user, lowest_bit(slots)).range), slots & (slots - 1)
    return longest


@inline
def _candidates(fight: Fight, user: Combatant, ability: Ability) -> int:
    """A bit for each weapon. The held have only melee weapons (G1)."""
    slots, found = (user.usable | 1 << FISTS) & ~extra_of(fight, user).empty_clips, 0
    while slots:
        slot, slots = lowest_bit(slots), slots & (slots - 1)
        weapon = weapon_of(fight, user, slot)
        is_wanted = slot == ability.attack or (ability.attack > FISTS and weapon.blast == NONE)
        may_be_ranged = ability.attack != ANY_MELEE and not is_held(fight, user)
        is_spare = found != 0 and (slot == FISTS or ability.attack == ANY_MELEE)
        found |= (is_wanted & (weapon.melee | may_be_ranged) & (not is_spare)) << slot
    return found
