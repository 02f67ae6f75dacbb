"""Damage dice: explosions (F3) and advantage (F6)."""

from typing import Final

from fracas_sim.kernel.codes import Event
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.machine import bits, long, pick, unlikely
from fracas_sim.kernel.random import draw, take
from fracas_sim.kernel.state import Body, Fight, Term, Weapon

# Dice are thrown by the handful, and those not needed are ignored. That is quicker than asking after each die
# whether another is due, which the processor cannot predict. Three d1000 use 30 of a draw's 64 bits.
HANDFUL: Final = 3


@rule
def roll_term(fight: Fight, roller: Body, term: Term) -> int:
    """Roll like dice. One that explodes is rolled again and added, without limit."""
    total, left = 0, term.count
    while True:
        word = draw(fight)
        for _ in range(HANDFUL):
            below_face, word = take(word, term.faces)
            settles = bits(below_face) < bits(term.calm_faces)
            if left > 0:
                report(fight, Event.DIE, roller, term.faces, below_face + 1, 1 - settles, long(term.subtracted))
            total += pick(left > 0, below_face + 1, 0)
            left -= settles
        if left <= 0:
            return total


@rule
def roll_damage(fight: Fight, roller: Body, weapon: Weapon) -> int:
    """Roll a weapon's damage, which may come out negative."""
    total = _roll_once(fight, roller, weapon)
    if unlikely(weapon.advantage != 0):
        return _with_advantage(fight, roller, weapon, total)
    return total


@rule
def _roll_once(fight: Fight, roller: Body, weapon: Weapon) -> int:
    total = weapon.bonus + roll_term(fight, roller, weapon.dice)
    if unlikely(weapon.more_terms != 0):
        total += _roll_more_terms(fight, roller, weapon)
    report(fight, Event.ROLLED, roller, weapon.bonus, total)
    return total


@rare
def _roll_more_terms(fight: Fight, roller: Body, weapon: Weapon) -> int:
    total = 0
    for place in range(weapon.first_term, weapon.first_term + weapon.more_terms):
        rolled = roll_term(fight, roller, fight.terms[place])
        total += -rolled if fight.terms[place].subtracted else rolled
    return total


@rare
def _with_advantage(fight: Fight, roller: Body, weapon: Weapon, kept: int) -> int:
    """Roll once more, or twice for two or more. Keep the highest, or with disadvantage the lowest."""
    for _ in range(min(abs(weapon.advantage), 2)):
        total = _roll_once(fight, roller, weapon)
        kept = max(kept, total) if weapon.advantage > 0 else min(kept, total)
    return kept
