"""Hiding in cover (G2). The hidden cannot be targeted until they attack, leave it, or have an enemy within 2 m."""

from typing import Final

from fracas_sim.kernel.codes import Purpose
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.features import extra_of, is_fighting
from fracas_sim.kernel.field import distance, set_visible
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.rules.checks import make_check
from fracas_sim.kernel.rules.ground import cover_of
from fracas_sim.kernel.sheets import NOBODY, Check
from fracas_sim.kernel.state import Body, Fight

NOTICED_WITHIN: Final = 2


@rare
def could_be_hidden(fight: Fight, body: Body) -> bool:
    if cover_of(fight, body) == NOBODY:
        return False
    for who in range(fight.setup.count):
        other = fight.bodies[who]
        if other.side != body.side and is_fighting(fight, other) and distance(fight, body, other) <= NOTICED_WITHIN:
            return False
    return True


@rule
def can_hide(fight: Fight, actor: Body) -> bool:
    return not extra_of(fight, actor).hidden and could_be_hidden(fight, actor)


@rare
def hide(fight: Fight, actor: Body) -> None:
    check = fight.setup.ground[cover_of(fight, actor)].check
    if make_check(fight, actor, check, keenest_enemy(fight, actor, check), Purpose.HIDE):
        extra_of(fight, actor).hidden = True
        fight.now.hiders += 1
        set_visible(fight, actor, False)
        report(fight, Event.HID, actor)


@rare
def keenest_enemy(fight: Fight, actor: Body, check: Check) -> Body:
    """The standing enemy that is best at the attribute which the check is against."""
    keenest, best = actor, -(2**31)
    for who in range(fight.setup.count):
        enemy, score = fight.bodies[who], fight.sheets[who].attributes[check.against]
        if enemy.side != actor.side and is_fighting(fight, enemy) and score > best:
            keenest, best = enemy, score
    return keenest


@rare
def reveal(fight: Fight, body: Body) -> None:
    if extra_of(fight, body).hidden:
        extra_of(fight, body).hidden = False
        fight.now.hiders -= 1
        set_visible(fight, body, body.health > 0)
        report(fight, Event.REVEALED, body)


@rare
def look_around(fight: Fight, body: Body) -> None:
    """It has moved or stood up, so it may be seen, and may see the hidden."""
    if extra_of(fight, body).hidden and not could_be_hidden(fight, body):
        reveal(fight, body)
    for who in range(fight.setup.count if fight.now.hiders > 0 else 0):
        other = fight.bodies[who]
        if fight.extras[who].hidden and other.side != body.side and distance(fight, body, other) <= NOTICED_WITHIN:
            reveal(fight, other)


@rare
def expose_the_uncovered(fight: Fight) -> None:
    """An object has fallen, and any cover that it gave with it."""
    for who in range(fight.setup.count if fight.now.hiders > 0 else 0):
        if fight.extras[who].hidden and cover_of(fight, fight.bodies[who]) == NOBODY:
            reveal(fight, fight.bodies[who])


@rare
def muster_the_hidden(fight: Fight) -> None:
    for who in range(fight.setup.count):
        if fight.extras[who].hidden:
            body = fight.bodies[who]
            fight.now.hiders += 1
            set_visible(fight, body, False)
            if body.health == 0 or not could_be_hidden(fight, body):
                reveal(fight, body)
