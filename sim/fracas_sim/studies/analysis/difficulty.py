"""The difficulty of a variant, by the bands of an estimate's label."""

import itertools
import math
from typing import TypeAlias

from fracas.v1.estimate_pb2 import Difficulty
from fracas.v1.study_pb2 import DifficultyRange
from fracas_sim.errors import ParseError
from fracas_sim.estimates.difficulty import BANDS, MAX_DRAW_CHANCE, band
from fracas_sim.studies.analysis.measures import ANYONE_DIES, DRAW, LOSE_ANYONE, WIN, Arm

Label: TypeAlias = Difficulty.Label.ValueType

EASIEST, HARDEST = BANDS[0].label, BANDS[-1].label
MEASURES = WIN, ANYONE_DIES, LOSE_ANYONE, DRAW  # A label depends on these.


def validate_label(label: Label) -> Label:
    if not EASIEST <= label <= HARDEST:
        raise ParseError("give a label from trivial to hopeless")
    return label


def label_of(arm: Arm) -> Label:
    if arm.mean(DRAW) > MAX_DRAW_CHANCE:
        return Difficulty.LABEL_WITHHELD
    return band(arm.mean(WIN), arm.mean(ANYONE_DIES), arm.mean(LOSE_ANYONE))


def label_range(arm: Arm, confidence: float) -> DifficultyRange:
    """The labels that exact intervals allow. Both ends are withheld if there are clearly too many draws."""
    win, dies, down, draw = (arm.interval(measure, confidence, exact=True) for measure in MEASURES)
    if draw.low > MAX_DRAW_CHANCE:
        return DifficultyRange(min=Difficulty.LABEL_WITHHELD, max=Difficulty.LABEL_WITHHELD)
    return DifficultyRange(min=band(win.high, dies.low, down.low), max=band(win.low, dies.high, down.high))


def is_surely_rated(arm: Arm, confidence: float) -> bool:
    """Whether there are clearly few enough draws for a label."""
    return arm.interval(DRAW, confidence, exact=True).high <= MAX_DRAW_CHANCE


def win_range(label: Label) -> tuple[float, float]:
    """The chances to win that give the label, if deaths do not make it harder."""
    edges = [1.0, *(max(0.0, each.win) for each in BANDS)]
    return edges[label - EASIEST + 1], edges[label - EASIEST]


def score(arm: Arm) -> float:
    """The label as a continuous number: `label` at the easy edge of its band, and `label + 0.5` in its middle."""
    return EASIEST + max(
        _position(1 - arm.mean(WIN), [1 - each.win for each in BANDS]),
        _position(arm.mean(ANYONE_DIES), [each.anyone_dies for each in BANDS]),
        _position(arm.mean(LOSE_ANYONE), [each.anyone_down for each in BANDS]),
    )


def _position(chance: float, limits: list[float]) -> float:
    """Interpolates between the limits. Past the last, a chance leads no further than the middle of the next band."""
    edges = [0.0, *filter(math.isfinite, limits)]
    for number, (low, high) in enumerate(itertools.pairwise(edges)):
        if chance < high:
            return number + (chance - low) / (high - low)
    is_hardest = len(edges) == len(BANDS)
    return len(edges) - 1 + (chance - edges[-1]) / (1 - edges[-1]) * (1 if is_hardest else 0.5)
