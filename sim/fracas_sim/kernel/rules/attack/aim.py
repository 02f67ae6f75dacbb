"""Aiming at one enemy, under action points (F13). It lasts until the aimer moves, loses health or loses sight of it."""

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.compiler.intrinsics import unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.reach import in_sight, is_known_enemy
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event, Feature
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight


@inline
def end_aim(fight: Fight, aimer: Combatant) -> None:
    if uses(fight, Feature.MANOEUVRES) and unlikely(aimer.aimed_at != NONE):
        aimer.aimed_at = NONE
        log_event(fight, Event.AIM_ENDED, aimer)


@noinline
def update_aims(fight: Fight) -> None:
    """Call it after anything that could take a target out of sight."""
    count, fight.now.anyone_aims = fight.setup.count * fight.now.anyone_aims, False
    for index in range(count):
        aimer = fight.combatants[index]
        if aimer.aimed_at != NONE:
            is_known = aimer.health > 0 and is_known_enemy(fight, aimer, aimer.aimed_at)
            if is_known and in_sight(fight, aimer, fight.combatants[aimer.aimed_at]):
                fight.now.anyone_aims = True
            else:
                end_aim(fight, aimer)
