"""When `tactical` sets its plan's stance aside: because that no longer fits, or because it must charge."""

from typing import Final

from fracas_sim import limits
from fracas_sim.kernel.accessors import group_of, is_fighting, uses, weights_of
from fracas_sim.kernel.ai.tactical.exposure import is_under_attack
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.vectors import at
from fracas_sim.kernel.geometry.reach import in_range, metres_to_reach, range_to
from fracas_sim.kernel.geometry.visibility import nearest_enemy
from fracas_sim.kernel.model.enums import Feature, ObjectiveKind
from fracas_sim.kernel.model.plans import Stance
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.weapons import weapon_of

MAX_APPROACH_ROUNDS: Final = 10


@noinline
def stance_applies(fight: Fight, actor: Combatant) -> bool:
    """Holding and giving ground are for the opening of a fight, and keeping away for one that outranges the enemy."""
    intent, index = fight.intent, nearest_enemy(fight, actor)
    if intent.stance == Stance.HOLD:
        return fight.now.round == 1 or not is_under_attack(fight, actor)
    if index == NONE or intent.weapon == NONE:
        return False
    nearest, weapon = fight.combatants[index], weapon_of(fight, actor, intent.weapon)
    if intent.stance == Stance.GIVE_GROUND:
        weights = weights_of(fight, actor)
        is_too_near = range_to(fight, actor, nearest) < weights.give_ground_metres
        return fight.now.round <= weights.give_ground_rounds and is_too_near and not in_range(fight, actor, nearest, 1)
    return not weapon.melee and weapon.range > at(group_of(fight, nearest).best_range, index)


@inline
def is_stalled(fight: Fight, actor: Combatant, patience: int = 0) -> bool:
    """Whoever closes in first tends to lose, so without these limits both sides would wait for ever."""
    now, weights = fight.now, weights_of(fight, actor)
    is_quiet = now.round - now.last_attack > weights.max_quiet_rounds + patience
    is_harmless = now.round - now.last_progress > weights.max_harmless_rounds + patience
    is_early = uses(fight, Feature.MAP) and now.round <= now.approach_ends + weights.max_quiet_rounds + patience
    return (is_quiet | is_harmless) & (not is_early)


@noinline
def estimate_approach(fight: Fight) -> None:
    """The rounds that the party's first fighter would take to reach an enemy do not count toward a stall."""
    index = 0
    while index + 1 < fight.setup.count and not is_fighting(fight, fight.combatants[index]):
        index += 1
    walker, nearest = fight.combatants[index], nearest_enemy(fight, fight.combatants[index])
    metres = 0 if nearest == NONE else metres_to_reach(fight, walker, fight.combatants[nearest], 1)
    per_turn = max(1, (walker.ap + uses(fight, Feature.MOVE_AND_ACTION)) * walker.stride)
    fight.now.approach_ends = fight.now.round - 1 + min(MAX_APPROACH_ROUNDS, metres // per_turn)


@inline
def is_short_of_time(fight: Fight, actor: Combatant) -> bool:
    """Whether waiting helps the enemy, which has a task or will soon win on time, or the fight has stalled."""
    deadline = fight.setup.round_limit if fight.setup.attacker == actor.side else 2 * limits.ROUNDS
    for number in range(fight.setup.objective_count if uses(fight, Feature.OBJECTIVES) else 0):
        objective = fight.setup.objectives[number]
        if objective.side != actor.side:
            deadline = min(deadline, objective.needed if objective.kind == ObjectiveKind.ROUNDS else 0)
    patience = weights_of(fight, actor).careful_rounds if uses(fight, Feature.MAP) else 0
    return is_stalled(fight, actor, patience) | (deadline - fight.now.round < weights_of(fight, actor).min_rounds_left)
