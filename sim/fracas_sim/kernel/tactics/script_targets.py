"""Whom a script's line is aimed at."""

import math

from fracas_sim.kernel.features import is_fighting, sheet_of
from fracas_sim.kernel.field import can_target, distance
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.random import below
from fracas_sim.kernel.rules.abilities import ability_of, affects
from fracas_sim.kernel.rules.grapple import is_held
from fracas_sim.kernel.rules.movement import metres_left
from fracas_sim.kernel.rules.weapons import is_usable
from fracas_sim.kernel.scripts import Among, Deed, Line, Pick
from fracas_sim.kernel.sheets import NOBODY
from fracas_sim.kernel.state import Body, Fight
from fracas_sim.kernel.tactics.script_tests import failed_groups
from fracas_sim.kernel.tactics.worth import threat_of


@rare
def pick_target(fight: Fight, actor: Body, line: Line, groups: int, reach: int, kept: int) -> int:
    """The best of those that the line fits, then the nearest, then the first listed. NOBODY if there is none.

    The line's last target in this turn is kept while it fits, or walking toward the farthest would never arrive.
    """
    chosen, best, least, found = NOBODY, -math.inf, 0, 0
    can_walk = metres_left(fight, actor) > 0
    for who in range(fight.setup.count):
        body = fight.bodies[who]
        gap = distance(fight, actor, body)
        if not (can_walk or gap <= reach) or not _is_open_to(fight, actor, line, body):
            continue
        if groups & ~failed_groups(fight, actor, line, who) == 0:
            continue
        if who == kept and line.pick != Pick.NEAREST:
            return who
        score, found = 0.0, found + 1
        if line.pick == Pick.FARTHEST:
            score = float(gap)
        elif line.pick == Pick.DEADLIEST:
            score = threat_of(fight, body)
        elif line.pick == Pick.RANDOM:
            score = float(found) if below(fight, found) == 0 else -1.0  # The n-th takes over one time in n.
        elif line.pick != Pick.NEAREST:
            score = float(body.health if line.pick == Pick.STRONGEST else -body.health)
        if score > best or (score == best and gap < least):
            chosen, best, least = who, score, gap
    return chosen


@rule
def _is_open_to(fight: Fight, actor: Body, line: Line, body: Body) -> bool:
    """Whether the deed could be done to it from near enough. An object must be named."""
    is_self, is_ally = body.index == actor.index, body.side == actor.side
    if line.among == Among.SELF:
        return is_self
    if body.is_object if line.named == NOBODY else line.named != body.index:
        return False
    if not (can_target(fight, actor, body.index) if line.among == Among.ENEMIES else is_ally):
        return False
    if is_self and line.among == Among.ALLIES:
        return False
    if line.deed == Deed.USE:
        return affects(fight, actor, ability_of(fight, actor, line.slot), body, body)
    if line.deed == Deed.GRAPPLE:
        return not (body.is_object | is_held(fight, body) | sheet_of(fight, body).vehicle)
    if line.deed == Deed.SEIZE:
        return not body.is_object and first_prize(fight, body) != NOBODY
    if line.deed == Deed.ASSIST:
        return is_fighting(fight, body) & (body.bonus_ap < fight.setup.bonus_ap_cap)
    return body.health > 0


@rare
def first_prize(fight: Fight, body: Body) -> int:
    """Its first weapon that can be seized, or NOBODY."""
    for slot in range(sheet_of(fight, body).weapon_count):
        if is_usable(body, slot) and body.durability[slot] > 0:
            return slot
    return NOBODY
