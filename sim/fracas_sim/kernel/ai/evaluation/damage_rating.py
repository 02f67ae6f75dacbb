"""The damage of a combatant's turn, whoever the enemy is: `deadliest` in scripts, and `threat` in observations."""

from typing import Final

from fracas_sim.kernel.accessors import extra_of, group_of, uses
from fracas_sim.kernel.ai.evaluation.expected_damage import check_odds
from fracas_sim.kernel.ai.evaluation.groups import ability_damage, refresh_groups
from fracas_sim.kernel.compiler.intrinsics import lowest_bit, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.vectors import at, broadcast
from fracas_sim.kernel.model.ai_state import DamageRating
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.setup import FISTS, NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.weapons import weapon_of

OBJECT_SHARE: Final = 1e-3


@inline
def damage_rating(fight: Fight, combatant: Combatant) -> DamageRating:
    """It is computed again only when the usable weapons or the mutation change."""
    rating = extra_of(fight, combatant).rating
    if unlikely(rating.computed_for != combatant.usable):
        _rate(fight, combatant, rating)
    return rating


@noinline
def _rate(fight: Fight, combatant: Combatant, rating: DamageRating) -> None:
    """From what it would do to an unarmoured copy of itself."""
    refresh_groups(fight)
    best, slots, group, who = 0.0, combatant.usable | 1 << FISTS, group_of(fight, combatant), combatant.index
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        weapon, hit, margin = weapon_of(fight, combatant, slot), 1.0, 0.0
        if uses(fight, Feature.TO_HIT) and weapon.blast == NONE:
            hits, margins = check_odds(fight, weapon.attack, group, who, group, who, broadcast(0))
            hit, margin = at(hits, who), at(margins, who) * (not uses(fight, Feature.D20))
        damage = hit * weapon.attacks * max(0.1, weapon.damage.average + margin) * max(1, combatant.ap) / weapon.cost
        if damage > best:
            best, rating.weapon = damage, slot
    rating.computed_for = combatant.usable
    rating.damage = (OBJECT_SHARE if combatant.is_object else 1.0) * (best + ability_damage(fight, combatant))
