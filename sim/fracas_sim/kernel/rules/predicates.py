"""Evaluates the test of a script's line, an ability or morale. It reads only what a player could see."""

from typing import Final

from fracas_sim.kernel.accessors import current_actor, extra_of, is_absent, is_fighting, stat_block_of
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.reach import in_range, in_sight, is_known_enemy, is_unseen, range_to
from fracas_sim.kernel.model.script import EQUAL, GREATER, LESS, Predicate, Predicates, Quantity, Subject
from fracas_sim.kernel.model.setup import ARMOUR, BULLETS, NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.weapons import first_usable, weapon_of
from fracas_sim.kernel.rules.terrain.cover import cover_of

INFINITE: Final = 2**31  # An unlimited stock reads as more than any number in a script.


@inline
def holds(fight: Fight, actor: Combatant, when: Predicates, target: int) -> bool:
    if when.count == 0:
        return True
    return when.groups & ~(failed_groups(fight, actor, when, NONE) | failed_groups(fight, actor, when, target)) != 0


@noinline
def failed_groups(fight: Fight, actor: Combatant, when: Predicates, target: int) -> int:
    """A bit for each group with a false predicate, among those on `target`, or for NONE among all the others."""
    failed = 0
    for number in range(when.count):
        test = when.items[number]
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
        is_other = (combatant.index != actor.index) & (not (combatant.is_object | is_absent(fight, combatant)))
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
        return actor.ap_left * (not fight.turn.forfeit)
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
        return durability if durability >= 0 else INFINITE * _wears_armour(fight, combatant)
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
    if quantity > Quantity.IN_SIGHT:
        return _read_stat_block_quantity(fight, actor, quantity, combatant)
    return 0 if test.source == NONE else (fight.active_conditions[combatant.index].sources >> test.source) & 1


@noinline
def _is_in_sight(fight: Fight, actor: Combatant, combatant: Combatant) -> bool:
    """Of the actor; or for the actor itself, of any enemy."""
    return not is_unseen(fight, actor) if combatant.index == actor.index else in_sight(fight, actor, combatant)


@inline
def _wears_armour(fight: Fight, combatant: Combatant) -> bool:
    stats = stat_block_of(fight, combatant)
    return combatant.reduction + stats.armour_threshold + stats.armour_defence > 0


@noinline
def _read_stat_block_quantity(fight: Fight, actor: Combatant, quantity: int, combatant: Combatant) -> int:
    extra, attack, slot = extra_of(fight, combatant), fight.triggers.attack, first_usable(combatant)
    if quantity == Quantity.LOADED:
        return extra.loaded[slot] if weapon_of(fight, combatant, slot).clip > 0 else INFINITE
    if quantity == Quantity.PLOT_POINTS:
        return extra.plot_points
    if quantity == Quantity.ENGAGED or quantity == Quantity.BESIDE_ALLY:
        return int(_has_neighbour(fight, actor, combatant, quantity == Quantity.BESIDE_ALLY))
    if quantity == Quantity.ROBOT:
        return int(stat_block_of(fight, combatant).robot)
    if quantity == Quantity.AIMED_AT:
        return int(actor.aimed_at == combatant.index)
    if quantity == Quantity.AIMING:
        return int((combatant.aimed_at != NONE) | (combatant.aim != 0))
    if quantity == Quantity.YET_TO_ACT:
        return int(fight.turn.has_ended | (combatant.place > current_actor(fight).place))
    if quantity == Quantity.MELEE:
        return int(attack.melee)
    return attack.total if quantity == Quantity.ROLL else attack.margin


@inline
def _has_neighbour(fight: Fight, actor: Combatant, combatant: Combatant, wants_ally: bool) -> bool:
    """Whether an ally of it is within 1 m, or else an enemy of it other than the actor."""
    for index in range(fight.setup.count):
        other, ignored = fight.combatants[index], combatant if wants_ally else actor
        fits = ((other.side == combatant.side) == wants_ally) & (index != ignored.index) & is_fighting(fight, other)
        if fits and in_range(fight, combatant, other, 1):
            return True
    return False
