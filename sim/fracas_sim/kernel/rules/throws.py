"""The dice of a check, in each game: a d12 (F6), 3d6 (D1, D5 to D7), a d20 (P1, P2) and step dice (S1, S4)."""

from typing import Final, NamedTuple

from fracas_sim.kernel.dice import roll_die
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.machine import long, pick
from fracas_sim.kernel.state import Body, Fight

TOP_STEP: Final = 12
STEPS_A_DIE: Final = 6


class Throw(NamedTuple):
    total: int
    die: int  # The d12 that was kept, or the d20. Under 3d6, the stunt or 0.
    fate: int  # 1 succeeds and -1 fails, whatever the number.
    is_best: bool  # No dice could be better.


@rule
def throw_d12(fight: Fight, roller: Body, advantage: int) -> Throw:
    """With advantage keep the highest of two, or of three for more. Disadvantage keeps the lowest."""
    kept, more = roll_die(fight, roller, 12), min(abs(advantage), 2)
    for _ in range(more):
        face = roll_die(fight, roller, 12)
        kept = max(kept, face) if advantage > 0 else min(kept, face)
    report(fight, Event.KEPT, roller, 1 + more, kept, 0)
    return Throw(kept, kept, 0, kept == 12)


@rule
def throw_three_d6(fight: Fight, roller: Body) -> Throw:
    """Doubles earn a stunt of the unmatched die, or of any die of a triple."""
    a, b, c = roll_die(fight, roller, 6), roll_die(fight, roller, 6), roll_die(fight, roller, 6)
    stunt, total = pick((a == b) | (a == c) | (b == c), a ^ b ^ c, 0), a + b + c
    return Throw(total, stunt, long(total == 18) - long(total == 3), total == 18)


@rare
def add_assets(fight: Fight, roller: Body, d20: int, assets: int) -> Throw:
    """A d6 for each net asset or complication. The highest is added or subtracted."""
    highest = 0
    for _ in range(abs(assets)):
        highest = max(highest, roll_die(fight, roller, 6))
    report(fight, Event.KEPT, roller, abs(assets), highest, long(assets < 0))
    return Throw(d20 + (highest if assets > 0 else -highest), d20, 0, d20 == 20)


@rare
def throw_steps(fight: Fight, roller: Body, first: int, second: int, skill: int) -> Throw:
    """Steps go none, d2, d4 ... d12, d12+d2 ... d12+d12. All 1s, or no dice at all, fail."""
    total = dice = 0
    for step in (first, second, skill):
        while step > 0:
            total += roll_die(fight, roller, 2 * min(step, STEPS_A_DIE))
            dice, step = dice + 1, step - STEPS_A_DIE
    return Throw(total, 0, -long(total == dice), (dice > 0) & (total == 2 * (first + second + skill)))
