"""How `tactical` keeps its distance: it lets the enemy make the last walk, and backs away with metres to spare."""

from typing import Final

from fracas_sim import limits
from fracas_sim.kernel.actions import Action, end_turn, move
from fracas_sim.kernel.codes import Feature, Goal, Turn
from fracas_sim.kernel.features import uses
from fracas_sim.kernel.field import away_from, distance, distance_to, nearest
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.rules.action_points import bankable
from fracas_sim.kernel.rules.movement import metres_left
from fracas_sim.kernel.rules.weapons import weapon_of
from fracas_sim.kernel.sheets import Weapon
from fracas_sim.kernel.state import Body, Fight
from fracas_sim.kernel.tactics.worth import menace_of

QUIET_ROUNDS: Final = 2
ROUNDS_TO_SPARE: Final = 10


@rule
def _strikes_within(fight: Fight, body: Body) -> tuple[int, int]:
    """The range of its best weapon, and how far it can walk in a turn and still attack with that."""
    weapon = weapon_of(fight, body, menace_of(fight, body).weapon)
    return weapon.range, body.stride if uses(fight, Feature.ACTIONS) else body.ap - weapon.cost


@rule
def metres_worth_walking(fight: Fight, actor: Body, target: Body, weapon: Weapon, gap: int) -> int:
    """In a turn with no attack. What it can put off at no loss, it does, which leaves the enemy further to come."""
    now = fight.now
    if is_in_a_hurry(fight, actor):
        return gap
    if not uses(fight, Feature.ACTIONS):
        return now.ap - bankable(fight, now.ap) + now.free_metres  # A banked AP covers a metre next turn too.
    their_range, their_walk = _strikes_within(fight, target)
    backs_away = their_walk * (their_range > weapon.range)
    metres = gap + backs_away - actor.stride  # Next turn's first move covers the rest.
    if fight.setup.turn == Turn.TWO_ACTIONS:
        metres = actor.stride * min(1, now.ap) + now.free_metres
    if now.last_attack + 1 < now.round + (now.round == fight.setup.first_round) and their_range <= weapon.range:
        metres = min(metres, distance(fight, actor, target) - their_range - their_walk - 1)
    return metres


@rare
def step_back(fight: Fight, actor: Body, weapon: Weapon) -> Action:
    """With its free metres, away from the nearest enemy, if that leaves it unable to strike in its next turn."""
    enemy = fight.bodies[nearest(fight, actor)]
    their_range, their_walk = _strikes_within(fight, enemy)
    (x, y), gap = away_from(fight, actor, enemy), distance(fight, actor, enemy)
    needed = their_range + their_walk + 1 - gap
    metres = min(fight.now.free_metres, metres_left(fight, actor), distance_to(fight, actor, x, y))
    metres = min(metres, weapon.range + actor.stride - gap)  # It must be able to strike in its own.
    if weapon.range > their_range and metres > 0 and (needed > 0 or weapon.range >= gap + metres):
        fight.now.stands_still = True
        return move(x, y, metres)
    return end_turn()


@rule
def is_stalled(fight: Fight) -> bool:
    """Whoever closes in first tends to lose, so good players would wait for ever. After two quiet rounds they close."""
    return fight.now.round - fight.now.last_attack > QUIET_ROUNDS


@rule
def is_in_a_hurry(fight: Fight, actor: Body) -> bool:
    """Time is on the enemy's side if that has a task, or will soon have lasted long enough."""
    deadline = fight.setup.round_limit if fight.setup.attacker == actor.side else 2 * limits.ROUNDS
    for number in range(fight.setup.objective_count if uses(fight, Feature.OBJECTIVES) else 0):
        objective = fight.setup.objectives[number]
        if objective.side != actor.side:
            deadline = min(deadline, objective.needed if objective.goal == Goal.ROUNDS else 0)
    return is_stalled(fight) | (deadline - fight.now.round < ROUNDS_TO_SPARE)
