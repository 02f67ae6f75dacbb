"""Healing, and harm that is not a hit. Under thresholds, both count in health (G4)."""

from fracas_sim.kernel.accessors import extra_of, mark_changed, stat_block_of, uses
from fracas_sim.kernel.compiler.intrinsics import unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event, Feature
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.attack.aim import end_aim
from fracas_sim.kernel.rules.damage.threshold import carried
from fracas_sim.kernel.rules.damage.wounds import heal_wounds, take_wounds
from fracas_sim.kernel.rules.triggers.harm_events import note_harm
from fracas_sim.kernel.rules.turn.stalemate import record_progress
from fracas_sim.kernel.rules.turn.status import go_down, join_fight


@inline
def can_be_healed(fight: Fight, combatant: Combatant) -> bool:
    extra = extra_of(fight, combatant)
    is_healable = not (extra.dead | (extra.left != 0) | combatant.is_object | stat_block_of(fight, combatant).vehicle)
    return is_healable & (combatant.health < extra.full_health)


@noinline
def heal(fight: Fight, combatant: Combatant, amount: int) -> None:
    """Healing revives the downed, but not the dead."""
    if not can_be_healed(fight, combatant):
        return
    was_down = combatant.health == 0
    mark_changed(fight, combatant)
    amount = restore_health(fight, combatant, max(0, amount))
    log_event(fight, Event.HEALED, combatant, amount, combatant.health)
    if was_down and combatant.health > 0:
        join_fight(fight, combatant, Event.REVIVED)


@inline
def restore_health(fight: Fight, combatant: Combatant, amount: int) -> int:
    """Returns the amount actually restored."""
    if uses(fight, Feature.WOUNDS):
        return heal_wounds(fight, combatant, amount)
    amount = min(amount, extra_of(fight, combatant).full_health - combatant.health)
    combatant.health += amount
    return amount


@noinline
def lose_health(fight: Fight, combatant: Combatant, amount: int) -> None:
    """Damage from a condition or a setback, to someone standing. Gear does not reduce it."""
    amount, health = max(0, amount), combatant.health
    combatant.damage_taken += amount
    mark_changed(fight, combatant)
    if uses(fight, Feature.WOUNDS):
        take_wounds(fight, combatant, amount, 0)
    else:
        lost = min(amount, combatant.health)
        combatant.health -= lost
        record_progress(fight, lost)
        log_event(
            fight,
            Event.DAMAGED,
            combatant,
            amount,
            lost,
            combatant.health,
            carried(fight, combatant),
            combatant.threshold,
        )
    after_harm(fight, combatant, combatant, health)
    if combatant.health == 0:
        go_down(fight, combatant)


@inline
def after_harm(fight: Fight, cause: Combatant, victim: Combatant, health_before: int) -> None:
    if uses(fight, Feature.MANOEUVRES) and unlikely(victim.aimed_at != NONE) and victim.health < health_before:
        end_aim(fight, victim)
    note_harm(fight, cause, victim, health_before)
