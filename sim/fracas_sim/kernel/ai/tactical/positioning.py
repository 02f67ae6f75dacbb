"""How `tactical` keeps its distance: it lets the enemy walk the last stretch, and backs away with its free metres."""

from fracas_sim import limits
from fracas_sim.kernel.accessors import uses, weights_of
from fracas_sim.kernel.actions.action import Action, end_turn, move, move_to
from fracas_sim.kernel.ai.evaluation.threat import best_weapon
from fracas_sim.kernel.ai.targeting import needs_target
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.grid import away_from
from fracas_sim.kernel.geometry.reach import metres_to_reach, range_to
from fracas_sim.kernel.geometry.visibility import nearest_enemy
from fracas_sim.kernel.model.enums import Feature, ObjectiveKind, TurnKind
from fracas_sim.kernel.model.setup import NONE, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.terrain.cover import cover_of
from fracas_sim.kernel.rules.turn.action_points import bankable


@inline
def _threat_range(fight: Fight, combatant: Combatant) -> tuple[int, int]:
    """The range of its best weapon, and how far it can walk in a turn and still attack with that."""
    weapon = best_weapon(fight, combatant)
    return weapon.range, combatant.stride if uses(fight, Feature.ACTIONS) else combatant.ap - weapon.cost


@inline
def metres_worth_walking(fight: Fight, actor: Combatant, target: Combatant, weapon: Weapon, gap: int) -> int:
    """In a turn with no attack. It puts off what it can at no loss, which leaves the enemy further to come."""
    now = fight.now
    if is_short_of_time(fight, actor):
        return gap
    if not uses(fight, Feature.ACTIONS):
        return actor.ap_left - bankable(fight, actor.ap_left) + actor.free_metres  # A banked AP buys a metre later.
    their_range, their_walk = _threat_range(fight, target)
    backs_away = their_walk * (their_range > weapon.range)
    metres = gap + backs_away - actor.stride  # Next turn's first move covers the rest.
    if fight.setup.turn_kind == TurnKind.TWO_ACTIONS:
        metres = actor.stride * min(1, actor.ap_left) + actor.free_metres
    if now.last_attack + 1 < now.round + (now.round == fight.setup.first_round) and their_range <= weapon.range:
        metres = min(metres, metres_to_reach(fight, target, actor, their_range) - their_walk - 1)  # Out of its reach.
    return metres


@noinline
def step_back(fight: Fight, actor: Combatant) -> Action:
    """With its free metres, away from the nearest enemy if it outranges that. Otherwise it ends its turn."""
    if fight.plan.stands_still | needs_target(fight) | is_short_of_time(fight, actor):
        return end_turn()
    if uses(fight, Feature.GROUND) and cover_of(fight, actor) != NONE:
        return end_turn()
    enemy, reach = fight.combatants[nearest_enemy(fight, actor)], weapon_of(fight, actor, fight.plan.weapon).range
    their_range, their_walk = _threat_range(fight, enemy)
    (x, y), gap = away_from(fight, actor, enemy), range_to(fight, actor, enemy)
    metres = min(actor.free_metres, move_to(fight, actor, x, y, 0).metres)
    metres = min(metres, reach + actor.stride - gap)  # It must still be able to attack in its next turn.
    if reach > their_range and metres > 0 and (gap <= their_range + their_walk or reach >= gap + metres):
        fight.plan.stands_still = True
        return move(x, y, metres)
    return end_turn()


@inline
def is_stalled(fight: Fight, actor: Combatant) -> bool:
    """Whoever closes in first tends to lose, so without this limit both sides would wait for ever."""
    return fight.now.round - fight.now.last_attack > weights_of(fight, actor).max_quiet_rounds


@inline
def is_short_of_time(fight: Fight, actor: Combatant) -> bool:
    """Whether waiting helps the enemy, which has a task or will soon win on time, or the fight has stalled."""
    deadline = fight.setup.round_limit if fight.setup.attacker == actor.side else 2 * limits.ROUNDS
    for number in range(fight.setup.objective_count if uses(fight, Feature.OBJECTIVES) else 0):
        objective = fight.setup.objectives[number]
        if objective.side != actor.side:
            deadline = min(deadline, objective.needed if objective.kind == ObjectiveKind.ROUNDS else 0)
    return is_stalled(fight, actor) | (deadline - fight.now.round < weights_of(fight, actor).min_rounds_left)
