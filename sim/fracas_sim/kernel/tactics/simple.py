"""The `simple` style (T). It is the yardstick for exact answers and for speed, so it never changes."""

from fracas_sim.kernel.actions import Action, act, attack, end_turn, move
from fracas_sim.kernel.codes import Feature, Turn, Verb
from fracas_sim.kernel.features import uses
from fracas_sim.kernel.field import distance_to, square_of
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.machine import lowest_bit
from fracas_sim.kernel.rules.attack import can_attack
from fracas_sim.kernel.rules.blast import is_caught
from fracas_sim.kernel.rules.grapple import is_held
from fracas_sim.kernel.rules.hiding import NOTICED_WITHIN
from fracas_sim.kernel.rules.movement import metres_left
from fracas_sim.kernel.rules.weapons import first_usable, weapon_of
from fracas_sim.kernel.sheets import FISTS, NOBODY, Weapon
from fracas_sim.kernel.state import Body, Fight
from fracas_sim.kernel.tactics.targets import nearest_hidden, needs_target, ordered_target


@rule
def choose_simple(fight: Fight, actor: Body) -> Action:
    """With each new target or weapon, close in. Then attack while it can pay."""
    now, slot = fight.now, first_usable(actor)
    if uses(fight, Feature.ACTIONS) and now.ap == 0 and fight.setup.turn == Turn.MOVE_AND_ACTION:
        return end_turn()
    if uses(fight, Feature.GROUND | Feature.BLASTS):
        if needs_target(fight):
            now.target = ordered_target(fight, actor)
        if needs_target(fight):
            return seek(fight, actor)
        slot = _first_safe(fight, actor)
    weapon = weapon_of(fight, actor, slot)
    if now.weapon != slot:
        if needs_target(fight):
            now.target = ordered_target(fight, actor)
        now.weapon = slot
        approach = close_in(fight, actor, fight.bodies[now.target], weapon.range)
        if approach.metres > 0 or uses(fight, Feature.SCRIPTS):  # Even a step to nowhere has a script read afresh.
            return approach
    if uses(fight, Feature.ANY) and not can_attack(fight, actor, fight.bodies[now.target], weapon):
        return struggle_on(fight, actor, fight.bodies[now.target], weapon.range)
    return attack(now.target, slot) if now.ap >= weapon.cost else end_turn()


@rule
def close_in(fight: Fight, actor: Body, target: Body, within: int) -> Action:
    """Move until the target is that near, or it can go no further. That may be no distance at all."""
    x, y = square_of(fight, target)
    return move(x, y, max(0, min(distance_to(fight, actor, x, y) - within, metres_left(fight, actor))))


@rare
def struggle_on(fight: Fight, actor: Body, target: Body, within: int) -> Action:
    """It cannot attack: try to escape a hold, or else get nearer, or else end the turn."""
    if is_held(fight, actor) and fight.now.ap >= fight.setup.usual_cost:
        return act(Verb.ESCAPE, 0, 0)
    approach = close_in(fight, actor, target, within)
    return approach if approach.metres > 0 else end_turn()


@rare
def seek(fight: Fight, actor: Body) -> Action:
    """It sees no enemy, so it walks toward the nearest hidden one."""
    return struggle_on(fight, actor, nearest_hidden(fight, actor), NOTICED_WITHIN)


@rare
def _first_safe(fight: Fight, actor: Body) -> int:
    """The first usable weapon with no blast that would catch its own side."""
    slots = actor.usable
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        if not _catches_own_side(fight, actor, fight.bodies[fight.now.target], weapon_of(fight, actor, slot)):
            return slot
    return FISTS


@rule
def _catches_own_side(fight: Fight, actor: Body, target: Body, weapon: Weapon) -> bool:
    for who in range(fight.setup.count if weapon.blast != NOBODY else 0):
        if fight.bodies[who].side == actor.side and is_caught(fight, fight.bodies[who], target, weapon.blast):
            return True
    return weapon.range <= weapon.blast  # It would have to walk into the blast itself.
