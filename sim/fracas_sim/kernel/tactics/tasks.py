"""When `tactical` goes for an objective: when that should win sooner than fighting would."""

import math
from typing import Final

from fracas_sim.kernel.actions import Action, act, end_turn, is_legal, move
from fracas_sim.kernel.codes import Goal, Turn, Verb
from fracas_sim.kernel.features import is_fighting
from fracas_sim.kernel.field import distance_to
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.rules.action_points import ap_for_turn
from fracas_sim.kernel.rules.movement import metres_left
from fracas_sim.kernel.sheets import NOBODY
from fracas_sim.kernel.state import Body, Fight
from fracas_sim.kernel.tactics.odds import chance_of
from fracas_sim.kernel.tactics.terrain import best_route
from fracas_sim.kernel.tactics.worth import weigh_the_stakes

SHARE_THAT_TELLS: Final = 0.6  # Of a side's threat, after armour, walking and overkill.
UNANSWERED_FIRE: Final = 0.5  # Between even sides, a task must take less than this share of the fight.
LEAST_DISCOUNT: Final = 0.35


@rare
def quickest_objective(fight: Fight, actor: Body) -> int:
    """NOBODY if the quickest way to win is to fight."""
    stakes = weigh_the_stakes(fight, actor)
    to_win, to_lose = stakes.their_rounds / SHARE_THAT_TELLS, stakes.our_rounds / (SHARE_THAT_TELLS * stakes.exchange)
    # Fighting thins the enemy's fire and working does not, so a side that is winning needs a far quicker task.
    discount = max(LEAST_DISCOUNT, min(1.0, UNANSWERED_FIRE * to_win / to_lose))
    quickest, least = NOBODY, to_win
    for number in range(fight.setup.objective_count):
        objective = fight.setup.objectives[number]
        if objective.side == actor.side:
            rounds = _rounds_to_meet(fight, actor, number) / (1.0 if objective.goal == Goal.ROUNDS else discount)
            if rounds < least:
                quickest, least = number, rounds
    return quickest


@rule
def _rounds_to_meet(fight: Fight, actor: Body, number: int) -> float:
    """A task goes faster for the allies who are at it, or no further from it than the actor."""
    task = fight.setup.objectives[number]
    if task.goal == Goal.ROUNDS:
        return float(task.needed - fight.now.round + 1)
    if task.cost > ap_for_turn(actor, fight.setup.bonus_ap_cap):
        return math.inf
    metres, pace = max(0, distance_to(fight, actor, task.x, task.y) - 1), 1e-6
    a_turn = max(1, actor.ap + (fight.setup.turn == Turn.MOVE_AND_ACTION)) * actor.stride
    for who in range(fight.setup.count):
        ally = fight.bodies[who]
        is_near = distance_to(fight, ally, task.x, task.y) <= metres + 1 + a_turn
        if ally.side == actor.side and is_fighting(fight, ally) and is_near:
            pace += chance_of(fight, ally, task.test, ally) * max(0, ally.ap) / task.cost
    pace *= 3.5 if task.goal == Goal.EFFORT else 1.0
    return metres / (a_turn + 1e-6) + (task.needed - fight.now.done[number]) / pace


@rare
def pursue(fight: Fight, actor: Body, number: int) -> Action:
    """Walk to the task and work on it."""
    task = fight.setup.objectives[number]
    metres = min(distance_to(fight, actor, task.x, task.y) - 1, metres_left(fight, actor))
    if metres > 0:
        return best_route(fight, actor, move(task.x, task.y, metres), 1)
    return act(Verb.WORK, 0, number) if is_legal(fight, actor, Verb.WORK.value, actor, number) else end_turn()
