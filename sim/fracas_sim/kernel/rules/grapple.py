"""Holds, escapes and seizing a weapon (G1, F9)."""

from fracas_sim.kernel.codes import Feature, Purpose
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.features import extra_of, sheet_of, uses
from fracas_sim.kernel.field import can_target, distance
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.rules.checks import make_check
from fracas_sim.kernel.rules.hiding import reveal
from fracas_sim.kernel.rules.weapons import is_usable, rearm, weapon_of
from fracas_sim.kernel.sheets import FISTS, NOBODY
from fracas_sim.kernel.state import Body, Fight


@rule
def is_held(fight: Fight, body: Body) -> bool:
    """The held cannot move or make ranged attacks."""
    return uses(fight, Feature.MANOEUVRES) and extra_of(fight, body).held_by != NOBODY


@rule
def _can_reach(fight: Fight, actor: Body, target: Body) -> bool:
    is_near = distance(fight, actor, target) <= weapon_of(fight, actor, FISTS).range
    return is_near & can_target(fight, actor, target.index) & (not target.is_object)


@rare
def can_grapple(fight: Fight, actor: Body, target: Body) -> bool:
    return _can_reach(fight, actor, target) and not is_held(fight, target) and not sheet_of(fight, target).vehicle


@rare
def can_seize(fight: Fight, actor: Body, target: Body, slot: int) -> bool:
    """Claws and the like, which have no durability, cannot be taken."""
    return _can_reach(fight, actor, target) and slot < FISTS and is_usable(target, slot) and target.durability[slot] > 0


@rare
def grapple(fight: Fight, actor: Body, target: Body) -> None:
    reveal(fight, actor)
    if make_check(fight, actor, fight.setup.grapple, target, Purpose.GRAPPLE):
        extra_of(fight, target).held_by, extra_of(fight, actor).holding = actor.index, True
        report(fight, Event.GRAPPLED, target, actor.index, NOBODY)


@rare
def seize(fight: Fight, actor: Body, target: Body, slot: int) -> None:
    reveal(fight, actor)
    if make_check(fight, actor, fight.setup.grapple, target, Purpose.GRAPPLE):
        target.seized |= 1 << slot
        rearm(fight, target)
        report(fight, Event.GRAPPLED, target, actor.index, slot)


@rare
def escape(fight: Fight, actor: Body) -> None:
    if make_check(fight, actor, fight.setup.grapple, fight.bodies[extra_of(fight, actor).held_by], Purpose.ESCAPE):
        _release(fight, actor)


@rare
def break_holds(fight: Fight, body: Body) -> None:
    """It has moved or gone down, so it holds nobody and nobody holds it."""
    extra = extra_of(fight, body)
    if extra.held_by != NOBODY:
        _release(fight, body)
    for who in range(fight.setup.count if extra.holding else 0):
        if fight.extras[who].held_by == body.index:
            _release(fight, fight.bodies[who])
    extra.holding = False


@rule
def _release(fight: Fight, body: Body) -> None:
    extra_of(fight, body).held_by = NOBODY
    fight.now.weapon = NOBODY  # Whatever the actor had in mind, it thinks again.
    report(fight, Event.RELEASED, body)
