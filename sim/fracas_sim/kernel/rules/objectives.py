"""Other ways to win (G6): a task finished by effort (D9) or successes (P9), or rounds lasted."""

from fracas_sim.kernel.codes import Amount, Goal, Purpose
from fracas_sim.kernel.dice import roll_amount, roll_d6s
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.field import distance_to
from fracas_sim.kernel.jit import rare
from fracas_sim.kernel.log import report
from fracas_sim.kernel.rules.checks import make_check
from fracas_sim.kernel.rules.ending import settle
from fracas_sim.kernel.rules.health import lose_health
from fracas_sim.kernel.rules.stalemate import note_progress
from fracas_sim.kernel.sheets import NOBODY
from fracas_sim.kernel.state import Body, Fight


@rare
def can_work(fight: Fight, actor: Body, number: int) -> bool:
    if number >= fight.setup.objective_count:
        return False
    task = fight.setup.objectives[number]
    return (task.side == actor.side) & (task.goal != Goal.ROUNDS) & (distance_to(fight, actor, task.x, task.y) <= 1)


@rare
def work(fight: Fight, actor: Body, number: int) -> None:
    now, task = fight.now, fight.setup.objectives[number]
    if make_check(fight, actor, task.test, actor, Purpose.TASK):
        now.done[number] += roll_d6s(fight, actor, 1, Amount.EFFORT) if task.goal == Goal.EFFORT else 1
        note_progress(fight, 1)
        report(fight, Event.PROGRESSED, actor, number, now.done[number])
        if now.done[number] >= task.needed:
            _meet(fight, number)
    elif task.setback.given:
        lose_health(fight, actor, roll_amount(fight, actor, task.setback, Amount.SETBACK, 0, NOBODY))
        settle(fight)


@rare
def count_rounds_lasted(fight: Fight) -> None:
    """As a round ends."""
    for number in range(fight.setup.objective_count):
        objective = fight.setup.objectives[number]
        if objective.goal == Goal.ROUNDS and fight.now.standing[objective.side] > 0:
            note_progress(fight, 1)
            if fight.now.round >= objective.needed:
                _meet(fight, number)


@rare
def _meet(fight: Fight, number: int) -> None:
    """If two sides meet one at once, it is a draw."""
    now, side = fight.now, fight.setup.objectives[number].side
    report(fight, Event.OBJECTIVE_MET, fight.bodies[0], number)
    now.winner = NOBODY if now.over and now.winner != side else side
    now.over = now.by_objective = True
