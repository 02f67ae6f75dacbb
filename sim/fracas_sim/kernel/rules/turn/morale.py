"""Morale (N10). `ai/forced_actions.py` takes those who flee off the field."""

from fracas_sim.kernel.accessors import extra_of, stat_block_of
from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.action_kinds import RUN_AWAY, ActionKind
from fracas_sim.kernel.model.enums import CheckPurpose, Event, ExitKind
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.checks.checks import make_check
from fracas_sim.kernel.rules.predicates import holds


@noinline
def check_morale(fight: Fight, actor: Combatant) -> None:
    morale, extra = stat_block_of(fight, actor).morale, extra_of(fight, actor)
    is_tested = morale.outcome != 0 and not extra.fleeing and holds(fight, actor, morale.when, actor.index)
    if is_tested and not (morale.check.given and make_check(fight, actor, morale.check, actor, CheckPurpose.MORALE)):
        log_event(fight, Event.MORALE_BROKEN, actor, morale.outcome)
        extra.fleeing = morale.outcome == ExitKind.FLED
        if not extra.fleeing:
            fight.turn.forced_action = ActionKind.SURRENDER.value
    if extra.fleeing and not fight.turn.forfeit:
        fight.turn.forced_action = RUN_AWAY
