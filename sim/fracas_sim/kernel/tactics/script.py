"""The `script` style: before each action, the first line that holds and can be done. With none, the turn ends.

No script can make a turn endless, because a line gives only an action that is paid for or limited (C12).
"""

from fracas_sim.kernel.actions import Action, act, attack, end_turn, is_legal, move
from fracas_sim.kernel.codes import Feature, Ground, Target, Verb, When
from fracas_sim.kernel.features import extra_of, sheet_of, uses
from fracas_sim.kernel.field import (
    away_from,
    distance,
    distance_to,
    is_inside,
    nearest,
    nearest_square,
    square_of,
    toward,
)
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.rules.abilities import ability_of, ready_abilities
from fracas_sim.kernel.rules.assist import ASSIST_METRES
from fracas_sim.kernel.rules.attack import can_attack
from fracas_sim.kernel.rules.ground import cover_of, patch_at, still_lasts
from fracas_sim.kernel.rules.leaving import can_flee, nearest_edge
from fracas_sim.kernel.rules.movement import metres_left
from fracas_sim.kernel.rules.weapons import can_wield, is_usable, weapon_of
from fracas_sim.kernel.scripts import Deed, Line
from fracas_sim.kernel.sheets import FISTS, MUTATION, NOBODY
from fracas_sim.kernel.state import Body, Fight
from fracas_sim.kernel.tactics.script_targets import first_prize, pick_target
from fracas_sim.kernel.tactics.script_tests import failed_groups
from fracas_sim.kernel.tactics.simple import choose_simple
from fracas_sim.kernel.tactics.tactical import ask_tactical
from fracas_sim.kernel.tactics.terrain import best_route


@rare
def follow_script(fight: Fight, actor: Body) -> Action:
    now, number = fight.now, actor.orders.script
    while True:
        line = fight.lines[number]
        groups = line.groups & ~failed_groups(fight, actor, line, NOBODY)
        kept = now.target if now.line == number else NOBODY
        if groups and line.deed >= Deed.SIMPLE:
            if now.line != number:
                now.target = now.weapon = NOBODY
            action = _hand_over(fight, actor, line)
            break
        if groups:
            if line.deed <= Deed.RETREAT:
                action, target = _on_someone(fight, actor, line, groups, kept)
            else:
                action, target = _on_its_own(fight, actor, line), NOBODY
            if action.verb != Verb.UNDECIDED:
                now.target, now.weapon = target, NOBODY
                break
        if line.is_last:
            return end_turn()
        number += 1
    now.line = number
    fight.firings[line.counter] += (action.verb != Verb.MOVE) | (action.metres > 0)  # `simple` may step nowhere.
    return action


@rule
def _hand_over(fight: Fight, actor: Body, line: Line) -> Action:
    if line.deed == Deed.TACTICAL:
        return ask_tactical(fight, actor)
    if fight.now.target == NOBODY and actor.orders.target == Target.BEST:  # Which `simple` cannot judge.
        fight.now.target = nearest(fight, actor)
    return choose_simple(fight, actor)


@rule
def _nothing() -> Action:
    return act(Verb.UNDECIDED, 0, 0)


@rule
def _on_someone(fight: Fight, actor: Body, line: Line, groups: int, kept: int) -> tuple[Action, int]:
    """Walk into reach, and do it. Gives the target too."""
    deed, slot, reach = line.deed, line.slot, line.metres
    if deed == Deed.ATTACK:
        slot = _first_plain_weapon(fight, actor) if slot == NOBODY else slot
        if not can_wield(actor, slot):
            return _nothing(), NOBODY
        reach = weapon_of(fight, actor, slot).range
    elif deed == Deed.USE:
        is_owned = slot != MUTATION or extra_of(fight, actor).mutation == line.mutation
        if not (is_owned and (ready_abilities(fight, actor, When.CHOSEN) >> slot) & 1):
            return _nothing(), NOBODY
        reach = ability_of(fight, actor, slot).range
    elif deed <= Deed.ASSIST:
        reach = ASSIST_METRES if deed == Deed.ASSIST else weapon_of(fight, actor, FISTS).range
    who = pick_target(fight, actor, line, groups, reach, kept)
    if who == NOBODY:
        return _nothing(), who
    target = fight.bodies[who]
    gap, (x, y) = distance(fight, actor, target), square_of(fight, target)
    if deed == Deed.RETREAT:
        x, y = away_from(fight, actor, target)
        return _step(fight, actor, move(x, y, min(reach - gap, distance_to(fight, actor, x, y)))), who
    if gap > reach or deed == Deed.APPROACH:
        return _walk(fight, actor, x, y, reach), who
    if deed == Deed.ATTACK:
        return attack(who, slot) if can_attack(fight, actor, target, weapon_of(fight, actor, slot)) else _nothing(), who
    slot = first_prize(fight, target) if deed == Deed.SEIZE else slot
    return Action(line.verb, who, slot, 0, 0, 0) if is_legal(fight, actor, line.verb, target, slot) else _nothing(), who


@rule
def _first_plain_weapon(fight: Fight, actor: Body) -> int:
    """A blast catches friends too, so it must be named."""
    for slot in range(sheet_of(fight, actor).weapon_count):
        if is_usable(actor, slot) and weapon_of(fight, actor, slot).blast == NOBODY:
            return slot
    return FISTS


@rule
def _on_its_own(fight: Fight, actor: Body, line: Line) -> Action:
    deed = line.deed
    if deed == Deed.END_TURN:
        return end_turn()
    if line.verb != Verb.UNDECIDED and is_legal(fight, actor, line.verb, actor, line.slot):
        return Action(line.verb, 0, line.slot, 0, 0, 0)
    x, y = nearest_square(fight.now.edges, line.x, line.y)
    if deed == Deed.TAKE_COVER:
        x, y = _nearest_cover(fight, actor)
    elif deed == Deed.FLEE and not can_flee(fight, actor):
        x, y = nearest_edge(fight, actor)
    elif deed >= Deed.FLEE:
        return _nothing()
    return _walk(fight, actor, x, y, line.metres)


@rule
def _nearest_cover(fight: Fight, actor: Body) -> tuple[int, int]:
    """Its own square, if that is cover or there is none."""
    (x, y), least = square_of(fight, actor), 2**62
    best = x, y
    for number in range(fight.setup.patch_count if cover_of(fight, actor) == NOBODY else 0):
        patch = fight.setup.ground[number]
        to_x, to_y = nearest_square(patch.edges, x, y)
        is_open = patch.kind == Ground.COVER and still_lasts(fight, patch) and is_inside(fight.now.edges, to_x, to_y)
        if is_open and distance_to(fight, actor, to_x, to_y) < least:
            best, least = (to_x, to_y), distance_to(fight, actor, to_x, to_y)
    return best


@rare
def _walk(fight: Fight, actor: Body, x: int, y: int, within: int) -> Action:
    """Until it is that near the square, round bad ground where that is cheaper."""
    step = move(x, y, min(distance_to(fight, actor, x, y) - within, metres_left(fight, actor)))
    if uses(fight, Feature.GROUND) and step.metres > 0:
        step = best_route(fight, actor, step, within)
    return _step(fight, actor, step)


@rare
def _step(fight: Fight, actor: Body, step: Action) -> Action:
    """As much of the move as it has metres for. Nothing if it cannot pay for the first, which may cost two."""
    (x, y), left = square_of(fight, actor), metres_left(fight, actor)
    toll = patch_at(fight, toward(x, step.x, 1), toward(y, step.y, 1), Ground.DIFFICULT) != NOBODY
    return move(step.x, step.y, min(step.metres, left)) if step.metres > 0 and left > toll else _nothing()
