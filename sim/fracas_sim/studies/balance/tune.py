"""Which value of this figure reaches the target?"""

import itertools
import math
from collections.abc import Iterator

from fracas.v1.changes_pb2 import Axis
from fracas.v1.findings_pb2 import StudyResult, TuneResult
from fracas.v1.scenario_pb2 import Scenario
from fracas_sim import limits
from fracas_sim.run.runner import Runner
from fracas_sim.run.work import Portion
from fracas_sim.scenario import fields, roster
from fracas_sim.scenario.problems import Unreadable, quote
from fracas_sim.studies.balance import axes, draws, figures, measures, paths, words
from fracas_sim.studies.balance.changes import changed, why_refused
from fracas_sim.studies.balance.confirming import Confirming
from fracas_sim.studies.balance.inquiry import Brief
from fracas_sim.studies.balance.measures import Arm, Moments
from fracas_sim.studies.balance.pairs import fights_of

_SURVEYED = 21  # Values that are spread over the whole axis first, to see its shape.
_PASSES, _A_PASS = 8, 3  # Each halves the gaps beside the nearest value, and the first gap that holds the target.
_CHANCE_TOLERANCE, _SHARE_TOLERANCE = 0.025, 0.05
_LEAST_POINTS = 0.5  # Beside a target of 70, a tolerance of 0.05 was more likely written as 5%.


class Tuning:
    def __init__(self, brief: Brief) -> None:
        tune, problems, self._brief = brief.study.tune, brief.problems, brief
        self._place, self._target, self._tolerance = measures.place_of(tune.measure), tune.target, tune.tolerance
        if is_chance := measures.is_chance(self._place):
            self._target /= 100 if self._target > 1 else 1
            self._tolerance /= 100 if self._tolerance >= 1 or tune.target > 1 else 1
        if not tune.HasField("tolerance"):
            self._tolerance = _CHANCE_TOLERANCE if is_chance else max(0.01, _SHARE_TOLERANCE * self._target)
        if not 0 <= self._target <= (1 if is_chance else limits.STUDY_FIGHTS):
            problems.fault("tune.target", "this must be from 0% to 100%" if is_chance else "this must be 0 or more")
        elif not 0 < self._tolerance < math.inf:
            problems.fault("tune.tolerance", "this must be above 0")
        elif is_chance and tune.target > 1 and 0 < tune.tolerance < _LEAST_POINTS:
            problems.fault("tune.tolerance", "this may be a share or points; write both it and the target with %")
        self._axis = (_read_axis(brief) or axes.Choices("", [])).in_order()
        # Between two names or dice there need be nothing like either, so all of those are played.
        self._surveyed = _SURVEYED if self._axis.is_ordered else limits.AXIS_VALUES
        self._most_values = min(len(self._axis.values), self._surveyed + _PASSES * _A_PASS) + 1
        self.most_fights = self._most_values * brief.study.fights
        self._arms, self._faults, self._pick = dict[int, Arm](), dict[int, str](), Confirming(brief.study)

    def play(self, runner: Runner) -> Iterator[float]:
        wanted = axes.spread(len(self._axis.values), self._surveyed)
        for _ in range(1 + _PASSES):
            yield from ((len(self._arms) + share) / self._most_values for share in self._try(runner, wanted))
            wanted = self._between()
        if self._arms:
            shares = self._pick.play(runner, nearest := self._nearest(), self._variant(nearest))
            yield from (1 - (1 - share) / self._most_values for share in shares)

    def _variant(self, place: int) -> Scenario:
        return changed(self._brief.base.scenario, [self._axis.values[place]])

    def _try(self, runner: Runner, places: list[int]) -> Iterator[float]:
        study = self._brief.study

        def portion(place: int) -> Portion[Moments]:
            try:
                return fights_of(self._variant(place), seed=study.seed, stop=study.fights)
            except Unreadable as cause:
                self._faults[place] = str(cause)
                return fights_of(seed=study.seed, stop=0)  # It keeps its place in the order.

        for report in runner.play(map(portion, places)):
            if report.refusal:
                self._faults[places[report.number]] = why_refused(report.refusal)
            elif report.done and report.sums:
                self._arms[places[report.number]] = report.sums.arms()[0]
            yield report.sums.fights / study.fights if report.sums and not report.done else 0.0

    def _miss(self, place: int) -> float:
        return self._arms[place].mean(self._place) - self._target

    def _nearest(self) -> int:
        return min(sorted(self._arms), key=lambda place: abs(self._miss(place)))

    def _crossings(self) -> list[tuple[int, int]]:
        return [(a, b) for a, b in itertools.pairwise(sorted(self._arms)) if self._miss(a) * self._miss(b) <= 0]

    def _between(self) -> list[int]:
        tried = sorted(self._arms | self._faults)
        gaps = [gap for gap in itertools.pairwise(tried) if self._arms and self._nearest() in gap]
        return sorted({(a + b) // 2 for a, b in gaps + self._crossings()[:1]}.difference(tried))

    def report(self, result: StudyResult) -> None:
        found, fights, places = result.tune, self._brief.study.fights, sorted(self._arms)
        found.path, found.measure, found.fights = self._axis.name, measures.measure_at(self._place), fights
        found.target, found.tolerance = self._target, self._tolerance
        result.fights = len(places) * fights + self._pick.fights
        for place in places:
            point = found.points.add(value=self._axis.values[place].label)
            self._arms[place].write_figures(point.figures, result.confidence)
        if result.complete and len(places) > 1 and len(set(self._arms.values())) == 1:
            result.warnings.add(field="tune.vary", message=f"{quote(self._axis.name)} changes no result here")
        if result.complete and self._faults:
            labels = words.some(self._axis.values[place].label for place in sorted(self._faults))
            result.warnings.add(field="tune.vary", message=f"{labels} cannot be played: {min(self._faults.items())[1]}")
        if result.complete and (arm := self._pick.arm):
            self._pick.write(found.confirmation)
            found.confirmation.index = places.index(self._pick.index)
            found.value = self._axis.values[self._pick.index].label
            found.verdict, sentence = self._verdict(arm.verdict_figure(self._place, result.confidence))
            result.conclusions.append(sentence)
            if draws.affect(arm, self._place, self._tolerance):
                cause = f"at {self._axis.name} = {found.value}, {draws.in_words(arm, self._place)}"
                result.warnings.add(field="tune.vary", message=cause)
            if turns := self._turns(result.confidence):
                found.not_monotonic = True
                result.warnings.add(field="tune.vary", message=turns)
        elif result.complete:
            found.verdict = TuneResult.VERDICT_OUT_OF_REACH
            result.conclusions.append("None of the values can be played.")

    def _verdict(self, fresh: measures.Span) -> tuple[TuneResult.Verdict.ValueType, str]:
        place, target, pick = self._place, words.as_given(self._place, self._target), self._pick.index
        least, most = self._target - self._tolerance, self._target + self._tolerance
        gives = f"{self._axis.name} = {self._axis.values[pick].label} puts {words.phrase(place)} at"
        gives += f" {words.figure(place, fresh)} on fresh seeds"
        if least <= fresh.low and fresh.high <= most:
            return TuneResult.VERDICT_REACHED, f"The target of {target} is reached: {gives}."
        if least <= fresh.high and fresh.low <= most:
            return TuneResult.VERDICT_UNCERTAIN, f"It would take more fights to say if {target} is reached: {gives}."
        if crossings := self._crossings():
            ends = min(crossings, key=lambda ends: abs(sum(ends) - 2 * pick))
            first, second = (
                f"{self._label(end)} gives {words.amount(place, self._arms[end].mean(place))}" for end in ends
            )
            return (
                TuneResult.VERDICT_BETWEEN,
                f"No value gives {target}: {first}, and {second}. At the nearest, {gives}.",
            )
        tried = f"from {self._label(min(self._arms))} to {self._label(max(self._arms))}"
        return (
            TuneResult.VERDICT_OUT_OF_REACH,
            f"The target of {target} is out of reach {tried}. At the nearest, {gives}.",
        )

    def _turns(self, confidence: float) -> str:
        """Says where the measure clearly rises and where it clearly falls, if it does both."""
        strict = measures.for_all(confidence, len(self._arms))
        spans = {place: self._arms[place].figure(self._place, strict) for place in sorted(self._arms)}
        pairs = list(itertools.combinations(spans, 2))
        rise = max(((spans[b].low - spans[a].high, a, b) for a, b in pairs), default=(0, 0, 0))
        fall = max(((spans[a].low - spans[b].high, a, b) for a, b in pairs), default=(0, 0, 0))
        if rise[0] <= 0 or fall[0] <= 0:
            return ""
        up, down = (f"from {self._label(a)} to {self._label(b)}" for _, a, b in (rise, fall))
        moves = f"{words.phrase(self._place)} rises {up}, and falls {down}"
        order = "" if self._axis.is_ordered else " in the order given"
        return f"the response is not monotonic{order}: {moves}, so other values may reach the target too"

    def _label(self, place: int) -> str:
        return self._axis.values[place].label


def _read_axis(brief: Brief) -> axes.Choices | None:
    vary, problems = brief.study.tune.vary, brief.problems
    if len(vary) != 1:
        problems.fault("tune.vary", "give exactly one path to vary, such as vary: {Raider.count: 1..12}")
        return None
    is_whole = vary[0].values or vary[0].add or problems.has_faults_within("tune.vary")
    axis = vary[0] if is_whole else problems.attempt("tune.vary[0]", _with_usual_values, vary[0].path, brief)
    return axis and axes.read_axis(axis, "tune.vary[0]", brief.base.scenario, brief)


def _with_usual_values(path: str, brief: Brief) -> Axis:
    places = paths.find(scenario := changed(brief.base.scenario, ()), path)
    if (now := figures.present(places[0], brief.base.rules)) is None:
        raise Unreadable(f"give {quote(path)} the values to try, such as [1d6, 1d8, 2d6], 1..8 or add: -2..4")
    least, most = fields.range_of(figures.key_of(places[0]))
    if places[0].field == "count":
        others = roster.head_count(scenario) - sum(max(1, place.owner.count) for place in places)
        most = (limits.COMBATANTS - others) // len(places)
    least, most = min(now, max(0, least)), min(most, max(20, 4 * now))
    return Axis(path=path, values=[f"{least}..{most} by {1 + (most - least) // limits.AXIS_VALUES}"])
