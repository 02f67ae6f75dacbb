"""Rolling for damage and other amounts, with exploding dice (F3) and advantage (F6)."""

from typing import Final

from fracas_sim.kernel.compiler.intrinsics import i64, select, u64, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event, RollPurpose
from fracas_sim.kernel.model.setup import NONE, DiceTerm, Roll
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rng import extract_below, random_below, random_bits

# Each random word gives this many dice, and any that are not needed are ignored. That is quicker than testing after
# each die whether another is due, which the CPU cannot predict. Three d1000 use 30 of the word's 64 bits.
DICE_PER_DRAW: Final = 3


@inline
def roll_term(fight: Fight, roller: Combatant, term: DiceTerm) -> int:
    """Roll a term such as 3d6. A die that explodes is rolled again and added, without limit."""
    total, running, left = 0, 0, term.count
    while True:
        word = random_bits(fight)
        for _ in range(DICE_PER_DRAW):
            face_index, word = extract_below(word, term.faces)
            is_final = u64(face_index) < u64(term.non_exploding)
            if left > 0:
                log_event(fight, Event.DIE, roller, term.faces, face_index + 1, 1 - is_final, i64(term.subtracted))
            running += face_index + 1
            total = select(left > 0, running, total)
            left -= is_final
        if not unlikely(left > 0):
            return total


@inline
def roll_damage(fight: Fight, roller: Combatant, roll: Roll, bonus: int, advantage: int) -> int:
    """The total may be negative."""
    total = _roll_once(fight, roller, roll, bonus)
    if unlikely(advantage != 0):
        return _with_advantage(fight, roller, roll, bonus, advantage, total)
    return total


@noinline
def roll_amount(fight: Fight, roller: Combatant, roll: Roll, purpose: RollPurpose, margin: int, source: int) -> int:
    """Roll, and log it as a separate event. `margin` and `source` are used only in that event."""
    total = _roll_once(fight, roller, roll, 0)
    log_event(fight, Event.ROLLED_FOR, roller, purpose.value, margin, source)
    return total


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
    log_event(fight, Event.ROLLED_FOR, roller, purpose.value, 0, NONE)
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
        rolled = roll_term(fight, roller, fight.terms[index])
        total += -rolled if fight.terms[index].subtracted else rolled
    return total


@noinline
def _with_advantage(fight: Fight, roller: Combatant, roll: Roll, bonus: int, advantage: int, kept: int) -> int:
    """Roll once more, or twice for two or more. Keep the highest, or with disadvantage the lowest."""
    for _ in range(min(abs(advantage), 2)):
        total = _roll_once(fight, roller, roll, bonus)
        kept = max(kept, total) if advantage > 0 else min(kept, total)
    return kept
