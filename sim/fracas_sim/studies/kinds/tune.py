"""The tune study: searches one axis for the value that brings a measure nearest to a target."""

import itertools
from collections.abc import Collection, Iterator
from typing import cast

from fracas.v1.changes_pb2 import Axis
from fracas.v1.findings_pb2 import StudyResult, TuneResult
from fracas.v1.scenario_pb2 import Scenario
from fracas_sim import limits, statistics
from fracas_sim.errors import InvalidInput, ParseError, join_names, quote
from fracas_sim.execution.progress import rescaled
from fracas_sim.execution.runner import Runner
from fracas_sim.formats import field_specs
from fracas_sim.scenario.bestiary.summons import SummonError
from fracas_sim.scenario.resolve import roster
from fracas_sim.studies.analysis import difficulty, draws, measures
from fracas_sim.studies.analysis.confirmation import ConfirmationRun
from fracas_sim.studies.analysis.measures import Arm
from fracas_sim.studies.analysis.paired_runs import Outcome, play_variants
from fracas_sim.studies.analysis.targets import read_target
from fracas_sim.studies.analysis.wording import measure_name
from fracas_sim.studies.base import StudySpec
from fracas_sim.studies.day.study import DayRun
from fracas_sim.studies.day.variant import DayVariant
from fracas_sim.studies.variants import axes, paths, values
from fracas_sim.studies.variants.changes import Edit
from fracas_sim.studies.variants.labels import Label
from fracas_sim.studies.variants.plans import Position, VariantPlanner
from fracas_sim.studies.variants.subject import Subject, styles_to_search

_INITIAL_VALUES = 21  # Evenly spaced over the whole axis, and played first.
_PASSES = 8  # Each bisects the two gaps beside the nearest value, and the first gap that contains the target.
_VALUES_PER_PASS = 3
_FULL_SEARCHES = 10  # The most values that are played again with plans of their own.


class TuneStudy:
    def __init__(self, spec: StudySpec) -> None:
        self._spec, self._target = spec, read_target(spec.study.tune, spec.is_day, spec.problems)
        self._axis = (_resolve_axis(spec) or axes.ResolvedAxis("", [], Label(""))).in_order()
        self.topic = f"tuning {self._axis.label} for a target of {self._target}"
        # Names and dice have no order to bisect, so all of them are played.
        self._initial_count = _INITIAL_VALUES if self._axis.is_ordered else limits.AXIS_VALUES
        self._max_values = min(len(self._axis.values), self._initial_count + _PASSES * _VALUES_PER_PASS)
        self._max_values += min(len(self._axis.values), _FULL_SEARCHES) * bool(styles_to_search(spec.subject))
        self._max_values += 1 + spec.is_day  # The chosen value on fresh seeds, and then its day in full.
        self.max_fights = self._max_values * spec.study.fights
        self._arms, self._errors, self._confirmation = dict[int, Arm](), dict[int, str](), ConfirmationRun(spec.study)
        self._day: DayRun | None = None
        self._searched, self._played = set[int](), 0  # The values with plans of their own, and how many runs are done.

    def play(self, runner: Runner) -> Iterator[float]:
        wanted = axes.evenly_spaced(len(self._axis.values), self._initial_count)
        planner = VariantPlanner(runner, self._spec.study)
        for _ in range(1 + _PASSES):
            for share in play_variants(runner, self._spec.study, planner, zip(wanted), self._variant, self._save):
                yield (self._played + share) / self._max_values
            wanted = self._bisect()
        while len(self._searched) < _FULL_SEARCHES and (index := self._next_to_search()) is not None:
            yield from ((self._played + share) / self._max_values for share in self._play_with_own_plans(runner, index))
        if self._arms:
            nearest = self._nearest(self._searched & self._arms.keys())
            shares = self._confirmation.play(runner, nearest, self._variant((nearest,)))
            yield from (1 - (1 + self._spec.is_day - share) / self._max_values for share in shares)
        if isinstance(planned := self._confirmation.planned, DayVariant):
            self._day = DayRun(planned, self._confirmation.seed, self._spec.problems.cancel)
            yield from rescaled(self._day.play(runner, self._spec.study.fights), 1 - 1 / self._max_values, 1)

    def _next_to_search(self) -> int | None:
        """Carried plans can miss a better one, so the answer must rest on values that had a full search.

        Those are the nearest and, unless that reaches the target, the two on either side of the target.
        """
        if not self._arms or not styles_to_search(self._variant((nearest := self._nearest(),))):
            return None
        is_near = self._target.judge(self._arms[nearest], self._spec.study.confidence)
        ends = [end for crossing in self._crossings() if nearest in crossing for end in crossing]
        wanted = [nearest] if is_near else [nearest, *ends, *self._bisect()]
        return next((index for index in wanted if index not in self._searched), None)

    def _play_with_own_plans(self, runner: Runner, index: int) -> Iterator[float]:
        self._searched.add(index)
        planner = VariantPlanner(runner, self._spec.study)  # With no neighbours, it searches in full.
        return play_variants(runner, self._spec.study, planner, [(index,)], self._variant, self._save)

    def _variant(self, position: Position) -> Subject:
        return self._spec.subject.changed([self._axis.values[position[0]]])

    def _save(self, position: Position, outcome: Outcome) -> None:
        (index,) = position
        if isinstance(outcome, str):
            self._errors[index] = outcome
        else:
            self._arms[index], self._played = outcome, self._played + 1

    def _offset(self, index: int) -> float:
        return self._target.offset(self._arms[index])

    def _nearest(self, among: Collection[int] = ()) -> int:
        return min(sorted(among or self._arms), key=lambda index: abs(self._offset(index)))

    def _crossings(self) -> list[tuple[int, int]]:
        return [(a, b) for a, b in itertools.pairwise(sorted(self._arms)) if self._offset(a) * self._offset(b) <= 0]

    def _bisect(self) -> list[int]:
        tried = sorted(self._arms | self._errors)
        gaps = [gap for gap in itertools.pairwise(tried) if self._arms and self._nearest() in gap]
        return sorted({(a + b) // 2 for a, b in gaps + self._crossings()[:1]}.difference(tried))

    def report(self, result: StudyResult) -> None:
        found, fights, indices = result.tune, self._spec.study.fights, sorted(self._arms)
        found.path, found.measure, found.fights = self._axis.name, measures.measure_at(self._target.measure), fights
        found.target, found.tolerance, found.label = self._target.value, self._target.tolerance, str(self._axis.label)
        found.difficulty = self._spec.study.tune.difficulty
        result.fights = self._played * fights + self._confirmation.fights
        for index in indices:
            point = found.points.add(value=self._label(index), difficulty=difficulty.label_of(self._arms[index]))
            self._arms[index].write_figures(point.figures, result.confidence)
        if not result.complete:
            return
        if len(indices) > 1 and len(set(self._arms.values())) == 1:
            result.warnings.add(field="tune.vary", message=f"{self._axis.label} changes no result here")
        if self._errors:
            labels = join_names(map(self._label, sorted(self._errors)))
            result.warnings.add(field="tune.vary", message=f"{labels} cannot be played: {min(self._errors.items())[1]}")
        if arm := self._confirmation.arm:
            self._confirmation.write(found.confirmation)
            found.confirmation.index = indices.index(self._confirmation.index)
            found.value = self._label(self._confirmation.index)
            found.verdict, sentence = self._verdict(arm, result.confidence)
            result.conclusions.append(sentence)
            if draws.affect_result(arm, self._target.measure, self._target.tolerance):
                cause = draws.describe(arm, self._target.measure, self._spec.is_day)
                result.warnings.add(field="tune.vary", message=f"with {self._axis.describe(found.value)}, {cause}")
            if self._day:
                self._report_day(self._day, result)
            if warning := self._describe_non_monotonic(result.confidence):
                found.not_monotonic = True
                result.warnings.add(field="tune.vary", message=warning)
        else:
            found.verdict = TuneResult.VERDICT_OUT_OF_REACH
            result.conclusions.append("None of the values can be played.")

    def _report_day(self, run: DayRun, result: StudyResult) -> None:
        run.report(result, day := result.tune.day, "over_day")
        edit = cast(Edit, self._axis.values[self._confirmation.index])
        (day.notable.add if edit.adds else day.notable.set).add(path=edit.path, value=edit.value)
        result.fights += day.days

    def _verdict(self, fresh: Arm, confidence: float) -> tuple[TuneResult.Verdict.ValueType, str]:
        target, chosen = self._target, self._confirmation.index
        gives = f"{self._axis.describe(self._label(chosen))}, {target.describe(fresh, confidence)} on fresh seeds"
        verdict = target.judge(fresh, confidence)
        if verdict == TuneResult.VERDICT_REACHED:
            return verdict, f"The target of {target} is reached. With {gives}. {target.caveat(fresh)}".rstrip()
        if verdict:
            more = "days" if self._spec.is_day else "fights"
            return verdict, f"It would take more {more} to say if {target} is reached. With {gives}."
        nearest = f"At the nearest, with {gives}."
        if crossings := self._crossings():
            ends = min(crossings, key=lambda ends: abs(sum(ends) - 2 * chosen))
            sides = (f"{self._label(end)} gives {target.format_result(self._arms[end])}" for end in ends)
            return TuneResult.VERDICT_BETWEEN, f"No value gives {target}: {', and '.join(sides)}. {nearest}"
        tried = f"from {self._label(min(self._arms))} to {self._label(max(self._arms))}"
        return TuneResult.VERDICT_OUT_OF_REACH, f"The target of {target} is out of reach {tried}. {nearest}"

    def _describe_non_monotonic(self, confidence: float) -> str:
        """A warning that says where the measure clearly rises and where it clearly falls, or "" unless it does both.

        A value with plans of its own is compared only with others that have.
        """
        strict = statistics.bonferroni(confidence, len(self._arms))
        intervals = {index: self._arms[index].interval(self._target.measure, strict) for index in sorted(self._arms)}
        pairs = [
            (a, b) for a, b in itertools.combinations(intervals, 2) if (a in self._searched) == (b in self._searched)
        ]
        rise = max(((intervals[b].low - intervals[a].high, a, b) for a, b in pairs), default=(0, 0, 0))
        fall = max(((intervals[a].low - intervals[b].high, a, b) for a, b in pairs), default=(0, 0, 0))
        if rise[0] <= 0 or fall[0] <= 0:
            return ""
        up, down = (f"from {self._label(a)} to {self._label(b)}" for _, a, b in (rise, fall))
        moves = f"{measure_name(self._target.measure, self._spec.is_day)} rises {up}, and falls {down}"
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
    matches = spec.subject.find(path)
    refs = matches[0].refs
    if (current := values.current_value(refs[0], spec.base.rules)) is None:
        raise ParseError(f"give {quote(path)} the values to try, such as [1d6, 1d8, 2d6], 1..8 or add: -2..4")
    low, high = field_specs.range_of(values.qualified_name(refs[0]))
    if refs[0].field == "count":
        high = min(_max_count(match.refs, spec) for match in matches)
    low, high = min(current, max(0, low)), min(high, max(20, 4 * current))
    while high > current and refs[0].field in ("count", "limit", "uses") and _is_too_many(path, high, spec):
        high -= 1 + (high - current) // 16
    return Axis(path=path, values=[f"{low}..{high} by {1 + (high - low) // limits.AXIS_VALUES}"])


def _max_count(refs: list[paths.FieldRef], spec: StudySpec) -> int:
    """In a day, a member of the party must fit in every fight."""
    scenario = refs[0].enclosing(Scenario)
    is_in_party = refs[0].chain()[0].item == 0
    present = max(map(roster.count_combatants, spec.subject.fights if is_in_party else [scenario]))
    return (limits.COMBATANTS - present + sum(max(1, ref.owner.count) for ref in refs)) // len(refs)


def _is_too_many(path: str, value: int, spec: StudySpec) -> bool:
    """For the limit on the summoned, or for the room on a map."""
    cancel = spec.problems.cancel
    try:
        spec.subject.changed([Edit(path, str(value), spec.bestiaries, cancel)]).validate(cancel, warns=False)
    except (SummonError, InvalidInput):
        return True
    return False
