"""Dying after the fight, for want of grit (P6) or of wounds (S7)."""

from fracas_sim.kernel.codes import Feature, Purpose
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.features import extra_of, uses
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.rules.checks import make_check
from fracas_sim.kernel.rules.standing import kill
from fracas_sim.kernel.state import Body, Fight


@rare
def tend_the_dying(fight: Fight) -> bool:
    """False if the budget ran out first. Each roll counts as an action, since one with much grit can roll for long."""
    now = fight.now
    while now.dying < fight.setup.count:
        body = fight.bodies[now.dying]
        if body.health > 0 or body.is_object or extra_of(fight, body).dead or extra_of(fight, body).left:
            now.dying += 1
        elif now.budget <= 0:
            return False
        elif uses(fight, Feature.WOUNDS):
            _await_help(fight, body)
            now.dying, now.budget = now.dying + 1, now.budget - 1
        else:
            now.dying, now.budget = now.dying + _cling_on(fight, body), now.budget - 1
    return True


@rule
def _cling_on(fight: Fight, body: Body) -> bool:
    """Whether that roll settled it. A failure costs 1 grit, and with none left it kills."""
    extra = extra_of(fight, body)
    if make_check(fight, body, fight.setup.dying, body, Purpose.DYING):
        return True
    if extra.grit == 0:
        kill(fight, body)
        return True
    extra.grit -= 1
    report(fight, Event.GRIT_LOST, body, extra.grit)
    return False


@rule
def _await_help(fight: Fight, body: Body) -> None:
    """Wounds that reach Life Points kill unless its side won. Wounds past them also call for Endurance."""
    extra = extra_of(fight, body)
    if extra.wounds >= extra.full_health:
        lives = fight.now.winner == body.side
        if lives and extra.wounds > extra.full_health:
            lives = make_check(fight, body, fight.setup.dying, body, Purpose.DYING)
        if not lives:
            kill(fight, body)
