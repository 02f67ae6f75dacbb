"""Stun, wounds and shock (S4, S5), and being wounded (S6)."""

from typing import Final

from fracas_sim import limits
from fracas_sim.kernel.accessors import extra_of, uses
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import DamageTrack, Event, Feature
from fracas_sim.kernel.model.state import Combatant, CombatantExtra, Fight
from fracas_sim.kernel.rules.turn.stalemate import record_progress

WOUNDED_STEPS: Final = 2  # The wounded roll every attribute this many steps lower.


@inline
def is_wounded(fight: Fight, combatant: Combatant) -> bool:
    extra = extra_of(fight, combatant)
    return uses(fight, Feature.WOUNDS) and 2 * extra.wounds >= extra.full_health


@inline
def stun_part(damage: int, track: int) -> int:
    """The part of the damage that is stun. Basic damage splits evenly, with the odd point to stun (S4)."""
    return 0 if track == DamageTrack.WOUNDS else max(0, damage if track == DamageTrack.STUN else (damage + 1) >> 1)


@noinline
def take_wounds(fight: Fight, target: Combatant, damage: int, stun: int) -> None:
    """Damage that gear stopped comes off the wounds before the stun. Stun on someone already down is shock (S5)."""
    extra, before = extra_of(fight, target), target.health
    stun = min(stun, damage)
    shock = stun * (before == 0)
    extra.wounds = min(limits.DAMAGE_TAKEN, extra.wounds + damage - stun)
    extra.stun = min(limits.DAMAGE_TAKEN, extra.stun + stun - shock)
    extra.shock = min(limits.DAMAGE_TAKEN, extra.shock + shock)
    target.health = life_points_left(extra)
    record_progress(fight, before - target.health)
    log_event(fight, Event.SPLIT, target, stun - shock, damage - stun, shock)
    log_event(fight, Event.DAMAGED, target, damage, before - target.health, target.health, 0, 1)


@inline
def heal_wounds(fight: Fight, combatant: Combatant, amount: int) -> int:
    """Heal stun first, and then wounds. Returns the amount actually healed."""
    extra = extra_of(fight, combatant)
    stun = min(amount, extra.stun)
    wounds = min(amount - stun, extra.wounds)
    extra.stun, extra.wounds = extra.stun - stun, extra.wounds - wounds
    combatant.health = life_points_left(extra)
    return stun + wounds


@inline
def life_points_left(extra: CombatantExtra) -> int:
    return max(0, extra.full_health - extra.stun - extra.wounds)
