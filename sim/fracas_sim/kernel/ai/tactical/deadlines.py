"""When `tactical` stops being careful, and charges."""

from fracas_sim import limits
from fracas_sim.kernel.accessors import uses, weights_of
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.model.enums import Feature, ObjectiveKind
from fracas_sim.kernel.model.state import Combatant, Fight


@inline
def is_stalled(fight: Fight, actor: Combatant) -> bool:
    """Whoever closes in first tends to lose, so without these limits both sides would wait for ever."""
    now, weights = fight.now, weights_of(fight, actor)
    is_quiet = now.round - now.last_attack > weights.max_quiet_rounds
    return is_quiet | (now.round - now.last_progress > weights.max_harmless_rounds)


@inline
def is_short_of_time(fight: Fight, actor: Combatant) -> bool:
    """Whether waiting helps the enemy, which has a task or will soon win on time, or the fight has stalled."""
    deadline = fight.setup.round_limit if fight.setup.attacker == actor.side else 2 * limits.ROUNDS
    for number in range(fight.setup.objective_count if uses(fight, Feature.OBJECTIVES) else 0):
        objective = fight.setup.objectives[number]
        if objective.side != actor.side:
            deadline = min(deadline, objective.needed if objective.kind == ObjectiveKind.ROUNDS else 0)
    return is_stalled(fight, actor) | (deadline - fight.now.round < weights_of(fight, actor).min_rounds_left)
