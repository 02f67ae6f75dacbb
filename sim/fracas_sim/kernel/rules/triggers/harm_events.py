"""Notes who falls to half health or goes down, so that `events.py` can raise that once the hit is resolved."""

from fracas_sim.kernel.accessors import extra_of, has_triggers
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.enums import Trigger
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.model.triggers import HEALTH_EVENTS


@inline
def note_harm(fight: Fight, cause: Combatant, victim: Combatant, health_before: int) -> None:
    if has_triggers(fight, HEALTH_EVENTS) and victim.health < health_before:
        _note(fight, cause, victim, health_before)


@noinline
def _note(fight: Fight, cause: Combatant, victim: Combatant, health_before: int) -> None:
    extra = extra_of(fight, victim)
    is_halved = 2 * victim.health <= extra.full_health < 2 * health_before
    is_halved &= has_triggers(fight, 1 << Trigger.HALF_HEALTH.value)
    if (is_halved or victim.health == 0) and not fight.triggers.in_passive:
        extra.harm_events |= 1 << (Trigger.GOES_DOWN.value if victim.health == 0 else Trigger.HALF_HEALTH.value)
        extra.harmed_by, fight.triggers.has_harm = cause.index, True
