"""What a tune aims at: a value of one measure, or a difficulty label."""

import math
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from fracas.v1.estimate_pb2 import Difficulty
from fracas.v1.findings_pb2 import TuneResult
from fracas.v1.study_pb2 import Tune
from fracas_sim import limits
from fracas_sim.errors import Problems
from fracas_sim.studies.analysis import difficulty, measures, wording
from fracas_sim.studies.analysis.measures import ANYONE_DIES, WIN, Arm

_CHANCE_TOLERANCE, _RELATIVE_TOLERANCE = 0.025, 0.05
_MIN_TOLERANCE_POINTS = 0.5  # With a target of 70, a tolerance of 0.05 was probably written as 5%.
_NEAR_EDGE = 0.35  # From the middle of a band, whose width is 1.

Verdict: TypeAlias = TuneResult.Verdict.ValueType


class Target(Protocol):
    measure: int
    value: float
    tolerance: float

    def offset(self, arm: Arm) -> float:
        """0 at the target. Its sign says on which side the arm is."""

    def judge(self, arm: Arm, confidence: float) -> Verdict | None:
        """Reached or uncertain, or None if it is clearly missed."""

    def format_result(self, arm: Arm) -> str:
        """In the same form as `str` gives the target."""

    def describe(self, arm: Arm, confidence: float) -> str:
        """A clause with the figures that `judge` goes by."""

    def caveat(self, arm: Arm) -> str:
        """A sentence about an arm that reaches it, or ""."""


@dataclass
class _ValueTarget:
    measure: int
    value: float
    tolerance: float
    is_day: bool

    def __str__(self) -> str:
        return wording.format_exact(self.measure, self.value)

    def offset(self, arm: Arm) -> float:
        return arm.mean(self.measure) - self.value

    def judge(self, arm: Arm, confidence: float) -> Verdict | None:
        found = arm.interval(self.measure, confidence, exact=True)
        low, high = self.value - self.tolerance, self.value + self.tolerance
        if low <= found.low and found.high <= high:
            return TuneResult.VERDICT_REACHED
        return TuneResult.VERDICT_UNCERTAIN if low <= found.high and found.low <= high else None

    def format_result(self, arm: Arm) -> str:
        return wording.format_value(self.measure, arm.mean(self.measure))

    def describe(self, arm: Arm, confidence: float) -> str:
        return _describe_measure(arm, self.measure, confidence, self.is_day)

    def caveat(self, arm: Arm) -> str:
        return ""


class _LabelTarget:
    def __init__(self, label: difficulty.Label, is_day: bool) -> None:
        low, high = difficulty.win_range(label)
        self._label, self._is_day = label, is_day
        self.measure, self.value, self.tolerance = int(WIN), round((low + high) / 2, 6), round((high - low) / 2, 6)

    def __str__(self) -> str:
        return wording.format_label(self._label)

    def offset(self, arm: Arm) -> float:
        """One with too many draws for a label counts as a band farther off."""
        offset = difficulty.score(arm) - self._label - 0.5
        return offset + math.copysign(difficulty.label_of(arm) == Difficulty.LABEL_WITHHELD, offset)

    def judge(self, arm: Arm, confidence: float) -> Verdict | None:
        found = difficulty.label_range(arm, confidence)
        if found.min == found.max == self._label and difficulty.is_surely_rated(arm, confidence):
            return TuneResult.VERDICT_REACHED
        return TuneResult.VERDICT_UNCERTAIN if found.min <= self._label <= found.max else None

    def format_result(self, arm: Arm) -> str:
        return wording.format_label(difficulty.label_of(arm))

    def describe(self, arm: Arm, confidence: float) -> str:
        if self._is_day:  # The day's own conclusions follow, with its chances.
            return f"the day is {self.format_result(arm)}"
        shown = [WIN, *[ANYONE_DIES] * bool(arm.totals[ANYONE_DIES])]
        chances = ", and ".join(_describe_measure(arm, measure, confidence, is_day=False) for measure in shown)
        return f"the fight is {self.format_result(arm)}: {chances}"

    def caveat(self, arm: Arm) -> str:
        offset = self.offset(arm)
        neighbour = difficulty.Label(self._label + (1 if offset > 0 else -1))
        if abs(offset) < _NEAR_EDGE or not difficulty.EASIEST <= neighbour <= difficulty.HARDEST:
            return ""
        advice = "no value came nearer the middle of the band, so vary something with smaller steps"
        return f"It is close to {wording.format_label(neighbour)}: {advice}."


def _describe_measure(arm: Arm, measure: int, confidence: float, is_day: bool) -> str:
    found = wording.format_interval(measure, arm.interval(measure, confidence, exact=True))
    return f"{wording.measure_name(measure, is_day)} is {found}"


def read_target(tune: Tune, is_day: bool, problems: Problems) -> Target:
    """Errors go to `problems`, and the target is then of no use."""
    if not tune.HasField("difficulty"):
        return _read_value_target(tune, is_day, problems)
    for name in "target", "measure", "tolerance":
        if tune.HasField(name):
            problems.add_error(
                f"tune.{name}", f"a difficulty label has its own chances and band, so it takes no {name}"
            )
    label = problems.attempt("tune.difficulty", difficulty.validate_label, tune.difficulty)
    return _LabelTarget(label or difficulty.EASIEST, is_day)


def _read_value_target(tune: Tune, is_day: bool, problems: Problems) -> Target:
    measure, value, tolerance = measures.index_of(tune.measure), tune.target, tune.tolerance
    if is_chance := measures.is_chance(measure):
        value /= 100 if value > 1 else 1
        tolerance /= 100 if tolerance >= 1 or tune.target > 1 else 1
    if not tune.HasField("tolerance"):
        tolerance = _CHANCE_TOLERANCE if is_chance else max(0.01, _RELATIVE_TOLERANCE * value)
    if not tune.HasField("target") and not problems.has_errors_within("tune.difficulty"):
        problems.add_error("tune.target", "target is required, such as target: 70% or target: hard")
    elif not 0 <= value <= (1 if is_chance else limits.STUDY_FIGHTS):
        problems.add_error("tune.target", "this must be from 0% to 100%" if is_chance else "this must be 0 or more")
    elif not 0 < tolerance < math.inf:
        problems.add_error("tune.tolerance", "this must be above 0")
    elif is_chance and tune.target > 1 and 0 < tune.tolerance < _MIN_TOLERANCE_POINTS:
        problems.add_error("tune.tolerance", "this is ambiguous; write both it and the target with %")
    return _ValueTarget(measure, value, tolerance, is_day)
