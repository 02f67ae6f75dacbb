"""The dice of a check, in each game: a d12 (F6), 3d6 (D1, D5 to D7), a d20 (P1, P2) and step dice (S1, S4)."""

from typing import Final, NamedTuple

from fracas_sim import limits
from fracas_sim.kernel.compiler.intrinsics import i64, select
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.dice import roll_die
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event
from fracas_sim.kernel.model.state import Combatant, Fight

MAX_STEP: Final = 12
STEPS_PER_DIE: Final = 6
MAX_ASSETS: Final = (
    3 * limits.ADVANTAGE
)  # So many d6 show a 6 but for one roll in 10**23, so more would change nothing.


class CheckRoll(NamedTuple):
    total: int
    die: int  # The d12 that was kept, or the d20. Under 3d6, the stunt or 0.
    automatic: int  # 1 always succeeds, -1 always fails, and with 0 the total decides.
    is_best: bool  # The best possible dice.


@inline
def roll_d12(fight: Fight, roller: Combatant, advantage: int) -> CheckRoll:
    """With one advantage keep the higher of two dice, and with more the highest of three. Disadvantage: the lowest."""
    kept, extra_dice = roll_die(fight, roller, 12), min(abs(advantage), 2)
    for _ in range(extra_dice):
        face = roll_die(fight, roller, 12)
        kept = max(kept, face) if advantage > 0 else min(kept, face)
    log_event(fight, Event.KEPT, roller, 1 + extra_dice, kept, 0)
    return CheckRoll(kept, kept, 0, kept == 12)


@inline
def roll_3d6(fight: Fight, roller: Combatant) -> CheckRoll:
    """Doubles earn a stunt of the unmatched die, or of any die of a triple."""
    a, b, c = roll_die(fight, roller, 6), roll_die(fight, roller, 6), roll_die(fight, roller, 6)
    stunt, total = select((a == b) | (a == c) | (b == c), a ^ b ^ c, 0), a + b + c  # The pair cancels out in the XOR.
    return CheckRoll(total, stunt, i64(total == 18) - i64(total == 3), total == 18)


@inline
def add_assets(fight: Fight, roller: Combatant, d20: int, assets: int) -> CheckRoll:
    """Roll a d6 for each net asset and add the highest, or for complications (negative) subtract it (P2)."""
    highest, assets = 0, max(-MAX_ASSETS, min(MAX_ASSETS, assets))
    for _ in range(abs(assets)):
        highest = max(highest, roll_die(fight, roller, 6))
    log_event(fight, Event.KEPT, roller, abs(assets), highest, i64(assets < 0))
    return CheckRoll(d20 + (highest if assets > 0 else -highest), d20, 0, d20 == 20)


@inline
def roll_steps(fight: Fight, roller: Combatant, first: int, second: int, skill: int) -> CheckRoll:
    """Steps go none, d2, d4 ... d12, d12+d2 ... d12+d12. All 1s, or no dice at all, fail."""
    total = dice = 0
    for step in (first, second, skill):
        while step > 0:
            total += roll_die(fight, roller, 2 * min(step, STEPS_PER_DIE))
            dice, step = dice + 1, step - STEPS_PER_DIE
    return CheckRoll(total, 0, -i64(total == dice), (dice > 0) & (total == 2 * (first + second + skill)))
