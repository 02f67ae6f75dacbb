"""How do these variants differ?"""

import itertools
from collections.abc import Iterator, Sequence

from fracas.v1.findings_pb2 import DIRECTION_UNCLEAR, StudyResult
from fracas.v1.study_pb2 import Variant
from fracas_sim.run.runner import Runner
from fracas_sim.scenario.problems import quote
from fracas_sim.studies.balance import measures, words
from fracas_sim.studies.balance.changes import Edit, Edits, changed
from fracas_sim.studies.balance.confirming import Confirming
from fracas_sim.studies.balance.inquiry import Brief
from fracas_sim.studies.balance.measures import Arm, Span
from fracas_sim.studies.balance.repeats import Repeats
from fracas_sim.studies.balance.reversals import reversals, upsets

_MOST_SENTENCES = 8


def read_variant(variant: Variant, path: str, brief: Brief) -> tuple[str, list[Edit]]:
    """Its name and its edits, which are tried on the study's scenario."""
    edits = Edits(variant.set, variant.add, path, brief)
    if encounter := edits.check(brief.base.scenario):
        brief.pass_on_warnings(encounter, path)
    return variant.name or str(edits) or "as written", edits.edits


def _warn_of_split_variants(variants: Sequence[Variant], brief: Brief) -> None:
    """A stray dash parts a variant's name from its changes."""
    for number, pair in enumerate(itertools.pairwise(variants), 1):
        for named, nameless in itertools.permutations(pair):
            if named.name and not (named.set or named.add or nameless.name):
                cause = f"{quote(named.name)} changes nothing, and the variant beside it has no name"
                advice = "if they are one variant, take away the dash between them"
                brief.problems.warn(f"compare.variants[{number}]", f"{cause}; {advice}")


class Comparing:
    def __init__(self, brief: Brief) -> None:
        compare, self._brief, self._cancel = brief.study.compare, brief, brief.problems.cancel
        read = [read_variant(variant, f"compare.variants[{n}]", brief) for n, variant in enumerate(compare.variants)]
        if not any(edits for _, edits in read) and not brief.problems.has_faults_within("compare"):
            brief.problems.fault(
                "compare.variants", "give at least one variant that changes something, with set or add"
            )
        _warn_of_split_variants(compare.variants, brief)
        read = [("as written", [])] * (len(read) < 2) + read
        self._names, self._variants = [name for name, _ in read], [edits for _, edits in read]
        self._place = measures.place_of(compare.measure)
        self._repeats = Repeats(self._variants, compare.repeat_over, "compare.repeat_over", brief)
        self._best = Confirming(brief.study)
        self.most_fights = self._repeats.most_fights + 2 * brief.study.fights * (len(read) > 2)

    def play(self, runner: Runner) -> Iterator[float]:
        part = self._repeats.most_fights / self.most_fights
        yield from (part * share for share in self._repeats.play(runner))
        if len(self._names) > 2:
            merits = [arm.mean(self._place) * words.merit(self._place) for arm in self._repeats.played[0].arms]
            best = merits.index(max(merits))
            pair = [changed(self._brief.base.scenario, self._variants[n]) for n in dict.fromkeys((0, best))]
            yield from (part + (1 - part) * share for share in self._best.play(runner, best, *pair))

    def report(self, result: StudyResult) -> None:
        found, confidence, place = result.compare, result.confidence, self._place
        found.measure, result.fights = measures.measure_at(place), self._repeats.fights + self._best.fights
        for setting in self._repeats.played:
            self._cancel.check()
            comparison = found.comparisons.add(setting=setting.changes, fights=setting.arms[0].fights)
            for number, (name, arm) in enumerate(zip(self._names, setting.arms, strict=False)):
                variant = comparison.variants.add(name=name)
                arm.write_figures(variant.figures, confidence)
                if number:
                    arm.write_differences(variant.difference, confidence)
                    variant.direction = arm.difference(place, confidence).direction
        if result.complete:
            self._best.write(found.best)
            self._repeats.warn(result, place)
            among = self._names[1:], [1.0] * (len(self._names) - 1), self._repeats.played, place, confidence
            for sentence in *reversals(*among, self._cancel), *upsets(*among, self._cancel):
                result.warnings.add(field="compare.repeat_over", message=sentence)
                found.conclusion_changes = True
            result.conclusions.extend(self._conclusions(confidence, found.conclusion_changes))

    def _conclusions(self, confidence: float, changes: bool) -> Iterator[str]:
        place, (written, *repeats), phrase = self._place, self._repeats.played, words.phrase(self._place)
        first, *others = written.arms
        later = sorted(zip(self._names[1:], others, strict=True), key=lambda entry: -abs(entry[1].gaps[place]))
        for name, arm in later[:_MOST_SENTENCES]:
            against, gap = f"Against {quote(self._names[0])}, {quote(name)}", arm.difference(place, confidence)
            if not any(arm.gap_squares):
                yield f"{against} plays exactly the same fights: the change has no effect here."
            elif gap.direction == DIRECTION_UNCLEAR:
                yield f"{against} makes no clear difference to {phrase}: {words.gap(place, gap)}."
            else:
                means = f"from {words.amount(place, first.mean(place))} to {words.amount(place, arm.mean(place))}"
                yield f"{against} changes {phrase} by {words.gap(place, gap)}, {means}."
        if best := self._best.arm:
            fresh = words.figure(place, best.figure(place, confidence))
            gaps = [Span(0, 0, 0), *(arm.difference(place, confidence).times(words.merit(place)) for arm in others)]
            pick = f"The best for the party is {quote(self._names[self._best.index])}"
            yield f"{pick}: {phrase} is {fresh} on fresh seeds.{words.rivals(self._names, gaps, self._best.index)}"
        if repeats and changes:
            yield f"The conclusion changes in some of the {len(repeats):,} other settings."
        elif repeats:
            clear = [n for n, arm in enumerate(written.arms) if n and self._is_clear(arm)]
            faint = sum(not all(self._is_clear(setting.arms[n]) for n in clear) for setting in repeats)
            though = f", though in {faint:,} of them a difference is no longer clear" * bool(faint)
            yield f"Nothing clearly goes against that in any of the {len(repeats):,} other settings{though}."

    def _is_clear(self, arm: Arm) -> bool:
        return arm.difference(self._place, self._brief.study.confidence).direction != DIRECTION_UNCLEAR
