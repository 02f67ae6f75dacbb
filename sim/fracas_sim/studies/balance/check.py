"""Do these expectations hold? Each fight is played until its answer is clear, or its fights run out."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from fracas.v1.findings_pb2 import CheckResult, ExpectationResult, StudyResult
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.study_pb2 import Bounds, Expectation
from fracas_sim.run.runner import Runner
from fracas_sim.scenario import crafting
from fracas_sim.scenario.encounter import Encounter
from fracas_sim.scenario.problems import Unreadable, quote
from fracas_sim.studies import statistics
from fracas_sim.studies.balance import draws, measures, words
from fracas_sim.studies.balance.changes import Edit, Edits, changed
from fracas_sim.studies.balance.inquiry import Brief
from fracas_sim.studies.balance.measures import Arm, Moments, Span
from fracas_sim.studies.balance.pairs import fights_of

_FIRST_LOOK, _GROWTH = 1_000, 4
_MOST_SENTENCES = 20


@dataclass
class _Case:
    scenario: Scenario
    edits: list[Edit]  # Made when it is played, since a thousand changed copies could fill the memory.
    claims: list[ExpectationResult]
    path: str
    largest: dict[str, int]  # Of the measures that can come in large steps, the most that one fight can cost.
    moments: Moments | None = None
    draw_warning: str = ""

    @property
    def open_claims(self) -> list[ExpectationResult]:
        return [claim for claim in self.claims if not claim.verdict]


class Checking:
    def __init__(self, brief: Brief) -> None:
        study, self._study = brief.study, brief.study
        if not study.check.expectations and not brief.problems.has_faults_within("check"):
            brief.problems.fault("check", "give at least one expectation, such as - win: 60% to 80%")
        shared = Edits(study.set, study.add, "", brief)
        cases = [_read(e, f"check.expectations[{n}]", shared, brief) for n, e in enumerate(study.check.expectations)]
        self._cases = [case for case in cases if case]
        self.most_fights = len(self._cases) * study.fights
        early = (_FIRST_LOOK * _GROWTH**look for look in range(20))
        self._looks = [*(fights for fights in early if 2 * fights <= study.fights), study.fights]
        # Every look at every claim is a chance to be wrong, so they share the error that is allowed.
        chances = len(self._looks) * sum(len(case.claims) for case in self._cases)
        self._confidence = measures.for_all(study.confidence, chances)

    def play(self, runner: Runner) -> Iterator[float]:
        for start, stop in zip([0, *self._looks], self._looks, strict=False):
            cases = [case for case in self._cases if case.open_claims]
            done = self.most_fights - len(cases) * (self._study.fights - start)
            scenarios = (changed(case.scenario, case.edits) for case in cases)
            portions = (fights_of(scenario, seed=self._study.seed, start=start, stop=stop) for scenario in scenarios)
            for number, sums, is_done, _refusal in runner.play(portions):
                if is_done and sums:
                    case = cases[number]
                    case.moments = case.moments.followed_by(sums) if case.moments else sums
                    for claim in case.open_claims:
                        self._judge(claim, case, case.moments.arms()[0])
                yield (done + number * (stop - start) + (sums.fights if sums else 0)) / self.most_fights

    def _judge(self, claim: ExpectationResult, case: _Case, arm: Arm) -> None:
        place, bounds = measures.place_of(claim.measure), claim.bounds
        span = arm.verdict_figure(place, self._confidence)
        if not measures.is_chance(place):  # What has never come up has no spread, and may still be due.
            unseen = statistics.most_unseen(self._confidence) / arm.fights
            unseen *= max(1, case.largest.get(measures.NAMES[place], 1))
            span = Span(span.value, max(float(place == measures.ROUNDS), span.low - unseen), span.high + unseen)
        span.write(claim.found)
        claim.fights, least, most = arm.fights, bounds.min, bounds.max if bounds.HasField("max") else math.inf
        if least <= span.low and span.high <= most:
            claim.verdict = CheckResult.VERDICT_PASSED
        elif span.high < least or most < span.low:
            claim.verdict = CheckResult.VERDICT_FAILED
        elif arm.fights == self._study.fights:
            claim.verdict = CheckResult.VERDICT_TOO_CLOSE
        margin = min(end - span.value for end in (least, most, math.inf) if end > span.value)
        if claim.verdict and draws.affect(arm, place, margin):
            case.draw_warning = case.draw_warning or f"in {quote(claim.name)}, {draws.in_words(arm, place)}"

    def report(self, result: StudyResult) -> None:
        claims = [claim for case in self._cases for claim in case.claims if claim.fights]
        result.check.expectations.extend(claims)
        result.fights = sum(case.moments.fights for case in self._cases if case.moments)
        if result.complete:
            counts = Counter(claim.verdict for claim in claims)
            failed, close = counts[CheckResult.VERDICT_FAILED], counts[CheckResult.VERDICT_TOO_CLOSE]
            worst_first = CheckResult.VERDICT_FAILED, CheckResult.VERDICT_TOO_CLOSE, CheckResult.VERDICT_PASSED
            result.check.verdict = next(verdict for verdict in worst_first if counts[verdict])
            passed = counts[CheckResult.VERDICT_PASSED]
            result.conclusions.append(f"{passed:,} passed, {failed:,} failed, {close:,} too close to call.")
            unmet = [claim for verdict in worst_first[:2] for claim in claims if claim.verdict == verdict]
            result.conclusions.extend(map(_in_words, unmet[:_MOST_SENTENCES]))
            for case in [case for case in self._cases if case.draw_warning][:_MOST_SENTENCES]:
                result.warnings.add(field=case.path, message=case.draw_warning)


def _in_words(claim: ExpectationResult) -> str:
    place, bounds, found = measures.place_of(claim.measure), claim.bounds, claim.found
    ends = [words.as_given(place, end) for _field, end in bounds.ListFields()]
    wanted = " to ".join(ends) if len(ends) == 2 else f"at {'least' if bounds.HasField('min') else 'most'} {ends[0]}"
    stands = f"{words.phrase(place)} is {words.figure(place, Span(found.value, found.low, found.high))}"
    if claim.verdict == CheckResult.VERDICT_FAILED:
        return f"{quote(claim.name)} failed: {stands}, and should be {wanted}."
    return (
        f"{quote(claim.name)} is too close to call: {stands}, against {wanted}. Allow more fights, or move the bound."
    )


def _read(expectation: Expectation, path: str, shared: Edits, brief: Brief) -> _Case | None:
    problems, has_its_own = brief.problems, expectation.HasField("scenario")
    given = expectation.scenario.scenario if has_its_own else brief.base.scenario
    scenario = shared.apply(given) if has_its_own else given
    edits = Edits(expectation.set, expectation.add, path, brief)
    encounter = edits.check(scenario) if scenario else None
    if encounter:
        brief.pass_on_warnings(encounter, path)
    name = expectation.name or ", ".join(filter(None, [scenario and scenario.name, str(edits)])) or "as written"
    claims = [
        ExpectationResult(name=name, measure=measures.measure_at(place), bounds=bounds)
        for place, measure in enumerate(measures.NAMES)
        if expectation.HasField(measure)  # type: ignore[arg-type]
        and (bounds := problems.attempt(f"{path}.{measure}", _bounds, getattr(expectation, measure), place))
    ]
    if not claims and not problems.has_faults_within(path):
        problems.fault(path, "this expects nothing; give it bounds, such as win: 60% to 80%")
    return encounter and _Case(given, shared.edits * has_its_own + edits.edits, claims, path, _largest(encounter))


def _largest(encounter: Encounter) -> dict[str, int]:
    party = [
        (seat.member, start) for seat, start in zip(encounter.seats, encounter.starts, strict=True) if not seat.side
    ]
    return {
        "down": len(party),
        "dead": len(party),
        "health_lost": sum(start.health for _member, start in party),
        "armour_lost": sum(member.armour.durability for member, _start in party),
        "chips_lost": sum(map(crafting.gear_value, encounter.scenario.sides[0].members)),
    }


def _bounds(given: Bounds, place: int) -> Bounds:
    ends = {field.name: end for field, end in given.ListFields()}
    if not ends or not all(0 <= end < math.inf for end in ends.values()):
        raise Unreadable("give a min or a max, of 0 or more")
    if measures.is_chance(place) and max(ends.values()) > 1:
        if 0 < ends.get("min", 0) < min(1, ends.get("max", 0) / 100):
            raise Unreadable("the least may be a share or a percentage; write both with %, as 60% to 80%")
        ends = {name: end / 100 for name, end in ends.items()}
        if max(ends.values()) > 1:
            raise Unreadable("a chance is from 0% to 100%")
    if ends.get("min", 0) > ends.get("max", math.inf):
        raise Unreadable("the least is above the most, so this could never pass")
    if ends.get("min", 0) == ends.get("max", 1 if measures.is_chance(place) else math.inf):
        raise Unreadable(
            "no number of fights can prove an exact figure; leave some room, as at least 99.9% or at most 0.01"
        )
    if measures.is_chance(place) and (ends.get("min", 0), ends.get("max", 1)) == (0, 1):
        raise Unreadable("this is 0% to 100%, so it could never fail; for one in a hundred, write 1%")
    return Bounds(**ends)
