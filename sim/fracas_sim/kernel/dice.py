"""Rolling for damage and other amounts, with exploding dice (F3), advantage (F6), rerolls and dice that are kept."""

from typing import Final, NamedTuple

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.compiler.intrinsics import select, u64, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event, Feature, RollPurpose
from fracas_sim.kernel.model.setup import NONE, DiceTerm, ModifiedTerm, Roll
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rng import extract_below, random_below, random_bits

# Each random word gives this many dice, and any that are not needed are ignored. That is quicker than testing after
# each die whether another is due, which the CPU cannot predict. Three d1000 use 30 of the word's 64 bits.
DICE_PER_DRAW: Final = 3


class Details(NamedTuple):
    """For the event of a roll."""

    margin: int
    source: int  # Of a condition, or NONE.


@inline
def roll_term(fight: Fight, roller: Combatant, term: DiceTerm) -> int:
    """Roll a term such as 3d6. A die that explodes is rolled again and added, without limit."""
    total, running, left, has_exploded = 0, 0, term.count, False
    while True:
        word = random_bits(fight)
        for _ in range(DICE_PER_DRAW):
            face_index, word = extract_below(word, term.faces)
            is_final = u64(face_index) < u64(term.non_exploding)
            if left > 0:
                log_event(fight, Event.DIE, roller, term.faces, face_index + 1, 1 - is_final)
            running += face_index + 1
            total = select(left > 0, running, total)
            has_exploded |= (left > 0) & (not is_final)
            left -= is_final
        if not unlikely(left > 0):
            if uses(fight, Feature.ABILITIES):
                fight.triggers.attack.is_critical |= has_exploded
            return total


@inline
def roll_damage(fight: Fight, roller: Combatant, roll: Roll, bonus: int, advantage: int) -> int:
    """The total may be negative."""
    total = _roll_once(fight, roller, roll, bonus)
    if unlikely(advantage != 0):
        return _with_advantage(fight, roller, roll, bonus, advantage, total)
    return total


@noinline
def roll_and_log(
    fight: Fight, roller: Combatant, roll: Roll, bonus: int, advantage: int, purpose: RollPurpose, details: Details
) -> int:
    """As `roll_damage`, but as an event of its own, and never a critical."""
    was_critical = fight.triggers.attack.is_critical
    total = roll_damage(fight, roller, roll, bonus, advantage)
    fight.triggers.attack.is_critical = was_critical
    log_event(fight, Event.ROLLED_FOR, roller, purpose.value, details.margin, details.source, total)
    return total


@inline
def roll_amount(fight: Fight, roller: Combatant, roll: Roll, purpose: RollPurpose) -> int:
    return roll_and_log(fight, roller, roll, 0, 0, purpose, Details(0, NONE))


@inline
def roll_die(fight: Fight, roller: Combatant, faces: int) -> int:
    face = 1 + random_below(fight, faces)
    log_event(fight, Event.DIE, roller, faces, face)
    return face


@noinline
def roll_d6s(fight: Fight, roller: Combatant, count: int, purpose: RollPurpose) -> int:
    total = 0
    for _ in range(count):
        total += roll_die(fight, roller, 6)
    log_event(fight, Event.ROLLED, roller, 0, total)
    log_event(fight, Event.ROLLED_FOR, roller, purpose.value, 0, NONE, total)
    return total


@inline
def _roll_once(fight: Fight, roller: Combatant, roll: Roll, bonus: int) -> int:
    total = roll_term(fight, roller, roll.dice) + roll.bonus + bonus
    if unlikely(roll.more_terms != 0):
        total += _roll_more_terms(fight, roller, roll)
    log_event(fight, Event.ROLLED, roller, roll.bonus + bonus, total)
    return total


@noinline
def _roll_more_terms(fight: Fight, roller: Combatant, roll: Roll) -> int:
    total = 0
    for index in range(roll.first_term, roll.first_term + roll.more_terms):
        term = fight.terms[index]
        is_plain = (term.keep == 0) & (term.reroll_high == 0)
        total += term.factor * (roll_term(fight, roller, term.dice) if is_plain else _roll_each(fight, roller, term))
        log_event(fight, Event.TERM, roller, term.dice.count, term.keep, term.factor)
    return total


@inline
def _roll_each(fight: Fight, roller: Combatant, term: ModifiedTerm) -> int:
    """One die at a time, in an insertion sort that puts those to keep first."""
    totals, sign = fight.die_totals, -1 if term.keep < 0 else 1
    for count in range(term.dice.count):
        rolled, place = _roll_with_rerolls(fight, roller, term), count
        while place > 0 and sign * totals[place - 1] < sign * rolled:
            totals[place], place = totals[place - 1], place - 1
        totals[place] = rolled
    total = 0
    for place in range(abs(term.keep) if term.keep != 0 else term.dice.count):
        total += totals[place]
        fight.triggers.attack.is_critical |= totals[place] > term.dice.faces
    return total


@inline
def _roll_with_rerolls(fight: Fight, roller: Combatant, term: ModifiedTerm) -> int:
    """Only its first face can be rerolled. Its explosions count as part of it."""
    total, faces = 0, term.dice.faces
    face = 1 + random_below(fight, faces)
    if term.reroll_low <= face <= term.reroll_high:
        log_event(fight, Event.DIE, roller, faces, face, 0, 1)
        skipped = (term.reroll_high - term.reroll_low + 1) * term.rerolls_again  # It ends on any other face alike.
        face = 1 + random_below(fight, faces - skipped)
        face += skipped * (face >= term.reroll_low)
    while face > term.dice.non_exploding:
        log_event(fight, Event.DIE, roller, faces, face, 1)
        total, face = total + face, 1 + random_below(fight, faces)
    log_event(fight, Event.DIE, roller, faces, face)
    return total + face


@noinline
def _with_advantage(fight: Fight, roller: Combatant, roll: Roll, bonus: int, advantage: int, kept: int) -> int:
    """Roll once more, or twice for two or more. Keep the highest, or with disadvantage the lowest."""
    attack = fight.triggers.attack
    for _ in range(min(abs(advantage), 2)):
        was_critical, attack.is_critical = attack.is_critical, False
        total = _roll_once(fight, roller, roll, bonus)
        is_better = total > kept if advantage > 0 else total < kept
        kept, attack.is_critical = select(is_better, total, kept), select(is_better, attack.is_critical, was_critical)
    return kept
