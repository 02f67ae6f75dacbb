"""The tune study: searches one axis for the value that brings a measure nearest to a target."""

import itertools
import math
from collections.abc import Iterator

from fracas.v1.changes_pb2 import Axis
from fracas.v1.findings_pb2 import StudyResult, TuneResult
from fracas.v1.scenario_pb2 import Scenario
from fracas_sim import limits
from fracas_sim.errors import ParseError, join_names, quote
from fracas_sim.execution.runner import Runner
from fracas_sim.formats import field_specs
from fracas_sim.scenario.bestiary.summons import SummonError
from fracas_sim.scenario.resolve import roster
from fracas_sim.studies.analysis import draws, measures
from fracas_sim.studies.analysis.confirmation import ConfirmationRun
from fracas_sim.studies.analysis.measures import Arm, ConfidenceInterval
from fracas_sim.studies.analysis.paired_runs import Outcome, play_variants
from fracas_sim.studies.analysis.wording import format_exact, format_interval, format_value, measure_name
from fracas_sim.studies.base import StudySpec
from fracas_sim.studies.variants import axes, paths, values
from fracas_sim.studies.variants.changes import Edit, apply_edits
from fracas_sim.studies.variants.plans import Position, VariantPlanner

_INITIAL_VALUES = 21  # Evenly spaced over the whole axis, and played first.
_PASSES = 8  # Each bisects the two gaps beside the nearest value, and the first gap that contains the target.
_VALUES_PER_PASS = 3
_CHANCE_TOLERANCE, _RELATIVE_TOLERANCE = 0.025, 0.05
_MIN_TOLERANCE_POINTS = 0.5  # With a target of 70, a tolerance of 0.05 was probably written as 5%.


class TuneStudy:
    def __init__(self, spec: StudySpec) -> None:
        tune, problems, self._spec = spec.study.tune, spec.problems, spec
        self._measure, self._target, self._tolerance = measures.index_of(tune.measure), tune.target, tune.tolerance
        if is_chance := measures.is_chance(self._measure):
            self._target /= 100 if self._target > 1 else 1
            self._tolerance /= 100 if self._tolerance >= 1 or tune.target > 1 else 1
        if not tune.HasField("tolerance"):
            self._tolerance = _CHANCE_TOLERANCE if is_chance else max(0.01, _RELATIVE_TOLERANCE * self._target)
        if not 0 <= self._target <= (1 if is_chance else limits.STUDY_FIGHTS):
            problems.add_error("tune.target", "this must be from 0% to 100%" if is_chance else "this must be 0 or more")
        elif not 0 < self._tolerance < math.inf:
            problems.add_error("tune.tolerance", "this must be above 0")
        elif is_chance and tune.target > 1 and 0 < tune.tolerance < _MIN_TOLERANCE_POINTS:
            problems.add_error("tune.tolerance", "this is ambiguous; write both it and the target with %")
        self._axis = (_resolve_axis(spec) or axes.ResolvedAxis("", [])).in_order()
        # Names and dice have no order to bisect, so all of them are played.
        self._initial_count = _INITIAL_VALUES if self._axis.is_ordered else limits.AXIS_VALUES
        self._max_values = min(len(self._axis.values), self._initial_count + _PASSES * _VALUES_PER_PASS) + 1
        self.max_fights = self._max_values * spec.study.fights
        self._arms, self._errors, self._confirmation = dict[int, Arm](), dict[int, str](), ConfirmationRun(spec.study)

    def play(self, runner: Runner) -> Iterator[float]:
        wanted = axes.evenly_spaced(len(self._axis.values), self._initial_count)
        planner = VariantPlanner(runner, self._spec.study)
        for _ in range(1 + _PASSES):
            for share in play_variants(runner, self._spec.study, planner, zip(wanted), self._variant, self._save):
                yield (len(self._arms) + share) / self._max_values
            wanted = self._bisect()
        if self._arms:
            shares = self._confirmation.play(runner, nearest := self._nearest(), self._variant((nearest,)))
            yield from (1 - (1 - share) / self._max_values for share in shares)

    def _variant(self, position: Position) -> Scenario:
        return apply_edits(self._spec.base.scenario, [self._axis.values[position[0]]])

    def _save(self, position: Position, outcome: Outcome) -> None:
        (index,) = position
        if isinstance(outcome, str):
            self._errors[index] = outcome
        else:
            self._arms[index] = outcome

    def _offset(self, index: int) -> float:
        return self._arms[index].mean(self._measure) - self._target

    def _nearest(self) -> int:
        return min(sorted(self._arms), key=lambda index: abs(self._offset(index)))

    def _crossings(self) -> list[tuple[int, int]]:
        return [(a, b) for a, b in itertools.pairwise(sorted(self._arms)) if self._offset(a) * self._offset(b) <= 0]

    def _bisect(self) -> list[int]:
        tried = sorted(self._arms | self._errors)
        gaps = [gap for gap in itertools.pairwise(tried) if self._arms and self._nearest() in gap]
        return sorted({(a + b) // 2 for a, b in gaps + self._crossings()[:1]}.difference(tried))

    def report(self, result: StudyResult) -> None:
        found, fights, indices = result.tune, self._spec.study.fights, sorted(self._arms)
        found.path, found.measure, found.fights = self._axis.name, measures.measure_at(self._measure), fights
        found.target, found.tolerance = self._target, self._tolerance
        result.fights = len(indices) * fights + self._confirmation.fights
        for index in indices:
            point = found.points.add(value=self._label(index))
            self._arms[index].write_figures(point.figures, result.confidence)
        if not result.complete:
            return
        if len(indices) > 1 and len(set(self._arms.values())) == 1:
            result.warnings.add(field="tune.vary", message=f"{quote(self._axis.name)} changes no result here")
        if self._errors:
            labels = join_names(map(self._label, sorted(self._errors)))
            result.warnings.add(field="tune.vary", message=f"{labels} cannot be played: {min(self._errors.items())[1]}")
        if arm := self._confirmation.arm:
            self._confirmation.write(found.confirmation)
            found.confirmation.index = indices.index(self._confirmation.index)
            found.value = self._label(self._confirmation.index)
            found.verdict, sentence = self._verdict(arm.interval(self._measure, result.confidence, exact=True))
            result.conclusions.append(sentence)
            if draws.affect_result(arm, self._measure, self._tolerance):
                cause = f"at {self._axis.name} = {found.value}, {draws.describe(arm, self._measure)}"
                result.warnings.add(field="tune.vary", message=cause)
            if warning := self._describe_non_monotonic(result.confidence):
                found.not_monotonic = True
                result.warnings.add(field="tune.vary", message=warning)
        else:
            found.verdict = TuneResult.VERDICT_OUT_OF_REACH
            result.conclusions.append("None of the values can be played.")

    def _verdict(self, fresh: ConfidenceInterval) -> tuple[TuneResult.Verdict.ValueType, str]:
        measure, target, chosen = self._measure, format_exact(self._measure, self._target), self._confirmation.index
        low, high = self._target - self._tolerance, self._target + self._tolerance
        gives = f"{self._axis.name} = {self._label(chosen)} puts {measure_name(measure)} at"
        gives += f" {format_interval(measure, fresh)} on fresh seeds"
        if low <= fresh.low and fresh.high <= high:
            return TuneResult.VERDICT_REACHED, f"The target of {target} is reached: {gives}."
        if low <= fresh.high and fresh.low <= high:
            return TuneResult.VERDICT_UNCERTAIN, f"It would take more fights to say if {target} is reached: {gives}."
        nearest = f"At the nearest, {gives}."
        if crossings := self._crossings():
            ends = min(crossings, key=lambda ends: abs(sum(ends) - 2 * chosen))
            sides = (f"{self._label(end)} gives {format_value(measure, self._arms[end].mean(measure))}" for end in ends)
            return TuneResult.VERDICT_BETWEEN, f"No value gives {target}: {', and '.join(sides)}. {nearest}"
        tried = f"from {self._label(min(self._arms))} to {self._label(max(self._arms))}"
        return TuneResult.VERDICT_OUT_OF_REACH, f"The target of {target} is out of reach {tried}. {nearest}"

    def _describe_non_monotonic(self, confidence: float) -> str:
        """A warning that says where the measure clearly rises and where it clearly falls, or "" unless it does both."""
        strict = measures.bonferroni(confidence, len(self._arms))
        intervals = {index: self._arms[index].interval(self._measure, strict) for index in sorted(self._arms)}
        pairs = list(itertools.combinations(intervals, 2))
        rise = max(((intervals[b].low - intervals[a].high, a, b) for a, b in pairs), default=(0, 0, 0))
        fall = max(((intervals[a].low - intervals[b].high, a, b) for a, b in pairs), default=(0, 0, 0))
        if rise[0] <= 0 or fall[0] <= 0:
            return ""
        up, down = (f"from {self._label(a)} to {self._label(b)}" for _, a, b in (rise, fall))
        moves = f"{measure_name(self._measure)} rises {up}, and falls {down}"
        order = "" if self._axis.is_ordered else " in the order given"
        return f"the response is not monotonic{order}: {moves}, so other values may reach the target too"

    def _label(self, index: int) -> str:
        return self._axis.values[index].label


def _resolve_axis(spec: StudySpec) -> axes.ResolvedAxis | None:
    vary, problems = spec.study.tune.vary, spec.problems
    if len(vary) != 1:
        problems.add_error("tune.vary", "give exactly one path to vary, such as vary: {Raider.count: 1..12}")
        return None
    has_values = vary[0].values or vary[0].add or problems.has_errors_within("tune.vary")
    axis = vary[0] if has_values else problems.attempt("tune.vary[0]", _with_default_values, vary[0].path, spec)
    return axis and axes.resolve_axis(axis, "tune.vary[0]", spec)


def _with_default_values(path: str, spec: StudySpec) -> Axis:
    refs = paths.find(scenario := apply_edits(spec.base.scenario, ()), path)
    if (current := values.current_value(refs[0], spec.base.rules)) is None:
        raise ParseError(f"give {quote(path)} the values to try, such as [1d6, 1d8, 2d6], 1..8 or add: -2..4")
    low, high = field_specs.range_of(values.qualified_name(refs[0]))
    if refs[0].field == "count":
        others = roster.count_combatants(scenario) - sum(max(1, ref.owner.count) for ref in refs)
        high = (limits.COMBATANTS - others) // len(refs)
    low, high = min(current, max(0, low)), min(high, max(20, 4 * current))
    while high > current and refs[0].field in ("count", "limit", "uses") and _summons_too_many(path, high, spec):
        high -= 1 + (high - current) // 16
    return Axis(path=path, values=[f"{low}..{high} by {1 + (high - low) // limits.AXIS_VALUES}"])


def _summons_too_many(path: str, value: int, spec: StudySpec) -> bool:
    try:
        apply_edits(spec.base.scenario, [Edit(path, str(value), spec.bestiaries, spec.problems.cancel)])
    except SummonError:
        return True
    return False
