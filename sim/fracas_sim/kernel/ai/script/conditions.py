"""Evaluates the `when` of a script's line. It reads only what a player could see."""

from typing import Final

from fracas_sim.kernel.accessors import extra_of, is_fighting
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.reach import in_sight, is_known_enemy, is_unseen, range_to
from fracas_sim.kernel.model.script import EQUAL, GREATER, LESS, Predicate, Quantity, ScriptLine, Subject
from fracas_sim.kernel.model.setup import ARMOUR, BULLETS, NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.terrain.cover import cover_of

INFINITE: Final = 2**31  # An unlimited stock reads as more than any number in a script.


@noinline
def failed_groups(fight: Fight, actor: Combatant, line: ScriptLine, target: int) -> int:
    """A bit for each group with a false predicate, among those on `target`, or for NONE among all the others."""
    failed = 0
    for number in range(line.test_count):
        test = line.tests[number]
        if (test.subject == Subject.TARGET) == (target != NONE) and not failed & test.group:
            passed, subject = False, actor.index if target == NONE else target
            first, last = (0, fight.setup.count) if test.subject >= Subject.ALLY else (subject, subject + 1)
            for index in range(first, last):
                passed = passed or _passes(fight, actor, test, fight.combatants[index])
            failed |= test.group * (passed == test.negated)
    return failed


@inline
def _passes(fight: Fight, actor: Combatant, test: Predicate, combatant: Combatant) -> bool:
    if test.subject >= Subject.ALLY:
        is_ally = combatant.side == actor.side
        is_seen = combatant.health > 0 if is_ally else is_known_enemy(fight, actor, combatant.index)
        is_other = (combatant.index != actor.index) & (not combatant.is_object)
        if not ((is_ally == (test.subject == Subject.ALLY)) & is_other & (is_seen | (test.quantity == Quantity.DOWN))):
            return False
    value, number = _read_quantity(fight, actor, test, combatant), test.number
    if test.percent:
        value, number = 100 * value, number * extra_of(fight, combatant).full_health
    return test.outcomes & (LESS if value < number else EQUAL if value == number else GREATER) != 0


@inline
def _read_quantity(fight: Fight, actor: Combatant, test: Predicate, combatant: Combatant) -> int:
    now, extra, quantity = fight.now, extra_of(fight, combatant), test.quantity
    if quantity == Quantity.HEALTH:
        return combatant.health
    if quantity == Quantity.DISTANCE:
        return range_to(fight, actor, combatant)
    if quantity == Quantity.ROUND:
        return now.round
    if quantity == Quantity.AP:
        return actor.ap_left
    if quantity == Quantity.ALLIES:
        return now.standing[actor.side] - is_fighting(fight, actor)
    if quantity == Quantity.ENEMIES:
        enemies = 0
        for side in range(fight.setup.sides):
            enemies += now.standing[side] * (side != actor.side)
        return enemies
    if quantity == Quantity.BULLETS:
        return combatant.ammunition[BULLETS] if combatant.ammunition[BULLETS] >= 0 else INFINITE
    if quantity == Quantity.ARMOUR:
        durability = combatant.durability[ARMOUR]
        return durability if durability >= 0 else INFINITE * (combatant.reduction > 0)
    if quantity == Quantity.GRIT:
        return extra.grit
    if quantity == Quantity.HELD:
        return int(extra.held_by != NONE)
    if quantity == Quantity.HIDDEN:
        return int(extra.hidden)
    if quantity == Quantity.IN_COVER:
        return int(cover_of(fight, combatant) != NONE)
    if quantity == Quantity.IN_SIGHT:
        return int(_is_in_sight(fight, actor, combatant))
    if quantity == Quantity.DOWN:
        return int((combatant.health == 0) & (extra.left == 0))
    return 0 if test.source == NONE else (fight.active_conditions[combatant.index].sources >> test.source) & 1


@noinline
def _is_in_sight(fight: Fight, actor: Combatant, combatant: Combatant) -> bool:
    """Of the actor; or for the actor itself, of any enemy."""
    return not is_unseen(fight, actor) if combatant.index == actor.index else in_sight(fight, actor, combatant)
