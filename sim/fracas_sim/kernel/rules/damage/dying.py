"""Dying after the fight, from a lack of grit (P6) or from wounds (S7)."""

from fracas_sim.kernel.accessors import extra_of, uses
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import CheckPurpose, Event, Feature
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.checks.checks import make_check
from fracas_sim.kernel.rules.turn.status import kill


@noinline
def resolve_dying(fight: Fight) -> bool:
    """False if the budget ran out first. Each roll counts as an action, since much grit can mean very many rolls."""
    now = fight.now
    while now.dying < fight.setup.count:
        combatant, extra = fight.combatants[now.dying], fight.extras[now.dying]
        if combatant.health > 0 or combatant.is_object or extra.dead or extra.left:
            now.dying += 1
        elif now.budget <= 0:
            return False
        elif uses(fight, Feature.WOUNDS):
            _roll_for_aid(fight, combatant)
            now.dying, now.budget = now.dying + 1, now.budget - 1
        else:
            now.dying, now.budget = now.dying + _roll_to_survive(fight, combatant), now.budget - 1
    return True


@inline
def _roll_to_survive(fight: Fight, combatant: Combatant) -> bool:
    """One Guts roll (P6). A failure costs 1 grit, or with none left kills. Returns whether it has finished rolling."""
    extra = extra_of(fight, combatant)
    if make_check(fight, combatant, fight.setup.dying, combatant, CheckPurpose.DYING):
        return True
    if extra.grit == 0:
        kill(fight, combatant)
        return True
    extra.grit -= 1
    log_event(fight, Event.GRIT_LOST, combatant, extra.grit)
    return False


@inline
def _roll_for_aid(fight: Fight, combatant: Combatant) -> None:
    """Wounds that reach Life Points kill unless its side won. Wounds past them also call for Endurance (S7)."""
    extra = extra_of(fight, combatant)
    if extra.wounds >= extra.full_health:
        lives = fight.now.winner == combatant.side
        if lives and extra.wounds > extra.full_health:
            lives = make_check(fight, combatant, fight.setup.dying, combatant, CheckPurpose.DYING)
        if not lives:
            kill(fight, combatant)
