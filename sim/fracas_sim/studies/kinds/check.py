"""The check study: tests expectations sequentially, playing each until its verdict is clear or its fights run out."""

import math
from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import dataclass

from fracas.v1.findings_pb2 import CheckResult, ExpectationResult, StudyResult
from fracas.v1.study_pb2 import Bounds, DifficultyRange, Expectation
from fracas_sim import statistics
from fracas_sim.errors import ParseError
from fracas_sim.execution.progress import rescaled
from fracas_sim.execution.runner import Runner
from fracas_sim.kernel.model.tally import Measure
from fracas_sim.planning.planner import PLANNING_SHARE
from fracas_sim.planning.search import SearchState
from fracas_sim.scenario.plans.choices import searching_styles
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import crafting
from fracas_sim.studies.analysis import difficulty, draws, measures
from fracas_sim.studies.analysis.measures import Arm, ConfidenceInterval, Moments
from fracas_sim.studies.analysis.paired_runs import paired_fights
from fracas_sim.studies.analysis.wording import format_exact, format_interval, format_labels, measure_name, quote_label
from fracas_sim.studies.base import StudySpec
from fracas_sim.studies.variants.change_lists import Edits
from fracas_sim.studies.variants.changes import AxisValue, Replacement
from fracas_sim.studies.variants.plans import find_full_plans
from fracas_sim.studies.variants.single_fight import SingleFight
from fracas_sim.studies.variants.subject import Subject

_FIRST_ANALYSIS, _GROWTH = 1_000, 4  # Interim analyses come after 1,000 fights, then 4,000, and so on.
_MAX_SENTENCES = 20
_SEARCHES_AT_ONCE = 32


@dataclass
class _Case:
    subject: Subject
    edits: list[AxisValue]  # Applied only when it is played, since a thousand changed copies could exhaust memory.
    claims: list[ExpectationResult]  # One for each measure with bounds.
    path: str
    max_losses: dict[str, int]  # The most that one fight can cost, for the measures that can take large steps.
    styles: set[int]  # Those that search for plans.
    planned: SearchState | None = None
    moments: Moments | None = None
    draw_warning: str = ""

    @property
    def open_claims(self) -> list[ExpectationResult]:
        return [claim for claim in self.claims if not claim.verdict]


class CheckStudy:
    def __init__(self, spec: StudySpec) -> None:
        self._is_day = spec.is_day
        study, self._study, expectations = spec.study, spec.study, spec.study.check.expectations
        if not expectations and not spec.problems.has_errors_within("check"):
            spec.problems.add_error("check", "give at least one expectation, such as - win: 60% to 80%")
        shared = Edits(study, "", spec)
        if spec.is_day:  # The day keeps those that reach into it.
            shared.take_unmatched(study.scenario.scenario)
        cases = [_build_case(e, f"check.expectations[{n}]", shared, spec) for n, e in enumerate(expectations)]
        self._cases = [case for case in cases if case]
        self.topic = f"a check of {len(expectations):,} expectation" + "s" * (len(expectations) != 1)
        self.max_fights = len(self._cases) * study.fights
        early = (_FIRST_ANALYSIS * _GROWTH**power for power in range(20))
        self._sample_sizes = [*(fights for fights in early if 2 * fights <= study.fights), study.fights]
        # Every analysis of every claim could give a wrong verdict, so they all share the allowed error rate.
        tests = len(self._sample_sizes) * sum(_count_intervals(claim) for case in self._cases for claim in case.claims)
        self._confidence = statistics.bonferroni(study.confidence, tests)

    def play(self, runner: Runner) -> Iterator[float]:
        share = PLANNING_SHARE * any(case.styles for case in self._cases)
        yield from rescaled(self._find_plans(runner), 0, share)
        yield from rescaled(self._play_cases(runner), share, 1)

    def _play_cases(self, runner: Runner) -> Generator[float, None, None]:
        for start, stop in zip([0, *self._sample_sizes], self._sample_sizes, strict=False):
            cases = [case for case in self._cases if case.open_claims]
            done = self.max_fights - len(cases) * (self._study.fights - start)
            variants = (case.subject.changed(case.edits).with_plans(case.planned) for case in cases)
            ranges = (paired_fights(variant, seed=self._study.seed, start=start, stop=stop) for variant in variants)
            for number, sums, is_done, _error in runner.play(ranges):
                if is_done and sums:
                    case = cases[number]
                    case.moments = case.moments.followed_by(sums) if case.moments else sums
                    for claim in case.open_claims:
                        evaluate = self._evaluate_label if claim.HasField("difficulty") else self._evaluate
                        evaluate(claim, case, case.moments.arms()[0])
                yield (done + number * (stop - start) + (sums.fights if sums else 0)) / self.max_fights

    def _find_plans(self, runner: Runner) -> Generator[float, None, None]:
        """A verdict is about one scenario, so each has a full search."""
        waiting = [case for case in self._cases if case.styles]
        for at in range(0, len(waiting), _SEARCHES_AT_ONCE):
            cases = waiting[at : at + _SEARCHES_AT_ONCE]
            searches = find_full_plans(runner, self._study.effort, [case.subject.changed(case.edits) for case in cases])
            states = yield from rescaled(searches, at / len(waiting), (at + len(cases)) / len(waiting))
            for case, state in zip(cases, states, strict=True):
                case.planned = state

    def _evaluate(self, claim: ExpectationResult, case: _Case, arm: Arm) -> None:
        measure, bounds = measures.index_of(claim.measure), claim.bounds
        interval = arm.interval(measure, self._confidence, exact=True)
        if not measures.is_chance(measure):  # Allow for a rare loss that the sample variance does not show.
            unseen = statistics.max_unseen(self._confidence) / arm.fights
            unseen *= max(1, case.max_losses.get(measures.NAMES[measure], 1))
            floor = float(measure == Measure.ROUNDS and not self._is_day)
            interval = ConfidenceInterval(interval.value, max(floor, interval.low - unseen), interval.high + unseen)
        interval.write(claim.found)
        claim.fights, low, high = arm.fights, bounds.min, bounds.max if bounds.HasField("max") else math.inf
        if low <= interval.low and interval.high <= high:
            claim.verdict = CheckResult.VERDICT_PASSED
        elif interval.high < low or high < interval.low:
            claim.verdict = CheckResult.VERDICT_FAILED
        elif arm.fights == self._study.fights:
            claim.verdict = CheckResult.VERDICT_TOO_CLOSE
        margin = min(end - interval.value for end in (low, high, math.inf) if end > interval.value)
        if claim.verdict and draws.affect_result(arm, measure, margin):
            self._warn_of_draws(claim, case, arm)

    def _evaluate_label(self, claim: ExpectationResult, case: _Case, arm: Arm) -> None:
        """A label only gets harder as any of its chances gets worse, so the intervals' ends bound it."""
        arm.interval(measures.WIN, self._confidence, exact=True).write(claim.found)
        claim.found_difficulty.CopyFrom(found := difficulty.label_range(arm, self._confidence))
        claim.fights, wanted = arm.fights, claim.difficulty
        if wanted.min <= found.min and found.max <= wanted.max and difficulty.is_surely_rated(arm, self._confidence):
            claim.verdict = CheckResult.VERDICT_PASSED
        elif found.max < wanted.min or wanted.max < found.min:
            claim.verdict = CheckResult.VERDICT_FAILED
        elif arm.fights == self._study.fights:
            claim.verdict = CheckResult.VERDICT_TOO_CLOSE
        if claim.verdict and draws.affect_result(arm, measures.WIN, math.inf):
            self._warn_of_draws(claim, case, arm)

    def _warn_of_draws(self, claim: ExpectationResult, case: _Case, arm: Arm) -> None:
        cause = draws.describe(arm, measures.index_of(claim.measure), self._is_day)
        case.draw_warning = case.draw_warning or f"in {quote_label(claim.label)}, {cause}"

    def report(self, result: StudyResult) -> None:
        claims = [claim for case in self._cases for claim in case.claims if claim.fights]
        result.check.expectations.extend(claims)
        result.fights = sum(case.moments.fights for case in self._cases if case.moments)
        if result.complete:
            worst_first = CheckResult.VERDICT_FAILED, CheckResult.VERDICT_TOO_CLOSE, CheckResult.VERDICT_PASSED
            failed, close, passed = ([c for c in claims if c.verdict == verdict] for verdict in worst_first)
            result.check.verdict = (failed or close or passed)[0].verdict
            summary = f"{len(passed):,} passed, {len(failed):,} failed, {len(close):,} too close to call."
            result.conclusions.extend(
                [summary, *(_describe_unmet(c, self._is_day) for c in (failed + close)[:_MAX_SENTENCES])]
            )
            for case in [case for case in self._cases if case.draw_warning][:_MAX_SENTENCES]:
                result.warnings.add(field=case.path, message=case.draw_warning)


def _count_intervals(claim: ExpectationResult) -> int:
    return len(difficulty.MEASURES) if claim.HasField("difficulty") else 1


def _describe_unmet(claim: ExpectationResult, is_day: bool) -> str:
    name, measure, bounds = quote_label(claim.label), measures.index_of(claim.measure), claim.bounds
    ends = [format_exact(measure, end) for _field, end in bounds.ListFields()]
    found = format_interval(measure, ConfidenceInterval.from_message(claim.found))
    actual = f"{measure_name(measure, is_day)} is {found}"
    if claim.HasField("difficulty"):
        wanted, actual = format_labels(claim.difficulty), f"it is {format_labels(claim.found_difficulty)}"
    else:
        wanted = (
            " to ".join(ends) if len(ends) == 2 else f"at {'least' if bounds.HasField('min') else 'most'} {ends[0]}"
        )
    if claim.verdict == CheckResult.VERDICT_FAILED:
        return f"{name} failed: {actual}, and should be {wanted}."
    more = "days" if is_day else "fights"
    return f"{name} is too close to call: {actual}, against {wanted}. Allow more {more}, or move the bound."


def _build_case(expectation: Expectation, path: str, shared: Edits, spec: StudySpec) -> _Case | None:
    problems, edits = spec.problems, Edits(expectation, path, spec)
    subject: Subject | None = spec.subject
    own_scenario = list[AxisValue]()
    if expectation.HasField("scenario"):
        changed = shared.apply(SingleFight(expectation.scenario.scenario))
        own_scenario.append(Replacement(expectation.scenario.scenario, shared.edits))
        subject = changed and problems.attempt(f"{path}.scenario", spec.subject.changed, own_scenario)
    encounters = edits.validate_fights(subject) if subject else None
    is_named = not spec.is_day or own_scenario  # The study's scenario is only one of a day's fights.
    scenario_name = subject.scenario.name if subject and is_named else ""
    name = expectation.name or ", ".join(filter(None, [scenario_name, str(edits)])) or "as written"
    changes = f"with {edits.describe(subject)}" if subject and edits.edits and not expectation.name else ""
    label = expectation.name or " ".join(filter(None, [scenario_name, changes])) or "as written"
    claims = [
        ExpectationResult(name=name, label=label, measure=measures.measure_at(measure), bounds=bounds)
        for measure, field in enumerate(measures.NAMES)
        if expectation.HasField(field)  # type: ignore[arg-type]
        and (bounds := problems.attempt(f"{path}.{field}", _normalise_bounds, getattr(expectation, field), measure))
    ]
    if expectation.HasField("difficulty") and not problems.has_errors_within(at := f"{path}.difficulty"):
        labels = problems.attempt(at, _normalise_labels, expectation.difficulty)
        claims.append(
            ExpectationResult(name=name, label=label, measure=measures.measure_at(measures.WIN), difficulty=labels)
        )
    if not claims and not problems.has_errors_within(path):
        problems.add_error(path, "this expects nothing; give it bounds, such as win: 60% to 80%")
    if not encounters:
        return None
    styles = set[int]().union(*(searching_styles(encounter.scenario) for encounter in encounters))
    max_losses = sum((Counter(_max_losses(encounter)) for encounter in encounters), Counter[str]())
    return _Case(spec.subject, [*own_scenario, *edits.edits], claims, path, max_losses, styles)


def _normalise_labels(given: DifficultyRange) -> DifficultyRange:
    labels = DifficultyRange(min=given.min or difficulty.EASIEST, max=given.max or difficulty.HARDEST)
    if difficulty.validate_label(labels.min) > difficulty.validate_label(labels.max):
        raise ParseError("the easier label comes first, as in moderate to hard")
    if (labels.min, labels.max) == (difficulty.EASIEST, difficulty.HARDEST):
        raise ParseError("this allows every label; write one, or a range such as moderate to hard")
    return labels


def _max_losses(encounter: Encounter) -> dict[str, int]:
    party = [index for index, entry in enumerate(encounter.combatants) if entry.side == 0]
    return {
        "down": len(party),
        "dead": len(party),
        "health_lost": sum(encounter.initial_states[index].health for index in party),
        "armour_lost": sum(encounter.combatants[index].member.armour.durability for index in party),
        "chips_lost": sum(map(crafting.gear_value, encounter.scenario.sides[0].members)),
    }


def _normalise_bounds(given: Bounds, measure: int) -> Bounds:
    ends = {field.name: end for field, end in given.ListFields()}
    if not ends or not all(0 <= end < math.inf for end in ends.values()):
        raise ParseError("give a min or a max, of 0 or more")
    if measures.is_chance(measure) and max(ends.values()) > 1:
        if 0 < ends.get("min", 0) < min(1, ends.get("max", 0) / 100):
            raise ParseError("the min could be a fraction or a percentage; write both with %, as in 60% to 80%")
        ends = {name: end / 100 for name, end in ends.items()}
        if max(ends.values()) > 1:
            raise ParseError("a chance is from 0% to 100%")
    if ends.get("min", 0) > ends.get("max", math.inf):
        raise ParseError("the min is above the max, so this could never pass")
    if ends.get("min", 0) == ends.get("max", 1 if measures.is_chance(measure) else math.inf):
        raise ParseError("sampling cannot prove an exact value; allow a margin, as in at least 99.9% or at most 0.01")
    if measures.is_chance(measure) and (ends.get("min", 0), ends.get("max", 1)) == (0, 1):
        raise ParseError("this is 0% to 100%, so it could never fail; for one in a hundred, write 1%")
    return Bounds(**ends)
