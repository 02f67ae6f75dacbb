"""The difficulty label, which depends only on the party's chance to win."""

import math

from fracas.v1.estimate_pb2 import Chance, Difficulty, Estimate
from fracas_sim.scenario.spelling import enum_word
from fracas_sim.studies.statistics import most_unseen

BANDS = (
    (0.97, Difficulty.LABEL_TRIVIAL),
    (0.85, Difficulty.LABEL_EASY),
    (0.65, Difficulty.LABEL_MODERATE),
    (0.40, Difficulty.LABEL_HARD),
    (0.15, Difficulty.LABEL_DEADLY),
    (0.0, Difficulty.LABEL_HOPELESS),
)
MOST_DRAWS = 0.10
MOST_BANDS_OF_A_RUNG = 2


def band(chance: float) -> Difficulty.Label.ValueType:
    return next(label for floor, label in BANDS if chance >= floor)


def rate(estimate: Estimate) -> Difficulty:
    party, win = estimate.sides[0], estimate.sides[0].win
    if estimate.draw.value > MOST_DRAWS:
        draws = _in_words(estimate.draw, estimate)
        reason = f"The chance of a draw is {draws}, too high for the chance to win to rate this fight."
        return Difficulty(label=Difficulty.LABEL_WITHHELD, reason=reason)
    wins, losses, wipes = (_in_words(chance, estimate) for chance in (win, estimate.lose_anyone, estimate.wipe))
    reason = (
        f"For the party ({party.name}), the chance to win is {wins}, "
        f"to lose someone {losses}, and to be wiped out {wipes}"
    )
    ends = [enum_word(Difficulty.Label.DESCRIPTOR, band(end)) for end in (win.high, win.low)]
    borderline = ends[0] != ends[1]
    if borderline:
        reason += f"; the interval reaches from {ends[0]} to {ends[1]}"
    return Difficulty(label=band(win.value), borderline=borderline, reason=reason + ".")


def rate_rung(played: Estimate) -> Difficulty:
    """Rungs are read side by side, and may rest on very different counts of fights, so a vague one has no label."""
    win, rated = played.sides[0].win, played.difficulty
    bands = 1 + sum(win.low < floor <= win.high for floor, _label in BANDS)
    if bands <= MOST_BANDS_OF_A_RUNG or rated.label == Difficulty.LABEL_WITHHELD:
        return rated
    reason = f"{rated.reason.removesuffix('.')}, so the fights are too few for a label."
    return Difficulty(label=Difficulty.LABEL_WITHHELD, reason=reason)


def _in_words(chance: Chance, estimate: Estimate) -> str:
    """Every chance of one estimate takes the same form: a percentage, or a count if the fights are too few for one."""
    fights, unseen = estimate.fights, most_unseen(estimate.confidence)
    if fights <= unseen:
        return f"{round(chance.value * fights)} in {fights} so far"
    if chance.value in (0, 1):
        bound = math.ceil(100 * unseen / fights)
        return f"over {100 - bound}%" if chance.value else f"under {bound}%"
    if 0.01 <= chance.value <= 0.99:
        return f"{chance.value:.0%}"
    return "under 1%" if chance.value < 0.5 else "over 99%"
