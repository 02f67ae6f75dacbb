"""`tactical` goes for an objective when that should win sooner than fighting would."""

import math

from fracas_sim.kernel.accessors import extra_of, is_fighting, uses, weights_of
from fracas_sim.kernel.actions.action import Action, act, end_turn, no_action
from fracas_sim.kernel.actions.legal import is_legal
from fracas_sim.kernel.actions.moves import move_or_door, move_to, reroute, withdraw_before
from fracas_sim.kernel.ai.evaluation.expected_damage import chance_of
from fracas_sim.kernel.ai.evaluation.threat import balance_of
from fracas_sim.kernel.ai.tactical.map_moves import is_hopeless_lock
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.reach import metres_to_square
from fracas_sim.kernel.model.action_kinds import NO_ACTION, ActionKind
from fracas_sim.kernel.model.enums import Feature, ObjectiveKind
from fracas_sim.kernel.model.plans import OBJECTIVES
from fracas_sim.kernel.model.setup import NONE, TASK_REACH
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.turn.action_points import action_cost, ap_for_turn


@noinline
def quickest_objective(fight: Fight, actor: Combatant) -> int:
    """NONE if the quickest way to win is to fight."""
    balance, weights = balance_of(fight, actor), weights_of(fight, actor)
    factor = extra_of(fight, actor).preferences.use_factors[OBJECTIVES]
    to_win = balance.their_rounds / weights.effective_threat
    to_lose = balance.our_rounds / (weights.effective_threat * balance.exchange_rate)
    # Fighting lowers the enemy's damage and working does not, so a side that is winning needs a far quicker task.
    task_share = max(weights.min_task_time_share, min(1.0, weights.task_time_share * to_win / to_lose))
    quickest, fewest = NONE, to_win * factor * factor
    for number in range(fight.setup.objective_count):
        objective = fight.setup.objectives[number]
        if objective.side == actor.side:
            share = 1.0 if objective.kind == ObjectiveKind.ROUNDS else task_share
            rounds = _rounds_to_complete(fight, actor, number) / share
            if rounds < fewest:
                quickest, fewest = number, rounds
    return quickest


@inline
def _rounds_to_complete(fight: Fight, actor: Combatant, number: int) -> float:
    """Allies help with a task if they would reach it no more than a turn after the actor."""
    task = fight.setup.objectives[number]
    if task.kind == ObjectiveKind.ROUNDS:
        return float(task.needed - fight.now.round + 1)
    if action_cost(fight, actor, task.cost) > ap_for_turn(actor, actor.bonus_ap_cap):
        return math.inf
    metres, progress_per_round = metres_to_square(fight, actor, task.x, task.y, TASK_REACH), 1e-6
    metres_per_turn = max(1, actor.ap + uses(fight, Feature.MOVE_AND_ACTION)) * actor.stride
    for who in range(fight.setup.count):
        ally = fight.combatants[who]
        is_near = metres_to_square(fight, ally, task.x, task.y, TASK_REACH) <= metres + metres_per_turn
        if ally.side == actor.side and is_fighting(fight, ally) and is_near:
            progress_per_round += (
                chance_of(fight, ally, task.test, ally) * max(0, ally.ap) / action_cost(fight, ally, task.cost)
            )
    progress_per_round *= 3.5 if task.kind == ObjectiveKind.EFFORT else 1.0  # A success adds 1d6 effort.
    return metres / (metres_per_turn + 1e-6) + (task.needed - fight.now.done[number]) / progress_per_round


@noinline
def pursue_task(fight: Fight, actor: Combatant, number: int) -> Action:
    """Walk to the task and work on it. No action, if on a map enemies or a lock keep it from getting there."""
    task, work = fight.setup.objectives[number], act(ActionKind.WORK.value, 0, number)
    step = move_to(fight, actor, task.x, task.y, TASK_REACH)
    if uses(fight, Feature.MAP) and fight.paths.route.is_blocked:
        return no_action()
    if step.metres > 0:
        return withdraw_before(fight, actor, reroute(fight, actor, step, TASK_REACH), 0)
    action = work if is_legal(fight, actor, work) else move_or_door(fight, actor, step)
    if uses(fight, Feature.MAP) and is_hopeless_lock(fight, actor, action):
        return no_action()
    return end_turn() if action.kind == NO_ACTION else action
