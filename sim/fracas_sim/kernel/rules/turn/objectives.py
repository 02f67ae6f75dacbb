"""Other ways to win (G6): a task finished by effort (D9) or successes (P9), or rounds lasted."""

from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.dice import roll_amount, roll_d6s
from fracas_sim.kernel.geometry.reach import reaches_square
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import CheckPurpose, Event, ObjectiveKind, RollPurpose
from fracas_sim.kernel.model.setup import NONE, TASK_REACH
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.checks.checks import make_check
from fracas_sim.kernel.rules.damage.health import lose_health
from fracas_sim.kernel.rules.turn.stalemate import record_progress
from fracas_sim.kernel.rules.turn.victory import resolve_downed


@noinline
def is_at_task(fight: Fight, combatant: Combatant, number: int) -> bool:
    """Whether that objective is a task of its side, and within its reach."""
    task = fight.setup.objectives[number]
    is_own_task = (task.side == combatant.side) & (task.kind != ObjectiveKind.ROUNDS)
    return is_own_task and reaches_square(fight, combatant, task.x, task.y, TASK_REACH)


@noinline
def attempt_objective(fight: Fight, actor: Combatant, number: int) -> None:
    now, task = fight.now, fight.setup.objectives[number]
    if make_check(fight, actor, task.test, actor, CheckPurpose.TASK):
        now.done[number] += roll_d6s(fight, actor, 1, RollPurpose.EFFORT) if task.kind == ObjectiveKind.EFFORT else 1
        record_progress(fight, 1)
        log_event(fight, Event.PROGRESSED, actor, number, now.done[number])
        if now.done[number] >= task.needed:
            _complete_objective(fight, number)
    elif task.setback.given:
        lose_health(fight, actor, roll_amount(fight, actor, task.setback, RollPurpose.SETBACK))
        resolve_downed(fight)


@noinline
def count_rounds_lasted(fight: Fight) -> None:
    """As a round ends, advance the objectives of lasting a number of rounds."""
    for number in range(fight.setup.objective_count):
        objective = fight.setup.objectives[number]
        if objective.kind == ObjectiveKind.ROUNDS and fight.now.standing[objective.side] > 0:
            record_progress(fight, 1)
            if fight.now.round >= objective.needed:
                _complete_objective(fight, number)


@noinline
def _complete_objective(fight: Fight, number: int) -> None:
    """Its side wins. If two sides meet an objective at once, it is a draw."""
    now, side = fight.now, fight.setup.objectives[number].side
    log_event(fight, Event.OBJECTIVE_MET, fight.combatants[0], number)
    now.winner = NONE if now.over and now.winner != side else side
    now.over = now.by_objective = True
