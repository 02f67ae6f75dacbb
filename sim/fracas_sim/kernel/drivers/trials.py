"""Records how each fight of self-play ended, in place of a tally."""

from fracas_sim.kernel.accessors import is_fighting
from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.model.plans import FULL_STRENGTH
from fracas_sim.kernel.model.state import Fight


@noinline
def record_trial(fight: Fight) -> None:
    """A side's strength is half in how many are standing, and half in their health."""
    result = fight.trials.results[fight.now.number - fight.trials.first]
    result.winner, result.rounds, result.turns = fight.now.winner, fight.now.round, fight.turn.number
    left = full = standing = started = 0
    for index in range(fight.setup.count):
        combatant, fresh = fight.combatants[index], fight.fresh[index]
        counts = not fresh.is_object
        left, full = left + counts * min(combatant.health, fresh.health), full + counts * fresh.health
        standing, started = standing + is_fighting(fight, combatant), started + counts
        if index + 1 == fight.setup.count or fight.fresh[index + 1].side != fresh.side:
            result.strength[fresh.side] = int(FULL_STRENGTH // 2 * (left / max(1, full) + standing / max(1, started)))
            left = full = standing = started = 0
    for counter in range(fight.setup.counter_count):
        fight.firings[counter] = 0
