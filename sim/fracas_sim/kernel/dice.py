"""Dice for an amount: explosions (F3) and advantage (F6)."""

from typing import Final

from fracas_sim.kernel.codes import Amount
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.machine import bits, long, pick, unlikely
from fracas_sim.kernel.random import below, draw, take
from fracas_sim.kernel.sheets import NOBODY, Roll, Term
from fracas_sim.kernel.state import Body, Fight

# Dice are thrown by the handful, and those not needed are ignored. That is quicker than asking after each die
# whether another is due, which the processor cannot predict. Three d1000 use 30 of a draw's 64 bits.
HANDFUL: Final = 3


@rule
def roll_term(fight: Fight, roller: Body, term: Term) -> int:
    """Roll like dice. One that explodes is rolled again and added, without limit."""
    total, thrown, left = 0, 0, term.count
    while True:
        word = draw(fight)
        for _ in range(HANDFUL):
            below_face, word = take(word, term.faces)
            settles = bits(below_face) < bits(term.calm_faces)
            if left > 0:
                report(fight, Event.DIE, roller, term.faces, below_face + 1, 1 - settles, long(term.subtracted))
            thrown += below_face + 1
            total = pick(left > 0, thrown, total)
            left -= settles
        if not unlikely(left > 0):
            return total


@rule
def roll_damage(fight: Fight, roller: Body, roll: Roll, bonus: int, advantage: int) -> int:
    """It may come out negative."""
    total = _roll_once(fight, roller, roll, bonus)
    if unlikely(advantage != 0):
        return _with_advantage(fight, roller, roll, bonus, advantage, total)
    return total


@rare
def roll_amount(fight: Fight, roller: Body, roll: Roll, purpose: Amount, margin: int, source: int) -> int:
    """A roll that is an event of its own. The margin and the source are only for that event."""
    total = _roll_once(fight, roller, roll, 0)
    report(fight, Event.ROLLED_FOR, roller, purpose.value, margin, source)
    return total


@rule
def roll_die(fight: Fight, roller: Body, faces: int) -> int:
    face = 1 + below(fight, faces)
    report(fight, Event.DIE, roller, faces, face)
    return face


@rare
def roll_d6s(fight: Fight, roller: Body, count: int, purpose: Amount) -> int:
    total = 0
    for _ in range(count):
        total += roll_die(fight, roller, 6)
    report(fight, Event.ROLLED, roller, 0, total)
    report(fight, Event.ROLLED_FOR, roller, purpose.value, 0, NOBODY)
    return total


@rule
def _roll_once(fight: Fight, roller: Body, roll: Roll, bonus: int) -> int:
    total = roll_term(fight, roller, roll.dice) + roll.bonus + bonus
    if unlikely(roll.more_terms != 0):
        total += _roll_more_terms(fight, roller, roll)
    report(fight, Event.ROLLED, roller, roll.bonus + bonus, total)
    return total


@rare
def _roll_more_terms(fight: Fight, roller: Body, roll: Roll) -> int:
    total = 0
    for place in range(roll.first_term, roll.first_term + roll.more_terms):
        rolled = roll_term(fight, roller, fight.terms[place])
        total += -rolled if fight.terms[place].subtracted else rolled
    return total


@rare
def _with_advantage(fight: Fight, roller: Body, roll: Roll, bonus: int, advantage: int, kept: int) -> int:
    """Roll once more, or twice for two or more. Keep the highest, or with disadvantage the lowest."""
    for _ in range(min(abs(advantage), 2)):
        total = _roll_once(fight, roller, roll, bonus)
        kept = max(kept, total) if advantage > 0 else min(kept, total)
    return kept
