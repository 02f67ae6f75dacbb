"""The difficulty label: the harder of the labels for the party's chance to win and for its risk of a death."""

import math
from typing import NamedTuple

from fracas.v1.estimate_pb2 import Chance, Difficulty, Estimate
from fracas_sim.formats.scalars import enum_word
from fracas_sim.statistics import max_unseen


class Band(NamedTuple):
    """A fight fits it if the party's chance to win is over `win`, and the other two chances are under theirs."""

    label: Difficulty.Label.ValueType
    win: float
    anyone_dies: float = math.inf
    anyone_down: float = math.inf


BANDS = (
    Band(Difficulty.LABEL_TRIVIAL, win=0.99, anyone_dies=0.01, anyone_down=0.10),
    Band(Difficulty.LABEL_EASY, win=0.97, anyone_dies=0.05),
    Band(Difficulty.LABEL_MODERATE, win=0.90, anyone_dies=0.15),
    Band(Difficulty.LABEL_HARD, win=0.75, anyone_dies=0.35),
    Band(Difficulty.LABEL_DEADLY, win=0.40),
    Band(Difficulty.LABEL_HOPELESS, win=-math.inf),
)
MAX_DRAW_CHANCE = 0.10
MAX_SKILL_LEVEL_BANDS = 2


def band(win: float, anyone_dies: float, anyone_down: float) -> Difficulty.Label.ValueType:
    """The easiest label that fits."""
    return next(b.label for b in BANDS if win > b.win and anyone_dies < b.anyone_dies and anyone_down < b.anyone_down)


def rate(estimate: Estimate, *, can_die: bool) -> Difficulty:
    """`can_die` says whether the rules in force ever kill."""
    party, win = estimate.sides[0], estimate.sides[0].win
    if estimate.draw.value > MAX_DRAW_CHANCE:
        draws = _format_chance(estimate.draw, estimate)
        reason = f"The chance of a draw is {draws}, too high for the chance to win to rate this fight."
        return Difficulty(label=Difficulty.LABEL_WITHHELD, reason=reason)
    chances = win, estimate.lose_anyone, estimate.anyone_dies, estimate.wipe
    wins, down, deaths, wipes = (_format_chance(chance, estimate) for chance in chances)
    reason = f"For the party ({party.name}), the chance to win is {wins}, for anyone to go down {down}, "
    reason += f"for anyone to die {deaths}, " * can_die + f"and to be wiped out {wipes}"
    easiest, hardest = (enum_word(Difficulty.Label.DESCRIPTOR, label) for label in _label_range(estimate))
    if easiest != hardest:
        reason += f"; the interval reaches from {easiest} to {hardest}"
    play, others = estimate.play_range, (estimate.anyone_dies.value, estimate.lose_anyone.value)
    by_play = [enum_word(Difficulty.Label.DESCRIPTOR, band(chance, *others)) for chance in (play.high, play.low)]
    depends_on_play = estimate.HasField("play_range") and by_play[0] != by_play[1]
    if depends_on_play:
        reason += f"; better play by one side could make it anything from {by_play[0]} to {by_play[1]}"
    label = band(win.value, estimate.anyone_dies.value, estimate.lose_anyone.value)
    return Difficulty(label=label, borderline=easiest != hardest or depends_on_play, reason=reason + ".")


def rate_skill_level(played: Estimate) -> Difficulty:
    """Skill levels are compared side by side but may differ widely in fight count, so an imprecise one has no label."""
    (easiest, hardest), rated = _label_range(played), played.difficulty
    if hardest - easiest < MAX_SKILL_LEVEL_BANDS or rated.label == Difficulty.LABEL_WITHHELD:
        return rated
    reason = f"{rated.reason.removesuffix('.')}, so the fights are too few for a label."
    return Difficulty(label=Difficulty.LABEL_WITHHELD, reason=reason)


def _label_range(estimate: Estimate) -> tuple[Difficulty.Label.ValueType, Difficulty.Label.ValueType]:
    """The easiest and the hardest labels that the intervals allow."""
    win, dies, down = estimate.sides[0].win, estimate.anyone_dies, estimate.lose_anyone
    return band(win.high, dies.low, down.low), band(win.low, dies.high, down.high)


def _format_chance(chance: Chance, estimate: Estimate) -> str:
    """Every chance of one estimate takes the same form: a percentage, or a count if the fights are too few for one."""
    fights, unseen = estimate.fights, max_unseen(estimate.confidence)
    if fights <= unseen:
        return f"{round(chance.value * fights)} in {fights} so far"
    if chance.value in (0, 1):
        bound = math.ceil(100 * unseen / fights)
        return f"over {100 - bound}%" if chance.value else f"under {bound}%"
    if 0.01 <= chance.value <= 0.99:
        return f"{chance.value:.0%}"
    return "under 1%" if chance.value < 0.5 else "over 99%"
